"""Model-labelled objects, for stage 1."""
