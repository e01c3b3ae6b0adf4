"""Merging which nodes there are, and where each stands."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from treewright.merging.conflicts import Conflict, place_to_json
from treewright.merging.flat import Flat, Parent, Top
from treewright.merging.values import ABSENT, fingerprint, same
from treewright.model import Json
from treewright.nodes import FIRST_TYPES
from treewright.orders import displaced, merge_orders, surviving


class Structure:
    """Fills `merged.parents` and `merged.children`. Every node gets one parent, and none is its own."""

    def __init__(self, base: Flat, ours: Flat, theirs: Flat) -> None:
        self.base, self.ours, self.theirs = base, ours, theirs
        self.merged = Flat()
        self.conflicts: list[Conflict] = []
        kept = surviving(base.nodes, ours.nodes, theirs.nodes)
        for node_id in ours.nodes | theirs.nodes:
            if node_id in kept:
                self.merged.parents[node_id] = self._parent(node_id)
        self._restore_edited(remover=ours, keeper=theirs)
        self._restore_edited(remover=theirs, keeper=ours)
        self._break_cycles()
        self._order_children()

    def _parent(self, node_id: str) -> Parent:
        was, mine, other = (side.parents.get(node_id) for side in (self.base, self.ours, self.theirs))
        if mine is None or (mine == was and other is not None):
            return self.theirs.parents[node_id]
        if other not in (None, was, mine):
            self._move_conflict(node_id)
        return mine

    def _move_conflict(self, node_id: str) -> None:
        mine, other = (place_to_json(side, node_id) for side in (self.ours, self.theirs))
        self.conflicts.append(Conflict("move", node_id, ours=mine, theirs=other))

    def _restore_edited(self, remover: Flat, keeper: Flat) -> None:
        """A branch that one side removed and the other worked on stays, until someone decides."""
        removed = (self.base.nodes.keys() & keeper.nodes.keys()) - remover.nodes.keys()
        only_kept = keeper.nodes.keys() - remover.nodes.keys()
        wired = set(self._newly_wired(keeper)) if removed else set()
        for top in keeper.nodes:
            if top not in only_kept or keeper.parents[top] in only_kept:
                continue
            # A removed node may stand under a new one, which is no part of the conflict.
            for first in _topmost(keeper, top, removed, only_kept):
                branch = keeper.branch(first, only_kept)
                if any(each in wired or self._is_edited(each, keeper) for each in branch):
                    self._restore(branch, remover, keeper)

    def _newly_wired(self, side: Flat) -> Iterator[str]:
        """The states at the ends of this side's new or changed transitions."""
        for node_id, keys in side.nodes.items():
            old = set(map(fingerprint, _transitions(self.base.nodes.get(node_id, {}))))
            for transition in _transitions(keys):
                if fingerprint(transition) not in old:
                    yield from (str(transition.get(end)) for end in ("from", "to"))

    def _is_edited(self, node_id: str, side: Flat) -> bool:
        base, children = self.base, side.children.get(node_id, [])
        return (
            side.parents[node_id] != base.parents.get(node_id)
            or not same(side.nodes[node_id], base.nodes[node_id])
            or any(base.parents.get(child) != node_id for child in children)
            or bool(displaced(base.children.get(node_id, []), children))
        )

    def _restore(self, branch: list[str], remover: Flat, keeper: Flat) -> None:
        parents, returning = self.merged.parents, {}
        for node_id in branch:
            parents[node_id] = keeper.parents[node_id]
            for child in keeper.children.get(node_id, ()):
                if child not in remover.nodes:
                    continue
                # A child that only stepped into its removed parent's place goes back under it.
                if (
                    remover.parents[child] == keeper.parents[branch[0]]
                    and self.base.parents.get(child) == node_id
                ):
                    parents[child] = node_id
                if parents[child] == node_id:
                    returning[child] = place_to_json(remover, child)
        removal = {"remove": branch} | ({"return": returning} if returning else {})
        mine, other = (removal, ABSENT) if remover is self.ours else (ABSENT, removal)
        self.conflicts.append(Conflict("removal", branch[0], ours=mine, theirs=other))

    def _break_cycles(self) -> None:
        """Each side's tree has no cycle, so one here holds a move of theirs that can be taken back."""
        parents = self.merged.parents
        grounded: set[Parent] = set(Top)
        for start in parents:
            while start not in grounded:
                path: dict[str, None] = {}
                step: Parent = start
                while isinstance(step, str) and step not in grounded and step not in path:
                    path[step] = None
                    step = parents[step]
                if step in grounded:
                    grounded.update(path)
                    continue
                cycle = list(path)[list(path).index(str(step)) :]
                mover = next(n for n in cycle if parents[n] != self.ours.parents.get(n, parents[n]))
                parents[mover] = self.ours.parents[mover]
                self._move_conflict(mover)

    def _order_children(self) -> None:
        members: defaultdict[Parent, set[str]] = defaultdict(set)
        for node_id, parent in self.merged.parents.items():
            members[parent].add(node_id)
        for parent, children in members.items():
            was, mine, other = (side.children.get(parent, []) for side in (self.base, self.ours, self.theirs))
            mine, other = merge_orders(was, mine, other, children)
            self.merged.children[parent] = mine
            if mine != other and isinstance(parent, str):
                self.conflicts.append(Conflict("order", parent, ours=mine, theirs=other))

    def settle_crowding(self) -> None:
        """Once the nodes' keys are merged: edits that are sound apart may give a node too many children."""
        merged = self.merged
        for parent, children in list(merged.children.items()):
            if len(children) <= _room(merged, parent):
                continue
            if any(
                len(side.children.get(parent, ())) > _room(side, parent) for side in (self.ours, self.theirs)
            ):
                continue
            node_id = parent if isinstance(parent, str) else ""
            types = [side.nodes.get(node_id, {}).get("type", ABSENT) for side in (self.ours, self.theirs)]
            if types[0] != types[1]:
                if not any(each.node_id == node_id and each.field == ("type",) for each in self.conflicts):
                    self.conflicts.append(Conflict("field", node_id, ("type",), types[0], types[1]))
                continue
            mine, other = self.ours.children[parent][0], self.theirs.children[parent][0]
            merged.detach(other)
            merged.attach(other, Top.LOOSE)
            self.conflicts.append(Conflict("child", node_id, ours=mine, theirs=other))


def _topmost(side: Flat, top: str, wanted: set[str], within: set[str]) -> Iterator[str]:
    pending = [top]
    for node_id in pending:
        if node_id in wanted:
            yield node_id
        else:
            pending += [child for child in side.children.get(node_id, ()) if child in within]


def _transitions(keys: dict[str, Json]) -> list[dict[str, Json]]:
    given = keys.get("transitions")
    return [each for each in given if isinstance(each, dict)] if isinstance(given, list) else []


def _room(flat: Flat, parent: Parent) -> float:
    """How many children the parent can have, as far as is known without the project."""
    if isinstance(parent, Top):
        return 1 if parent is Top.ROOT else float("inf")
    node_type = FIRST_TYPES.get(str(flat.nodes.get(parent, {}).get("type")))
    return float("inf") if node_type is None or node_type.max_children is None else node_type.max_children
