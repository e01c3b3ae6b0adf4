"""The cells of rosters that hold a name. A csv is rewritten; a workbook's cells can only be listed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from treewright.files import Library
from treewright.model import TREE_SUFFIX, Json
from treewright.refactoring.sources import Changes, Hit, NameTaken, Sources
from treewright.rosters import Layout, Roster, Row, build_roster, cell_text, csv_text, parse_csv, read_cell
from treewright.rosters.headings import folded
from treewright.rosters.rows import tree_key
from treewright.table import Cell

# Whether a tree's parameter, given by the tree's key and its name, is of the kind that is renamed.
Takes = Callable[[str, str], bool]


def _rosters(sources: Sources) -> Iterator[tuple[Roster, Layout]]:
    if not sources.tables or sources.project.folder is None:
        return
    library = Library(sources.project.folder)
    library.project = sources.project
    for key, tree in sources.trees.items():
        library.stand_in(library.path(key), tree)
    for name, spec in sources.project.rosters.items():
        if name in sources.tables:
            roster = build_roster(library, name, spec, sources.tables[name])
            if roster.layout:
                yield roster, roster.layout


def _hit(roster: Roster, cell: Cell) -> Hit:
    return Hit(roster.file, "", "", roster.table.place(*cell), 0, roster.table.text(*cell))


def _rewrite(changes: Changes, roster: Roster, texts: dict[Cell, str]) -> None:
    if texts and roster.table.style:
        # Two rosters may read one file.
        planned = changes.texts.get(roster.file)
        table = parse_csv(planned[1], roster.spec) if planned else roster.table
        changes.texts[roster.file] = (csv_text(roster.table), csv_text(table.with_cells(texts)))


def _tree_cells(sources: Sources, roster: Roster, layout: Layout, file: str) -> list[Cell]:
    texts = {line: roster.table.text(line, layout.tree).strip() for line in roster.by_line}
    naming = {text for text in set(texts.values()) if text and sources.resolve("", tree_key(text)) == file}
    return [(line, layout.tree) for line, text in texts.items() if text in naming]


def cells_of_tree(sources: Sources, file: str) -> list[Hit]:
    return [
        _hit(roster, cell)
        for roster, layout in _rosters(sources)
        for cell in _tree_cells(sources, roster, layout, file)
    ]


def rename_tree_cells(sources: Sources, changes: Changes, old: str, new: str) -> None:
    for roster, layout in _rosters(sources):
        texts = {
            cell: new if TREE_SUFFIX in roster.table.text(*cell) else new.removesuffix(TREE_SUFFIX)
            for cell in _tree_cells(sources, roster, layout, old)
        }
        _rewrite(changes, roster, texts)


def columns_of_parameter(sources: Sources, files: Collection[str], name: str) -> list[Hit]:
    """The heading of each column that gives it, or is named like it."""
    hits = []
    for roster, layout in _rosters(sources):
        if not roster.bundles.keys().isdisjoint(files):
            cells = [
                cell
                for column, cell in layout.headings.items()
                if column in layout.params.get(name, ()) or folded(roster.table.text(*cell)) == folded(name)
            ]
            hits += [_hit(roster, cell) for cell in cells]
    return hits


def rename_columns(sources: Sources, changes: Changes, files: Collection[str], old: str, new: str) -> None:
    for roster, layout in _rosters(sources):
        columns, table = layout.params.get(old), roster.table
        if not columns or roster.bundles.keys().isdisjoint(files):
            continue
        mapped = {folded(heading): heading for heading in roster.spec.columns}
        others = [text for column, text in enumerate(table.rows[layout.heading]) if column not in columns]
        if new in layout.params or any(
            folded(text) == folded(new) and folded(new) not in mapped for text in others
        ):
            raise NameTaken(new, roster.file)
        texts: dict[Cell, str] = {}
        entries = dict(roster.spec.columns)
        is_shared = any(old in specs for key, specs in roster.specs.items() if key not in files)
        if is_shared and table.style:
            # Other trees keep the column, so these get a copy of it.
            for place, column in enumerate(columns, table.width):
                cells = {(line, place): table.text(line, column) for line in range(len(table.rows))}
                texts |= {cell: text for cell, text in cells.items() if text} | {(layout.heading, place): new}
        else:
            for cell in (layout.headings[each] for each in columns if each in layout.headings):
                heading = table.text(*cell).strip()
                if folded(heading) in mapped or table.style is None:
                    # A workbook's column cannot be copied, so one that other trees keep gives both names.
                    names = [name for name, given in layout.params.items() if cell[1] in given]
                    kept = [name for name in names if is_shared or name != old]
                    entries[mapped.get(folded(heading), heading)] = [*kept, new] if kept else new
                else:
                    texts[cell] = new
        _rewrite(changes, roster, texts)
        if entries != roster.spec.columns:
            changes.set(
                sources.project_holder, ("rosters", roster.name), replace(roster.spec, columns=entries)
            )


def _holding(roster: Roster, layout: Layout, takes: Takes, value: Json) -> Iterator[tuple[Cell, Row, str]]:
    for row in roster.by_line.values():
        for name, given in row.params.items():
            if (given == value or (isinstance(given, list) and value in given)) and takes(row.tree, name):
                for column in layout.params[name]:
                    cell = (row.inherited.get(column, row.line), column)
                    if cell_text(value, roster.table) in roster.table.text(*cell):
                        yield cell, row, name


def trees_of_rows(sources: Sources) -> dict[str, str]:
    """The key of each row's tree, by the row's ROSTER/ID."""
    return {
        f"{roster.name}/{key}": row.tree
        for roster, _ in _rosters(sources)
        for key, row in roster.rows.items()
    }


def rename_value_cells(sources: Sources, changes: Changes, takes: Takes, old: Json, new: Json) -> None:
    for roster, layout in _rosters(sources):
        _rename_value(changes, roster, layout, takes, old, new)


def _rename_value(
    changes: Changes, roster: Roster, layout: Layout, takes: Takes, old: Json, new: Json
) -> None:
    texts = {}
    for cell, row, name in _holding(roster, layout, takes, old):
        given = read_cell(roster.table.text(*cell), roster.specs[row.tree][name], roster.table)
        items = [new if each == old else each for each in (given if isinstance(given, list) else [given])]
        texts[cell] = cell_text(items if isinstance(given, list) else items[0], roster.table)
    _rewrite(changes, roster, texts)


def _takes_keys(roster: Roster, within: Collection[str] | None) -> Takes:
    return lambda tree, name: (within is None or tree in within) and roster.specs[tree][name].type == "key"


def cells_of_key(sources: Sources, key: str, within: Collection[str] | None) -> list[Hit]:
    hits = (
        _hit(roster, cell)
        for roster, layout in _rosters(sources)
        for cell, _, _ in _holding(roster, layout, _takes_keys(roster, within), key)
    )
    return list(dict.fromkeys(hits))


def rename_key_cells(
    sources: Sources, changes: Changes, old: str, new: str, within: Collection[str] | None
) -> None:
    for roster, layout in _rosters(sources):
        takes = _takes_keys(roster, within)
        if any(_holding(roster, layout, takes, new)):
            raise NameTaken(new, roster.file)
        _rename_value(changes, roster, layout, takes, old, new)


def cells_with(sources: Sources, matches: Callable[[str], bool]) -> list[Hit]:
    """In any column, also the studio's own."""
    if sources.project.folder is None:
        return []
    library = Library(sources.project.folder)
    hits = [
        Hit(file, "", "", table.place(line, column), 0, table.text(line, column))
        for name, table in sources.tables.items()
        for file in [library.name(library.path(sources.project.rosters[name].file))]
        for line, row in enumerate(table.rows)
        for column, text in enumerate(row)
        if matches(text)
    ]
    # Two rosters may read one table.
    return list(dict.fromkeys(hits))


def rename_in_column(sources: Sources, changes: Changes, heading: str, old: str, new: str) -> None:
    """For a column of the studio's own, which a world reads."""
    for roster, layout in _rosters(sources):
        table = roster.table
        columns = [
            at for at in range(table.width) if folded(table.text(layout.heading, at)) == folded(heading)
        ]
        cells = [(line, column) for line in roster.by_line for column in columns]
        _rewrite(changes, roster, {cell: new for cell in cells if table.text(*cell).strip() == old})
