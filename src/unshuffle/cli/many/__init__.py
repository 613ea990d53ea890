"""Many texts in one run: JSON Lines in, and JSON Lines out."""
