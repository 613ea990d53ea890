"""Novels and other prose that were written in languages other than English."""
