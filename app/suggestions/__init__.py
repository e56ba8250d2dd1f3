"""Suggested analyses for unglossed words, and detection of errors in glossed ones."""
