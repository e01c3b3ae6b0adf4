"""Between a cell's text and its value, and between cells and a spreadsheet's clipboard."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from treewright.model import ArgSpec, Json
from treewright.rosters import read_cell as read_roster_cell
from treewright.table import Table
from treewright_editor.i18n import tr
from treewright_editor.widgets.typed_values import Mistyped, shortened, value_text

# Has no decimal commas.
PLAIN_TABLE = Table()
# A spreadsheet would run this as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?:[=@]|[-+](?![\d.,;%eE+\- ]*$))")


def truth(text: str) -> bool | None:
    try:
        return bool(read_roster_cell(text, ArgSpec("boolean"), PLAIN_TABLE))
    except ValueError:
        return None


def items_of(text: str) -> list[str]:
    try:
        items = read_roster_cell(text, ArgSpec("string", many=True), PLAIN_TABLE)
    except ValueError:
        items = None
    return [cell_text(item) for item in items] if isinstance(items, list) else [text]


def cell_text(value: Json, spec: ArgSpec | None = None) -> str:
    """What `read_cell` reads as this value."""
    if spec is not None and spec.many and isinstance(value, list):
        items = [cell_text(item) for item in value]
        text = "; ".join(items)
        # An empty list is not an empty cell, an item may hold a separator, and "1" is not 1.
        with suppress(Mistyped):
            if items and items_of(text) == items and (spec.type != "any" or read_cell(text, spec) == value):
                return text
    return value if isinstance(value, str) else value_text(value)


def read_cell(
    text: str, spec: ArgSpec | None, choices: Sequence[Json] = (), table: Table = PLAIN_TABLE
) -> Json:
    """The value that an export reads from this text in that table. Raises Mistyped if it will not do."""
    if not text.strip():
        return None
    if spec is None:
        return text
    spec = replace(spec, choices=tuple(choices or spec.choices))
    try:
        value = read_roster_cell(text, spec, table)
    except ValueError as error:
        raise Mistyped(tr(error.args[0])) from None
    for item in value if spec.many and isinstance(value, list) else [value]:
        shown = shortened(cell_text(item))
        if isinstance(item, float) and not math.isfinite(item):
            raise Mistyped(tr("“{text}” is too large or too small for Lua.").format(text=shortened(text)))
        if spec.type == "integer" and not isinstance(item, int):
            raise Mistyped(tr("This needs a whole number."))
        if spec.type == "choice" and spec.choices and item not in spec.choices:
            raise Mistyped(tr("“{text}” is not one of the choices.").format(text=shown))
    return value


def shown_text(text: str, spec: ArgSpec | None, table: Table = PLAIN_TABLE) -> str:
    """A cell's text, with its enum's names for the values."""
    if spec is not None and spec.names and text.strip():
        with suppress(Mistyped):
            shown = spec.shown(read_cell(text, spec, table=table))
            return "; ".join(map(cell_text, shown)) if shown and isinstance(shown, list) else cell_text(shown)
    return text


def to_clipboard(rows: Iterable[Iterable[str]]) -> str:
    out = io.StringIO()
    guarded = (["'" + text if _FORMULA.match(text) else text for text in row] for row in rows)
    csv.writer(out, "excel-tab").writerows(guarded)
    return out.getvalue()


def from_clipboard(text: str) -> list[list[str]]:
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), "excel-tab", strict=True))
    except csv.Error:
        # A spreadsheet quotes only cells with a tab or a line break, so other quotes are the cells' own.
        rows = [line.split("\t") for line in re.split(r"\r\n?|\n", text.rstrip("\r\n"))]
    return [
        [cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell for cell in row or [""]]
        for row in rows
    ]
