"""Ends each edit of a tree arranged by hand: what has appeared gets room, and later branches give way.

Cards with no position are in nobody's way, and are never pushed: they find their own room afterwards.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby, pairwise
from math import ceil, inf

from treewright.tidy import SIBLING_GAP
from treewright_editor.canvas.layout import frames
from treewright_editor.canvas.layout.card_layout import Positions
from treewright_editor.canvas.layout.cards import Box, Card, all_cards, extent_of, union
from treewright_editor.canvas.layout.positions import natural_place
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.document import Change, Document, edits

_FRAME_GAP = 12
# Each move places all the cards again, so an edit makes at most this many of each kind.
_MOST_MOVES = 12
# A branch of up to this many cards is pushed as a whole. Of a larger one, only the parts that are in the way.
_WHOLE = 64


class RoomMaker:
    """One of a history's `finishing` steps. It measures in a scene of its own, so it needs no canvas."""

    def __init__(self) -> None:
        # Of the document that needed it last, which is likely to be the next too.
        self._scene: Scene | None = None

    def __call__(self, document: object, change: Change) -> None:
        if not isinstance(document, Document):
            return
        layout = document.tree.layout
        is_by_hand = not document.parents.keys().isdisjoint(layout.positions)
        if is_by_hand and (change.children or change.folded or (layout.frames and _upsets_frames(change))):
            _make_room(self._scene_of(document), change)
        if bare := [frame for frame in layout.frames if frame.members is None and frame.kind != "note"]:
            # After an edit, a rectangle alone would no longer tell which cards are the frame's.
            self._scene_of(document)
            edits.set_members(document, {frame.id: frame.held for frame in bare})

    def _scene_of(self, document: Document) -> Scene:
        if self._scene is not None and self._scene.document is document:
            self._scene.update()
        else:
            self._scene = Scene(document)
        return self._scene


def _upsets_frames(change: Change) -> bool:
    """A frame that the user has dragged is left as it was put."""
    return bool(change.fields or (change.frames and (change.children or not change.moved)))


def _make_room(scene: Scene, change: Change) -> None:
    parents = [scene.cards[key] for key in change.children | change.folded if key in scene.cards]
    branches = sorted(_appeared(scene, parents, change), key=_run_order)
    by_hand = filter(scene.is_by_hand, {*parents, *branches})
    groups = [group for parent in by_hand for group in _new_children(parent)]
    groups.sort(key=lambda group: _run_order(group[0]))
    clears_frames = groups or branches or _upsets_frames(change)
    moves = [partial(_for_newcomers, scene, group) for group in groups]
    if len(moves) > _MOST_MOVES:
        moves = [partial(_for_many, scene, groups)]
    moves += [partial(_for_branch, scene, top) for top in branches[:_MOST_MOVES]]
    has_moved = False
    for move in moves:
        if has_moved:
            scene.place()
        has_moved = _save(scene.document, move())
    for _ in range(min(len(scene.frames), _MOST_MOVES) if clears_frames else 0):
        if has_moved:
            scene.place()
        if not (has_moved := _save(scene.document, _for_a_crowded_frame(scene))):
            break


def _save(document: Document, positions: Positions) -> bool:
    """False if they were the saved ones already."""
    revision = document.revision
    edits.move(document, positions)
    return document.revision != revision


def _new_children(parent: Card) -> Iterator[list[Card]]:
    """Children that follow each other, and whose branches have no positions."""

    def is_new(child: Card) -> bool:
        return not (child.has_position or any(card.has_position for card in all_cards(child.children)))

    if parent.has_position or parent.parent is None:
        yield from (list(cards) for new, cards in groupby(parent.children, is_new) if new)


def _appeared(scene: Scene, parents: Sequence[Card], change: Change) -> set[Card]:
    """The tops of the branches that were unfolded or added, and have positions of their own."""
    added, toggled = change.added, change.folded - change.added
    unfolded = [c for c in parents if c.id in toggled and toggled.isdisjoint(up.id for up in c.ancestors())]
    below = (*scene.tops, *(child for parent in parents for child in parent.children))
    arrived = [card for card in below if card.id in added and card.children and card.children[0].id in added]
    return {card for card in (*unfolded, *arrived) if card.has_position and card.children}


def _run_order(card: Card) -> list[int]:
    return [each.number for each in (card, *card.ancestors())][::-1]


class _Newcomers:
    """Siblings that have just arrived. They have no positions yet, so each has its tidy shape."""

    def __init__(self, newcomers: Sequence[Card]) -> None:
        first, last = newcomers[0], newcomers[-1]
        assert first.parent is not None
        siblings = first.parent.children
        self.leader = siblings[first.number - 2] if first.number > 1 else None
        u, v = natural_place(first)
        if first.number == 1 and last is not siblings[-1]:
            # They take the place of the sibling that was first.
            u = siblings[last.number].box.u0 + first.hu
        self._moves = [
            (all_cards([card]), u + card.du - first.du - card.u, v + card.dv - first.dv - card.v)
            for card in newcomers
        ]
        # How far across the last one's own card reaches.
        self.edge = u + last.du - first.du + last.hu
        self.cards = [card for cards, _, _ in self._moves for card in cards]
        boxes = (extent_of(cards).shifted(du, dv) for cards, du, dv in self._moves)
        self.room = union(boxes).grown(SIBLING_GAP - 1)

    @cached_property
    def line(self) -> float:
        """Where a strip for them can open, without parting the branch before them."""
        earlier = all_cards([self.leader] if self.leader else [])
        return max([self.room.u0, *(card.u + 1 for card in earlier if card.has_position)])

    def places(self, scene: Scene, slide: float) -> Positions:
        """In their room, after that has moved across by `slide`."""
        positions: Positions = {}
        for cards, du, dv in self._moves:
            positions |= scene.positions_of(cards, du + slide, dv)
        return positions


def _for_newcomers(scene: Scene, newcomers: Sequence[Card]) -> Positions:
    """For siblings that have no positions. Later branches are pushed out of the way."""
    new, batch = _Newcomers(newcomers), scene.batch
    room, start = new.room, batch.cards.index(newcomers[0])
    slide = _slide_past(batch.cards[:start], room)
    positions, last = new.places(scene, slide), newcomers[-1]
    assert last.parent is not None
    # Siblings that stood in their order stay in it, even those on another level.
    edge, since = new.edge + slide + SIBLING_GAP, new.leader.u if new.leader else -inf
    later = [card for card in last.parent.children[last.number :] if card.has_position and card.u > since]
    least = {card: edge + card.hu - card.u for card in later}
    return positions | _pushed(scene, start + len(new.cards), room._replace(u1=room.u1 + slide), least)


def _for_branch(scene: Scene, top: Card) -> Positions:
    """For a branch that has appeared with positions of its own. It keeps them, unless they are taken."""
    cards, batch = all_cards([top]), scene.batch
    room, own = extent_of(cards), set(cards)
    strangers = (card for card in batch.cards_in(room) if card.has_position and card not in own)
    if all(own.isdisjoint(batch.cards_in(card.box.grown(-1))) for card in strangers):
        return {}
    start, room = batch.cards.index(top), room.grown(SIBLING_GAP - 1)
    slide = _slide_past(batch.cards[:start], room)
    positions = scene.shifted([card for card in cards if card.has_position], slide, 0) if slide else {}
    return positions | _pushed(scene, start + len(cards), room._replace(u1=room.u1 + slide), {})


def _for_a_crowded_frame(scene: Scene) -> Positions:
    """For the first that has other cards among its own. Inner frames go first."""
    shapes = [shape for shape in reversed(scene.frames.values()) if shape.is_fitted]
    for place, shape in enumerate(shapes):
        box = scene.axes.box(frames.fitted(scene, shape.cards, shapes[:place]))
        if positions := _for_frame(scene, shape.cards, box):
            return positions
    return {}


def _for_frame(scene: Scene, members: Sequence[Card], frame: Box) -> Positions:
    """Clears a frame of other cards. Only if it holds whole branches that follow each other."""
    batch, own = scene.batch, set(members)
    if own.issuperset(batch.cards_in(frame)) or not all(card.has_position for card in members):
        return {}
    start = next(at for at, card in enumerate(batch.cards) if card in own)
    stretch = batch.cards[start : start + len(own)]
    tops = [card for card in stretch if card.parent not in own]
    if not own.issuperset(stretch) or sum(top.span for top in tops) != len(own):
        return {}
    if any(top.top is not scene.tops[0] and top.parent is None for top in tops):
        # A detached branch has no place in the order to be moved to, so its frame goes around the others.
        return {}
    above = {card for top in tops for card in top.ancestors()}
    # The frame's title must clear a parent's card.
    drop = max(
        [card.v + card.hv + 2 - frame.v0 for card in above if card.v < frame.v0 and card.box.meets(frame)],
        default=0,
    )
    room = Box(frame.u0 - _FRAME_GAP, frame.v0 + drop, frame.u1 + _FRAME_GAP, frame.v1 + drop)
    slide = _slide_past([card for card in batch.cards[:start] if card not in above], room)
    positions = scene.shifted(members, slide, drop) if slide or drop else {}
    last = tops[-1]
    later = last.parent.children[last.number :] if last.parent else []
    # Siblings stay in their order, even those on another level.
    edge = last.u + last.hu + slide + SIBLING_GAP
    least = {card: edge + card.hu - card.u for card in later if slide and card.u > last.u}
    return positions | _pushed(scene, start + len(own), room._replace(u1=room.u1 + slide), least)


def _for_many(scene: Scene, groups: Sequence[Sequence[Card]]) -> Positions:
    """For many groups of siblings in one pass: each gets a strip, opened through all the levels."""
    arrivals = sorted(map(_Newcomers, groups), key=lambda new: new.line)
    settled = sorted([card for card in scene.batch.cards if card.has_position], key=lambda card: card.u)
    across, reach = [card.u for card in settled], max([card.hu for card in settled], default=0)
    positions: Positions = {}
    cuts, pushes, push = [], [], 0
    for new in arrivals:
        line, (start, v0, end, v1) = new.line, new.room
        low, cut, high = (bisect_left(across, line + by) for by in (-reach, 0, reach))
        before, after = (
            [card for card in part if v0 - card.hv < card.v < v1 + card.hv]
            for part in (settled[low:cut], settled[cut:high])
        )
        slide = max([line, *(card.u + card.hu for card in before)]) - start
        positions |= new.places(scene, push + slide)
        push += ceil(end + slide - min([line, *(card.u - card.hu for card in after)]))
        cuts.append(cut)
        pushes.append(push)
    for (cut, stop), push in zip(pairwise([*cuts, len(settled)]), pushes, strict=True):
        positions |= scene.shifted(settled[cut:stop], push, 0)
    return positions


def _slide_past(cards: Sequence[Card], room: Box) -> float:
    """How far across the room must move to be clear of the cards."""
    level = [card for card in cards if card.has_position and room.v0 - card.hv <= card.v <= room.v1 + card.hv]
    slide = 0.0
    for card in sorted(level, key=lambda card: card.u - card.hu):
        if room.u0 + slide - card.hu <= card.u <= room.u1 + slide + card.hu:
            slide = card.u + card.hu - room.u0 + 1
    return slide


def _pushed(scene: Scene, start: int, room: Box, least: dict[Card, float]) -> Positions:
    """Pushes the cards from `start` on, in run order, out of the room; those in `least` by at least so much.

    A pushed branch pushes the next, until the gaps have taken it up.
    """
    order, taken = scene.batch.cards, _Taken(scene.batch.cards[:start], room)
    positions: Positions = {}
    while start < len(order):
        top = order[start]
        end = start + (top.span if top.span <= _WHOLE else 1)
        cards, start = [card for card in order[start:end] if card.has_position], end
        push = taken.push_for(cards, max(least.get(top, 0), 0)) if cards else 0
        if not push:
            taken.staying += cards
            continue
        positions |= scene.shifted(cards, push, 0)
        taken.add(cards, push)
        least.update(dict.fromkeys(top.children, push))
        # The next sibling stays the next, even if it is on another level.
        for sibling in top.parent.children[top.number : top.number + 1] if top.parent else ():
            if sibling.u > top.u:
                slack = max(sibling.u - sibling.hu - top.u - top.hu - SIBLING_GAP, 0)
                least[sibling] = max(least.get(sibling, 0), push - slack)
    return positions


class _Taken:
    """Where a pushed card cannot end: on a card that stays, or on the way that another was pushed."""

    def __init__(self, earlier: Sequence[Card], room: Box) -> None:
        self._earlier = earlier
        # The cards that stay, but of the earlier ones only those that reach beyond `_start`, which are few.
        self.staying: list[Card] = []
        self._start = inf
        # For each stretch along the levels, from where to where across.
        self._walls = {(room.v0, room.v1): (room.u0, room.u1)}
        self.furthest = room.u1

    def add(self, cards: Sequence[Card], push: float) -> None:
        for card in cards:
            stretch, end = (card.v - card.hv, card.v + card.hv), card.u + card.hu + push + SIBLING_GAP - 1
            low, high = self._walls.get(stretch, (inf, -inf))
            self._walls[stretch] = min(low, card.u - card.hu), max(high, end)
            self.furthest = max(self.furthest, end)

    def push_for(self, cards: Sequence[Card], push: float) -> float:
        """The least, from `push` up, that takes the cards clear."""
        while more := self._in_walls(cards, push) or (push and self._on_cards(cards, push)):
            push += more
        return push

    def _in_walls(self, cards: Sequence[Card], push: float) -> float:
        return max(
            [
                high + 1 - (card.u - card.hu + push)
                for card in cards
                if card.u - card.hu + push < self.furthest
                for (start, end), (low, high) in self._walls.items()
                if start - card.hv < card.v < end + card.hv and low - card.hu < card.u + push < high + card.hu
            ],
            default=0,
        )

    def _on_cards(self, cards: Sequence[Card], push: float) -> float:
        u0, _, u1, _ = extent_of(cards).shifted(push, 0)
        if u0 < self._start:
            self.staying += [card for card in self._earlier if u0 < card.u + card.hu <= self._start]
            self._start = u0
        return max(
            [
                other.u + other.hu + SIBLING_GAP - (card.u - card.hu + push)
                for other in self.staying
                if u0 - other.hu < other.u < u1 + other.hu and other.has_position
                for card in cards
                if abs(card.v - other.v) < card.hv + other.hv
                and abs(card.u + push - other.u) < card.hu + other.hu
            ],
            default=0,
        )
