"""The project's history, and the operations that its steps are made of."""
