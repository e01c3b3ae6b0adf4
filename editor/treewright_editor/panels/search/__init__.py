"""Search, uses and renames across the project."""
