"""Finding or reading the text of many files, and writing it in the forms asked for."""
