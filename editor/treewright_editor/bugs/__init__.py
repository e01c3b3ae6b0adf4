"""Find bugs: exploring trees from the window, and what to do with each finding."""
