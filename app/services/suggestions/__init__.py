"""Computes and reviews suggested analyses and suspected gloss errors."""
