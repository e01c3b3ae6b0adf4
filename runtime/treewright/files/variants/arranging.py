"""Where each node stands once a variant has removed, replaced, moved and added some."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from treewright.model import LOOSE, ROOT, ChildPosition, Node, Tree, Variant, all_nodes


def broods(tree: Tree) -> dict[str, list[Node]]:
    """The children of each node by its id, parents first, and the tops under ROOT and LOOSE."""
    tops = {ROOT: [tree.root] if tree.root else [], LOOSE: tree.loose}
    return tops | {node.id: node.children for node in tree.walk()}


@dataclass(eq=False, slots=True)
class Seat:
    """A node in the making. Seats, not ids, as a replacement may reuse the ids of what it replaces."""

    node: Node
    is_own: bool
    # Where its branch has it. One that has left still marks its place, for `before`.
    members: list[Seat]
    stays: bool = True
    successor: Seat | None = None


class Arrangement:
    def __init__(self, base: Tree, variant: Variant) -> None:
        self.root = _seat(Node(ROOT, "", children=broods(base)[ROOT]), False)
        self.loose = _seat(Node(LOOSE, "", children=base.loose), False)
        self.inherited = _by_id(self.root) | _by_id(self.loose)
        self._seats = dict(self.inherited)
        self._places: dict[Seat, ChildPosition] = {}
        # What did not work out, by the id of the moved or added node: the parent or sibling that is gone.
        self.homeless: dict[str, str] = {}
        self.unanchored: dict[str, str] = {}
        # The added branches that are left out, with an id of theirs that the base has too.
        self.clashing: dict[str, str] = {}
        self.children: dict[Seat, list[Seat]] = {}
        self._replace(variant)
        self._add(variant)
        self._walk()
        while lost := [seat for seat in self._places if not seat.is_own and seat not in self.children]:
            # Some are lost only because the node that they go to is, and come back with it.
            plain = [seat for seat in lost if seat.successor is None]
            for seat in list(filter(self._has_no_way, lost)) or plain or lost:
                self.homeless[seat.node.id] = self._places.pop(seat).parent
                seat.stays = seat.successor is None
            self._walk()
        self.homeless |= {s.node.id: p.parent for s, p in self._places.items() if s not in self.children}

    def _has_no_way(self, seat: Seat) -> bool:
        parent = self._seats.get(self._places[seat].parent)
        return parent is None or parent in _by_id(seat).values()

    def _replace(self, variant: Variant) -> None:
        for node_id, change in variant.changes.items():
            seat = self.inherited.get(node_id)
            if seat is None or node_id in (ROOT, LOOSE):
                continue
            seat.stays = not (change.remove or change.replace or change.move)
            if change.replace:
                seat.successor = _seat(change.replace, True)
                self._seats |= _by_id(seat.successor)
            if change.move and not change.remove:
                self._places[seat] = change.move

    def _add(self, variant: Variant) -> None:
        self._walk()
        taken = {seat.node.id for seat in (*self.children, *self._places)}
        for addition in variant.added:
            if clash := next((node.id for node in addition.node.walk() if node.id in taken), ""):
                self.clashing[addition.node.id] = clash
            else:
                seat = _seat(addition.node, True)
                self._seats |= _by_id(seat)
                self._places[seat] = addition.place

    def _walk(self) -> None:
        arrivals: defaultdict[Seat | None, list[Seat]] = defaultdict(list)
        for seat, place in self._places.items():
            arrivals[self._seats.get(place.parent)].append(seat)
        self.children, self.unanchored = {}, {}
        pending = [self.root, self.loose]
        for seat in pending:
            if seat is self.root and arrivals[seat]:
                self.children[seat] = arrivals[seat][-1:]
            else:
                self.children[seat] = self._order(seat.members, arrivals.get(seat, []))
            pending += self.children[seat]

    def _order(self, members: list[Seat], arrivals: list[Seat]) -> list[Seat]:
        if not arrivals:
            return [each for seat in members if (each := seat if seat.stays else seat.successor)]
        # A place is a member's number, or an arrival. A sibling that the base has wrapped still serves.
        anchors: dict[str, int | Seat] = {"": len(members)}
        for number, member in enumerate(members):
            anchors[member.node.id] = number
            if member.successor:
                anchors[member.successor.node.id] = number
        anchors |= {seat.node.id: seat for seat in arrivals}
        if any(self._places[seat].before not in anchors for seat in arrivals):
            anchors = {node.id: n for n, each in enumerate(members) for node in each.node.walk()} | anchors
        ahead: defaultdict[int | Seat | None, list[Seat]] = defaultdict(list)
        for seat in arrivals:
            ahead[anchors.get(self._places[seat].before)].append(seat)
        order: dict[Seat, None] = {}

        def put(seats: list[Seat]) -> None:
            run: dict[Seat, None] = {}
            pending = seats[:]
            while pending:
                if (seat := pending.pop()) not in run and seat not in order:
                    run[seat] = None
                    pending += ahead[seat]
            order.update(dict.fromkeys(reversed(run)))

        for number, member in enumerate(members):
            put(ahead[number])
            if present := (member if member.stays else member.successor):
                order[present] = None
        put(ahead[len(members)])
        for seat in (*ahead[None], *arrivals):
            if seat not in order:
                self.unanchored[seat.node.id] = self._places[seat].before
                put([seat])
        return list(order)


def _seat(top: Node, is_own: bool) -> Seat:
    made: dict[int, Seat] = {}
    for node in reversed(all_nodes([top])):
        made[id(node)] = Seat(node, is_own, [made[id(child)] for child in node.children])
    return made[id(top)]


def _by_id(top: Seat) -> dict[str, Seat]:
    seats = [top]
    for seat in seats:
        seats += seat.members
    return {seat.node.id: seat for seat in seats}
