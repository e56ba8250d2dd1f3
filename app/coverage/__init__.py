"""Paradigm coverage: the cells that a corpus attests, and forecasts for larger corpora."""
