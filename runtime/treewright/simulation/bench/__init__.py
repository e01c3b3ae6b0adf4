"""The parts of a dry run: what stands in for the game, and what can be set by hand."""
