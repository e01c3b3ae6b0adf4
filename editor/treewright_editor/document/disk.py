"""Noticing that another program changed a file."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path

from treewright import limits


@dataclass(slots=True)
class _Seen:
    # Both are None for a file that is not there.
    status: tuple[int, int, int] | None
    digest: str | None


def _status(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def digest(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.sha256(file.read(limits.FILE_BYTES + 1)).hexdigest()
    except OSError:
        return None


class Disk:
    """Remembers what each file held when the editor last read or wrote it."""

    def __init__(self) -> None:
        self._seen: dict[Path, _Seen] = {}

    def note(self, path: Path) -> None:
        self._seen[path] = _Seen(_status(path), digest(path))

    def move(self, old: Path, new: Path) -> None:
        if old in self._seen:
            self._seen[new] = self._seen.pop(old)

    def known_digest(self, path: Path) -> str | None:
        return self._seen[path].digest if path in self._seen else None

    def has_changed(self, path: Path) -> bool:
        """A file that was only touched has not."""
        seen = self._seen.get(path)
        if seen is None or (status := _status(path)) == seen.status:
            return False
        if digest(path) != seen.digest:
            return True
        seen.status = status
        return False
