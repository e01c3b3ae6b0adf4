"""Settling conflicts, in a tree that may have been edited since the merge."""

from __future__ import annotations

from collections.abc import Mapping

from treewright.merging.conflicts import Conflict, Side, conflicts_of, parent_in
from treewright.merging.flat import Flat, Parent, Top
from treewright.merging.projects import project_keys, project_of
from treewright.merging.values import ABSENT, with_field
from treewright.model import Json, Tree
from treewright.phrases import Phrase
from treewright.problems import TreeError
from treewright.project import Project

# A side for each chosen position in `conflicts`. None leaves things as they now are.
Choices = Mapping[int, Side | None]
# Branches go last, so that the other choices still find their nodes.
_STAGES = ("field", "move", "child", "order", "removal", "unknown")


class Outdated(TreeError):
    """The chosen side needs a node that is gone, or the conflict cannot be read."""

    def __init__(self, node_id: str = "") -> None:
        reason = (
            Phrase('the node "{node_id}" is no longer there', node_id=node_id)
            if node_id
            else Phrase("a conflict cannot be read")
        )
        super().__init__(Phrase("{reason}; settle that conflict by hand", reason=reason))


def _chosen(entries: list[Json], choices: Choices) -> list[tuple[Conflict, Json]]:
    conflicts = conflicts_of(entries)
    chosen = [(conflicts[index], conflicts[index].value(side)) for index, side in choices.items() if side]
    return sorted(chosen, key=lambda pair: _STAGES.index(pair[0].kind))


def _remaining(entries: list[Json], choices: Choices) -> list[Json]:
    return [entry for index, entry in enumerate(entries) if index not in choices]


def resolve_project(project: Project, choices: Choices) -> Project:
    """A new project, without those conflicts."""
    keys = project_keys(project)
    for conflict, value in _chosen(project.conflicts, choices):
        if conflict.kind != "field":
            raise Outdated
        keys = with_field(keys, conflict.field, value)
    return project_of(keys, project, _remaining(project.conflicts, choices))


def resolve_tree(tree: Tree, choices: Choices) -> Tree:
    """A new tree, without those conflicts."""
    flat = Flat.of(tree)
    for conflict, value in _chosen(tree.conflicts, choices):
        _apply(flat, conflict, value)
    settled = flat.to_tree(tree.layout, _remaining(tree.conflicts, choices))
    settled.origin = tree.origin
    return settled


def _apply(flat: Flat, conflict: Conflict, value: Json) -> None:
    node_id = conflict.node_id
    if conflict.kind == "unknown":
        raise Outdated
    if conflict.kind == "removal" and value is not ABSENT:
        _remove(flat, value["remove"], value.get("return", {}))
    elif conflict.kind == "field" and not node_id:
        flat.own = with_field(flat.own, conflict.field, value)
    elif conflict.kind == "child":
        _make_only_child(flat, node_id or Top.ROOT, value)
    elif node_id not in flat.nodes:
        raise Outdated(node_id)
    elif conflict.kind == "field":
        flat.nodes[node_id] = with_field(flat.nodes[node_id], conflict.field, value)
    elif conflict.kind == "move":
        _move(flat, node_id, value)
    elif conflict.kind == "order":
        ranks = {child: rank for rank, child in enumerate(value)}
        children = flat.children[node_id]
        in_order = iter(sorted((child for child in children if child in ranks), key=ranks.__getitem__))
        children[:] = [next(in_order) if child in ranks else child for child in children]


def _lift(flat: Flat, node_id: str, parent: Parent) -> None:
    """Detaches a node for `parent`. If that is below it, the branch with it takes the node's old place."""
    for each in (node_id, parent):
        if isinstance(each, str) and each not in flat.nodes:
            raise Outdated(each)
    if parent == node_id:
        raise Outdated
    between = next((each for each in flat.ancestors(parent) if flat.parents[each] == node_id), None)
    old_place = flat.detach(node_id)
    if between is not None:
        flat.detach(between)
        flat.attach(between, *old_place)


def _move(flat: Flat, node_id: str, place: dict[str, Json]) -> None:
    parent = parent_in(place)
    _lift(flat, node_id, parent)
    siblings, after = flat.children[parent], place.get("after")
    flat.attach(node_id, parent, siblings.index(after) + 1 if after in siblings else place.get("index"))


def _make_only_child(flat: Flat, parent: Parent, child: str) -> None:
    _lift(flat, child, parent)
    for rival in flat.children[parent][:]:
        flat.detach(rival)
        flat.attach(rival, Top.LOOSE)
    flat.attach(child, parent)


def _remove(flat: Flat, ids: list[str], returning: dict[str, Json]) -> None:
    """Any other node that has come to stand in the branch is left loose."""
    doomed = {node_id: None for node_id in ids if node_id in flat.nodes}
    orphans = [child for node_id in doomed for child in flat.children[node_id] if child not in doomed]
    for child in orphans:
        flat.detach(child)
        flat.attach(child, Top.LOOSE)
    for node_id in doomed:
        flat.detach(node_id)
    for node_id in doomed:
        del flat.nodes[node_id], flat.children[node_id]
    for child in orphans:
        place = returning.get(child)
        if place and ("top" in place or place["parent"] in flat.nodes):
            _move(flat, child, place)
    for keys in flat.nodes.values():
        if isinstance(transitions := keys.get("transitions"), list):
            keys["transitions"] = [
                each
                for each in transitions
                if not (
                    isinstance(each, dict) and any(str(each.get(end)) in doomed for end in ("from", "to"))
                )
            ]
