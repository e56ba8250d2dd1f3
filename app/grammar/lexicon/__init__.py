"""The user's lexeme operations and dictionary defaults, applied on top of an analysis."""
