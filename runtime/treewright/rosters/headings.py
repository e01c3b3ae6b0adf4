"""Finds a table's heading row, and which column gives which parameter."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, did_you_mean, nearest
from treewright.project import RosterSpec
from treewright.rosters.model import Layout
from treewright.table import Cell, Table, address

# How far down a hint looks, and how many rows one heading may be stacked in.
_TOP_ROWS = 30
_STACKED_ROWS = 3


def folded(heading: str) -> str:
    return heading.strip().casefold()


def heading_row(rows: Iterable[list[str]], spec: RosterSpec) -> int | None:
    wanted = {folded(spec.id), folded(spec.tree)}
    return next((line for line, row in enumerate(rows) if wanted.issubset(map(folded, row))), None)


def why_no_heading(tables: Iterable[Table], spec: RosterSpec) -> str:
    texts = {folded(text): text.strip() for table in tables for row in table.rows[:_TOP_ROWS] for text in row}
    for key, name in (("id", spec.id), ("tree", spec.tree)):
        if folded(name) not in texts:
            cure = Phrase('; name the right heading as the roster\'s "{key}"', key=key)
            return no_column(name) + (did_you_mean(name, texts.values()) or cure)
    return Phrase('no row has both of the headings "{id}" and "{tree}"', id=spec.id, tree=spec.tree)


def no_column(name: str) -> str:
    return Phrase('there is no column "{name}"', name=name)


def find_layout(table: Table, spec: RosterSpec) -> Layout | None:
    heading = heading_row(table.rows, spec)
    if heading is None:
        return None
    names = list(map(folded, table.rows[heading]))
    first = max(heading + 1, spec.first_row - 1)
    layout = Layout(heading, first, names.index(folded(spec.id)), names.index(folded(spec.tree)))
    if spec.parent:
        named = (cell for cell, text in _headings(table, layout) if folded(text) == folded(spec.parent))
        layout.parent = next((column for _, column in named), None)
    return layout


def _headings(table: Table, layout: Layout) -> Iterator[tuple[Cell, str]]:
    """Each text that may head a column, the likeliest first.

    Where headings are merged over two rows, a column's own may lie under its group's, or above an empty cell.
    """
    top = layout.heading
    below = []
    for line in range(top + 1, top + _STACKED_ROWS):
        if table.text(line, 0).startswith("#") or any(
            table.text(line, each) not in ("", table.text(top, each)) for each in (layout.id, layout.tree)
        ):
            break
        below.append(line)
    for column in range(table.width):
        above = [top - 1] if top and not table.text(top, column).strip() else []
        for line in (top, *below, *above):
            if text := table.text(line, column).strip():
                yield (line, column), text


def match_columns(
    table: Table, spec: RosterSpec, layout: Layout, params: Collection[str]
) -> Iterator[tuple[Cell, Problem]]:
    """Fills in the layout's parameters, and yields what is wrong with the headings."""
    mapped = {folded(heading): names for heading, names in spec.columns.items()}
    by_folded = {folded(name): name for name in params}
    own = (layout.id, layout.tree, layout.parent)
    headings = list(_headings(table, layout))
    for cell, text in headings:
        given = mapped.get(folded(text)) or (text if text in params else by_folded.get(folded(text)))
        if given is None or cell[1] in layout.headings:
            continue
        layout.headings[cell[1]] = cell
        for name in [given] if isinstance(given, str) else dict.fromkeys(given):
            if params and name not in params:
                message = Phrase('no tree of this roster has the parameter "{name}"', name=name)
                yield cell, Problem(message + did_you_mean(name, params), Severity.WARNING)
            layout.params.setdefault(name, []).append(cell[1])
    for columns in layout.params.values():
        spans = [(first, last) for first, last in table.merges if first == layout.headings[columns[0]]]
        spanned = (column for first, last in spans for column in range(first[1] + 1, last[1] + 1))
        columns += [column for column in spanned if column not in layout.headings]

    start = (layout.heading, 0)
    present = {folded(text): text for _, text in headings}
    for name in filter(None, [spec.parent, *spec.columns]):
        if folded(name) not in present:
            yield start, Problem(no_column(name) + did_you_mean(name, present.values()))
    spare = [name for name in params if name not in layout.params]
    for cell, text in headings:
        if cell[0] != layout.heading or cell[1] in own or cell[1] in layout.headings:
            continue
        twins = [
            each for each in (layout.id, layout.tree) if folded(table.text(cell[0], each)) == folded(text)
        ]
        if twins:
            message = Phrase(
                '"{name}" also heads {cell}, which is the one that counts',
                name=text,
                cell=address(cell[0], twins[0]),
            )
            yield cell, Problem(message, Severity.WARNING)
        elif meant := nearest(text, spare):
            message = Phrase(
                'the column "{name}" gives no parameter; did you mean "{meant}"?', name=text, meant=meant
            )
            yield cell, Problem(message, Severity.WARNING)
