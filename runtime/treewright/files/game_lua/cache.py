"""What the readers of Lua files ask of a library."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Protocol, TypeVar

T = TypeVar("T")


class FileCache(Protocol):
    folder: Path

    def path(self, key: str) -> Path: ...

    def key(self, path: Path | str) -> str: ...

    def name(self, path: Path) -> str: ...

    def cached(self, path: Path, kind: str, read: Callable[[str], T]) -> T: ...
