"""The dialog that plays soccer teams against each other."""
