"""A file that the editor holds in memory, and how it differs from what is on disk."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path

from treewright import limits
from treewright.file_names import refuse_device
from treewright_editor.document.changes import Change, Notice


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


@dataclass(eq=False, slots=True)
class Difference:
    """A change that memory has and the disk lacks, or the reverse. An edit of several files is one."""

    label: str
    # What the change renames or creates. A file that mentions one of these depends on the change.
    names: set[str] = field(default_factory=set)
    # Another program made it, so a save that takes it off the disk needs consent.
    is_theirs: bool = False


def file_status(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


@dataclass(slots=True)
class Stored:
    """What a file held when the editor last read or wrote it."""

    path: Path
    status: tuple[int, ...]
    data: bytes

    @classmethod
    def read(cls, path: Path) -> Stored:
        refuse_device(path)
        # The status comes first, so that a change in between is noticed later.
        status = file_status(path)
        with path.open("rb") as file:
            return cls(path, status, file.read(min(status[2], limits.FILE_BYTES) + 1))

    def read_again(self) -> Stored:
        return Stored.read(self.path)

    def has_changed(self) -> bool:
        """A file that is gone has; one that was only touched has not."""
        try:
            if file_status(self.path) == self.status:
                return False
            now = Stored.read(self.path)
        except OSError:
            return True
        if now.data == self.data:
            self.status = now.status
        return now.data != self.data


class File(ABC):
    def __init__(self, path: Path | None) -> None:
        # Where the next save puts it. After an unsaved rename, that is not `stored.path`.
        self.path = path
        # False once its creation is undone: the next save removes it.
        self.exists = True
        self.stored: Stored | None = None
        self.unsaved: set[Difference] = set()
        # Another program has changed, damaged or removed the file, and the editor keeps its own version.
        self.is_overtaken = False
        # It has a tab, or is the project's own file.
        self.is_shown = False
        # Grows with every operation, undo and redo.
        self.revision = 0
        self.selection: tuple[str, ...] = ()
        self.changed = Notice()
        self.state_changed = Notice()

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def text(self) -> str:
        """What a save would write."""

    @abstractmethod
    def replacing(self, stored: Stored) -> list[Operation]:
        """The operations that give this file that content. Raises TreeError if it is damaged."""

    def contents(self, path: Path) -> bytes:
        """`text` as a file at `path`. Raises TreeError if it must not be written there."""
        return self.text().encode("utf-8")

    @property
    def has_own_file(self) -> bool:
        """Whether it can be saved without asking where."""
        return self.path is not None

    @property
    def has_edits(self) -> bool:
        return not all(each.is_theirs for each in self.unsaved)

    @property
    def modified(self) -> bool:
        return self.is_overtaken or bool(self.unsaved)

    @property
    def is_dormant(self) -> bool:
        """Its file is gone or damaged, and the user has neither a tab nor an edit that wants it back."""
        return self.is_overtaken and not self.unsaved and not self.is_shown

    @property
    def has_moved(self) -> bool:
        """Whether an unsaved edit renames, creates or removes it."""
        # As text, because to Windows two paths that differ only in letter case are equal.
        return str(self.stored and self.stored.path) != str(self.path if self.exists else None)

    def settle(self, change: Change, selection: tuple[str, ...] | None) -> None:
        """Brings the selection into line with a finished change."""
        self.revision += 1

    def announce(self, change: Change) -> None:
        if change != Change(change.cause):
            self.changed.emit(change)
        self.state_changed.emit()
