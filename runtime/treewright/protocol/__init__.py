"""What the editor, the preview and a game say to each other."""
