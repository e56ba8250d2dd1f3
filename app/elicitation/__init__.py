"""Elicitation logic that needs no project: item selection, prompts, sheet files and answers."""
