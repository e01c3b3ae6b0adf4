"""Undo and redo, for steps that may span several documents."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

from treewright_editor.document.changes import Change, Notice, Refused
from treewright_editor.i18n import tr


class Operation:
    """The smallest edit. It trades what it holds with the model, so doing it again undoes it."""

    def swap(self, change: Change) -> None:
        raise NotImplementedError

    def slot(self) -> Hashable | None:
        """Names the value that this sets, if that is all it does."""
        return None

    def is_idle(self) -> bool:
        """Whether a swap would change nothing."""
        return False


class Target(Protocol):
    """What operations act on: a document, or the project."""

    history: History
    selection: tuple[str, ...]

    @property
    def title(self) -> str: ...

    def settle(self, change: Change, selection: tuple[str, ...] | None) -> None:
        """Brings the selection into line with a finished change."""

    def announce(self, change: Change) -> None: ...


@dataclass(eq=False)
class Step:
    label: str
    merge: Hashable | None = None
    operations: list[tuple[Target, Operation]] = field(default_factory=list)
    # Those in whose histories the step stands, each with its selection on the other side of the step.
    holders: dict[Target, tuple[str, ...]] = field(default_factory=dict)
    # Those that the operations act on, once the step is finished.
    changed: set[Target] = field(default_factory=set)

    def absorb(self, later: Step) -> None:
        # The first operation on a slot already holds the value to go back to.
        slots = {operation.slot() for _, operation in self.operations} - {None}
        self.operations += [entry for entry in later.operations if entry[1].slot() not in slots]
        self.changed |= later.changed


class History:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._saved_at: object = None
        # The file is gone or damaged, so the only good copy is in memory, edited or not.
        self.file_lost = False

    @property
    def last(self) -> Step | None:
        return self.done[-1] if self.done else None

    @property
    def can_undo(self) -> bool:
        return bool(self.done)

    @property
    def can_redo(self) -> bool:
        return bool(self.undone)

    @property
    def undo_label(self) -> str:
        return self.done[-1].label if self.done else ""

    @property
    def redo_label(self) -> str:
        return self.undone[-1].label if self.undone else ""

    def seal(self) -> None:
        """Makes the next edit a step of its own."""
        if self.done:
            self.done[-1].merge = None

    def mark_saved(self) -> None:
        self.seal()
        self._saved_at, self.file_lost = self.last, False

    def mark_unsaved(self) -> None:
        self._saved_at = object()

    def is_saved(self, target: Target) -> bool:
        """Whether no step that changed `target` stands between here and the last save."""
        return self.unsaved_steps(target) == []

    def unsaved_steps(self, target: Target) -> list[Step] | None:
        """Those steps, done or undone. None if no way leads back to what was saved."""
        if self._saved_at is self.last:
            return []
        line: list[object] = [None, *self.done, *reversed(self.undone)]
        if self._saved_at not in line:
            return None
        low, high = sorted((line.index(self._saved_at), len(self.done)))
        return [
            step for step in line[low + 1 : high + 1] if isinstance(step, Step) and target in step.changed
        ]

    def note_rewritten(self, step: Step) -> None:
        if self._saved_at is step:
            self.mark_unsaved()

    def drop_undone(self, target: Target) -> None:
        """Forgets the redo steps, keeping the saved state if they never changed `target`."""
        if self._saved_at in self.undone and self.is_saved(target):
            self._saved_at = self.last
        self.undone.clear()


class Journal:
    """Records the operations of the step being made. A workspace's documents share one."""

    def __init__(self) -> None:
        self._step: Step | None = None
        self._changes: dict[Target, Change] = {}
        self._announcements: deque[tuple[Target, Change]] = deque()
        self.is_announcing = False
        # Emitted when everyone has heard of a step, however many documents it changed.
        self.announced = Notice()

    @property
    def is_recording(self) -> bool:
        return self._step is not None

    @contextmanager
    def step(
        self, holder: Target, label: str, merge: Hashable | None = None, amend: bool = False
    ) -> Iterator[None]:
        outermost = self._step is None
        step = self._step = self._step or Step(label, merge)
        step.holders.setdefault(holder, holder.selection)
        start = len(step.operations)
        try:
            yield
        except BaseException:
            self._swap(reversed(step.operations[start:]), self._changes)
            del step.operations[start:]
            if outermost:
                changes, self._step, self._changes = self._changes, None, {}
                for target, selection in step.holders.items():
                    target.settle(changes.get(target, Change()), selection)
                # Observers saw nothing, unless a selection made on the way was taken back.
                self._publish({target: Change() for target in changes})
            raise
        if outermost:
            changes, self._step, self._changes = self._changes, None, {}
            if step.operations:
                self._keep(step, holder, amend)
            for target in step.holders:
                changes.setdefault(target, Change())
            for target, change in changes.items():
                target.settle(change, None)
            self._publish(changes)

    def apply(self, target: Target, operation: Operation) -> None:
        assert self._step is not None, "an edit outside a step"
        if not operation.is_idle():
            operation.swap(self._changes.setdefault(target, Change()))
            self._step.operations.append((target, operation))

    def undo(self, holder: Target) -> None:
        self._travel(holder, "undo")

    def redo(self, holder: Target) -> None:
        self._travel(holder, "redo")

    def forget(self, target: Target) -> None:
        """Takes a closed document out of the steps that it shares with others."""
        for step in [*target.history.done, *target.history.undone]:
            step.holders.pop(target, None)
            step.changed.discard(target)
            step.operations = [entry for entry in step.operations if entry[0] is not target]

    def _keep(self, step: Step, holder: Target, amend: bool) -> None:
        step.changed = {target for target, _ in step.operations}
        last = holder.history.last
        continues = last is not None and (
            amend or (step.merge is not None and step.merge == last.merge and not holder.history.undone)
        )
        for target in step.holders:
            target.history.drop_undone(target)
        if (
            last
            and continues
            and all(target.history.last is last for target in {*step.holders, *last.holders})
        ):
            last.absorb(step)
            cancelled = all(operation.is_idle() for _, operation in last.operations)
            for target in last.holders:
                target.history.note_rewritten(last)
                if cancelled:
                    target.history.done.pop()
        else:
            for target in step.holders:
                target.history.done.append(step)

    def _travel(self, holder: Target, cause: str) -> None:
        def stacks(target: Target) -> tuple[list[Step], list[Step]]:
            history = target.history
            return (history.done, history.undone) if cause == "undo" else (history.undone, history.done)

        if self._step is not None or not stacks(holder)[0]:
            return
        step = stacks(holder)[0][-1]
        for target in step.holders:
            if stacks(target)[0][-1:] != [step]:
                reason = tr("“{step}” also changed {tree}, which has other edits since. Undo those first.")
                raise Refused(reason.format(step=step.label, tree=target.title))
        changes = {target: Change(cause) for target in [*step.holders, *dict(step.operations)]}
        self._swap(reversed(step.operations) if cause == "undo" else step.operations, changes)
        step.merge = None
        for target, selection in step.holders.items():
            source, destination = stacks(target)
            destination.append(source.pop())
            target.history.seal()
            step.holders[target] = target.selection
            target.settle(changes[target], selection)
        self._publish(changes)

    @staticmethod
    def _swap(entries: Iterable[tuple[Target, Operation]], changes: dict[Target, Change]) -> None:
        """Swaps all or none: renaming a file can fail."""
        swapped: list[tuple[Target, Operation]] = []
        try:
            for target, operation in entries:
                operation.swap(changes[target])
                swapped.append((target, operation))
        except Exception:
            for target, operation in reversed(swapped):
                operation.swap(changes[target])
            raise

    def _publish(self, changes: dict[Target, Change]) -> None:
        # An observer may edit in turn; everyone must still hear of the changes in their order.
        self._announcements.extend(changes.items())
        if self.is_announcing:
            return
        self.is_announcing = True
        try:
            while self._announcements:
                target, change = self._announcements.popleft()
                target.announce(change)
        finally:
            self.is_announcing = False
        self.announced.emit()
