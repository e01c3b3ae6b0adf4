"""The node types that every project has."""

from __future__ import annotations

from treewright.builtin_types import BUILTIN_TYPES, is_present, present_children
from treewright.model import Node

__all__ = ["BUILTIN_TYPES", "is_machine", "is_present", "present_children", "runs_tree", "script_key"]


def is_machine(node: Node) -> bool:
    return node.type in BUILTIN_TYPES and BUILTIN_TYPES[node.type].is_machine


def runs_tree(node: Node) -> bool:
    return node.type in BUILTIN_TYPES and BUILTIN_TYPES[node.type].runs_tree


def script_key(node: Node) -> str:
    return BUILTIN_TYPES[node.type].script_key if node.type in BUILTIN_TYPES else ""
