"""Paradigm grids: their layout, their HTML markup and their export as tables."""
