"""What this process is busy with, kept where a guarded child's watchdog thread can read it."""

from __future__ import annotations

from dataclasses import dataclass, field

TICK_SECONDS = 2.0
SETUP_SECONDS = 60.0
MEMORY_BYTES = 512 * 1024 * 1024


@dataclass(slots=True)
class TimeLimit:
    what: str
    seconds: float
    # Filled in by the watchdog, for as long as this limit is the innermost.
    waited: float = 0
    worked: float = 0

    def __enter__(self) -> None:
        WATCH.limits.append(self)

    def __exit__(self, *_: object) -> None:
        WATCH.limits.pop()


@dataclass(slots=True)
class Watch:
    # True only in a guarded child. Elsewhere ticks skip this bookkeeping.
    on: bool = False
    limits: list[TimeLimit] = field(default_factory=list)


WATCH = Watch()


def limit(what: str, seconds: float = TICK_SECONDS) -> TimeLimit:
    """In a guarded child, end the process if this block takes too long. Outer limits wait meanwhile."""
    return TimeLimit(what, seconds)
