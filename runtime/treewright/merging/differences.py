"""What changed between two versions, by node and by key. Layout is no change."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from treewright.merging.flat import Flat, Top
from treewright.merging.projects import project_keys
from treewright.merging.values import ABSENT, Field, as_tables, pair_transitions, same
from treewright.model import Json, Layout, Tree
from treewright.orders import displaced, merge_orders
from treewright.project import Project


@dataclass(frozen=True, slots=True)
class NodePosition:
    """Where a node stands: under a parent, counted from 1, or else as the root or loose."""

    top: Top | None = None
    parent_id: str = ""
    parent_label: str = ""
    number: int = 0


@dataclass(frozen=True, slots=True)
class Difference:
    """A node that was "added", "removed" or "moved", or a field that was "changed".

    `before` and `after` are places for the first three and values for the last; either may be ABSENT.
    """

    kind: str
    # Empty for a field of the tree or the project itself.
    node_id: str = ""
    label: str = ""
    field: Field = ()
    before: Json = ABSENT
    after: Json = ABSENT
    # The further nodes that were added or removed with this one.
    below: tuple[str, ...] = ()


def diff_projects(old: Project, new: Project) -> list[Difference]:
    return diff_keys(project_keys(old), project_keys(new)) + _conflicts(old.conflicts, new.conflicts)


def diff_keys(
    old: dict[str, Json], new: dict[str, Json], node_id: str = "", label: str = ""
) -> list[Difference]:
    return [Difference("changed", node_id, label, *change) for change in _changes((), old, new)]


def _conflicts(old: list[Json], new: list[Json]) -> list[Difference]:
    change = Difference("changed", field=("conflicts",), before=len(old), after=len(new))
    return [] if same(old, new) else [change]


def diff_trees(old: Tree, new: Tree) -> list[Difference]:
    """The tree's own changes, then the nodes' in the new tree's order, then the removals."""
    was, now = Flat.of(old), Flat.of(new)
    old_places, new_places = _places(was), _places(now)
    added, removed = now.nodes.keys() - was.nodes.keys(), was.nodes.keys() - now.nodes.keys()
    reordered = {
        child
        for parent, children in now.children.items()
        if isinstance(parent, str) and children != was.children.get(parent)
        for child in displaced(was.children.get(parent, []), children)
    }
    found = diff_keys(was.own, now.own) + _conflicts(old.conflicts, new.conflicts)
    for node_id, keys in now.nodes.items():
        label, place = now.label(node_id), new_places[node_id]
        if node_id not in added:
            if was.parents[node_id] != now.parents[node_id] or node_id in reordered:
                found.append(Difference("moved", node_id, label, before=old_places[node_id], after=place))
            found += diff_keys(was.nodes[node_id], keys, node_id, label)
        elif now.parents[node_id] not in added:
            below = tuple(now.branch(node_id, added)[1:])
            found.append(Difference("added", node_id, label, after=place, below=below))
    for node_id in was.nodes:
        if node_id in removed and was.parents[node_id] not in removed:
            below = tuple(was.branch(node_id, removed)[1:])
            found.append(
                Difference("removed", node_id, was.label(node_id), before=old_places[node_id], below=below)
            )
    return found


def _places(flat: Flat) -> dict[str, NodePosition]:
    return {
        child: NodePosition(parent)
        if isinstance(parent, Top)
        else NodePosition(None, parent, flat.label(parent), number)
        for parent, children in flat.children.items()
        for number, child in enumerate(children, 1)
    }


def _changes(field: Field, old: Json, new: Json) -> Iterator[tuple[Field, Json, Json]]:
    if same(old, new):
        return
    lists: list[Json] = [[] if value is ABSENT else value for value in (old, new)]
    if tables := as_tables(field, old, new):
        if not any(tables):
            yield field, old, new
        for key in tables[1] | tables[0]:
            yield from _changes((*field, key), tables[0].get(key, ABSENT), tables[1].get(key, ABSENT))
    elif field == ("transitions",) and all(
        isinstance(each, list) and all(isinstance(item, dict) for item in each) for each in lists
    ):
        yield from _transition_changes(*lists)
    else:
        yield field, old, new


def _transition_changes(old: list[Json], new: list[Json]) -> Iterator[tuple[Field, Json, Json]]:
    """A transition goes by its new number; a removed one by its old."""
    pairs = pair_transitions(old, new)
    moved = displaced(range(len(old)), [pairs[index] for index in sorted(pairs)])
    for index, transition in enumerate(new):
        field = ("transitions", str(index + 1))
        if pairs.get(index) in moved:
            yield (*field, "number"), pairs[index] + 1, index + 1
        yield from _changes(field, old[pairs[index]] if index in pairs else ABSENT, transition)
    for index in sorted(set(range(len(old))) - set(pairs.values())):
        yield ("transitions", str(index + 1)), old[index], ABSENT


def with_removed(old: Tree, new: Tree) -> Tree:
    """The new tree with the removed nodes back where they stood, for drawing. It has no positions."""
    was, now = Flat.of(old), Flat.of(new)
    removed = was.nodes.keys() - now.nodes.keys()
    now.nodes |= {node_id: was.nodes[node_id] for node_id in removed}
    for parent, children in was.children.items():
        if gone := [child for child in children if child in removed]:
            if parent is Top.ROOT:
                now.children[Top.LOOSE] += gone
            else:
                present = now.children[parent]
                now.children[parent] = merge_orders([], present, children, {*present, *gone})[0]
    return now.to_tree(Layout(direction=new.layout.direction), [])
