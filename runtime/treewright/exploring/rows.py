"""Which of a roster's rows are worth exploring, and in what order."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from treewright.lua.formulas import is_finite
from treewright.rosters import Roster, Row


def rows_to_try(roster: Roster, limit: int | None = None) -> dict[str, list[Row]]:
    """By tree, one sound row for each set of parameters. The first few hold every extreme and choice."""
    faulty = {cell for cell, problems in roster.faults.items() if any(each.is_error for each in problems)}
    lines = {line for line, _ in faulty}
    by_tree: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in roster.rows.values():
        inherits_fault = any((line, column) in faulty for column, line in row.inherited.items())
        if row.tree and row.line not in lines and not inherits_fault:
            by_tree[row.tree].setdefault(json.dumps(row.params, sort_keys=True), row)
    return {tree: _extremes_first(list(rows.values()))[:limit] for tree, rows in sorted(by_tree.items())}


def _extremes_first(rows: list[Row]) -> list[Row]:
    """Each row goes by its most urgent trait that no earlier row has.

    The traits of all parameters take turns, so that a column of names cannot crowd out the others.
    """
    names = sorted({name for row in rows for name in row.params})
    turns: dict[int, int] = {}
    for name in names:
        for turn, place in enumerate(_telling([row.params.get(name) for row in rows])):
            turns[place] = min(turn, turns.get(place, turn))
    return [rows[place] for place in sorted(range(len(rows)), key=lambda it: turns.get(it, len(rows)))]


def _telling(column: list[object]) -> Iterator[int]:
    """The places of a column's least and greatest values, of 0 and an empty cell, then of the rarest."""
    sizes = {
        place: len(value) if isinstance(value, list) else value
        for place, value in enumerate(column)
        if isinstance(value, list) or is_finite(value)
    }
    if sizes:
        yield from (pick(sizes, key=lambda place: sizes[place]) for pick in (min, max))  # type: ignore[arg-type,return-value]
    firsts: dict[Hashable, int] = {}
    counts: Counter[Hashable] = Counter()
    for place, value in enumerate(column):
        for item in value if isinstance(value, list) else [value]:
            trait = "some number" if is_finite(item) and item else repr(item)
            firsts.setdefault(trait, place)
            counts[trait] += 1
    yield from (
        firsts[it] for it in sorted(firsts, key=lambda it: (it not in ("0", "0.0", "None"), counts[it]))
    )
