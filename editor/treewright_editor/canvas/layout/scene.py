"""Where everything in a document is on the canvas. It measures; it does not paint."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QRectF

from treewright import tidy
from treewright.model import Node, Tree, all_nodes
from treewright_editor.canvas.layout import diagram, frames, positions
from treewright_editor.canvas.layout.cards import Axes, Box, Card, extent_of, turn, union
from treewright_editor.canvas.layout.face_cache import FaceCache
from treewright_editor.canvas.layout.runs import Run
from treewright_editor.canvas.paint.chunks import Batch
from treewright_editor.document import Change, Document

# Levels start this far apart where the cards allow, so that cousins line up.
PITCH = {True: 116, False: 256}
_LEAST_LEVEL_GAP = 40
_STEM = 24
_SPARE_ARRANGEMENTS = 1000
_ONLY_DISABLED = frozenset(["disabled"])


class _Replaced(NamedTuple):
    """The cards of a tree that another has replaced, as in a reload. They are kept for the undo."""

    tree: Tree
    axes: Axes
    known: dict[str, Card]
    last_removed: set[str]


class Scene:
    """A card with no saved position has its tidy one, which is never written to the document."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.axes = Axes(True)
        # The cards that are shown, in run order.
        self.cards: dict[str, Card] = {}
        self.tops: list[Card] = []
        self.machines: list[Card] = []
        self.batch = Batch()
        # While cards are dragged: those cards, how far they have moved, and the wires that stretch.
        self.lifted = Batch()
        self.shift = (0.0, 0.0)
        self.stretched: list[Card] = []
        # The frames and notes that are shown, in painting order.
        self.frames: dict[str, frames.Shape] = {}
        self._frames_of: dict[str, frozenset[str]] = {}
        self._runs: list[Run] = []
        self._known: dict[str, Card] = {}
        self._last_removed: set[str] = set()
        self._faces = FaceCache(document)
        self._arrangements = tidy.Arrangements()
        # The tree that the known cards are of, if they are all of one.
        self._tree: Tree | None = None
        self._replaced: _Replaced | None = None
        self._by_hand: set[Card] = set()
        self._bounds: QRectF | None = None
        self.rebuild()

    def rebuild(self) -> None:
        self.axes = Axes(self.document.tree.layout.direction != "right")
        self._tree, self._known, self._runs, self.batch = self.document.tree, {}, [], Batch()
        layout = self.document.tree.layout
        unmeasured = [
            f for f in layout.frames if f.kind != "note" and f.members is None and f.enclosed is None
        ]
        # Frames that have only a rectangle were drawn over a tree that made no room for them.
        self._frames_of = {} if unmeasured else frames.by_member(layout.frames)
        self._place()
        if unmeasured:
            for frame in unmeasured:
                frame.enclosed = tuple(sorted(frames.enclosed(self, QRectF(*frame.rect))))
            self.rebuild()
        self.frames = frames.shapes_of(self)

    def _follow_members(self) -> set[str]:
        """The nodes that have joined or left a frame."""
        before, self._frames_of = self._frames_of, frames.by_member(self.document.tree.layout.frames)
        return {key for key, _ in before.items() ^ self._frames_of.items()}

    def _reset(self, change: Change) -> None:
        """Cards are set aside or taken back only if the step did nothing but trade one tree for another."""
        tree, back, self._replaced = self.document.tree, self._replaced, None
        if self._tree is not None and self._tree is not tree and change == Change(change.cause, reset=True):
            self._replaced = _Replaced(self._tree, self.axes, self._known, self._last_removed)
            if back is not None and back.tree is tree:
                self._tree, self.axes, self._known, self._last_removed = back
                self._runs, self.batch = [], Batch()
                self._follow_members()
                self._place()
                self.frames = frames.shapes_of(self)
                return
        else:
            _untie(self._known)
        if back is not None:
            _untie(back.known)
        self.rebuild()
        self.prepare_now()

    def follow_types(self) -> list[str]:
        """After an edit of the project, the nodes whose cards must be updated."""
        names, nodes = self._faces.follow_types(), self.document.nodes
        if not names:
            return []
        if self._replaced and any(card.node.type in names for card in self._replaced.known.values()):
            _untie(self._replaced.known)
            self._replaced = None
        cards = [card for card in self._known.values() if card.node.type in names]
        if any(card.node is not nodes.get(card.id) for card in cards):
            self._known = {key: card for key, card in self._known.items() if card.node is nodes.get(key)}
        return [card.id for card in cards if card.id in self._known]

    def update(self, change: Change) -> None:
        if change.reset:
            self._reset(change)
            return
        if self._tree is not self.document.tree:
            self._tree = None
        if change.frames or change.moved or (self.machines and change.fields):
            self._bounds = None
        self._forget_cards(change)
        if change.pinned:
            self._pin_first_tree()
        resized, dimmed = self._show(change.fields)
        stale = (
            change.children | change.folded | resized | (self._follow_members() if change.frames else set())
        )
        # Going through all the cards in their order is quicker than looking up most of them.
        all_move = len(change.moved) > len(self.cards) / 4
        for card in () if all_move else filter(None, map(self.cards.get, change.moved)):
            card.unsettle()
        for card in dimmed:
            card.unsettle()
        self._forget_outlines(stale)
        if (axes := Axes(self.document.tree.layout.direction != "right")) != self.axes:
            self.axes, self.batch, all_move = axes, Batch(), True
            turn(self._known.values())
        if stale or dimmed or change.direction or change.moved or change.pinned:
            self._place(all_move)
        elif change.fields:
            for chunk in self.batch.chunks:
                chunk.prepared.clear()
        self.frames = frames.shapes_of(self)

    def _pin_first_tree(self) -> None:
        for card in islice(self.cards.values(), self.tops[0].span):
            card.pinned = True
        self._runs = [run.repinned() for run in self._runs]

    def _forget_cards(self, change: Change) -> None:
        """The cards that were removed last are kept, so that an undo need not measure them again."""
        known, nodes = self._known, self.document.nodes
        doubtful = change.added & self._last_removed
        if change.removed:
            # A branch is kept whole or not at all, as its cards refer to each other.
            doubtful, self._last_removed = self._last_removed - change.removed, change.removed
        for node_id in doubtful:
            if node_id in known and known[node_id].node is not nodes.get(node_id):
                # Without the cycle, Python frees the branch at once.
                known.pop(node_id).children = []

    def _show(self, changed: Mapping[str, frozenset[str]]) -> tuple[set[str], list[Card]]:
        """Gives cards their new looks. Returns the ids that need a new layout, and the cards to dim anew."""
        known, nodes, resized, dimmed = self._known, self.document.nodes, set(), []
        for node_id, fields in changed.items():
            card, node = known.get(node_id), nodes[node_id]
            if card is None:
                continue
            if card.disabled != node.disabled:
                card.disabled = node.disabled
                dimmed.append(card)
                # A machine starts in its first state that is enabled.
                if card.parent is not None and card.parent.is_machine:
                    resized.add(node_id)
            if fields != _ONLY_DISABLED:
                face, size = self._faces.of(node), card.face.half_size
                card.show(node, face, self.axes)
                if face.half_size != size or "type" in fields or "transitions" in fields:
                    resized.add(node_id)
        return resized, dimmed

    def _forget_outlines(self, ids: set[str]) -> None:
        """Of these nodes, and of all above them."""
        parents, stale = self.document.parents, set(ids)
        while ids := {node.id for node in map(parents.get, ids) if node} - stale:
            stale |= ids
        for card in filter(None, map(self._known.get, stale)):
            card.outline = card.turned_outline = None

    def _card(self, node: Node, parent: Card | None, number: int) -> Card:
        card = self._known.get(node.id)
        if card is None or card.node is not node:
            card = self._known[node.id] = Card(node, self._faces.of(node), self.axes)
        card.parent, card.number = parent, number
        return card

    def prepare(self) -> Iterator[None]:
        """All that can be done ahead, in small steps. An edit must abandon what is left."""
        yield from self.prepare_turn()
        yield from self.prepare_unfolding()

    def prepare_unfolding(self) -> Iterator[None]:
        """Measures and lays out what the folds in view hide."""
        folded = self.document.tree.layout.folded
        pending = [child for key in folded if key in self.cards for child in self.cards[key].node.children]
        stale = []
        for node in pending:
            card = self._known.get(node.id)
            if card is None or card.node is not node:
                card = self._card(node, None, 0)
            if card.outline is None:
                stale.append(card)
                pending += [] if node.id in folded else node.children
            yield
        for card in reversed(stale):
            self._lay_out(card, self.axes)
            yield

    def prepare_turn(self) -> Iterator[None]:
        """Lays the tree out in the other direction, in small steps. An edit must abandon what is left."""
        stale = [top for top in self.tops if top.turned_outline is None]
        for card in stale:
            stale += [child for child in card.children if child.turned_outline is None]
            yield
        axes = Axes(not self.axes.down)
        for card in reversed(stale):
            # A machine may have to lay out its states again, but nothing below their children.
            family = [card, *card.children, *(each for child in card.children for each in child.children)]
            turn(family)
            self._lay_out(card, axes)
            turn(family)
            yield

    def prepare_now(self) -> None:
        """Both directions and all that folds hide in one go, which is quicker where nothing is prepared."""
        folds = filter(None, map(self.document.get, self.document.tree.layout.folded))
        hidden = [self._card(child, None, 0) for fold in folds for child in fold.children]
        for top in hidden:
            self._lay_out(top, self.axes)
        turn(self._known.values())
        axes = Axes(not self.axes.down)
        for top in (*self.tops, *hidden):
            self._lay_out(top, axes)
        turn(self._known.values())

    def _lay_out(self, top: Card, axes: Axes) -> None:
        """Finds the tidy offsets within every branch that has changed."""
        folded, known, face_of = self.document.tree.layout.folded, self._known, self._faces.of
        stale = [] if top.outline else [top]
        parents = []
        rooms: dict[Card, tuple[tidy.Band, float]] = {}
        for card in stale:
            nodes, card.diagram = card.node.children, None
            if not nodes or card.id in folded:
                card.children, card.span, card.hidden = [], 1, len(all_nodes(nodes)) if nodes else 0
                card.outline = tidy.leaf_outline(2 * card.hu, 2 * card.hv)
                continue
            parents.append(card)
            card.children, card.hidden = [], 0
            # As `_card`, whose calls would be a fifth of the time.
            for number, node in enumerate(nodes, 1):
                child = known.get(node.id)
                if child is None or child.node is not node:
                    child = known[node.id] = Card(node, face_of(node), self.axes)
                child.parent, child.number = card, number
                card.children.append(child)
            reach = 0.0
            if card.is_machine:
                rooms[card] = diagram.room_for(card, axes)
                reach = 2 * max(state.hv for state in card.children) + rooms[card][0].beyond
            for child in card.children:
                # This keeps what hangs from a state clear of its machine's diagram.
                if child.least_reach != reach:
                    child.least_reach, child.outline = reach, None
                if child.outline is None:
                    stale.append(child)
        arrange, pitch, is_shown = self._arrangements.arrange, PITCH[axes.down], axes is self.axes
        for card in reversed(parents):
            depth, band = 2 * card.hv, None
            reach = depth if depth > card.least_reach else card.least_reach
            if card.is_machine:
                band, before = rooms[card]
                reach += _STEM + before
            else:
                reach = max(reach + _LEAST_LEVEL_GAP, pitch)
            below = [child.outline for child in card.children if child.outline]
            card.headroom = 0
            if self._frames_of:
                below, card.headroom = frames.with_room(card, below, self._frames_of, axes)
                reach += card.headroom
            card.outline, offsets = arrange(2 * card.hu, depth, reach, below, band)
            span, start = 1, reach - card.hv
            for child, offset in zip(card.children, offsets, strict=True):
                child.du, child.dv = offset, (start + child.hv) // 1
                span += child.span
            card.span = span
            if is_shown:
                card.is_settled = False

    def _place(self, all_move: bool = False) -> None:
        self._put_down()
        self.tops = [self._card(top, None, 0) for top in self.document.tops()]
        self._bounds = None
        self._arrangements.keep_at_most(2 * len(self.document) + _SPARE_ARRANGEMENTS)
        for top in self.tops:
            if top.least_reach:
                top.least_reach, top.outline = 0, None
            self._lay_out(top, self.axes)
        earlier = positions.Earlier(self._runs, all_move)
        self._runs, self._by_hand = positions.place(self.document.tree, self.tops, self.axes, earlier)
        self.cards, self.machines = {}, []
        for run in self._runs:
            self.cards.update(run.by_id)
            self.machines += run.machines
        for machine in self.machines:
            machine.diagram = None
        self.batch = Batch.of(self._runs).succeed(self.batch)

    @property
    def has_positions(self) -> bool:
        """Whether any tree on the sheet was arranged by hand."""
        return bool(self._by_hand)

    def is_by_hand(self, card: Card) -> bool:
        """Whether the card's tree was arranged by hand, rather than keeping itself tidy."""
        return card.top in self._by_hand

    def shown(self, node_id: str) -> Card | None:
        """The node's card, or that of the fold that hides it."""
        if node_id in self.cards:
            return self.cards[node_id]
        return next(
            (self.cards[up.id] for up in self.document.ancestors(node_id) if up.id in self.cards), None
        )

    def box_of(self, card: Card) -> Box:
        """Where the card is drawn, also in the middle of a drag."""
        return card.box.shifted(*self.shift) if card.lifted else card.box

    def rect_of(self, card: Card) -> QRectF:
        return self.axes.rect(self.box_of(card))

    def position_of(self, card: Card, du: float = 0, dv: float = 0) -> tuple[float, float]:
        return self.axes.flip(card.u + du, card.v + dv)

    def diagram_of(self, machine: Card) -> diagram.Diagram:
        if machine.diagram is None:
            states = {state.id: self.box_of(state) for state in machine.children}
            machine.diagram = diagram.route(machine.node, states, self.axes)
        return machine.diagram

    def machines_in(self, box: Box) -> list[Card]:
        """Those whose diagrams may show in the box. The others are not even routed."""
        found = []
        for machine in self.machines:
            across = [card.u + self.shift[0] * card.lifted for card in (machine, *machine.children)]
            if min(across) - 1000 < box.u1 and max(across) + 1000 > box.u0:
                found.append(machine)
        return found

    def extent(self, cards: Sequence[Card]) -> Box:
        """Around the cards and the diagrams of the machines among them."""
        regions = [self.diagram_of(card).region for card in cards if card.is_machine and card.children]
        return union([extent_of(cards), *regions])

    @property
    def bounds(self) -> QRectF:
        """Around every card, frame and note."""
        if self._bounds is None:
            self._bounds = self._around([each.extent() for each in (self.batch, self.lifted) if each.cards])
        return self._bounds

    def fits_in(self, rect: QRectF) -> bool:
        """Whether `bounds` is within the rectangle. The cards are looked at only if it is a near thing."""
        if self.batch.overflows(self.axes.box(rect)):
            return False
        roughly = self._around([each.bounds for each in (self.batch, self.lifted) if each.cards])
        return rect.contains(roughly) or rect.contains(self.bounds)

    def _around(self, boxes: list[Box]) -> QRectF:
        # Beyond a few machines, their margins make no difference to a view of the whole.
        regions = [self.diagram_of(machine).region for machine in self.machines[:50]]
        rect = self.axes.rect(union([*boxes, *regions])) if boxes else QRectF()
        for shape in self.frames.values():
            for piece in shape.pieces:
                rect = rect.united(piece.rect).united(piece.title)
        return rect

    def lift(self, cards: Iterable[Card]) -> None:
        """Starts a drag: these cards are drawn apart from the rest, moved by `shift`."""
        for card in cards:
            card.lifted = True
        order = self.cards.values()
        self.stretched = [card for card in order if card.parent and card.parent.lifted is not card.lifted]
        torn = {card.parent for card in self.stretched if card.parent}
        self.batch, self.lifted = self.batch.split(torn.union(*(card.children for card in torn)))

    def drag(self, du: float, dv: float) -> None:
        self.shift = (du, dv)
        self._reroute()

    def drop(self) -> None:
        """Ends a drag, with every card back where the document has it."""
        was_dragging = bool(self.lifted.cards)
        self._put_down()
        if was_dragging:
            self.batch = Batch.of(self._runs).succeed(self.batch)

    def _put_down(self) -> None:
        self._reroute()
        for card in self.lifted.cards:
            card.lifted = False
        self.lifted, self.stretched, self.shift = Batch(), [], (0.0, 0.0)

    def _reroute(self) -> None:
        for machine in self.machines:
            if machine.diagram and any(state.lifted for state in machine.children):
                machine.diagram = None


def _untie(cards: dict[str, Card]) -> None:
    """Without their cycles, cards that are dropped are freed at once."""
    for card in cards.values():
        card.children = []
