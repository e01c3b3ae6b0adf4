"""A sheet of cells as plain data. Rows and columns count from 0."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TypeAlias

Cell: TypeAlias = tuple[int, int]

# A spreadsheet runs a csv cell that starts so. One more apostrophe in front keeps it text.
_FORMULA = re.compile(r"'*\s*[=+@-]")
_SIGNED_NUMBER = re.compile(r"[+-][\d.,]*\d([eE][+-]?\d+)?%?")
_COMMA_DECIMAL = re.compile(r"-?[\d.]+,(\d\d?|\d{4,})%?")
_POINT_DECIMAL = re.compile(r"-?\d+\.(\d\d?|\d{4,})%?")


@dataclass(frozen=True, slots=True)
class CsvStyle:
    """What it takes to write a csv back as it was."""

    separator: str = ","
    line_end: str = "\n"
    quotes_all: bool = False
    encoding: str = "UTF-8"
    has_mark: bool = False
    # Excel's "sep=;" line, which is no row.
    preamble: str = ""
    ends_line: bool = True
    # The text of each row that is not simply its cells, separators and line end.
    spellings: dict[tuple[str, ...], str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Table:
    # As stored, and of any lengths. A workbook's numbers and booleans are text here too.
    rows: list[list[str]] = field(default_factory=list)
    sheet: str = ""
    # None for a workbook, which is never written.
    style: CsvStyle | None = None
    # The first and last cell of each merged range. Its text is in every row of its first column.
    merges: tuple[tuple[Cell, Cell], ...] = ()
    # Formulas with no stored value, each of which shows as "=" and its formula.
    uncalculated: frozenset[Cell] = frozenset()

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @cached_property
    def has_decimal_commas(self) -> bool:
        """Spreadsheets separate with semicolons where the comma is the decimal mark."""
        if self.style is None or self.style.separator == ",":
            return False
        cells = set(chain.from_iterable(self.rows))
        has_commas, has_points = (
            any(map(mark.fullmatch, cells)) for mark in (_COMMA_DECIMAL, _POINT_DECIMAL)
        )
        return has_commas or not has_points if self.style.separator == ";" else has_commas and not has_points

    def text(self, row: int, column: int) -> str:
        """What the user typed; empty outside the table."""
        try:
            stored = self.rows[row][column]
        except IndexError:
            return ""
        return stored[1:] if stored[:1] == "'" and self.style and _FORMULA.match(stored) else stored

    def with_cells(self, texts: Mapping[Cell, str]) -> Table:
        rows = list(self.rows)
        for (row, column), text in texts.items():
            rows += [[""] * self.width for _ in range(row + 1 - len(rows))]
            cells = rows[row] = rows[row] + [""] * (column + 1 - len(rows[row]))
            cells[column] = guarded(text)
        return self.with_rows(rows)

    def with_rows(self, rows: list[list[str]]) -> Table:
        return replace(self, rows=rows)

    def place(self, row: int, column: int) -> str:
        """A cell as a spreadsheet names it: "C7", or "Monsters!C7"."""
        return f"{self.sheet}!{address(row, column)}" if self.sheet else address(row, column)


def guarded(text: str) -> str:
    """The text as a csv stores it, so that no spreadsheet takes it for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def address(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return f"{letters}{row + 1}"


def cell_at(place: str) -> Cell | None:
    """The reverse of `address` and `Table.place`."""
    match = re.fullmatch(r"(?s)(?:.*!)?([A-Z]+)([0-9]+)", place)
    if match is None:
        return None
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1
