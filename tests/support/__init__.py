"""Test data builders, drivers and snapshot writers that several test modules share."""
