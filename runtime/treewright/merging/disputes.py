"""Merging over a base that holds conflicts, which the two sides have each settled in their own way.

Git makes such a base when two branches have merged each other. It shows one side's value where there
is no agreed one, so a plain merge would take the other value for an edit and keep it without a word.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from treewright.merging.conflicts import Conflict, Side, conflicts_of, parent_in, place_to_json
from treewright.merging.flat import Flat, Top
from treewright.merging.projects import project_keys
from treewright.merging.resolving import Outdated, resolve_project, resolve_tree
from treewright.merging.values import ABSENT, same
from treewright.model import Json, Tree
from treewright.project import Project

T = TypeVar("T", Tree, Project)


def merge_with_disputes(merge: Callable[[T, T, T], T], base: T, ours: T, theirs: T) -> T:
    """As `merge`, with a conflict wherever the result depends on which side of the base's is believed."""
    merged = merge(base, ours, theirs)
    settled = conflicts_of(
        each for each in base.conflicts if each not in (*ours.conflicts, *theirs.conflicts)
    )
    if not settled:
        return merged
    mine, other, result = _flat(ours), _flat(theirs), _flat(merged)
    disputes, given = [], base
    for conflict in settled:
        # What one side removed in settling is taken out of the base. It then counts as added by the
        # other side, and stays until someone decides.
        if conflict.kind == "removal" and conflict.node_id not in result.nodes:
            removal = conflict.theirs if conflict.ours is ABSENT else conflict.ours
            one, two = (ABSENT if conflict.node_id in side.nodes else removal for side in (mine, other))
            if one is not two:
                disputes.append(replace(conflict, ours=one, theirs=two))
                base = _taking(base, replace(conflict, ours=removal), Side.OURS)
        elif conflict.kind == "child" and not _agree(conflict, mine, other):
            for side in (mine, other):
                if (child := _value(conflict, side)) not in result.nodes:
                    branch = [each for each in side.branch(child, side.nodes) if each not in result.nodes]
                    base = _taking(base, Conflict("removal", child, ours={"remove": branch}), Side.OURS)
    if base is not given:
        merged = merge(base, ours, theirs)
        result = _flat(merged)
    for conflict in settled:
        base = base if conflict.kind == "removal" else _taking(base, conflict, Side.THEIRS)
    second = merge(base, ours, theirs)
    alternative, open_now, open_then = _flat(second), _subjects(merged), _subjects(second)
    for conflict in settled:
        is_there = not conflict.node_id or all(
            conflict.node_id in each.nodes for each in (mine, other, result)
        )
        if conflict.kind in ("removal", "unknown") or not is_there or _subject(conflict) in open_now:
            continue
        is_certain = _subject(conflict) not in open_then and _agree(conflict, result, alternative)
        if not is_certain and not _agree(conflict, mine, other):
            dispute = replace(conflict, ours=_value(conflict, mine), theirs=_value(conflict, other))
            merged = _taking(merged, dispute, Side.OURS)
            disputes.append(dispute)
    return replace(merged, conflicts=merged.conflicts + [each.to_json() for each in disputes])


def _flat(content: Tree | Project) -> Flat:
    return Flat.of(content) if isinstance(content, Tree) else Flat(project_keys(content))


def _taking(content: T, conflict: Conflict, side: Side) -> T:
    holding, choice = replace(content, conflicts=[conflict.to_json()]), {0: side}
    with contextlib.suppress(Outdated):
        taken = (
            resolve_tree(holding, choice) if isinstance(holding, Tree) else resolve_project(holding, choice)
        )
        return replace(taken, conflicts=content.conflicts)
    return content


def _subject(conflict: Conflict) -> tuple[str, ...]:
    return (conflict.kind, conflict.node_id, *conflict.field)


def _subjects(content: Tree | Project) -> set[tuple[str, ...]]:
    return set(map(_subject, conflicts_of(content.conflicts)))


def _value(conflict: Conflict, flat: Flat) -> Json:
    """What this version has where the conflict was."""
    node_id = conflict.node_id
    if node_id and node_id not in flat.nodes:
        return ABSENT
    if conflict.kind == "move":
        return place_to_json(flat, node_id)
    if conflict.kind == "field":
        value: Json = flat.nodes[node_id] if node_id else flat.own
        for key in conflict.field:
            value = value.get(key, ABSENT) if isinstance(value, dict) else ABSENT
        return value
    children = flat.children[node_id or Top.ROOT]
    return list(children) if conflict.kind == "order" else next(iter(children), ABSENT)


def _agree(conflict: Conflict, first: Flat, second: Flat) -> bool:
    one, two = _value(conflict, first), _value(conflict, second)
    if one is ABSENT or two is ABSENT:
        # A decorator that has lost its child is a removal, which the merge has judged.
        return one is two or conflict.kind == "child"
    if conflict.kind == "move":
        return parent_in(one) == parent_in(two)
    if conflict.kind == "order":
        return [each for each in one if each in two] == [each for each in two if each in one]
    return same(one, two)
