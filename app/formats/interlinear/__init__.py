"""Parsing of interlinear glossed text, which all format readers share."""
