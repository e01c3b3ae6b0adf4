"""The bench: in place of a world's picture, the user plays the game's part by hand."""
