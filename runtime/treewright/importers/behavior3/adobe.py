"""Adobe's fork of behavior3editor: its own lower-case nodes, calls written in titles, and `{{key}}`."""

from __future__ import annotations

import json
import re
from collections.abc import Set

from treewright.importers.draft import Draft, list_argument, lua_source
from treewright.importers.values import as_text
from treewright.importers.wording import Look
from treewright.lua.literals import lua_index, lua_string
from treewright.model import ArgSpec, Argument, Json, Lua, Node
from treewright.nodetypes import NodeType

_SAME = {
    "sequence": "sequence",
    "negate": "invert",
    "always_fail": "force_failure",
    "always_succeed": "force_success",
    "repeat_until_succeed": "retry",
}
_OWN = {*_SAME, "select", "random_weighted", "repeat_n", "repeat_until_fail", "runner"}
_TEMPLATE = re.compile(r"\{\{\s*([^{}]+?)\s*\}\}")
_CALL = re.compile(r"\s*([^\s(]+)\s*\((.*)\)[^()]*", re.DOTALL)
_ARGUMENT = re.compile(r'\s*("(?:[^"\\]|\\.)*"|\{\{[^{}]+\}\}|[^,"\[\]{}()]+?)\s*(?:,|\Z)')


def is_used(undeclared: Set[str]) -> bool:
    """Whether these node names are the fork's. Its files have none of behavior3's own composites."""
    return bool(undeclared & _OWN) and not undeclared & {"Sequence", "Priority", "MemSequence", "MemPriority"}


def filled(draft: Draft, value: Json) -> Argument:
    """Lua that reads the tree's parameters, if the value is text with templates."""
    parts = _TEMPLATE.split(value) if isinstance(value, str) else []
    if not 1 < len(parts) < 50:
        return value
    for name in parts[1::2]:
        draft.tree.params.setdefault(name, ArgSpec())
    if len(parts) == 3 and not parts[0] + parts[2]:
        return Lua(lua_index("params", parts[1]))
    pieces = (
        f"tostring({lua_index('params', part)})" if index % 2 else lua_string(part)
        for index, part in enumerate(parts)
        if part
    )
    return Lua(" .. ".join(pieces))


def convert(
    draft: Draft,
    node: Node,
    name: str,
    title: str,
    given: dict[str, Argument],
    below: list[dict[str, Json]],
    declaration: NodeType | None,
) -> None:
    """`below` has each child's properties."""
    # The parent reads this one.
    weight = {"weight": given.pop("weight")} if "weight" in given else {}
    if declaration or not _convert_control(draft, node, name, given, below):
        call = _CALL.fullmatch(title)
        arguments = _arguments(draft, call[2]) if call else []
        if declaration or not _convert_leaf(draft, node, name, arguments):
            if arguments:
                given["arguments"] = list_argument(arguments)
            is_generic = not declaration and name in ("runner", "action", "function")
            function = (call[1] if call else title or name) if is_generic else name
            draft.bind(node, function, given | weight, declaration=declaration)
            if name == "done" and not declaration:
                draft.note(node, Look.NO_EQUIVALENT, name=name)
            return
    draft.unused(node, given)


def _convert_control(
    draft: Draft, node: Node, name: str, given: dict[str, Argument], below: list[dict[str, Json]]
) -> bool:
    if name in _SAME:
        draft.become(node, _SAME[name])
    elif name == "select":
        draft.become(node, "selector", reactive=False)
    elif name == "random":
        draft.become(node, "imported_weighted_choice")
    elif name == "random_weighted":
        weights = [draft.number(node, "weight", filled(draft, each.get("weight")), 1) for each in below]
        draft.become(
            node, "imported_weighted_choice", weights=draft.argument(node, "weights", list_argument(weights))
        )
    elif name == "repeat_n":
        times = draft.count(node, "n", given.pop("n", None), 1)
        draft.become(node, "behavior3_loop", times=times, succeeds=True)
    elif name == "repeat_until_fail":
        draft.become(node, "behavior3_loop", until="failure", succeeds=True)
    else:
        return False
    return True


def _convert_leaf(draft: Draft, node: Node, name: str, arguments: list[Argument]) -> bool:
    first = lua_source(arguments[0]) if arguments else ""
    if name == "wait" and len(arguments) == 2:
        draft.become(node, "wait", seconds=Lua(f"random({first}, {lua_source(arguments[1])})"))
    elif len(arguments) != 1:
        return False
    elif name == "wait":
        draft.become(node, "wait", seconds=draft.seconds(node, "seconds", arguments[0], 1))
    elif name in ("log", "error"):
        draft.action(node, f"{'print' if name == 'log' else 'error'}({first})")
    elif name == "succeed_rate":
        draft.condition(node, f"random() < {first}")
    else:
        return False
    return True


def _arguments(draft: Draft, text: str) -> list[Argument]:
    """Numbers, text and templates. Elixir's other terms stay as their source, all in one."""
    arguments: list[Argument] = []
    position, text = 0, text.strip()
    while position < len(text):
        if not (match := _ARGUMENT.match(text, position)):
            return [filled(draft, text)]
        position = match.end()
        try:
            value = json.loads("null" if match[1] == "nil" else match[1])
            as_text(value).encode()
        except ValueError:
            value = match[1]
        arguments.append(filled(draft, value))
    return arguments
