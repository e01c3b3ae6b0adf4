"""Writes a roster as Lua: each of its trees once, and for each row only its values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from treewright.bundle import Bundle
from treewright.compiler.export import Pack, support_lines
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
    pack = Pack(debug)
    return pack.source(roster.name, roster_lines(roster, pack))


def roster_lines(roster: RosterData, pack: Pack) -> list[str]:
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

    data = []
    for key, number in numbers.items():
        given = {name: list(each.values()) for name, each in tables[key].items()}
        tree = pack.add(replace(roster.bundles[key], row_tables=given))
        data.append(f"_k[{number}] = kind({tree}, {value_source(list(names[key]))})")
    data += [f"_t[{number}] = {text}" for text, number in shared.items()]
    pack.helpers["roster"] = support_lines("roster", pack.debug)
    if any(UNPACK in text for text in data):
        pack.helpers["unpack"] = ["local _rt = {}", *support_lines("unpack", pack.debug)]
    texts = ["local _rows, _k, _t, _row = {}, {}, {}, setmetatable"]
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
