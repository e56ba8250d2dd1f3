"""The backends that are built on torch."""
