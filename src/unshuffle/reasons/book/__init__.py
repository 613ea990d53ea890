"""Reasons from the signals that the whole-book model reads."""
