"""Active learning: sampling, scoring and ordering the paradigm cells to elicit."""
