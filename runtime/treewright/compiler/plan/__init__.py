"""Works out what a tree needs, before any Lua is written."""
