"""A roster as the grid's rows and columns, and the grid's edits as new tables."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from treewright.model import TREE_SUFFIX, ArgSpec, Json
from treewright.parameters import parameter_demands
from treewright.problems import TreeError
from treewright.rosters import Roster, Row, cell_text
from treewright.rosters.headings import folded
from treewright.table import Table, address
from treewright_editor.document import Workspace
from treewright_editor.i18n import tr
from treewright_editor.rosters.columns import free_heading
from treewright_editor.widgets.grid import Cell, Column, Entry, GridSource


def parameter_specs(workspace: Workspace, key: str) -> dict[str, ArgSpec]:
    """How the cells of a row with this tree are read. Raises TreeError."""
    demands = parameter_demands(workspace.bundle(workspace.library.path(key)))
    return {name: each.narrowest for name, each in demands.items()}


def tree_cell(key: str) -> str:
    return key.removesuffix(TREE_SUFFIX)


class RosterSource(GridSource):
    keeps_mistyped = True

    def __init__(
        self,
        workspace: Workspace,
        roster: Roster,
        store: Callable[[Table, str], None] | None,
        world_columns: Callable[[], Mapping[str, Sequence[Json]]] = dict,
    ) -> None:
        """`store` makes a table the file's, as a step with that label. Without it nothing can be edited."""
        self._workspace = workspace
        self._store = store
        self._world_columns = world_columns
        # Parameters that had no column. Each keeps its place in the grid when it gets one.
        self._offered: list[str] = []
        self.show(roster)

    def show(self, roster: Roster) -> None:
        self.roster, self.table, layout = roster, roster.table, roster.layout
        self.read_only = self._store is None or layout is None
        # Without a row of headings, the whole sheet is shown as it is.
        self._first = layout.first if layout else 0
        self._tree_names = [tree_cell(self._workspace.key(path)) for path in self._workspace.tree_paths()]
        self._specs: dict[str, dict[str, ArgSpec]] = {}
        for key in roster.trees:
            with suppress(TreeError):
                self._specs[key] = parameter_specs(self._workspace, key)
        declared = {name: spec for specs in self._specs.values() for name, spec in specs.items()}
        given = layout.params if layout else {}
        self._parameters = {column: name for name, columns in given.items() for column in columns}
        listed = {folded(heading): choices for heading, choices in self._world_columns().items()}
        self._choices = {n: listed.get(folded(free_heading(roster, n)), ()) for n in range(self.table.width)}
        if layout:
            self._choices[layout.tree] = self._tree_names
        # A column that is tied to a parameter under another heading stays where it is.
        self._offered = [
            name
            for name in self._offered
            if name not in given or free_heading(roster, given[name][0]) == name
        ]
        self._offered += [name for name in declared if name not in given and name not in self._offered]
        offered = [given[name][0] if name in given else name for name in self._offered if name in declared]
        # For each of the grid's columns, the table's, or the name of a parameter that has none.
        self._slots: list[int | str] = [*(n for n in range(self.table.width) if n not in offered), *offered]
        self._columns = [self._column(slot, declared.get(self._parameter(slot))) for slot in self._slots]

    def table_column(self, column: int) -> int | None:
        """None for a parameter that the table has no column for."""
        slot = self._slots[column] if 0 <= column < len(self._slots) else None
        return slot if isinstance(slot, int) else None

    def _parameter(self, slot: int | str) -> str:
        return slot if isinstance(slot, str) else self._parameters.get(slot, "")

    def _column(self, slot: int | str, spec: ArgSpec | None) -> Column:
        layout, name = self.roster.layout, self._parameter(slot)
        tip = [tr("Gives the parameter {name}.").format(name=name), spec.translated(tr).doc] if spec else []
        if isinstance(slot, str):
            return Column(slot, spec, "\n".join(filter(None, tip)))
        heading = self.table.text(layout.heading, slot) if layout else ""
        faults = self.roster.faults.get((layout.heading, slot), []) if layout else []
        title = " ".join(heading.split()) or column_letters(slot)
        is_aside = layout is not None and not name and slot not in (layout.id, layout.tree, layout.parent)
        if is_aside:
            tip.append(tr("Your own column: it is not exported. Right-click to make it give a parameter."))
        elif name and folded(name) != folded(title):
            title += f" → {name}"
        tip += [tr(each.message) for each in faults]
        return Column("⚠ " * bool(faults) + title, spec, "\n".join(filter(None, tip)), is_aside)

    def columns(self) -> Sequence[Column]:
        return self._columns

    def row_count(self) -> int:
        return max(len(self.table.rows) - self._first, 0)

    def row_title(self, row: int) -> str:
        return "▶  " * bool(self.monster(row)) + str(self._first + row + 1)

    def row_key(self, row: int) -> str:
        layout = self.roster.layout
        return self.table.text(self._first + row, layout.id if layout else 0)

    def monster(self, row: int) -> Row | None:
        """None for a row that the roster passes over."""
        return self.roster.by_line.get(self._first + row)

    def place_of(self, line: int, column: int) -> tuple[int, int]:
        """Where the grid has a cell of the table. A heading is found by the first cell under it."""
        return max(line - self._first, 0), self._slots.index(column) if column in self._slots else 0

    def text(self, row: int, column: int) -> str:
        slot = self._slots[column]
        own = "" if isinstance(slot, str) else self.table.text(self._first + row, slot)
        return own or self.cell(row, column).text

    def cell(self, row: int, column: int) -> Cell:
        line, slot, monster = self._first + row, self._slots[column], self.monster(row)
        cell = Cell() if isinstance(slot, str) else self._stored_cell(line, slot, monster)
        if monster is None:
            note = tr("Passed over: the row has no id or no tree, or starts with #.")
            return replace(cell, tip=note) if self.roster.layout else cell
        name = self._parameter(slot)
        if not name or monster.tree not in self._specs:
            return cell
        # One column may give each tree another parameter.
        given = self.roster.spec_at(line, slot) if isinstance(slot, int) else None
        spec = self._specs[monster.tree].get(given[0] if given else name)
        if spec is None:
            note = tr("{tree} has no parameter {name}.").format(tree=tree_cell(monster.tree), name=name)
            return replace(cell, tip=note, read_only=not cell.text)
        cell = replace(cell, spec=spec, choices=spec.choices if spec.type == "choice" else ())
        if cell.text.strip():
            return cell
        default = "" if spec.default is None else cell_text(spec.default, self.table)
        return replace(cell, text=default, origin="default")

    def _stored_cell(self, line: int, column: int, monster: Row | None) -> Cell:
        faults = self.roster.faults.get((line, column), [])
        cell = Cell(
            self.table.text(line, column),
            choices=self._choices.get(column, ()),
            fault="\n".join(tr(each.message) for each in faults),
            warning=not any(each.is_error for each in faults),
        )
        if monster and (giver := monster.inherited.get(column)) is not None:
            note = tr("Inherited from row {row}").format(row=giver + 1)
            return replace(cell, text=self.table.text(giver, column), origin="inherited", tip=note)
        return cell

    def set_cells(self, entries: Sequence[Entry], label: str) -> None:
        assert self._store and self.roster.layout
        cells: dict[tuple[int, int], str] = {}
        added: dict[str, int] = {}
        for entry in entries:
            slot = self._slots[entry.column]
            if isinstance(slot, str):
                name, slot = slot, added.setdefault(slot, self.table.width + len(added))
                cells[self.roster.layout.heading, slot] = name
            cells[self._first + entry.row, slot] = self._written(entry)
        self._store(self.table.with_cells(cells), label)

    def _written(self, entry: Entry) -> str:
        """As it was typed, such as 30%, but with the table's own marks for decimals and lists."""
        is_new = entry.row >= self.row_count()
        spec = self._columns[entry.column].spec if is_new else self.cell(entry.row, entry.column).spec
        if spec and spec.names:
            # The file holds an enum's values, as trees do.
            return cell_text(entry.value, self.table)
        has_marks = isinstance(entry.value, list) or "." in entry.text or "," in entry.text
        is_read = entry.value is not None and not isinstance(entry.value, str)
        return cell_text(entry.value, self.table) if is_read and has_marks else entry.text

    def add_row(self, before: int) -> None:
        """With the next free id and its neighbour's tree, so that it can be played at once."""
        layout, table, line = self.roster.layout, self.table, self._first + before
        assert self._store and layout
        monsters = [each for each in self.roster.by_line.values() if each.tree]
        nearest = min(monsters, key=lambda each: abs(each.line - line + 0.75), default=None)
        tree = tree_cell(nearest.tree) if nearest else next(iter(self._tree_names), "")
        new_id = max((each for each in self.roster.rows if isinstance(each, int)), default=0) + 1
        table = table.with_rows([*table.rows[:line], [""] * table.width, *table.rows[line:]])
        cells = {(line, layout.id): str(new_id), (line, layout.tree): tree}
        self._store(table.with_cells(cells), tr("Add a row"))

    def remove_rows(self, rows: Sequence[int]) -> None:
        assert self._store
        gone = {self._first + row for row in rows}
        kept = [cells for line, cells in enumerate(self.table.rows) if line not in gone]
        self._store(self.table.with_rows(kept), tr("Remove rows"))


def column_letters(column: int) -> str:
    return address(0, column).removesuffix("1")
