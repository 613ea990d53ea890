"""The whole-book model for many languages, which starts from the English one."""
