"""Work on the whole project, in the background: exporting it, and running its scenarios."""
