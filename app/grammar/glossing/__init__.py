"""Parsing of glosses, agreement labels and word forms. Nothing here depends on a scheme."""
