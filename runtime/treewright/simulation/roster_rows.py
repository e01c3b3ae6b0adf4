"""The rows of a project's rosters, as a world sees them."""

from __future__ import annotations

import copy

from treewright.files import Library
from treewright.phrases import Phrase
from treewright.problems import TreeError, did_you_mean
from treewright.rosters import load_roster, load_rosters
from treewright.worlds import Row


def row_keys(library: Library) -> list[str]:
    return [f"{roster.name}/{each}" for roster in load_rosters(library) for each in roster.rows]


def find_row(library: Library, key: str) -> Row:
    """Raises TreeError if there is no such row, or if it has errors. Those of other rows do not matter."""
    declared = library.project.rosters
    name = max((each for each in declared if key.startswith(each + "/")), key=len, default=None)
    if name is None:
        message = Phrase('there is no row "{row}"; name one as ROSTER/ID', row=key)
        raise TreeError(message + did_you_mean(key, row_keys(library)))
    roster = load_roster(library, name)
    if roster.layout is None:
        raise TreeError(roster.problems)
    row, table = roster.row(key[len(name) + 1 :]), roster.table
    lines = {column: row.inherited.get(column, row.line) for column in range(table.width)}
    faults = [each for column, line in lines.items() for each in roster.faults.get((line, column), ())]
    if errors := [each for each in faults if each.is_error]:
        raise TreeError(errors)
    if not row.tree:
        raise TreeError(roster.problems)
    cells = {
        table.text(roster.layout.heading, column).strip().casefold(): table.text(line, column).strip()
        for column, line in lines.items()
    }
    # A copy, because the roster is kept for later runs and a world may change what it is given.
    return Row(key, row.tree, copy.deepcopy(row.params), cells)
