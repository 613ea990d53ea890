"""Measuring predicted orders against true ones."""
