"""Faster forms of standard operators."""
