"""Assignment of each verb to a lexeme, class and cell. `analyze_words` is the entry point."""
