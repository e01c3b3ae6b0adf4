"""The document's edits as the canvas makes them: one step each, with the layout kept in order."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import floor
from pathlib import Path

from PySide6.QtCore import QRectF

from treewright.model import Node, all_nodes
from treewright_editor.canvas.editing import targets
from treewright_editor.canvas.editing.catalogue import Entry
from treewright_editor.canvas.editing.targets import Target
from treewright_editor.canvas.layout import frames
from treewright_editor.canvas.layout.card_layout import Positions
from treewright_editor.canvas.layout.cards import Card, all_cards
from treewright_editor.canvas.layout.diagram import Point
from treewright_editor.canvas.layout.outlines import PITCH
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.document import Refused, edits
from treewright_editor.document.edits import framing, links, states
from treewright_editor.i18n import tr


class Editing:
    """Within a step the scene still shows the tree as it was before, which these methods rely on."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.document = scene.document
        # What was last copied or pasted: pasting onto it again makes siblings, not children.
        self._clipped: tuple[str, ...] = ()

    def selected(self) -> list[Card]:
        """The tops of the selected branches, in run order."""
        cards = self.scene.cards
        return [cards[key] for key in self.document.selected_tops() if key in cards]

    @contextmanager
    def _placing(self, label: str) -> Iterator[list[str]]:
        """A step. Branches whose ids are put in the list lose their positions, and so get new ones."""
        arrivals: list[str] = []
        with self.document.step(label):
            yield arrivals
            arrivals = [key for key in arrivals if key in self.document and self.document.parent(key)]
            self._release(map(self.document.node, arrivals))

    def _release(self, branches: Iterable[Node]) -> None:
        """Leaves these branches to the automatic layout."""
        edits.move(self.document, {node.id: None for node in all_nodes(branches)})

    def add(self, entry: Entry, target: Target, source: str = "") -> str:
        """With a `source`, the new state also gets a transition from that one."""
        links.refuse_if(entry.refusal or target.refusal)
        document, parent, name = self.document, target.parent, entry.node_type.name
        if target.above is not None:
            return self.wrap(entry, [target.above])
        at = target.at if parent is None or self.scene.is_by_hand(parent) else None
        with self._placing(tr("Add node")) as arrivals:
            added = edits.add(document, name, parent.id if parent else None, target.index, at, **entry.fields)
            arrivals += [] if at else [added]
            if at:
                spot = QRectF(at[0] - 1, at[1] - 1, 2, 2)
                around = [
                    s.frame for s in self.scene.frames.values() if s.frame.kind != "note" and s.touches(spot)
                ]
                edits.set_members(document, {frame.id: {*frame.held, added} for frame in around})
            if source and parent:
                edits.add_transition(document, parent.id, source, added)
        return added

    def wrap(self, entry: Entry, cards: Sequence[Card]) -> str:
        links.refuse_if(entry.refusal)
        with self.document.step(tr("Wrap")):
            wrapper = edits.wrap(self.document, [card.id for card in cards], entry.node_type.name)
            self._fill(wrapper, entry)
            self._put_above(self.document.node(wrapper), cards)
        return wrapper

    def _fill(self, node_id: str, entry: Entry) -> None:
        for name, value in entry.fields.items():
            merged = self.document.node(node_id).args | value if name == "args" else value
            edits.set_field(self.document, node_id, name, merged)

    def _put_above(self, node: Node, cards: Sequence[Card]) -> None:
        scene, first = self.scene, cards[0]
        if not scene.is_by_hand(first):
            self._release([node])
            if first.parent is None and first.has_position:
                edits.move(self.document, {node.id: scene.position_of(first)})
            return
        pitch = PITCH[scene.axes.down]
        spare = first.v - first.parent.v >= 2 * pitch if first.parent else True
        place = scene.axes.flip((first.u + cards[-1].u) / 2, first.v - pitch * spare)
        below = [] if spare else all_cards(cards)
        self._release([child for child in node.children if scene.cards.get(child.id) not in cards])
        edits.move(self.document, scene.shifted(below, 0, pitch))
        edits.move(self.document, {node.id: place})

    def change_type(self, entry: Entry) -> None:
        links.refuse_if(entry.refusal)
        document = self.document
        with document.step(tr("Change type")):
            for node_id in [key for key in document.selection if key in document]:
                edits.change_type(document, node_id, entry.node_type.name)
                self._fill(node_id, entry)

    def relink(
        self,
        cards: Sequence[Card],
        target: Target,
        in_place: bool = False,
        members: dict[str, set[str]] | None = None,
    ) -> None:
        """Moves branches to a target. `in_place` leaves them where they are in a hand-arranged tree.

        `members` are those of the frames that a drag has put them in or taken them out of.
        """
        links.refuse_if(target.refusal)
        document, parent = self.document, target.parent
        if target.above is not None:
            with document.step(tr("Insert node")):
                edits.insert_above(document, cards[0].id, target.above.id)
                self._put_above(cards[0].node, [target.above])
            return
        assert parent is not None
        order = _order_with(parent.node, [card.id for card in cards], target.index)
        strangers = [card for card in cards if card.parent is not parent]
        if target.index is None and (
            first := states.returning_first(parent.node, (c.node for c in strangers))
        ):
            order = [first.id, *(key for key in order if key != first.id)]
        if not strangers and order == [child.id for child in parent.node.children]:
            edits.set_members(document, members or {})
            return
        with self._placing(tr("Connect") if strangers else tr("Reorder")) as arrivals:
            held = {frame.id: frame.held for frame in document.tree.layout.frames if frame.kind != "note"}
            if strangers:
                edits.adopt(document, parent.id, [card.id for card in strangers])
            edits.reorder(document, parent.id, order)
            edits.set_folded(document, [parent.id], False)
            by_hand = self.scene.is_by_hand(parent)
            if not parent.children and any(map(self.scene.is_by_hand, cards)) and in_place:
                by_hand = True
                edits.move(document, self.scene.unsaved_positions(parent.top))
            if in_place and by_hand:
                # Cards that stay where they are stay in their frames.
                edits.set_members(document, held)
            else:
                framing.arrive(document, [card.node for card in cards])
                edits.set_members(document, members or {})
            for card in cards:
                if in_place and by_hand:
                    edits.move(document, self.scene.unsaved_positions(card))
                else:
                    arrivals.append(card.id)

    def move_lifted(self, carried: Collection[str], reorder: bool) -> None:
        """Leaves the dragged cards, and the frames `carried`, where they are. Passing a sibling reorders."""
        scene, (du, dv) = self.scene, self.scene.shift
        members, offset = scene.members_after_drop(carried), scene.axes.point(du, dv)
        rects = {key: QRectF(*scene.frames[key].frame.rect).translated(offset) for key in carried}
        tops = [card for card in scene.lifted.cards if card.parent is None or not card.parent.lifted]
        torn = {card.top for card in scene.stretched}
        positions: Positions = {}
        for top in {card.top for card in tops}:
            moved = [top]
            if top in torn or scene.is_by_hand(top):
                positions |= scene.unsaved_positions(top)
                moved = [card for card in all_cards([top]) if card.lifted]
            positions |= scene.shifted(moved, du, dv)
        with self.document.step(tr("Move")):
            edits.move(self.document, positions)
            edits.move_frames(self.document, {key: frames.sides(rect) for key, rect in rects.items()})
            edits.set_members(self.document, members)
            if reorder and len(tops) == 1 and (passed := self.passing(tops[0])) and passed.parent:
                order = _order_with(passed.parent.node, [tops[0].id], passed.index)
                edits.reorder(self.document, passed.parent.id, order)

    def passing(self, card: Card) -> Target | None:
        """The place that a dragged card takes by having passed a sibling, if it has."""
        parent, u = card.parent, card.u + self.scene.shift[0]
        if parent is None or parent.is_machine:
            return None
        passed = any((each.u > u) != (each.u > card.u) for each in parent.children if each is not card)
        return targets.by_position(parent, u) if passed else None

    def step_order(self, by: int) -> None:
        """Runs the selection one place earlier or later. For a transition, that is its priority."""
        document = self.document
        if chosen := document.selected_transition:
            edits.move_transition(document, *chosen, chosen[1] + by)
            return
        cards = self.selected()
        parent = cards[0].parent if cards else None
        if parent is None or any(card.parent is not parent for card in cards):
            return
        place = cards[0].number - 2 if by < 0 else cards[-1].number
        if not 0 <= place < len(parent.children):
            return
        other = parent.children[place]
        with document.step(tr("Reorder")):
            ids = [card.id for card in cards]
            edits.reorder(document, parent.id, _order_with(parent.node, ids, place + (by > 0)))
            if self.scene.is_by_hand(parent):
                ours, theirs = all_cards(cards), all_cards([other])
                self._swap_places(*((theirs, ours) if by < 0 else (ours, theirs)))

    def _swap_places(self, earlier: list[Card], later: list[Card]) -> None:
        first, second = self.scene.extent(earlier), self.scene.extent(later)
        positions = self.scene.shifted(earlier, second.u1 - first.u1, 0)
        edits.move(self.document, positions | self.scene.shifted(later, first.u0 - second.u0, 0))

    def step_out(self) -> None:
        cards = self.selected()
        holder = cards[0].parent if cards else None
        while holder and holder.parent and not targets.has_room(self.scene, holder.parent.node, len(cards)):
            holder = holder.parent
        if holder is None or holder.parent is None:
            raise Refused(tr("There is no outer node that could take this one."))
        self.relink(cards, targets.next_to(holder, 1))

    def step_in(self) -> None:
        """Into the sibling before, or failing that, the one after."""
        cards = self.selected()
        siblings = cards[0].parent.children if cards and cards[0].parent else []
        for offset, index in ((-2, None), (len(cards) - 1, 0)) if siblings else ():
            place = cards[0].number + offset
            host = siblings[place] if 0 <= place < len(siblings) else None
            if host and host not in cards and targets.has_room(self.scene, host.node, len(cards)):
                self.relink(cards, Target(host, index))
                return
        raise Refused(tr("Neither neighbour has room for a child."))

    def start_in(self, state: Card) -> None:
        self.relink([state], Target(state.parent, 0), in_place=True)

    def delete(self) -> None:
        """Selects a neighbour, so that the keyboard keeps its place."""
        document = self.document
        if chosen := document.selected_transition:
            edits.remove_transition(document, *chosen)
            return
        heirs: list[Card] = []
        if (cards := self.selected()) and (parent := cards[-1].parent):
            at = cards[-1].number
            heirs = [*parent.children[at:], *parent.children[:at][::-1], parent]
        with document.step(tr("Delete")):
            edits.delete(document, document.selection)
            document.select([card.id for card in heirs if card.id in document][:1])

    def dissolve(self) -> None:
        document = self.document
        with document.step(tr("Remove node")):
            for card in self.selected():
                edits.dissolve(document, card.id)
                if (
                    card.parent is None
                    and card.has_position
                    and card.children
                    and not self.scene.is_by_hand(card)
                ):
                    edits.move(document, {card.children[0].id: self.scene.position_of(card)})

    def copy(self, file: Path | None = None, is_cut: bool = False) -> str:
        self._clipped = self.document.selection
        return edits.copy(self.document, self.document.selection, file, is_cut)

    def paste(self, text: str, at: Point | None, file: Path | None = None) -> None:
        """At the selection; with none, detached at `at`."""
        target = targets.for_selection(self.scene, after=self.document.selection == self._clipped)
        parent = target.parent.id if target.parent else None
        with self._placing(tr("Paste")) as arrivals:
            arrivals += edits.paste(self.document, text, parent, target.index, at, file)
        self._clipped = self.document.selection

    def duplicate(self) -> None:
        with self._placing(tr("Duplicate")) as arrivals:
            arrivals += edits.duplicate(self.document, self.document.selection)

    def tidy(self, direction: str = "") -> None:
        """From now on the tree keeps itself tidy. The root stays where it is."""
        document, layout = self.document, self.document.tree.layout
        root = document.tree.root
        with document.step(tr("Change direction") if direction else tr("Tidy")):
            released: Positions = dict.fromkeys(layout.positions.keys() & document.nodes.keys())
            released.pop(root.id if root else "", None)
            edits.move(document, released)
            edits.set_direction(document, direction or layout.direction)

    def tidy_branches(self) -> None:
        with self.document.step(tr("Tidy")):
            for card in filter(self.scene.is_by_hand, self.selected()):
                places = [(card, floor(card.u), floor(card.v))]
                for parent, u, v in places:
                    places += [(child, floor(u + child.du), floor(v + child.dv)) for child in parent.children]
                edits.move(self.document, {each.id: self.scene.axes.flip(u, v) for each, u, v in places})

    def add_frame(self, at: Point) -> str:
        """Around the selected branches; with none, an empty one at `at`."""
        members, (width, height) = frames.with_hidden(all_cards(self.selected())), frames.EMPTY_SIZE
        rect = (0, 0, 0, 0) if members else (at[0] - width / 2, at[1] - height / 2, width, height)
        return edits.add_frame(self.document, "frame", rect, tr("Group"), members)

    def resize_frame(self, frame_id: str, rect: QRectF) -> None:
        """It takes in the cards that it is stretched over, and lets go of those that it no longer reaches."""
        shape = self.scene.frames[frame_id]
        before, after = (frames.enclosed(self.scene, each) for each in (shape.rect, rect))
        with self.document.step(tr("Edit frame")):
            edits.set_frame(self.document, frame_id, rect=frames.sides(rect))
            if shape.frame.kind != "note":
                members = {*shape.frame.held, *(after - before)} - (before - after)
                edits.set_members(self.document, {frame_id: members})


def _order_with(parent: Node, ids: Sequence[str], index: int | None) -> list[str]:
    """The parent's children, with these at what is now place `index`."""
    present, moving = [child.id for child in parent.children], set(ids)
    split = len(present) if index is None else index
    before, after = (
        [key for key in part if key not in moving] for part in (present[:split], present[split:])
    )
    return [*before, *ids, *after]
