"""The scheme: its model, the cells that it defines, its YAML form and the operations on it."""
