"""The default model: an ensemble of neural edit transducers, and a reranker."""
