"""What this process is busy with, kept where a guarded child's watchdog thread can read it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from treewright.engine.loading import LoadedTree

TICK_SECONDS = 2.0
SETUP_SECONDS = 60.0
MEMORY_BYTES = 512 * 1024 * 1024


@dataclass(slots=True)
class Span:
    what: str
    seconds: float
    # Filled in by the watchdog, for as long as this span is the innermost.
    waited: float = 0
    worked: float = 0


@dataclass(frozen=True, slots=True)
class Runner:
    """Whose tick it is."""

    name: str
    tree: LoadedTree


@dataclass(slots=True)
class Watch:
    # True only in a guarded child. Elsewhere ticks skip this bookkeeping.
    on: bool = False
    spans: list[Span] = field(default_factory=list)
    # A deque because Lua can call its `append` without running any Python code.
    runner: deque[Runner | None] = field(default_factory=lambda: deque([None], maxlen=1))


WATCH = Watch()


@contextmanager
def limit(what: str, seconds: float = TICK_SECONDS) -> Iterator[None]:
    """In a guarded child, end the process if this block takes too long. Outer limits wait meanwhile."""
    WATCH.spans.append(Span(what, seconds))
    try:
        yield
    finally:
        WATCH.spans.pop()
