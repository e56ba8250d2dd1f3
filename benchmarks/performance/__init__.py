"""Benchmarks of speed, memory use and fault tolerance."""
