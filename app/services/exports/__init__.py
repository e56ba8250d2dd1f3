"""Database backups, project archives, and exports to other formats."""
