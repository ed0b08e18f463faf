"""Backbones with an object branch and a text branch."""
