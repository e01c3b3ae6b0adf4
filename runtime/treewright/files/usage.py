"""Which nodes, trees and scripts take part in a run."""

from __future__ import annotations

from collections.abc import Iterator

from treewright.bundle import Bundle
from treewright.model import Lua, Node, Tree
from treewright.nodes import is_present, present_children, runs_tree
from treewright.nodetypes import NodeType
from treewright.project import Project

NODE_SCRIPTS = ("precondition", "score", "on_enter", "update", "test", "on_exit")
TYPE_SCRIPTS = ("precondition", "on_enter", "update", "test", "on_exit")


def present_nodes(root: Node | None, project: Project) -> Iterator[Node]:
    """The nodes that can run, parents first."""
    pending = [root] if root and is_present(root, project.own_types) else []
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(present_children(node, project.own_types))


def used_trees(bundle: Bundle) -> list[str]:
    """The keys of the main tree and of the subtrees that it can run."""
    keys = [bundle.main]
    for key in keys:
        for node in filter(runs_tree, present_nodes(bundle.trees[key].root, bundle.project)):
            target = bundle.resolve(key, node.tree)
            if node.tree and target in bundle.trees and target not in keys:
                keys.append(target)
    return keys


def node_scripts(node: Node) -> Iterator[tuple[str, str]]:
    """The field and the source of each script of a node. An argument's is given even if empty."""
    for field in NODE_SCRIPTS:
        if (source := getattr(node, field)) and not source.isspace():
            yield field, source
    for name, value in node.args.items():
        if isinstance(value, Lua):
            yield f"args.{name}", value.source
    for number, transition in enumerate(node.transitions, 1):
        for field, source in (("when", transition.when), ("action", transition.action)):
            if source.strip():
                yield f"transitions.{number}.{field}", source


def tree_scripts(tree: Tree) -> Iterator[tuple[str, str]]:
    """The scripts that belong to no node."""
    for event, source in tree.handlers.items():
        if source.strip():
            yield f"handlers.{event}", source
    for name, spec in tree.params.items():
        if isinstance(spec.default, Lua):
            yield f"params.{name}", spec.default.source
    yield from rule_scripts(tree)


def rule_scripts(tree: Tree) -> Iterator[tuple[str, str]]:
    for number, source in enumerate(tree.always, 1):
        if source.strip():
            yield f"always.{number}", source


def type_scripts(node_type: NodeType) -> Iterator[tuple[str, str]]:
    for field in TYPE_SCRIPTS:
        if (source := getattr(node_type, field)).strip():
            yield field, source
    for name, spec in node_type.args.items():
        if isinstance(spec.default, Lua):
            yield f"args.{name}", spec.default.source
