"""Heads that classify and refine proposals."""
