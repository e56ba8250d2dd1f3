"""Output formats for analysis results: charts, paradigm grids, reports and dataset exports."""
