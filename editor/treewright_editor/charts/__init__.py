"""Charts of estimates and of measured values. They know nothing of what was measured."""
