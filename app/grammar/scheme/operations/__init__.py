"""Scheme edits that are stored as data. `registry` lists and applies them."""
