"""The owner and the enums that a game's LuaLS or EmmyLua annotations declare."""

from treewright.files.game_lua.annotations.reading import ClassSize, list_classes, read_annotations

__all__ = ["ClassSize", "list_classes", "read_annotations"]
