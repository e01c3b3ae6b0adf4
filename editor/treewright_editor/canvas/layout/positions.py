"""Gives the cards that have been laid out their places on the sheet.

A large branch that no edit has touched is taken over from the last time: left where it is if it was
arranged by hand, and moved as a whole if it is tidy.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from treewright.model import Tree
from treewright_editor.canvas.layout.cards import Axes, Card
from treewright_editor.canvas.layout.placing import Obstacles, place_among_pinned
from treewright_editor.canvas.layout.runs import LONGEST, SHORT, Run, joined, runs_of, shift

# A saved position beyond this is off the sheet, and is ignored.
FURTHEST = 1e8
_LOOSE_GAP = 96
# A detached branch of more cards than this keeps clear of the tree with the whole rectangle around it.
_LARGE = 500


class Earlier(NamedTuple):
    """The runs from the last time."""

    runs: Sequence[Run]
    # Even their settled cards may have other places now, as after a change of direction.
    have_moved: bool


class _Branch:
    """Places the cards of a top, and gathers them in run order."""

    def __init__(self, tree: Tree, top: Card, axes: Axes, earlier: Earlier) -> None:
        self.top = top
        self.is_by_hand = False
        self.runs: list[Run] = []
        # The cards after the last run.
        self._rest: list[Card] = []
        self._earlier = earlier
        self._down = axes.down
        positions = tree.layout.positions
        at = positions.get(top.id)
        self._positions = positions if len(positions) > (at is not None) else None
        top.pinned = at is not None and abs(at[0]) + abs(at[1]) < FURTHEST
        top.u, top.v = axes.flip(*at) if at and top.pinned else (0, 0)
        top.dim = top.disabled or top.node is not tree.root
        self._walk()
        if self.is_by_hand:
            self._find_room()

    def _walk(self) -> None:
        pending, add = [self.top], self._rest.append
        while pending:
            card = pending.pop()
            add(card)
            if not card.children or (card.is_settled and card.span > LONGEST and self._take_over(card)):
                continue
            card.is_settled = True
            if self._positions:
                self._put(card.children)
            else:
                for child in card.children:
                    child.u, child.v, child.pinned = card.u + child.du, card.v + child.dv, False
            for child in card.children:
                child.dim = card.dim or child.disabled
            pending += card.children[::-1]
        self._close_run()

    def _put(self, cards: Sequence[Card]) -> None:
        """Each at its saved position, or else at its tidy one from its parent, which must be in place."""
        positions, down = self._positions, self._down
        for card in cards:
            at = positions.get(card.id) if positions else None
            if at is not None and abs(at[0]) + abs(at[1]) < FURTHEST:
                card.pinned = self.is_by_hand = True
                if down:
                    card.u, card.v = at
                else:
                    card.v, card.u = at
            elif parent := card.parent:
                card.u, card.v, card.pinned = parent.u + card.du, parent.v + card.dv, False

    def _close_run(self) -> None:
        self.runs += runs_of(self._rest)
        self._rest.clear()

    def _take_over(self, card: Card) -> bool:
        """Adds all that is below the card, as the earlier runs have it. False if they do not."""
        (old_runs, have_moved), first = self._earlier, card.children[0]
        at = next((at for at, run in enumerate(old_runs) if run.by_id.get(first.id) is first), None)
        if at is None or any(child.dim != (card.dim or child.disabled) for child in card.children):
            return False
        # Below a settled card, either all were pinned or none.
        self.is_by_hand |= first.pinned and not have_moved
        du, dv = (0, 0) if first.pinned else (card.u + first.du - first.u, card.v + first.dv - first.v)
        start, left = old_runs[at].cards.index(first), card.span - 1
        while left:
            run = old_runs[at]
            part = run.cards[start : start + left]
            if have_moved:
                self._put(part)
            else:
                shift(part, du, dv)
            if len(part) == len(run.cards) and not 0 < len(self._rest) < SHORT:
                self._close_run()
                self.runs.append(run.measured() if have_moved else run.shifted(du, dv))
            else:
                self._rest += part
            at, start, left = at + 1, 0, left - len(part)
        return True

    def _find_room(self) -> None:
        unpinned = [card for run in self.runs if not run.is_pinned for card in run.cards if not card.pinned]
        place_among_pinned(unpinned, self.runs)
        self.runs = [run if run.is_pinned else run.measured() for run in self.runs]
        # Any edit may change where there is room for them.
        for card in unpinned:
            card.unsettle()

    def move(self, du: float, dv: float = 0) -> None:
        cards = self.cards()
        shift(cards, du, dv)
        self.runs = [run.shifted(du, dv) for run in self.runs]
        # Pinned cards are now away from their saved positions.
        for card in cards if self.is_by_hand else ():
            card.is_settled = False

    def cards(self) -> list[Card]:
        return [card for run in self.runs for card in run.cards]

    def edge(self, sign: int) -> float:
        """How far across the cards reach. None is so broad that a run far from the edge could."""
        ends = [run.centres.u1 if sign > 0 else -run.centres.u0 for run in self.runs]
        least = max(ends) - 200
        near = (run for run, end in zip(self.runs, ends, strict=True) if end > least)
        return sign * max(sign * card.u + card.hu for run in near for card in run.cards)


def place(tree: Tree, tops: Sequence[Card], axes: Axes, earlier: Earlier) -> tuple[list[Run], set[Card]]:
    """All the cards, and the tops whose branches were arranged by hand."""
    branches = [_Branch(tree, top, axes, earlier) for top in tops]
    _step_aside(branches)
    _line_up(branches)
    runs = joined([run for branch in branches for run in branch.runs])
    return runs, {branch.top for branch in branches if branch.is_by_hand}


def _step_aside(branches: list[_Branch]) -> None:
    """A tidy tree may grow over a detached branch, which is then shown beside it."""
    placed = [branch for branch in branches[1:] if branch.top.pinned]
    if not placed or branches[0].is_by_hand:
        return
    obstacles = Obstacles(branches[0].runs)
    movers = sum(branch.top.span for branch in placed if branch.top.span <= _LARGE)
    for branch in placed:
        side = 1 if branch.top.u >= branches[0].top.u else -1
        if branch.top.span > _LARGE:
            if du := obstacles.slide_roughly(branch.runs, side):
                branch.move(du)
                obstacles.add_runs(branch.runs)
        elif du := obstacles.slide(branch.cards(), side, movers):
            branch.move(du)
            obstacles.add(branch.cards())


def _line_up(branches: list[_Branch]) -> None:
    """Puts detached branches that have no position beside everything else."""
    waiting = dict.fromkeys(each for each in branches[1:] if not (each.top.pinned or each.is_by_hand))
    if not waiting:
        return
    edge = max(branch.edge(1) for branch in branches if branch not in waiting)
    for branch in waiting:
        branch.move(edge + _LOOSE_GAP - branch.edge(-1), branches[0].top.v)
        edge = branch.edge(1)
