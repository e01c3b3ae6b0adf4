"""Mends trees that were saved half built, so that they pass the checks with every node still there."""

from __future__ import annotations

from treewright.importers.draft import Draft
from treewright.importers.library import library_types
from treewright.importers.sources import Format
from treewright.importers.values import show_settings
from treewright.importers.wording import Look
from treewright.model import Node
from treewright.nodes import BUILTIN_TYPES

_SUCCEEDS_EMPTY = ("sequence", "parallel", "force_success", "behavior3lua_parallel")
# The nodes that their own runtime runs without children. It refuses the others, or raises an error.
_RUNS_EMPTY = {
    Format.BEHAVIOR3: ("Sequence", "MemSequence", "Priority", "MemPriority"),
    Format.BEHAVIOR3LUA: ("Sequence", "Selector", "Parallel"),
}


def settle_structure(draft: Draft, format: Format) -> None:
    tree = draft.tree
    for node in reversed(list(tree.walk())):
        _settle(draft, node, format)
    if tree.root is None:
        tree.root = draft.constant(draft.node("root", origin="No root"), "failure")
        draft.note(tree.root, Look.NO_ROOT)
    elif tree.root.disabled:
        tree.root = draft.node("root", "sequence", children=[tree.root])
        draft.note(tree.root, Look.DISABLED_ROOT)


def _settle(draft: Draft, node: Node, format: Format) -> None:
    node_type = BUILTIN_TYPES.get(node.type) or library_types().get(node.type)
    if node_type is None:
        return
    least, most = node_type.min_children, node_type.max_children
    if not node_type.builtin and least:
        least, most = node_type.extra.get("x-children", (1, 1))
        most = most or None
    present = [child for child in node.children if not child.disabled]
    if node.children and node.type in ("sequence", "selector"):
        return
    if len(present) < least:
        status = "success" if node.type in _SUCCEEDS_EMPTY else "failure"
        settings = show_settings({name: value for name, value in node.args.items() if name != "reactive"})
        name = draft.origins[node.id] + (f" ({settings})" if settings else "")
        is_same = draft.origins[node.id] in _RUNS_EMPTY.get(format, ())
        draft.note(node, Look.EMPTY if is_same else Look.NO_CHILDREN, name=name, status=status)
        draft.constant(node, status)
        most = 0
    if most is not None and len(node.children if node_type.builtin or not most else present) > most:
        kept = present[:most]
        for child in node.children:
            if not any(child is each for each in kept):
                draft.note(child, Look.DETACHED, name=draft.origins[node.id])
                draft.tree.loose.append(child)
        node.children = kept
