"""Plotly charts, built as JSON on the server and drawn in the browser."""
