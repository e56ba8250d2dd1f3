"""Persistence: the data directory, its SQLite tables and their queries."""
