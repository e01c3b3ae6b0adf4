"""behavior3 JSON, from behavior3editor and its forks."""
