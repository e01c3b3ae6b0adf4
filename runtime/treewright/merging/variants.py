"""The three-way merge of a variant's own file, which needs no base.

In the middle of a merge the base on disk may be either side's, so it is best left out of it.
"""

from __future__ import annotations

from treewright.files.variants import variant_from_json, variant_to_json
from treewright.merging.values import FieldClash, merge_keys, same
from treewright.model import Json, Variant

_BY_ID = ("changes", "added")


def variant_keys(variant: Variant) -> dict[str, Json]:
    """As it is saved, with what it adds by id."""
    data = variant_to_json(variant)
    added = {each.node.id: item for each, item in zip(variant.added, data.get("added", ()), strict=False)}
    return {"changes": {}, "layout": {}} | data | {"added": added}


def merge_variants(base: Variant, ours: Variant, theirs: Variant) -> tuple[Variant, bool]:
    """The merged variant, and whether it has all of both sides' edits. Where they clash it has ours."""
    was, mine, other = sides = [variant_keys(each) for each in (base, ours, theirs)]
    clashes: list[FieldClash] = []
    layout = merge_keys(was.pop("layout"), mine.pop("layout"), other.pop("layout"), [])
    old, one, two = (side.pop("changes") for side in sides)
    changes, is_clean = {}, True
    for node_id in one | two:
        before, *after = (side.get(node_id, {}) for side in (old, one, two))
        if change := merge_keys(before, after[0], after[1], clashes):
            changes[node_id] = change
        # One side did away with a node that the other worked on.
        if len({("remove" in each, "replace" in each and "move" not in each) for each in after}) > 1:
            is_clean &= any(same(before, each) for each in after)
    data = merge_keys(was, mine, other, clashes)
    data |= {"changes": changes, "added": list(data["added"].values()), "layout": layout}
    merged = variant_from_json(data)
    # The two sides may have put one node in different branches.
    tops = [each.node for each in merged.added] + [c.replace for c in merged.changes.values() if c.replace]
    return merged, is_clean and not clashes and not any(node.unread for top in tops for node in top.walk())
