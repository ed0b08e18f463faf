"""Heads that predict at every position of a map."""
