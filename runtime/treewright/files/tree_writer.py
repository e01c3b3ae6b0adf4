"""From the model to a tree file's JSON: a fixed order of keys, and no defaults."""

from __future__ import annotations

from treewright.files.formats import TREE_FORMAT
from treewright.files.json.fields import LINES, lines_to_json, put_back
from treewright.files.layout import layout_to_json
from treewright.files.specs import argument_to_json, spec_to_json
from treewright.files.tree_reader import NODE_SHAPES
from treewright.model import Json, Node, Transition, Tree, all_nodes
from treewright.nodes import FIRST_TYPES

_BLANK = Node("", "")


def tree_to_json(tree: Tree) -> dict[str, Json]:
    nodes = all_nodes(filter(None, [tree.root, *tree.loose]))
    # What could not be read may hold nodes, so then no position is dropped as unused.
    hiding = tree.unread or tree.conflicts or any(node.unread for node in nodes)
    optional = {
        "name": tree.name,
        "note": lines_to_json(tree.note),
        "blackboard": dict(tree.blackboard),
        "params": {name: spec_to_json(spec) for name, spec in tree.params.items()},
        "handlers": {event: lines_to_json(script) for event, script in tree.handlers.items()},
        "always": [lines_to_json(rule) for rule in tree.always if rule.strip()],
        "dismissed": {key: lines_to_json(reason) for key, reason in tree.dismissed.items()},
        "root": tree.root and node_to_json(tree.root),
        "loose": [node_to_json(node) for node in tree.loose],
        "conflicts": list(tree.conflicts),
        "layout": layout_to_json(tree.layout, None if hiding else {node.id for node in nodes}),
    }
    data = {"format": TREE_FORMAT} | tree.extra | {key: value for key, value in optional.items() if value}
    data = put_back(data, tree.unread)
    data.setdefault("root", None)
    return data


def node_to_json(node: Node) -> dict[str, Json]:
    """The node and all below it."""
    made: dict[int, dict[str, Json]] = {}
    for each in reversed(all_nodes([node])):
        data = node_fields(each) | each.extra
        if each.children:
            data["children"] = [made[id(child)] for child in each.children]
        made[id(each)] = put_back(data, each.unread)
    return made[id(node)]


def node_fields(node: Node) -> dict[str, Json]:
    """The node's own known keys, without its children."""
    data: dict[str, Json] = {}
    for key, shape in NODE_SHAPES.items():
        value = getattr(node, key)
        if key == "children" or value == getattr(_BLANK, key):
            continue
        if shape is LINES:
            if not value.isspace():
                data[key] = lines_to_json(value)
        elif key == "args":
            if arguments := _arguments(node):
                data[key] = arguments
        elif key == "transitions":
            data[key] = [_transition_to_json(transition) for transition in value]
        else:
            data[key] = (
                int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
            )
    return data


def _arguments(node: Node) -> dict[str, Json]:
    # A project's defaults may change, so only those of types that it cannot redefine are left out.
    specs = FIRST_TYPES[node.type].args if node.type in FIRST_TYPES and not node.unread else {}
    data = {}
    for name in sorted(node.args):
        value, spec = node.args[name], specs.get(name)
        if spec is None or spec.required or type(value) is not type(spec.default) or value != spec.default:
            data[name] = argument_to_json(value)
    return data


def _transition_to_json(transition: Transition) -> dict[str, Json]:
    values = {
        "from": transition.source,
        "to": transition.target,
        "event": transition.event,
        "on": transition.on,
        "when": transition.when.strip() and lines_to_json(transition.when),
        "action": transition.action.strip() and lines_to_json(transition.action),
    }
    return put_back(
        {key: value for key, value in values.items() if value} | transition.extra, transition.unread
    )
