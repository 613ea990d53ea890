"""Files into pieces, and pieces back into the same kind of file."""
