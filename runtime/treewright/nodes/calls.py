"""The names and scripts of the node types that call one of the owner's methods."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum

from treewright.lua.literals import lua_index, lua_value
from treewright.model import Argument, Lua, Node
from treewright.nodetypes import NodeType

_PREFIX, _ASKING = "self:", "?"
TIME_STEP = Lua("dt")


class Answer(Enum):
    """How an action takes its method's result."""

    STATUS = "return {call}"
    TRUTH = "local ok, why = {call}\nif ok then return SUCCESS end\nreturn FAILURE, why"
    IGNORED = "{call}"
    UNDECLARED = (
        "local result, why = {call}\n"
        "if result == RUNNING then return RUNNING end\n"
        "if result == false or result == FAILURE or result == nil and why then return FAILURE, why end\n"
        "return SUCCESS"
    )


def type_name(method: str, *, asks: bool = False) -> str:
    """No built-in type has such a name, and no Lua table can."""
    return _PREFIX + method + _ASKING * asks


def method_of(name: str) -> str:
    """The method that a type of this name calls; empty for any other type."""
    return name.removeprefix(_PREFIX).removesuffix(_ASKING) if name.startswith(_PREFIX) else ""


def call(method: str, parameters: Iterable[str], static: bool) -> str:
    return f"self{'.' if static else ':'}{method}" + _passing(parameters)


def _passing(parameters: Iterable[str]) -> str:
    return f"({', '.join(lua_index('args', name) for name in parameters)})"


def fitted(node_type: NodeType, node: Node) -> NodeType:
    """The type with the call that this node makes: its values written in, and no trailing nil."""
    method = method_of(node_type.name)
    # The node's own scripts may change its arguments.
    if not method or "args" in node.on_enter:
        return node_type
    given = node_type.arguments(node)
    values = [_source(name, given[name]) for name in node_type.args]
    while values and values[-1] == "nil":
        values.pop()
    general, own = method + _passing(node_type.args), f"{method}({', '.join(values)})"
    return replace(
        node_type, update=node_type.update.replace(general, own), test=node_type.test.replace(general, own)
    )


def _source(name: str, value: Argument) -> str:
    if value == TIME_STEP:
        return TIME_STEP.source
    # In `args`, a script's error has its own place, and a table is kept from lasting changes.
    return lua_index("args", name) if isinstance(value, Lua | list | dict) else lua_value(value)
