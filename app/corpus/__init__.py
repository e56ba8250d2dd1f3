"""The format-independent corpus model: words, units and texts, and indexes over them."""
