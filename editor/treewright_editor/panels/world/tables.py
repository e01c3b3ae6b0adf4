"""A table of the world's settings, as the grid shows and edits it."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from treewright.model import ArgSpec, Json
from treewright.parameters import Demands
from treewright.problems import Problem
from treewright.worlds.declared import Table, place_of, records
from treewright_editor.document import Refused, Workspace
from treewright_editor.i18n import tr
from treewright_editor.panels.world.values import Offers, is_spelled, read_setting, setting_text
from treewright_editor.translations.argument_labels import spelled_out
from treewright_editor.widgets.grid import Cell, Column, Entry, GridSource

Records = list[tuple[str | int, Json]]
# A record has one of these or the other.
_RIVALS = {"tree": "row", "row": "tree"}


class Place(NamedTuple):
    """What a column holds: a key of each record, or one of its parameters. With no key, the record's name."""

    key: str = ""
    parameter: str = ""


class SettingsTable(GridSource):
    def __init__(
        self, workspace: Workspace, name: str, offers: Offers, rename: Callable[[str, str], None]
    ) -> None:
        table = offers.declared[name]
        assert isinstance(table, Table)
        self._workspace, self.name, self._table, self._rename = workspace, name, table, rename
        self.read(offers, [])

    def read(self, offers: Offers, problems: list[Problem]) -> None:
        self._offers = offers
        self._records = [
            (key, record if isinstance(record, dict) else {}) for key, record in self._stored_records()
        ]
        self._demands: list[dict[str, Demands]] = []
        self.places = [Place()] if self._table.named else []
        for key, spec in self._table.columns.items():
            self.places += self._parameter_places(key) if spec.type == "params" else [Place(key)]
        self._rows = {place_of((self.name, key)): row for row, (key, _) in enumerate(self._records)}
        self._faults = {at: each for each in reversed(problems) if (at := self.cell_at(each.field))}

    def _stored_records(self) -> Records:
        return records(self._table, self._workspace.project.settings.get(self.name))

    def _parameter_places(self, key: str) -> list[Place]:
        """A column for each parameter that some record's tree has, or that some record gives."""
        self._demands = [self._offers.parameters.of(self._table.columns, it) or {} for _, it in self._records]
        given = [record[key] for _, record in self._records if isinstance(record.get(key), dict)]
        return [Place(key, name) for name in dict.fromkeys(itertools.chain(*self._demands, *given))]

    def cell_at(self, field: str) -> tuple[int, int] | None:
        """The row and column of a problem's place."""
        steps = field.split(".")
        for length in range(len(steps), 2, -1):
            if (row := self._rows.get(".".join(steps[:length]))) is not None:
                key, inner = (*steps[length:], "", "")[:2]
                found = [self.places.index(it) for it in (Place(key, inner), Place(key)) if it in self.places]
                return row, found[0] if found else 0
        return None

    def columns(self) -> list[Column]:
        return [self._column(place) for place in self.places]

    def _column(self, place: Place) -> Column:
        if not place.key:
            return Column(tr("Name"))
        declared = self._table.columns[place.key]
        spec = None if place.parameter or is_spelled(declared) else self._offers.spec(declared)
        return Column(place.parameter or tr(spelled_out(place.key)), spec, tr(declared.doc))

    def row_count(self) -> int:
        return len(self._records)

    def _spec(self, row: int, place: Place) -> ArgSpec | None:
        if not place.parameter:
            return self._offers.spec(self._table.columns[place.key])
        demands = self._demands[row].get(place.parameter) if row < len(self._demands) else None
        return demands.narrowest if demands else None

    def cell(self, row: int, column: int) -> Cell:
        (name, record), place = self._records[row], self.places[column]
        problem = self._faults.get((row, column))
        fault, warning = (tr(problem.message), not problem.is_error) if problem else ("", False)
        if not place.key:
            return Cell(str(name), fault=fault, warning=warning)
        value = record.get(place.key)
        if place.parameter:
            value = value.get(place.parameter) if isinstance(value, dict) else None
        spec = self._spec(row, place)
        if spec is None and value is None:
            return Cell(read_only=True)
        spec = spec or ArgSpec()
        return Cell(
            setting_text(spec.default if value is None else value, spec),
            None if is_spelled(spec) else spec,
            spec.choices,
            "default" if value is None else "own",
            fault,
            warning,
        )

    @contextmanager
    def _editing(self, label: str) -> Iterator[Records]:
        with self._workspace.edit_project(label) as project:
            stored = project.settings.get(self.name)
            if stored is not None and not isinstance(stored, dict if self._table.named else list):
                raise Refused(tr("“{name}” is not a table in the project's file.").format(name=self.name))
            edited = records(self._table, stored)
            yield edited
            project.settings[self.name] = dict(edited) if self._table.named else [it for _, it in edited]

    def set_cells(self, entries: Sequence[Entry], label: str) -> None:
        renames = []
        with self._workspace.step(label):
            with self._editing(label) as edited:
                for entry in entries:
                    while entry.row >= len(edited):
                        edited.append(self._new_record(edited))
                    if old := self._set(edited, entry):
                        renames.append((old, entry.text.strip()))
            for old, new in renames:
                self._rename(old, new)

    def _set(self, edited: Records, entry: Entry) -> str:
        """Gives the record's old name if this is a rename, which must follow its uses."""
        (name, record), place, text = edited[entry.row], self.places[entry.column], entry.text.strip()
        is_new = entry.row >= len(self._records)
        if not place.key:
            if not text:
                raise Refused(tr("Each row needs a name."))
            if text != name and text in dict(edited):
                raise Refused(tr("Another row is named “{name}”.").format(name=text))
            if is_new:
                edited[entry.row] = text, record
            return "" if is_new or text == name else str(name)
        if not isinstance(record, dict):
            edited[entry.row] = name, (record := {})
        old = record.get("name")
        is_unique = (
            [it.get("name") for _, it in self._records].count(old) == 1 if place.key == "name" else False
        )
        if not self._table.named and is_unique and isinstance(old, str) and old and text not in ("", old):
            return old
        spec = self._spec(entry.row, place)
        value = read_setting(text, spec) if spec and is_spelled(spec) else entry.value
        if place.parameter:
            given = record.get(place.key)
            value = _with(given if isinstance(given, dict) else {}, place.parameter, value) or None
        columns = self._table.columns
        if value and (rival := _RIVALS.get(columns[place.key].type)):
            record = {
                key: it for key, it in record.items() if key not in columns or columns[key].type != rival
            }
        edited[entry.row] = name, _with(record, place.key, value)
        return ""

    def _new_record(self, others: Records) -> tuple[str | int, Json]:
        """It takes from the last record what it cannot do without."""
        last = others[-1][1] if others and isinstance(others[-1][1], dict) else {}
        record = {
            key: last[key] for key, spec in self._table.columns.items() if spec.required and key in last
        }
        taken = dict(others)
        return next(name for number in itertools.count(1) if (name := f"new_{number}") not in taken), record

    def add_row(self, before: int) -> None:
        with self._editing(tr("Add a row")) as edited:
            name, record = self._new_record(edited)
            if not self._table.named and before and isinstance(above := edited[before - 1][1], dict):
                # A copy is sound as it stands, so a running world goes on.
                record = _with(copy.deepcopy(above), "name", None)
            edited.insert(before, (name, record))

    def remove_rows(self, rows: Sequence[int]) -> None:
        with self._editing(tr("Remove rows")) as edited:
            edited[:] = [each for row, each in enumerate(edited) if row not in rows]


def _with(record: dict[str, Json], key: str, value: Json) -> dict[str, Json]:
    return {name: each for name, each in (record | {key: value}).items() if name != key or value is not None}
