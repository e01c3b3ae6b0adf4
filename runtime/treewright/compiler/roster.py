"""Writes a roster as Lua: each of its trees once, and for each row only its values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from treewright.bundle import Bundle
from treewright.compiler.export import support_lines, tree_lines
from treewright.files.formats import SIGNATURE
from treewright.lua.literals import lua_comment
from treewright.lua.values import UNPACK, value_source
from treewright.model import Json

ENDING = "return _rows"
# Of source in one function, which keeps it far below every Lua's limit on constants.
_GROUP_CHARACTERS = 40_000


class RosterData(NamedTuple):
    name: str
    # By key.
    bundles: Mapping[str, Bundle]
    # Each row's id, the key of its tree, and its parameters.
    rows: Sequence[tuple[int | str, str, Mapping[str, Json]]]


def compile_roster(roster: RosterData, debug: bool = False) -> str:
    """The roster and its trees must have passed the checks."""
    return "\n".join([*roster_lines(roster, debug, 1), ""])


def roster_lines(roster: RosterData, debug: bool, first_line: int) -> list[str]:
    numbers = {key: number for number, key in enumerate(sorted(roster.bundles), 1)}
    names: dict[str, dict[str, None]] = {key: {} for key in numbers}
    for _, key, params in roster.rows:
        names[key].update(dict.fromkeys(params))
    # Equal tables are written once. Agents get copies of them.
    shared: dict[str, int] = {}
    tables: dict[str, dict[str, dict[str, Json]]] = {key: {} for key in numbers}
    written: dict[tuple[str, str, int], str] = {}

    def source(key: str, name: str, value: Json) -> str:
        identity = (key, name, id(value))
        if identity not in written:
            text = value_source(value)
            if isinstance(value, dict | list):
                tables[key].setdefault(name, {})[text] = value
                text = f"_t[{shared.setdefault(text, len(shared) + 1)}]"
            written[identity] = text
        return written[identity]

    rows = []
    for row_id, key, params in roster.rows:
        values = [source(key, name, params.get(name)) for name in names[key]]
        while values and values[-1] == "nil":
            values.pop()
        rows.append(f"_rows[{value_source(row_id)}] = _row({{{', '.join(values)}}}, _k[{numbers[key]}])")

    texts = [lua_comment(roster.name), SIGNATURE, "local _trees = {}"]
    for key, number in numbers.items():
        given = {name: list(each.values()) for name, each in tables[key].items()}
        texts.append(f"_trees[{number}] = (function()")
        texts += tree_lines(replace(roster.bundles[key], row_tables=given), debug, first_line + len(texts))
        texts.append("end)()")
    data = [
        f"_k[{number}] = kind(_trees[{number}], {value_source(list(names[key]))})"
        for key, number in numbers.items()
    ]
    data += [f"_t[{number}] = {text}" for text, number in shared.items()]
    texts += [*support_lines("roster", debug), "local _rows, _k, _t, _row = {}, {}, {}, setmetatable"]
    if any(UNPACK in text for text in data):
        texts += ["local _rt = {}", *support_lines("unpack", debug)]
    return [*texts, *_grouped([*data, *rows]), ENDING]


def _grouped(statements: list[str]) -> list[str]:
    texts, size = ["do local function _define()"], 0
    for statement in statements:
        if size > _GROUP_CHARACTERS:
            texts += ["end _define() end", texts[0]]
            size = 0
        texts.append(statement)
        size += len(statement)
    return [*texts, "end _define() end"]
