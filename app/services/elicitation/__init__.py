"""Elicitation for a project: ranked items, sheets, and recorded answers."""
