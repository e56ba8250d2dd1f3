"""Gloss parsing, paradigm schemes, scheme induction, and the assignment of verbs to cells."""
