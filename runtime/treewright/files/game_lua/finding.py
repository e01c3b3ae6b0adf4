"""The Lua files in a folder."""

from __future__ import annotations

import os
from pathlib import Path


def lua_files(folder: Path) -> list[str]:
    """At any depth, without hidden ones. As text, because a Path for each of thousands is slow."""
    found, seen = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [parent + os.sep + n for n in sorted(names) if n.lower().endswith(".lua") and n[0] != "."]
    return found
