"""Editing Lua: the script editor, and the condition builder for those who write none."""
