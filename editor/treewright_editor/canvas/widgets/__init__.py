"""The small widgets on and beside the canvas."""
