"""Benchmarks of predictions, forecasts and drafted schemes against known correct results."""
