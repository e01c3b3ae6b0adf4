"""How a document tells its observers what happened."""

from __future__ import annotations

import inspect
import sys
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

# In `Change.children`, stands for the root and the detached branches.
TOP = ""


class Refused(Exception):
    """An edit that was not made. The message is the reason, ready to be shown."""


@dataclass(slots=True)
class Change:
    """What one step, undo or redo did to one document."""

    cause: str = "edit"
    added: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    children: set[str] = field(default_factory=set)
    fields: dict[str, frozenset[str]] = field(default_factory=dict)
    moved: set[str] = field(default_factory=set)
    folded: set[str] = field(default_factory=set)
    frames: bool = False
    direction: bool = False
    tree_fields: set[str] = field(default_factory=set)
    reset: bool = False

    @property
    def affects_behaviour(self) -> bool:
        return bool(self.reset or self.children or self.fields or self.tree_fields)


class Notice:
    """A signal without Qt. Bound methods are held weakly, so that observing keeps no view alive."""

    def __init__(self) -> None:
        self._observers: list[Callable[[], Callable[..., object] | None]] = []

    def connect(self, observer: Callable[..., object]) -> None:
        weak = inspect.ismethod(observer)
        self._observers.append(weakref.WeakMethod(observer) if weak else lambda: observer)

    def disconnect(self, observer: Callable[..., object]) -> None:
        self._observers = [held for held in self._observers if held() not in (None, observer)]

    def emit(self, *arguments: Any) -> None:
        for held in list(self._observers):
            observer = held()
            if observer is None or held not in self._observers:
                continue
            try:
                observer(*arguments)
            except Exception as error:
                # One faulty view must not leave the others out of step with the document.
                sys.excepthook(type(error), error, error.__traceback__)
