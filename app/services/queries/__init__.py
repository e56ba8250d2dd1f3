"""Read-only views of a project: paradigms, verbs, texts, examples and suggestions."""
