"""Where cards, wires and frames go. Nothing here paints."""
