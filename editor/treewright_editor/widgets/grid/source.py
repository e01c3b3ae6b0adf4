"""What a grid asks of the table that it shows. Rows and columns count from 0, in the table's own order."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from treewright.model import ArgSpec, Json
from treewright.table import Table


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    # Reads what is pasted into rows that do not exist yet.
    spec: ArgSpec | None = None
    tip: str = ""
    # Its cells are kept but have no effect, so it is drawn shaded.
    is_aside: bool = False


@dataclass(frozen=True, slots=True)
class Cell:
    # What is shown, also where it is inherited or a default.
    text: str = ""
    # None for free text.
    spec: ArgSpec | None = None
    choices: Sequence[Json] = ()
    origin: Literal["own", "inherited", "default"] = "own"
    fault: str = ""
    # The fault is only a warning.
    warning: bool = False
    tip: str = ""
    read_only: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """What was put in a cell, as written and as read. With no text, the cell is cleared."""

    row: int
    column: int
    text: str
    value: Json


class GridSource(ABC):
    """Each edit is one undo step, and may raise Refused."""

    read_only = False
    # Rows can be neither added nor removed.
    fixed_rows = False
    # Text that cannot be read is stored as it is, to be shown as a fault. Otherwise the edit is refused.
    keeps_mistyped = False
    # The file's table, if there is one. It settles whether a comma is a decimal mark.
    table = Table()

    @abstractmethod
    def columns(self) -> Sequence[Column]: ...

    @abstractmethod
    def row_count(self) -> int: ...

    @abstractmethod
    def cell(self, row: int, column: int) -> Cell: ...

    @abstractmethod
    def set_cells(self, entries: Sequence[Entry], label: str) -> None:
        """Rows past the last are added."""

    @abstractmethod
    def add_row(self, before: int) -> None: ...

    @abstractmethod
    def remove_rows(self, rows: Sequence[int]) -> None: ...

    def text(self, row: int, column: int) -> str:
        """Sorting and filtering ask this of every row."""
        return self.cell(row, column).text

    def row_key(self, row: int) -> str:
        """What a row is known by when other rows come and go."""
        return self.text(row, 0)

    def row_title(self, row: int) -> str:
        return str(row + 1)
