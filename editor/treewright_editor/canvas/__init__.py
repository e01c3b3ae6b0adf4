"""The node canvas: measuring, painting, gestures and the commands that act on nodes."""
