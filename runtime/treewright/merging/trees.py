"""The three-way merge of a tree."""

from __future__ import annotations

from treewright.merging.conflicts import Conflict
from treewright.merging.flat import Flat
from treewright.merging.layouts import merge_layouts, settle_frames
from treewright.merging.structure import Structure
from treewright.merging.values import FieldClash, merge_keys, merge_sets, same
from treewright.model import Json, Tree


def merge_trees(base: Tree, ours: Tree, theirs: Tree) -> Tree:
    """A new tree with both sides' edits. What could not be merged is in its `conflicts`."""
    was, mine, other = Flat.of(base), Flat.of(ours), Flat.of(theirs)
    structure = Structure(was, mine, other)
    merged, conflicts = structure.merged, structure.conflicts

    def merge(
        old: dict[str, Json], one: dict[str, Json], two: dict[str, Json], node_id: str
    ) -> dict[str, Json]:
        if same(one, two):
            return one
        clashes: list[FieldClash] = []
        keys = merge_keys(old, one, two, clashes)
        conflicts.extend(Conflict("field", node_id, *clash) for clash in clashes)
        return keys

    merged.own = merge(was.own, mine.own, other.own, "")
    for node_id in merged.parents:
        versions = [side.nodes[node_id] for side in (mine, other) if node_id in side.nodes]
        merged.nodes[node_id] = merge(was.nodes.get(node_id, {}), versions[0], versions[-1], node_id)
    structure.settle_crowding()
    ranks = {node_id: rank for rank, node_id in enumerate(merged.nodes)}
    conflicts.sort(key=lambda conflict: ranks.get(conflict.node_id, -1))
    inherited = merge_sets(base.conflicts, ours.conflicts, theirs.conflicts)
    layout = merge_layouts(base.layout, ours.layout, theirs.layout, merged.nodes)
    tree = merged.to_tree(layout, inherited + [conflict.to_json() for conflict in conflicts])
    settle_frames(tree, ours, theirs)
    tree.origin = ours.origin
    return tree
