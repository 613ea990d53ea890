"""Text into evidence, without torch."""
