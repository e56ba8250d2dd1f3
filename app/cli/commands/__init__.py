"""Command functions, grouped by feature. A command's docstring is its `--help` text."""
