"""The rows of a project's rosters, as a world sees them."""

from __future__ import annotations

import copy
from collections.abc import Collection

from treewright.files import Library
from treewright.phrases import Phrase
from treewright.problems import TreeError, did_you_mean
from treewright.rosters import Roster, load_roster, load_rosters
from treewright.rosters.headings import folded
from treewright.worlds import Row

_NAME_HEADINGS = ("name", "名称", "名字")


def row_keys(library: Library) -> list[str]:
    return [f"{roster.name}/{each}" for roster in load_rosters(library) for each in roster.rows]


def names_in(roster: Roster) -> dict[str, str]:
    """By "ROSTER/ID"; empty for a row that has no name."""
    if roster.layout is None:
        return {}
    table, heading = roster.table, roster.layout.heading
    columns = [at for at in range(table.width) if folded(table.text(heading, at)) in _NAME_HEADINGS]
    return {
        f"{roster.name}/{id}": table.text(row.line, columns[0]).strip() if columns else ""
        for id, row in roster.rows.items()
    }


def row_titles(library: Library, keys: Collection[str]) -> dict[str, str]:
    """Key and name, for each row of the rosters that these keys mention."""
    mentioned = [name for name in library.project.rosters if any(key.startswith(name + "/") for key in keys)]
    names = (names_in(load_roster(library, name)) for name in mentioned)
    return {key: f"{key} {name}".strip() for each in names for key, name in each.items()}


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
