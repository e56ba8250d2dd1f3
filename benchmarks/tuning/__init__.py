"""Scripts that select tuned constants on development data."""
