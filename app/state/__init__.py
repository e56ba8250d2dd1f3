"""A project's current state, derived from its imported texts and its event log."""
