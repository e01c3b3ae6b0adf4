"""Undo and redo: one history for all the files of a project."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from treewright_editor.document.changes import Change, Notice
from treewright_editor.document.file import Difference, File, Operation


@dataclass(eq=False)
class Step:
    difference: Difference
    # The file that the user was working in.
    origin: File
    merge: Hashable | None = None
    operations: list[tuple[File, Operation]] = field(default_factory=list)
    # What each file had selected on the other side of the step.
    selections: dict[File, tuple[str, ...]] = field(default_factory=dict)
    # For each changed file, what joins or leaves its `unsaved` when the step is done or undone.
    toggles: dict[File, set[Difference]] = field(default_factory=dict)
    # Set while the step is made, if it only carries an earlier change into more files.
    completes: Difference | None = None

    @property
    def label(self) -> str:
        return self.difference.label

    def toggle(self) -> None:
        for file, differences in self.toggles.items():
            file.unsaved ^= differences

    def absorb(self, later: Step) -> None:
        # The first operation on a slot already holds the value to go back to.
        slots = {operation.slot() for _, operation in self.operations} - {None}
        self.operations += [entry for entry in later.operations if entry[1].slot() not in slots]
        for file in later.toggles:
            if self.difference not in file.unsaved:
                # The file is new to the step, or was saved since.
                difference = later.difference if file in self.toggles else self.difference
                self.toggles.setdefault(file, set()).add(difference)
                file.unsaved.add(difference)


class History:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._step: Step | None = None
        self._changes: dict[File, Change] = {}
        self._announcements: deque[tuple[File, Change]] = deque()
        self.is_announcing = False
        # Emitted when everyone has heard of a step, however many files it changed.
        self.announced = Notice()
        # Called for each edited file as a step ends, still inside it, to add what follows from the edit.
        self.finishing: list[Callable[[File, Change], None]] = []
        # Called when a step is complete, or with None after an undo or a redo, before anyone hears of it.
        # It may rewrite the step's operations, and add the files that follow from the changed ones.
        self.concluding: Callable[[Step | None, dict[File, Change]], None] = lambda step, changes: None

    @property
    def is_recording(self) -> bool:
        return self._step is not None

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

    def steps_of(self, file: File) -> list[Step]:
        return [step for step in (*self.done, *self.undone) if file in step.toggles]

    def seal(self) -> None:
        """Makes the next edit a step of its own."""
        if self.done:
            self.done[-1].merge = None

    def clear(self) -> None:
        self.done, self.undone = [], []

    def forget(self, file: File) -> None:
        """Takes a file out of every step."""
        for step in self.steps_of(file):
            del step.toggles[file]
            step.selections.pop(file, None)
            step.operations = [entry for entry in step.operations if entry[0] is not file]
        self.done = [step for step in self.done if step.operations]
        self.undone = [step for step in self.undone if step.operations]

    @contextmanager
    def step(self, origin: File, label: str, merge: Hashable | None = None) -> Iterator[Step]:
        """The operations inside are one step, or none if there is an error. Steps may nest."""
        outermost = self._step is None
        step = self._step = self._step or Step(Difference(label), origin, merge)
        step.selections.setdefault(origin, origin.selection)
        start = len(step.operations)
        try:
            yield step
            for file, change in list(self._changes.items()) if outermost else ():
                for finish in self.finishing if not change.reset else ():
                    finish(file, change)
            if outermost:
                self.concluding(step, self._changes)
        except BaseException:
            self._swap(reversed(step.operations[start:]), self._changes)
            del step.operations[start:]
            if outermost:
                changes, self._step, self._changes = self._changes, None, {}
                self.concluding(None, dict(changes))
                for file, selection in step.selections.items():
                    file.settle(changes.get(file, Change()), selection)
                # Observers saw nothing, unless a selection made on the way was taken back.
                self.publish({file: Change() for file in changes})
            raise
        if outermost:
            changes, self._step, self._changes = self._changes, None, {}
            self._keep(step)
            for file in (*step.selections, *step.toggles):
                changes.setdefault(file, Change())
            for file, change in changes.items():
                file.settle(change, None)
            self.publish(changes)

    def apply(self, file: File, operation: Operation) -> None:
        assert self._step is not None, "an edit outside a step"
        if not operation.is_idle():
            file.revision += 1
            operation.swap(self._changes.setdefault(file, Change()))
            self._step.operations.append((file, operation))

    def undo(self) -> Step | None:
        return self._travel(self.done, self.undone, "undo")

    def redo(self) -> Step | None:
        return self._travel(self.undone, self.done, "redo")

    def _keep(self, step: Step) -> None:
        for file, _ in step.operations:
            step.toggles.setdefault(file, {step.difference})
        if not step.operations:
            step.toggle()
            return
        if step.completes:
            self._complete(step, step.completes)
            return
        last = self.last
        continues = last and step.merge is not None and (step.merge, step.origin) == (last.merge, last.origin)
        self.undone.clear()
        if last and continues:
            last.absorb(step)
            if all(operation.is_idle() for _, operation in last.operations):
                self.done.pop().toggle()
        else:
            step.toggle()
            self.done.append(step)

    def _complete(self, late: Step, difference: Difference) -> None:
        """Each file's part joins the earlier step, or the reload that has replaced that file since."""
        undone = next((step for step in self.undone if step.difference is difference), None)
        for file in late.toggles:
            file.unsaved.add(difference)
            done = (
                step for step in reversed(self.done) if step.difference is difference or file in step.toggles
            )
            if home := undone or next(done, None):
                operations = [entry for entry in late.operations if entry[0] is file]
                home.operations += operations[::-1] if undone else operations
                home.toggles[file] = home.toggles.get(file, set()) ^ {difference}

    def _travel(self, source: list[Step], destination: list[Step], cause: str) -> Step | None:
        if self._step is not None or not source:
            return None
        step = source[-1]
        changes = {file: Change(cause) for file in (*step.selections, *step.toggles)}
        self._swap(reversed(step.operations) if cause == "undo" else step.operations, changes)
        step.merge = None
        step.toggle()
        destination.append(source.pop())
        self.seal()
        self.concluding(None, changes)
        for file, change in changes.items():
            selection = step.selections.get(file)
            if selection is not None:
                step.selections[file] = file.selection
            file.settle(change, selection)
        self.publish(changes)
        return step

    @staticmethod
    def _swap(entries: Iterable[tuple[File, Operation]], changes: dict[File, Change]) -> None:
        """Swaps all or none: a tree's former name may have been taken since."""
        swapped: list[tuple[File, Operation]] = []
        try:
            for file, operation in entries:
                operation.swap(changes[file])
                swapped.append((file, operation))
        except Exception:
            for file, operation in reversed(swapped):
                operation.swap(changes[file])
            raise

    def publish(self, changes: dict[File, Change]) -> None:
        # An observer may edit in turn; everyone must still hear of the changes in their order.
        self._announcements.extend(changes.items())
        if self.is_announcing:
            return
        self.is_announcing = True
        try:
            while self._announcements:
                file, change = self._announcements.popleft()
                file.announce(change)
        finally:
            self.is_announcing = False
        self.announced.emit()
