"""Digests of all that an export is made from: equal digests give equal exports and equal problems."""

from __future__ import annotations

import hashlib
import io
import os
import pickle
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from treewright import started
from treewright.bundle import Bundle
from treewright.model import Layout

# The packages that read scripts for the checks and the compiler.
_LUA_READERS = ("lupa", "tree-sitter", "tree-sitter-lua")
_THIS_PROCESS = os.urandom(16)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def fingerprint(value: object) -> str:
    """Of every field at any depth, so that one added to the model counts too. Unlike `==`, 1 is not true."""
    stream = io.BytesIO()
    pickler = _Pickler(stream)
    # Without a memo, it makes no difference which equal parts are one object.
    pickler.fast = True
    try:
        pickler.dump(value)
    except RecursionError:
        # Equal to no other, so a very deep tree is exported every time.
        return os.urandom(32).hex()
    return digest(stream.getvalue())


class _Pickler(pickle.Pickler):
    """What it writes is only hashed, never loaded."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is Layout and value.folded:
            # A set's order differs from one process to the next.
            return list, ([replace(value, folded=set()), sorted(value.folded)],)
        if not isinstance(value, dict) and isinstance(value, Mapping):
            # A lazy mapping counts by its items, not by how many of them it has worked out.
            return list, (list(value.items()),)
        return NotImplemented


class Fingerprints:
    """Takes that of each shared tree, project and module once. None may change while this is in use."""

    def __init__(self) -> None:
        # The object is kept, so that no other gets its id.
        self._known: dict[int, tuple[object, str]] = {}

    def of(self, value: object) -> str:
        if id(value) not in self._known:
            self._known[id(value)] = (value, fingerprint(self._parts(value)))
        return self._known[id(value)][1]

    def each_of(self, values: Mapping[str, object]) -> dict[str, Any]:
        return {name: self.of(value) for name, value in values.items()}

    def _parts(self, value: object) -> object:
        if not isinstance(value, Bundle):
            return value
        shared: dict[str, Any] = {
            "project": self.of(value.project),
            "trees": self.each_of(value.trees),
            "module_sources": self.each_of(value.module_sources),
        }
        return replace(value, **shared)


def code_fingerprint() -> str:
    """Of Treewright's own files, as a checkout changes while its version number does not."""
    parts: list[object] = [_versions()]
    for parent, folders, names in os.walk(Path(__file__).parent):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for path in (Path(parent, name) for name in sorted(names)):
            try:
                parts.append((path.name, digest(path.read_bytes())))
                status = path.stat()
                is_as_loaded = max(status.st_mtime, status.st_ctime) < started.AT
            except OSError:
                is_as_loaded = False
            if not is_as_loaded:
                # This process may be running the older code, so no other may take its word.
                parts.append(_THIS_PROCESS)
    return fingerprint(parts)


@cache
def _versions() -> list[str]:
    return [sys.version, *map(metadata.version, _LUA_READERS)]
