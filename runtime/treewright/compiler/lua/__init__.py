"""Writes the Lua of a planned tree."""
