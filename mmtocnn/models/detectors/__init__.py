"""The paper's two-stage detector, and the compact one."""
