"""Imports files into a project, and manages its texts, recordings and letter replacements."""
