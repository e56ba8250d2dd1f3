"""Data loaders, measurement helpers and server drivers, shared by benchmarks and tests."""
