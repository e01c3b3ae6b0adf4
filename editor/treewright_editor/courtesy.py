"""Keeps work on other threads out of the window's way.

Python runs one thread at a time, and the window gives up its turn in dozens of Qt calls for each edit. With
another thread at work it must wait each time to get it back, which makes an edit several times as slow.
"""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from treewright.pacing import paced_by

_LOOK_EVERY = 0.0005
# The window is at rest once this many looks, a nap apart, find it in the same place.
_NAP, _LOOKS_AT_REST = 0.002, 4
# So that a window which is never at rest holds nothing up for good. From the first such turn until the
# window rests, the waits are short, so that the work gets its share in pieces too small to feel.
_LONGEST_WAIT, _LEAST_TURN, _BETWEEN_TURNS = 0.2, 0.004, 0.02
# How long Qt may take to lay out and paint what an edit has changed.
_PAINTING = 0.03
# The work on a small tree is over before it could be in the way.
_HEAD_START = 0.005
_painted_by = 0.0


class Abandoned(Exception):
    """Ends work whose result is no longer wanted."""


def shorten_turns() -> None:
    """The window should not wait long for a thread that is between two checkpoints."""
    sys.setswitchinterval(0.001)


def expect_painting() -> None:
    """After an edit. While Qt paints, the window's Python stands in the same place as when it rests."""
    global _painted_by
    _painted_by = time.perf_counter() + _PAINTING


def giving_way(is_wanted: Callable[[], bool] = lambda: True) -> AbstractContextManager[None]:
    """For a worker: the work inside pauses while the window's thread runs."""
    return paced_by(_Courtesy(is_wanted).look)


def _place_of_window() -> object:
    """It stays the same while the window waits: for events, in a dialog, or for this very thread."""
    if time.perf_counter() < _painted_by:
        return object()
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    return frame and (frame.f_code, frame.f_lasti)


class _Courtesy:
    def __init__(self, is_wanted: Callable[[], bool]) -> None:
        self._is_wanted = is_wanted
        self._resting_place: object = None
        self._patience = _LONGEST_WAIT
        self._next_look = time.perf_counter() + _HEAD_START

    def look(self) -> None:
        if time.perf_counter() < self._next_look:
            return
        is_at_rest = _place_of_window() == self._resting_place or self._wait_for_rest()
        if not self._is_wanted():
            raise Abandoned
        self._patience = _LONGEST_WAIT if is_at_rest else _BETWEEN_TURNS
        self._next_look = time.perf_counter() + (_LOOK_EVERY if is_at_rest else _LEAST_TURN)

    def _wait_for_rest(self) -> bool:
        deadline, place, looks = time.perf_counter() + self._patience, _place_of_window(), 1
        while looks < _LOOKS_AT_REST:
            if time.perf_counter() > deadline:
                return False
            time.sleep(_NAP)
            last, place = place, _place_of_window()
            looks = looks + 1 if place == last else 1
        self._resting_place = place
        return True
