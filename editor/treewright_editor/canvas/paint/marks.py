"""What other parts of the editor draw over a document's cards. None of it is saved."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from treewright.problems import Problem


class Marks(QObject):
    """Each setter replaces every mark of its kind. Keys are node ids."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.statuses: dict[str, str] = {}
        self.transitions: set[tuple[str, int]] = set()
        self.breakpoints: dict[str, bool] = {}
        self.paused_at: str | None = None
        self.heat: dict[str, float] = {}
        self.labels: dict[str, str] = {}
        self.hints: dict[str, str] = {}
        self.changes: dict[str, str] = {}
        self.heritage: dict[str, str] = {}
        self.problems: dict[str, list[Problem]] = {}

    def set_statuses(self, statuses: Mapping[str, str]) -> None:
        """Each is "running", "success", "failure", "turned_away" or "interrupted"."""
        self._replace("statuses", dict(statuses))

    def set_transitions(self, lit: Iterable[tuple[str, int]]) -> None:
        """Each is a machine's id and a position in its transitions, from 0."""
        self._replace("transitions", set(lit))

    def set_breakpoints(self, enabled: Mapping[str, bool]) -> None:
        self._replace("breakpoints", dict(enabled))

    def set_paused_at(self, node_id: str | None) -> None:
        self._replace("paused_at", node_id)

    def set_heat(self, heat: Mapping[str, float]) -> None:
        """Each is from 0 to 1."""
        self._replace("heat", dict(heat))

    def set_labels(self, labels: Mapping[str, str]) -> None:
        """A word or a number beside a card."""
        self._replace("labels", dict(labels))

    def set_hints(self, hints: Mapping[str, str]) -> None:
        """A further line for a card's tooltip."""
        self._replace("hints", dict(hints))

    def set_changes(self, changes: Mapping[str, str]) -> None:
        """Each is "added", "removed", "changed", "moved" or "conflict"."""
        self._replace("changes", dict(changes))

    def set_heritage(self, heritage: Mapping[str, str]) -> None:
        """In a variant, each is "inherited", "changed" or "added"."""
        self._replace("heritage", dict(heritage))

    def set_problems(self, problems: Iterable[Problem]) -> None:
        by_node: dict[str, list[Problem]] = {}
        for problem in problems:
            if problem.node_id:
                by_node.setdefault(problem.node_id, []).append(problem)
        self._replace("problems", by_node)

    def _replace(self, kind: str, value: object) -> None:
        if getattr(self, kind) != value:
            setattr(self, kind, value)
            self.changed.emit()


_marks: WeakKeyDictionary[object, Marks] = WeakKeyDictionary()


def marks_of(document: object) -> Marks:
    if document not in _marks:
        _marks[document] = Marks()
    return _marks[document]
