"""From a tree file's JSON to the model."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace

from treewright import limits
from treewright.files.json.fields import (
    FLAG,
    LINES,
    LIST,
    NUMBER,
    OBJECT,
    TEXT,
    WRONG,
    Fields,
    Shape,
    Stray,
    describe,
    one_of,
    stray,
    unread_reasons,
)
from treewright.files.json.reader import TOO_DEEP, TOO_MANY
from treewright.files.layout import layout_from_json
from treewright.files.specs import read_argument, read_specs
from treewright.model import Json, Node, Transition, Tree, all_nodes
from treewright.nodes import FIRST_TYPES
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError

TREE_SHAPES = {
    "format": TEXT,
    "name": TEXT,
    "note": LINES,
    "blackboard": OBJECT,
    "params": OBJECT,
    "handlers": OBJECT,
    "always": LIST,
    "dismissed": OBJECT,
    "root": Shape(Phrase("a node"), lambda value: value if isinstance(value, dict) else WRONG),
    "loose": LIST,
    "conflicts": LIST,
    "layout": OBJECT,
    "$schema": TEXT,
}
# In the order in which they are saved.
NODE_SHAPES = {
    "id": TEXT,
    "type": TEXT,
    "name": TEXT,
    "note": LINES,
    "disabled": FLAG,
    "weight": NUMBER,
    "score": LINES,
    "final": FLAG,
    "precondition": LINES,
    "recheck": FLAG,
    "tree": TEXT,
    "args": OBJECT,
    "on_enter": LINES,
    "update": LINES,
    "test": LINES,
    "on_exit": LINES,
    "transitions": LIST,
    "children": LIST,
}
TRANSITION_SHAPES = {
    "from": TEXT,
    "to": TEXT,
    "event": TEXT,
    "on": one_of(("success", "failure")),
    "when": LINES,
    "action": LINES,
}
SCRIPT_ALIASES = {"behavior": "update"}


def read_tree_object(data: dict[str, Json], file: str) -> Tree:
    tree = Tree()
    fields = Fields(tree.unread, file)
    values = fields.read(data, TREE_SHAPES, tree.extra)
    if "$schema" in values:
        tree.extra["$schema"] = values["$schema"]
    tree.name, tree.note = values.get("name", ""), values.get("note", "")
    tree.blackboard = fields.table(values.get("blackboard", {}), ("blackboard",))
    tree.params = read_specs(fields, values.get("params", {}), ("params",))
    tree.handlers = fields.table(values.get("handlers", {}), ("handlers",), LINES)
    tree.always = _rules(fields, values.get("always", []))
    tree.dismissed = fields.table(values.get("dismissed", {}), ("dismissed",), LINES)
    tree.conflicts = values.get("conflicts", [])
    roots = [values["root"]] if "root" in values else []
    tops = read_branches(roots + _objects(fields, "loose", values.get("loose", []), Phrase("a node")), file)
    tree.root, tree.loose = tops[0] if roots else None, tops[len(roots) :]
    settle_ids(tops, ["root"] * len(roots) + [f"loose-{n}" for n in range(1, len(tree.loose) + 1)])
    tree.layout = layout_from_json(values.get("layout", {}))
    return tree


def node_from_json(data: Json) -> tuple[Node, list[Problem]]:
    """One branch, as on the clipboard."""
    if not isinstance(data, dict):
        raise TreeError(Phrase("a node should be an object, not {found}", found=describe(data)))
    tops = read_branches([data], "")
    settle_ids(tops, ["root"])
    return tops[0], _node_problems(tops[0].walk(), "")


def unread_problems(tree: Tree, file: str) -> list[Problem]:
    own = [Problem(reason, file=file, field=field) for field, reason in unread_reasons(tree.unread)]
    own += [replace(problem, file=file) for problem in tree.origin.problems] if tree.origin else []
    return own + _node_problems(tree.walk(), file)


def node_unread_reasons(node: Node) -> Iterator[tuple[str, str]]:
    yield from unread_reasons(node.unread)
    for number, transition in enumerate(node.transitions, 1):
        for field, reason in unread_reasons(transition.unread):
            yield f"transitions.{number}.{field}", reason


def _node_problems(nodes: Iterable[Node], file: str) -> list[Problem]:
    return [
        Problem(reason, file=file, node_id=node.id, node_label=node.label or "node", field=field)
        for node in nodes
        for field, reason in node_unread_reasons(node)
    ]


def _objects(fields: Fields, key: str, items: list[Json], wanted: str) -> list[dict[str, Json]]:
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            reason = Phrase(
                'item {number} of "{key}" should be {wanted} in {{ }}, not {found}',
                number=number,
                key=key,
                wanted=wanted,
                found=describe(item),
            )
            fields.keep((key,), item, reason, is_item=True)
    return [item for item in items if isinstance(item, dict)]


def _rules(fields: Fields, items: list[Json]) -> list[str]:
    rules = []
    for number, item in enumerate(items, 1):
        if (rule := LINES.take(item)) is WRONG:
            reason = Phrase(
                'item {number} of "always" should be a Lua expression in quotes, not {found}',
                number=number,
                found=describe(item),
            )
            fields.keep(("always",), item, reason, is_item=True)
        elif rule:
            rules.append(rule)
    return rules


def _require_within_limits(tops: list[dict[str, Json]], file: str) -> None:
    """Counts a level at a time, which is far quicker than building nodes only to refuse them."""
    row, count, level = tops, 0, 0
    while row:
        count, level = count + len(row), level + 1
        if count > limits.NODES or level > limits.LEVELS:
            raise TreeError(Problem(TOO_MANY if count > limits.NODES else TOO_DEEP, file=file))
        broods = [children for data in row if isinstance(children := data.get("children"), list)]
        row = [child for children in broods for child in children if isinstance(child, dict)]


def read_branches(tops: list[dict[str, Json]], file: str) -> list[Node]:
    _require_within_limits(tops, file)
    branches: list[Node] = []
    pending = [(tops, branches)]
    while pending:
        items, siblings = pending.pop()
        for data in items:
            node, children = _read_node(data, file)
            if node.type not in FIRST_TYPES and node.type.lower() in FIRST_TYPES:
                node.type = node.type.lower()
            siblings.append(node)
            pending.append((children, node.children))
    return branches


def _read_node(data: dict[str, Json], file: str) -> tuple[Node, list[dict[str, Json]]]:
    node = Node("", "")
    fields = Fields(node.unread, file)
    children: list[dict[str, Json]] = []
    for key, value in fields.read(data, NODE_SHAPES, node.extra, aliases=SCRIPT_ALIASES).items():
        if key == "children":
            children = _objects(fields, key, value, Phrase("a node"))
        elif key == "transitions":
            node.transitions = [
                _transition(item, file) for item in _objects(fields, key, value, Phrase("a transition"))
            ]
        elif key == "args":
            for name, given in fields.named(value, ("args",)):
                if (argument := read_argument(fields, ("args", name), given)) is not WRONG:
                    node.args[name] = argument
        else:
            setattr(node, key, value)
    return node, children


def _transition(data: dict[str, Json], file: str) -> Transition:
    transition = Transition("", "")
    values = Fields(transition.unread, file).read(data, TRANSITION_SHAPES, transition.extra)
    transition.source, transition.target = values.pop("from", ""), values.pop("to", "")
    for key, value in values.items():
        setattr(transition, key, value)
    return transition


def settle_ids(tops: list[Node], names: list[str]) -> None:
    """Give every node an id of its own. A missing one tells the way there, as "root-2-1" does."""
    taken = {node.id for node in all_nodes(tops)}
    owners: dict[str, Node] = {}
    pending = list(zip(tops, names, strict=True))[::-1]
    while pending:
        node, position = pending.pop()
        if node.id in owners:
            reason = Phrase(
                'the id "{id}" is already that of "{label}"; give each node its own',
                id=node.id,
                label=owners[node.id].label,
            )
            node.unread.append((stray(("id",), reason, replaces=True), node.id))
            node.id = ""
        if not node.id:
            node.id = position if len(position) <= 32 else f"n{zlib.crc32(position.encode()):08x}"
            while node.id in taken:
                node.id += "_"
            taken.add(node.id)
            for key, _ in node.unread[:]:
                if isinstance(key, Stray) and key.place == ("id",):
                    key.replaces = True
                    break
        owners[node.id] = node
        pending += [(child, f"{node.id}-{n}") for n, child in enumerate(node.children, 1)][::-1]
