"""Anchors, and their assignment to labels."""
