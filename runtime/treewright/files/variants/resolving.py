"""From a base and a variant to a whole tree."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

from treewright.files.json.fields import unread_reasons
from treewright.files.layout import layout_from_json
from treewright.files.tree_reader import read_branches, read_tree_object, settle_ids
from treewright.files.variants.arranging import Arrangement, Seat
from treewright.files.variants.patches import (
    NODE_TABLES,
    TIDY,
    TREE_TABLES,
    layout_keys,
    node_keys,
    patched,
    tree_keys,
)
from treewright.model import LOOSE, ROOT, Node, NodeChange, Origin, Tree, Variant
from treewright.phrases import Phrase
from treewright.problems import Problem, did_you_mean


def resolve(base: Tree, variant: Variant) -> Tree:
    """A new tree, which shares nothing with either. Its `origin` says what could not be applied."""
    arrangement = Arrangement(base, variant)
    made: dict[Seat, Node] = {}
    for seat, children in reversed(arrangement.children.items()):
        change = None if seat.is_own else variant.changes.get(seat.node.id)
        made[seat] = _changed(seat.node, change) if change and change.keys else lone_copy(seat.node)
        made[seat].children = [made[child] for child in children]
    tree = read_tree_object(deepcopy(patched(tree_keys(base), variant.keys, TREE_TABLES)), "")
    tree.name, tree.conflicts = variant.name, deepcopy(variant.conflicts)
    roots, tree.loose = made[arrangement.root].children, made[arrangement.loose].children
    tree.root = roots[0] if roots else None
    ids = {node.id for node in tree.walk()}
    if len(ids) < len(made) - 2:
        settle_ids(roots + tree.loose, [f"{top.id}-again" for top in roots + tree.loose])
    layout = patched(layout_keys(base.layout, ids, bool(variant.layout.get(TIDY))), variant.layout)
    tree.layout = layout_from_json({key: deepcopy(value) for key, value in layout.items() if key != TIDY})
    tree.layout.positions = {key: at for key, at in tree.layout.positions.items() if key in ids}
    unsettled = dict(_unsettled(variant, arrangement))
    problems = [Problem(reason, field=field) for field, reason in unread_reasons(variant.unread)]
    problems += [Problem(reason, field=field) for field, reason in unsettled.items()]
    if base.conflicts or (base.origin and base.origin.problems):
        message = Phrase('the base "{base}" has errors; open it and settle them', base=variant.base)
        problems.append(Problem(message, field="base"))
    tree.origin = Origin(variant, base, tuple(problems), tuple(unsettled))
    return tree


def lone_copy(node: Node) -> Node:
    """Without its children."""
    return replace(
        node,
        children=[],
        args=deepcopy(node.args) if node.args else {},
        transitions=deepcopy(node.transitions) if node.transitions else [],
        extra=deepcopy(node.extra) if node.extra else {},
        unread=list(node.unread),
    )


def _changed(node: Node, change: NodeChange) -> Node:
    keys = deepcopy(patched(node_keys(node), change.keys, NODE_TABLES))
    return read_branches([keys | {"id": node.id}], "")[0]


def _unsettled(variant: Variant, arrangement: Arrangement) -> Iterator[tuple[str, str]]:
    """The field and the reason of each part of the variant that has nothing to apply to."""
    for node_id, change in variant.changes.items():
        seat = arrangement.inherited.get(node_id)
        if seat is None or node_id in (ROOT, LOOSE):
            message = Phrase('the base "{base}" has no node "{id}" to change', base=variant.base, id=node_id)
            yield f"changes.{node_id}", message + did_you_mean(node_id, arrangement.inherited)
        elif not change.remove and (seat.successor or seat) not in arrangement.children:
            message = Phrase(
                '"{label}" is changed, but is in a branch that is removed', label=seat.node.label
            )
            yield f"changes.{node_id}", message
        elif change.move and (reason := _misplaced(seat.node, arrangement)):
            yield f"changes.{node_id}.move", reason
    for addition in variant.added:
        if reason := _misplaced(addition.node, arrangement):
            yield f"added.{addition.node.id}", reason


def _misplaced(node: Node, arrangement: Arrangement) -> str:
    if node.id in arrangement.clashing:
        return Phrase(
            '"{label}" cannot be added: the base has a node with the id "{id}" too',
            label=node.label,
            id=arrangement.clashing[node.id],
        )
    if node.id in arrangement.homeless:
        return Phrase(
            '"{label}" belongs under the node "{id}", which is gone or is inside it',
            label=node.label,
            id=arrangement.homeless[node.id],
        )
    if node.id in arrangement.unanchored:
        return Phrase(
            '"{label}" belongs before the node "{id}", which is no longer beside it',
            label=node.label,
            id=arrangement.unanchored[node.id],
        )
    return ""


def settled(base: Tree, variant: Variant, field: str) -> Variant:
    """The variant without the part that `Origin.unsettled` calls `field`. The tree stays as it is."""
    unanchored = Arrangement(base, variant).unanchored
    changes = {key: change for key, change in variant.changes.items() if field != f"changes.{key}"}
    for key, change in changes.items():
        if change.move and field == f"changes.{key}.move":
            changes[key] = replace(
                change, move=replace(change.move, before="") if key in unanchored else None
            )
    added = []
    for each in variant.added:
        if field != f"added.{each.node.id}":
            added.append(each)
        elif each.node.id in unanchored:
            added.append(replace(each, place=replace(each.place, before="")))
    return replace(variant, changes={k: c for k, c in changes.items() if c != NodeChange()}, added=added)
