"""Paraquest: paradigm coverage for field linguists. See docs/architecture.md for the layout."""
