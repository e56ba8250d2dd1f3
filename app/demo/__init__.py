"""A seeded generator of texts and paradigms in Wugish, an invented language."""
