"""The panels that edit one node or one tree."""
