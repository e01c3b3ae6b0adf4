"""Keeps what was found in a large game's files between runs, so that only changed ones are parsed."""

from __future__ import annotations

import contextlib
import hashlib
import json
from functools import cached_property
from pathlib import Path

from treewright.files.disk import write_atomic
from treewright.files.game_lua.annotations.scanning import Assignment, Definition, Facts, scan
from treewright.home import user_folder
from treewright.model import Json

# Raise it whenever `scan` finds something else in the same text.
_VERSION = 1
# Fewer files are parsed about as quickly as the store is written.
_WORTH_SAVING = 50


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:32]


class Store:
    """Files go by their text's digest, so nothing in it is ever out of date."""

    def __init__(self, folder: Path) -> None:
        self._path = user_folder() / "annotations" / f"{_digest(str(folder))}-{_VERSION}.json"
        self._parsed = 0

    @cached_property
    def _kept(self) -> dict[str, Json]:
        with contextlib.suppress(OSError, ValueError):
            return dict(json.loads(self._path.read_bytes()))
        return {}

    def facts(self, text: str) -> tuple[str, Facts]:
        digest = _digest(text)
        if kept := self._kept.get(digest):
            definitions, assignments, tables, error = kept
            made = [Definition(*each) for each in definitions], [Assignment(*each) for each in assignments]
            return digest, Facts(*made, tables, error)
        self._parsed += 1
        return digest, scan(text)

    def save(self, facts: dict[str, Facts]) -> None:
        if self._parsed >= _WORTH_SAVING:
            # Without it the next run is only slower.
            with contextlib.suppress(OSError):
                write_atomic(self._path, json.dumps(facts, separators=(",", ":")))
