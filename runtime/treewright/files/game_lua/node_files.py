"""The node types that a Lua file defines, read from its text."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

from tree_sitter import Node

from treewright.files.json.fields import Fields, unread_reasons
from treewright.files.projects import TYPE_KINDS, TYPE_SHAPES, read_types
from treewright.lua.analysis import parse
from treewright.lua.functions import Function
from treewright.lua.tables import Computed, Table, TopLevel, line_of
from treewright.model import Json, Unread
from treewright.nodetypes import NodeType
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, nearest, suggestion
from treewright.project import Fault, FromLua

_STEPS = ("behavior", "behaviour", "update")
_FUNCTIONS = (*_STEPS, "test", "precondition", "on_enter", "on_exit")
_DATA = [key for key in TYPE_SHAPES if key not in _FUNCTIONS]
_MOST_VALUES, _DEEPEST = 20_000, 20
# Calls that give no node.
_PLAIN_CALL = re.compile(r"(require|pcall|tonumber|tostring)$|(math|string|os)\.")
_UNSURE = Phrase("what this line adds cannot be read without running the file; write it out")


@dataclass(slots=True)
class NodeFile:
    key: str
    source: str
    types: dict[str, NodeType] = field(default_factory=dict)
    # The way to each type's table: a global's name, or "" for what the file returns, and then any field.
    places: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # As `TopLevel.assigned`. An export makes them local.
    globals: dict[str, bool] = field(default_factory=dict)
    # Every function that the top level defines, with the names of the types that have it as one of theirs.
    functions: dict[Function, list[str]] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)

    def report(self, name: str, message: str, line: int, severity: Severity = Severity.ERROR) -> None:
        self.faults.append(Fault(name, Problem(message, severity, self.key, line=line)))


@lru_cache(maxsize=1024)
def read_node_file(source: str, key: str) -> NodeFile:
    """The result is shared between callers, and must not be changed."""
    source = re.sub(r"\r\n?", "\n", source)
    file, root = NodeFile(key, "--" + source if source.startswith("#") else source), parse(source)
    top = TopLevel(root)
    file.globals = top.assigned
    file.functions = {each: [] for each in top.functions}
    found: dict[str, Table] = {}
    for name, place, table in _node_tables(top, file):
        if name not in found:
            found[name], file.places[name] = table, place
            _add_type(file, name, table)
        elif found[name] is not table:
            file.report(name, twice(name, key, found[name].line), table.line)
    bases = {id(value) for table in found.values() for value in table.fields.values()}
    for name, table in top.named:
        is_used = table in found.values() or any(id(table.fields.get(it)) in bases for it in _FUNCTIONS)
        if _is_node(table) and not is_used:
            message = Phrase('"{name}" is local and is not returned, so it is no type; return it', name=name)
            file.report(name, message, table.line, Severity.WARNING)
    if root.has_error:
        file.faults.clear()
        file.report("", Phrase("Lua syntax: this cannot be read"), line_of(_first_error(root)))
    return file


def joined(files: Iterable[NodeFile]) -> FromLua:
    """Of two types with one name, the first is kept."""
    types: dict[str, NodeType] = {}
    sources, faults = {}, []
    for file in files:
        sources[file.key] = file.source
        faults += file.faults
        for name, each in file.types.items():
            if (first := types.setdefault(name, each)) is not each:
                message = twice(name, first.file, first.line)
                faults.append(Fault(name, Problem(message, file=file.key, line=each.line)))
    return FromLua(types, sources, faults=tuple(faults))


def twice(name: str, file: str, line: int = 0) -> str:
    place = f"{file}:{line}" if line else file
    return Phrase(
        'the type "{name}" is also defined in {place}; rename or remove one', name=name, place=place
    )


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def _is_node(value: Any) -> bool:
    if not isinstance(value, Table):
        return False
    has_function = any(isinstance(value.fields.get(key), Computed) for key in _FUNCTIONS)
    return has_function or (value.fields.get("kind") in TYPE_KINDS and "caption" in value.fields)


def _node_tables(top: TopLevel, file: NodeFile) -> Iterator[tuple[str, tuple[str, ...], Table]]:
    """Each node table, with its name and its place."""
    groups = [((), top.globals), *(((str(name),), it) for name, it in top.globals.fields.items())]
    inner = top.returned.fields.values() if isinstance(top.returned, Table) else ()
    is_one = _is_node(top.returned) and not any(_is_node(it) and it is not top.returned for it in inner)
    stem = PurePosixPath(file.key).name.partition(".")[0]
    if not is_one:
        groups.append((("",), top.returned))
        _report_computed(file, stem, top.returned)
    elif top.returned not in top.globals.fields.values():
        yield stem, ("",), top.returned
    for place, group in groups:
        if not isinstance(group, Table) or (_is_node(group) and (is_one or group is not top.returned)):
            continue
        for name, value in group.fields.items():
            if isinstance(name, str) and _is_node(value):
                yield name, (*place, name), value
            elif group is top.returned and _is_node(value):
                file.report("", Phrase("this node has no name; give it a key"), value.line, Severity.WARNING)
            elif group is top.returned or group is top.globals:
                _report_computed(file, str(name), value)
        for name, old, line in group.replaced:
            if _is_node(old):
                file.report(str(name), twice(str(name), file.key, old.line), line)
        for line in group.unsure if group is top.returned or group is top.globals else ():
            file.report("", _UNSURE, line, Severity.WARNING)


def _report_computed(file: NodeFile, name: str, value: Any) -> None:
    if isinstance(value, Computed) and value.callee and not _PLAIN_CALL.match(value.callee):
        message = Phrase(
            'if "{name}" is a node, its table cannot be read without running the file; write it out',
            name=name,
        )
        file.report(name, message, value.line, Severity.WARNING)


class _Unreadable(Exception):
    """Has the line of a value that is not plain data."""


def _add_type(file: NodeFile, name: str, table: Table) -> None:
    data: dict[str, Json] = {"kind": "condition" if "test" in table.fields else "action", "doc": table.doc}
    for key, value in table.fields.items():
        line = table.lines[key]
        if key in _DATA and value is not None:
            try:
                data[str(key)] = _plain(value, (str(key),), line, iter(range(_MOST_VALUES)))
            except _Unreadable as error:
                message = Phrase(
                    '"{key}" of "{name}" cannot be read without running the file; write it out',
                    key=key,
                    name=name,
                )
                file.report(name, message, error.args[0])
        elif key in _FUNCTIONS:
            if value is not None and not isinstance(value, Computed):
                file.report(name, Phrase('"{key}" should be a function', key=key), line)
            elif value and value.function:
                file.functions[value.function].append(name)
        elif meant := nearest(str(key), (*_DATA, *_FUNCTIONS)):
            unknown = Phrase('unknown key "{key}"', key=key) + suggestion(meant)
            file.report(name, unknown, line, Severity.WARNING)
    if len(steps := [key for key in (*_STEPS, "test") if table.fields.get(key)]) > 1:
        message = Phrase('a type has either "{one}" or "{other}"; remove one', one=steps[0], other=steps[1])
        file.report(name, message, table.lines[steps[1]])
    for line in table.unsure:
        file.report(name, _UNSURE, line, Severity.WARNING)
    unread: Unread = []
    for each in read_types(Fields(unread, file.key), {name: data}).values():
        each.file, each.line = file.key, table.line
        file.types[name] = each
    for place, reason in unread_reasons(unread):
        file.report(name, reason, _line_at(table, place.removeprefix(f"types.{name}.")))


def _line_at(table: Table, place: str) -> int:
    value, line = table, table.line
    for key in place.split("."):
        if isinstance(value, Table) and key in value.fields:
            value, line = value.fields[key], value.lines[key]
    return line


def _plain(value: Any, place: tuple[str, ...], line: int, budget: Iterator[int]) -> Json:
    """A table may hold itself, or one table many times over, so depth and size are bounded."""
    is_endless = isinstance(value, float) and not math.isfinite(value)
    if isinstance(value, Computed) or is_endless or len(place) > _DEEPEST or next(budget, None) is None:
        raise _Unreadable(line)
    if not isinstance(value, Table):
        return value
    if value.unsure:
        raise _Unreadable(value.unsure[0])
    parts = {
        key: _plain(it, (*place, str(key)), value.lines[key], budget) for key, it in value.fields.items()
    }
    # An empty table is an object only as the arguments, or as one's declaration.
    if list(parts) == list(range(1, len(parts) + 1)) and (parts or len(place) > 2):
        return list(parts.values())
    if not all(isinstance(key, str) for key in parts):
        raise _Unreadable(line)
    return parts
