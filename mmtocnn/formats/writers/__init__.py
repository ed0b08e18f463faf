"""Writing records in other tools' label formats."""
