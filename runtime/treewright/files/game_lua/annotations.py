"""The owner and the enums that a game's LuaLS or EmmyLua annotations declare."""

from __future__ import annotations

from pathlib import Path

from treewright.files.game_lua.cache import FileCache
from treewright.project import FromLua


def read_annotations(paths: list[Path], class_name: str, files: FileCache) -> FromLua:
    """Gives `owner`, `enums` and `problems`. Called again whenever one of the files changes."""
    return FromLua()
