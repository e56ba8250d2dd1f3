"""The append-only log of users' changes, and the types of event that it holds."""
