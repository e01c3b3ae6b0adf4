"""A roster once its table is read: typed rows, and what is wrong with them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

from treewright.bundle import Bundle
from treewright.model import ArgSpec, Json, Tree
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import RosterSpec
from treewright.table import Cell, Table, cell_at

RowId: TypeAlias = int | str
# Lua 5.1 and LuaJIT tell whole numbers apart only so far.
LARGEST_ID = 2**53
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,15})(?:[.,]00?)?")


@dataclass(slots=True)
class Row:
    id: RowId
    # Its index in the table.
    line: int
    # The tree's key; empty if it cannot be opened.
    tree: str
    # Own and inherited, without the defaults. Rows share lists, so nothing may change them.
    params: dict[str, Json]
    # For each column that a parent fills, the line that the cell is in.
    inherited: dict[int, int]


@dataclass(slots=True)
class Layout:
    """Where things are in a table."""

    heading: int
    first: int
    id: int
    tree: int
    parent: int | None = None
    # The columns that give each parameter, and the cell with each such column's heading.
    params: dict[str, list[int]] = field(default_factory=dict)
    headings: dict[int, Cell] = field(default_factory=dict)


@dataclass(slots=True)
class Roster:
    name: str
    spec: RosterSpec
    path: Path
    # What messages call the file.
    file: str
    table: Table = field(default_factory=Table)
    layout: Layout | None = None
    rows: dict[RowId, Row] = field(default_factory=dict)
    # Also those that repeat an id.
    by_line: dict[int, Row] = field(default_factory=dict)
    # By each tree's key: its bundle, and how each of its parameters is read.
    bundles: dict[str, Bundle] = field(default_factory=dict)
    specs: dict[str, dict[str, ArgSpec]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    faults: dict[Cell, list[Problem]] = field(default_factory=dict)

    @property
    def trees(self) -> dict[str, Tree]:
        return {key: bundle.trees[bundle.main] for key, bundle in self.bundles.items()}

    def row(self, id: RowId) -> Row:
        """Raises TreeError if there is none."""
        found = self.rows.get(row_id(str(id)))
        if found is None:
            if self.layout is None:
                raise TreeError(self.problems)
            message = Phrase('the roster "{name}" has no row "{id}"', name=self.name, id=str(id))
            hint = did_you_mean(str(id), (each for each in self.rows if isinstance(each, str)))
            raise TreeError(Problem(message + hint, file=self.file))
        return found

    def spec_at(self, line: int, column: int) -> tuple[str, ArgSpec] | None:
        """The parameter that a cell gives, if its row's tree has one for that column."""
        if self.layout and (row := self.by_line.get(line)):
            for name, spec in self.specs.get(row.tree, {}).items():
                if column in self.layout.params.get(name, ()):
                    return name, spec
        return None

    def origin(self, line: int, column: int) -> Literal["own", "inherited", "default"]:
        if self.table.text(line, column).strip():
            return "own"
        return "inherited" if line in self.by_line and column in self.by_line[line].inherited else "default"


def row_id(text: str) -> RowId:
    """An integer if it is written as one, also as a spreadsheet's "1003.0"."""
    match = _WHOLE.fullmatch(text)
    return int(match[1]) if match and abs(int(match[1])) <= LARGEST_ID else text


def cell_of(problem: Problem) -> Cell | None:
    return cell_at(problem.field)
