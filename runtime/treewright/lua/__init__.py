"""Reading and writing Lua text. Nothing here runs a script."""
