"""Between a cell's text and its value, and between cells and a spreadsheet's clipboard."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from treewright.model import ArgSpec, Json
from treewright.rosters import read_cell as read_roster_cell
from treewright.table import Table
from treewright_editor.i18n import tr
from treewright_editor.widgets.typed_values import (
    Mistyped,
    may_be_share,
    plain_marks,
    read_number,
    read_value,
    shortened,
    value_text,
)

_MARKS, _COMMAS = "[;；|｜、\n]", "[,，]"
# A spreadsheet would run this as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?:[=@]|[-+](?![\d.,;%eE+\- ]*$))")


def truth(text: str) -> bool | None:
    value = read_roster_cell(plain_marks(text), ArgSpec("boolean"), Table([]))
    return value if isinstance(value, bool) else None


def _json_list(text: str) -> list[Json] | None:
    try:
        value = read_value(text) if text.lstrip().startswith("[") else None
    except Mistyped:
        return None
    return value if isinstance(value, list) else None


def items_of(text: str) -> list[str]:
    """Commas part the items only if nothing else does, as they may be decimal commas."""
    if (listed := _json_list(text)) is not None:
        return [cell_text(item) for item in listed]
    marks = _MARKS if re.search(_MARKS, text) else _COMMAS
    return [item.strip() for item in re.split(marks, text) if item.strip()]


def cell_text(value: Json, spec: ArgSpec | None = None) -> str:
    """What `read_cell` reads as this value."""
    if spec is not None and spec.many and isinstance(value, list):
        items = [cell_text(item, replace(spec, many=False)) for item in value]
        text = "; ".join(items)
        # An empty list is not an empty cell, and an item may itself hold a separator.
        return text if items and _json_list(text) is None and items_of(text) == items else value_text(value)
    return value if isinstance(value, str) and (spec is None or spec.type != "any") else value_text(value)


def read_cell(text: str, spec: ArgSpec | None, choices: Sequence[Json] = ()) -> Json:
    if not text.strip():
        return None
    if spec is None:
        return text
    if spec.many:
        if spec.type == "any" and (listed := _json_list(text)) is not None:
            return listed
        return [_read_one(item, spec, choices) for item in items_of(text)]
    return _read_one(text, spec, choices)


def _read_one(text: str, spec: ArgSpec, choices: Sequence[Json]) -> Json:
    if spec.type in ("number", "integer"):
        usual = spec.default if spec.maximum is None else spec.maximum
        number = read_number(text, spec.type == "number" and may_be_share(usual))
        if spec.type == "integer" and number != int(number):
            raise Mistyped(tr("This needs a whole number."))
        return int(number) if spec.type == "integer" else number
    if spec.type == "boolean":
        if (found := truth(text)) is None:
            raise Mistyped(tr("“{text}” is neither true nor false.").format(text=shortened(text)))
        return found
    listed = choices or spec.choices
    for choice in listed:
        if cell_text(choice) == text.strip():
            return choice
    if spec.type == "choice" and listed:
        raise Mistyped(tr("“{text}” is not one of the choices.").format(text=shortened(text)))
    return read_value(text) if spec.type == "any" else text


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
