"""Readers and writers of file formats. `registry.read_source` parses a file in any of them."""
