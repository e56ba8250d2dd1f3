"""User edits to the scheme, words and lexemes, and the Review and History pages."""
