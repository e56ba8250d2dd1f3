"""Parsing, spelling normalization and merging of speakers' answers."""
