"""Lets a program pause or abandon long work that it runs on a thread, such as the checks of a large tree.

Loops over many nodes call `checkpoint`, never while they hold a lock.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class _Pace(threading.local):
    hook: Callable[[], None] | None = None


_pace = _Pace()


def checkpoint() -> None:
    if hook := _pace.hook:
        hook()


@contextmanager
def paced_by(hook: Callable[[], None]) -> Iterator[None]:
    """On this thread, each checkpoint calls `hook`, which may wait or raise."""
    outer, _pace.hook = _pace.hook, hook
    try:
        yield
    finally:
        _pace.hook = outer
