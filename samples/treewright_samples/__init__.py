"""The sample worlds, and the tree projects that play in them."""
