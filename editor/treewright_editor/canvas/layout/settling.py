"""What follows an edit as a part of its step: room is made for what has appeared, and for frames."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import groupby

from treewright_editor.canvas.layout import arranging, frames, room
from treewright_editor.canvas.layout.cards import Card, all_cards
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.document import Change, edits

# Making room for one branch after another looks best, but places all the cards each time.
_MOST_PLACINGS = 2000
_Move = Callable[[], arranging.Positions]


class Settling:
    """Each move is announced as a change of its own, so the next is made once the scene has heard of that."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._moves: deque[_Move] = deque()
        self._is_moving = False
        self._were_shown: Collection[str] = ()

    def before(self, change: Change) -> None:
        """While the scene still shows the tree as it was."""
        if not self._is_moving:
            self._were_shown = self._scene.cards

    def after(self, change: Change) -> None:
        scene, document = self._scene, self._scene.document
        was_moving, self._is_moving = self._is_moving, False
        if not was_moving:
            is_wanted = change.cause == "edit" and not change.reset and scene.has_positions
            self._moves = deque(self._plan(change) if is_wanted else ())
        while self._moves:
            positions, saved = self._moves.popleft()(), document.tree.layout.positions
            if any(saved.get(key) != at for key, at in positions.items()):
                self._is_moving = True
                document.amend(partial(edits.place, document, positions))
                return
        self._were_shown = ()
        unsaved = {
            f.id: f.held for f in document.tree.layout.frames if f.members is None and f.kind != "note"
        }
        if unsaved and change.cause == "edit" and not change.reset:
            # After an edit, a rectangle alone would no longer tell which cards are the frame's.
            document.amend(partial(edits.set_members, document, unsaved))

    def _plan(self, change: Change) -> list[_Move]:
        scene, added = self._scene, change.added
        parents = [scene.cards[key] for key in change.children | change.folded if key in scene.cards]
        unfolded = [card for card in parents if card.id in change.folded and card.id in self._were_shown]
        below = (*scene.tops, *(child for parent in parents for child in parent.children))
        arrived = [
            card for card in below if card.id in added and card.children and card.children[0].id in added
        ]
        branches = sorted(
            {card for card in (*unfolded, *arrived) if card.pinned and card.children}, key=_rank
        )
        by_hand = filter(scene.is_by_hand, {*parents, *branches})
        families = [family for parent in by_hand for family in _newcomers(parent)]
        families.sort(key=lambda family: _rank(family[0]))
        most = max(_MOST_PLACINGS // len(scene.cards), 1)
        moves: list[_Move] = [partial(room.for_newcomers, scene, family) for family in families]
        if len(moves) > most:
            moves = [partial(room.for_many, scene, families)]
        moves += [partial(room.for_branch, scene, card) for card in branches[:most]]
        if moves or change.fields or (change.frames and (change.children or not change.moved)):
            moves += [self._clear_a_frame] * min(most, len(scene.frames))
        return moves

    def _clear_a_frame(self) -> arranging.Positions:
        """The first that has other cards among its own. Inner frames go first."""
        scene = self._scene
        shapes = [shape for shape in reversed(scene.frames.values()) if shape.is_fitted]
        for place, shape in enumerate(shapes):
            box = scene.axes.box(frames.fitted(scene, shape.cards, shapes[:place]))
            if positions := room.for_frame(scene, shape.cards, box):
                return positions
        self._moves.clear()
        return {}


def _newcomers(parent: Card) -> Iterator[list[Card]]:
    """Children that follow each other, and whose branches have no positions."""

    def is_new(child: Card) -> bool:
        return not (child.pinned or any(card.pinned for card in all_cards(child.children)))

    if parent.pinned or parent.parent is None:
        yield from (list(cards) for new, cards in groupby(parent.children, is_new) if new)


def _rank(card: Card) -> list[int]:
    """Sorts the cards of a tree in run order."""
    return [each.number for each in (card, *card.ancestors())][::-1]
