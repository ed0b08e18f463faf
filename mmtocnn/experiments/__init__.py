"""Stages and their runs: fit, test, study and export."""
