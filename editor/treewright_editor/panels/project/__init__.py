"""The panels that edit the project's settings and types."""
