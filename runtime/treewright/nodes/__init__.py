"""The built-in node types. Each module in `builtin/` defines one, or a few that differ by a word."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Container

from treewright.model import Node
from treewright.nodes import builtin
from treewright.nodes.behaviour import REGISTERED, Behaviour
from treewright.nodes.scripted import Scripted
from treewright.nodetypes import Kind, NodeType

for _module in pkgutil.iter_modules(builtin.__path__, f"{builtin.__name__}."):
    importlib.import_module(_module.name)

BEHAVIOURS = {each.type.name: each for _, each in sorted(REGISTERED, key=lambda pair: pair[0])}
BUILTIN_TYPES = {name: each.type for name, each in BEHAVIOURS.items()}
# These names mean the same in every project. Any other needs `Project.node_type`.
FIRST_TYPES = {name: each for name, each in BUILTIN_TYPES.items() if not each.added_later}
_DECORATORS = {name for name, each in BUILTIN_TYPES.items() if each.kind is Kind.DECORATOR}


def behaviour_of(node_type: NodeType) -> Behaviour:
    return BEHAVIOURS[node_type.name] if node_type.builtin else Scripted(node_type)


def is_taken(name: str) -> bool:
    """Whether a new type of a project may not have this name, as nodes would change their meaning."""
    return name in BUILTIN_TYPES or name.lower() in FIRST_TYPES


def is_present(node: Node, own_types: Container[str] = ()) -> bool:
    """False for a disabled node, and for a decorator whose child is absent. `own_types` are the project's."""
    while not node.disabled:
        if node.type not in _DECORATORS or node.type in own_types or len(node.children) != 1:
            return True
        node = node.children[0]
    return False


def present_children(node: Node, own_types: Container[str] = ()) -> list[Node]:
    return [child for child in node.children if is_present(child, own_types)]


def is_machine(node: Node) -> bool:
    return node.type in BUILTIN_TYPES and BUILTIN_TYPES[node.type].is_machine


def runs_tree(node: Node) -> bool:
    return node.type in BUILTIN_TYPES and BUILTIN_TYPES[node.type].runs_tree


def script_key(node: Node) -> str:
    return BUILTIN_TYPES[node.type].script_key if node.type in BUILTIN_TYPES else ""
