"""The panels around the canvas: which are on show, where, and what the user has made of them."""
