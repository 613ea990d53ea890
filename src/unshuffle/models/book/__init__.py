"""The whole-book model, which orders chapters and pages."""
