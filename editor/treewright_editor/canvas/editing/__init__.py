"""What a click or a command points at, and the edits that follow from it."""
