"""A queue between a thread that reads a pipe or socket and whoever uses what it reads."""

from __future__ import annotations

import sys
import threading
from typing import Generic, TypeVar

T = TypeVar("T")


class Mailbox(Generic[T]):
    """`put` waits while more than `room` bytes lie unread, so a fast writer is held to its reader's pace."""

    def __init__(self, room: int = 256 * 1024) -> None:
        self._room = room
        self._items: list[T] = []
        self._size = 0
        self._changed = threading.Condition()
        self.closed = False

    @property
    def full(self) -> bool:
        return self._size > self._room and not self.closed

    def put(self, item: T, size: int = 0) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self.full)
            self._items.append(item)
            self._size += size
            self._changed.notify_all()

    def take(self, timeout: float | None = 0) -> list[T]:
        """All that has arrived, after waiting up to `timeout` for anything."""
        with self._changed:
            self._changed.wait_for(lambda: self._items or self.closed, timeout)
            items, self._items, self._size = self._items, [], 0
            self._changed.notify_all()
            return items

    def unbound(self) -> None:
        """From now on `put` never waits."""
        with self._changed:
            self._room = sys.maxsize
            self._changed.notify_all()

    def close(self) -> None:
        """From now on nobody waits."""
        with self._changed:
            self.closed = True
            self._changed.notify_all()
