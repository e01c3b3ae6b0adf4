"""The docks that show and edit a tree's and a project's data."""
