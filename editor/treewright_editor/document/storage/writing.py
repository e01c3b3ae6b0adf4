"""Making the disk agree with memory, and memory with the disk, for several files at once."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path

from treewright.files import write_all
from treewright.files.disk import move
from treewright_editor.document.file import File, Stored


class Clash(Enum):
    """What another program did that a save would take back."""

    CHANGED = auto()
    REMOVED = auto()


def clashes(files: Sequence[File]) -> dict[File, Clash]:
    ours = {file.stored.path for file in files if file.stored}
    found = {}
    for file in files:
        stored, path = file.stored, file.path
        if stored and not stored.path.exists():
            if file.exists:
                found[file] = Clash.REMOVED
        elif (stored and stored.has_changed()) or any(each.is_theirs for each in file.unsaved):
            found[file] = Clash.CHANGED
        if file.exists and path and path not in ours and not is_free(path, stored):
            found[file] = Clash.CHANGED
    return found


def is_free(path: Path, stored: Stored | None) -> bool:
    """On Windows and macOS, a name that differs only in letter case is the stored file itself."""
    if not path.exists():
        return True
    return bool(stored and stored.path.exists() and path.samefile(stored.path) and not path.is_symlink())


def write(files: Sequence[File]) -> None:
    """Writes, renames and removes all of them or none. Raises OSError or TreeError."""
    contents = {file.path: file.contents(file.path) for file in files if file.path and file.exists}
    vacated = []
    with contextlib.ExitStack() as on_failure:
        for file in files:
            old, new = file.stored and file.stored.path, file.path
            # To Windows, `Boss` equals the `boss` that it was renamed from.
            if old and (old not in contents or (old == new and file.has_moved)) and old.exists():
                if new and file.exists and is_free(new, file.stored):
                    # Renamed, so that it keeps its permissions, and a link stays a link.
                    new.parent.mkdir(parents=True, exist_ok=True)
                    move(old, new)
                    on_failure.callback(move, new, old)
                else:
                    vacated.append(old)
        write_all(contents, remove=vacated)
        on_failure.pop_all()
    for file in files:
        # With no status, the next look compares the bytes, and so misses no change made just now.
        file.stored = Stored(file.path, (), contents[file.path]) if file.path and file.exists else None
        file.unsaved, file.is_overtaken = set(), False
