"""Accounts and authentication, for a shared server."""
