"""The guarded children that this process keeps for experiments. It may be a cluster's worker."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from treewright.phrases import Phrase
from treewright.problems import ScriptError, TreeError
from treewright.simulation.guard import Ended, Worker

T = TypeVar("T")


@dataclass(frozen=True)
class Parcel:
    name: str
    # By their paths in the folder.
    files: Mapping[str, bytes]


@dataclass
class _Pool:
    started: list[Worker] = field(default_factory=list)
    idle: list[Worker] = field(default_factory=list)
    folders: dict[str, TemporaryDirectory[str]] = field(default_factory=dict)

    def unpacked(self, parcel: Parcel) -> Path:
        if parcel.name not in self.folders:
            folder = TemporaryDirectory(prefix="treewright-runs-", ignore_cleanup_errors=True)
            for name, data in parcel.files.items():
                path = Path(folder.name, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            self.folders[parcel.name] = folder
        return Path(self.folders[parcel.name].name).resolve()


_lock = threading.Lock()
# By the experiment's token, as several may share a process.
_pools: dict[str, _Pool] = {}
_finished: set[str] = set()


def call(token: str, function: Callable[..., T], *arguments: Any) -> T | Exception:
    """The child is kept for the experiment's next call, until `finish`."""
    with _lock:
        if token in _finished:
            return Ended(Phrase("the run was stopped"))
        pool = _pools.setdefault(token, _Pool())
        given = [pool.unpacked(each) if isinstance(each, Parcel) else each for each in arguments]
        if not pool.idle:
            pool.started.append(Worker())
            pool.idle.append(pool.started[-1])
        worker = pool.idle.pop()
    try:
        return worker.call(function, *given)
    except (ScriptError, TreeError, OSError) as error:
        return error
    finally:
        pool.idle.append(worker)
        # `finish` may have come just before the call, which then started a new child.
        if token in _finished:
            worker.close()


def finish(token: str) -> None:
    """End an experiment's children in this process, even in mid-run."""
    with _lock:
        _finished.add(token)
        pool = _pools.pop(token, _Pool())
    for worker in pool.started:
        worker.close()
    for folder in pool.folders.values():
        folder.cleanup()
