"""The hourglass, which fuses the two branches."""
