"""Finds room for cards that have no saved position, among those that have one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf

from treewright.tidy import LEVEL_GAP, SIBLING_GAP
from treewright_editor.canvas.layout.cards import Card, extent_of, union
from treewright_editor.canvas.layout.runs import Run

_CELL = 512
_AHEAD = 4 * _CELL
# After this many steps, or trials of single cards, a search for room goes past everything instead.
_STEPS, _TRIALS = 64, 3000


class Obstacles:
    """Boxes in a grid of cells. A run's cards are entered only once a search comes near them."""

    def __init__(self, runs: Sequence[Run], only_pinned: bool = False) -> None:
        self._cells: dict[float, list[Card]] = defaultdict(list)
        self._runs: list[Run] = []
        self._far: list[Run] = []
        self._only_pinned = only_pinned
        # The least and the greatest u of any obstacle's centre.
        self._low, self._high = inf, -inf
        self.add_runs(runs)

    def add_runs(self, runs: Sequence[Run]) -> None:
        # The stretch across in which every card has been entered.
        self._entered = (inf, -inf)
        self._runs += runs
        self._far += runs
        for run in runs:
            if self._only_pinned and not run.is_pinned:
                self._stretch([card.u for card in run.cards if card.pinned])
            else:
                self._stretch([run.centres.u0, run.centres.u1])

    def add(self, cards: Sequence[Card]) -> None:
        self._enter(cards)
        self._stretch([card.u for card in cards])

    def _stretch(self, places: list[float]) -> None:
        self._low, self._high = min([self._low, *places]), max([self._high, *places])

    def _enter_near(self, u0: float, u1: float) -> None:
        if self._entered[0] <= u0 and u1 <= self._entered[1]:
            return
        self._entered = u0, u1 = u0 - _AHEAD, u1 + _AHEAD
        far = []
        for run in self._far:
            if run.centres.u1 < u0 - _CELL or u1 + _CELL < run.centres.u0:
                far.append(run)
            else:
                self._enter([card for card in run.cards if card.pinned] if self._only_pinned else run.cards)
        self._far = far

    def _enter(self, cards: Iterable[Card]) -> None:
        cells = self._cells
        for card in cards:
            cells[card.u // _CELL].append(card)

    def _overlap(self, cards: Sequence[Card], shift: float, sign: int) -> float | None:
        """How deep the cards, shifted across, are in the obstacles. None if they are clear of them."""
        cells, deepest = self._cells, None
        for card in cards:
            u, hu, hv = card.u + shift, card.hu + SIBLING_GAP / 2, card.hv + SIBLING_GAP / 2
            # No card is as broad as a cell, so its centre is at most one cell away.
            for cell in (at := u // _CELL, at - 1, at + 1):
                for other in cells.get(cell, ()):
                    if abs(other.v - card.v) < hv + other.hv and abs(other.u - u) < hu + other.hu:
                        depth = sign * (other.u - u) + other.hu + card.hu
                        deepest = depth if deepest is None else max(deepest, depth)
        return deepest

    def slide(self, cards: Sequence[Card], sign: int, movers: int) -> float:
        """How far the cards must move across, together, to be clear. `movers` cards seek room in all."""
        shift, (u0, _, u1, _) = 0.0, extent_of(cards)
        for _ in range(min(_TRIALS // movers + 1, _STEPS)):
            self._enter_near(u0 + shift, u1 + shift)
            if (overlap := self._overlap(cards, shift, sign)) is None:
                return shift
            shift += sign * (overlap + SIBLING_GAP)
        return self._past_everything(u0, u1, sign)

    def slide_roughly(self, runs: Sequence[Run], sign: int) -> float:
        """As `slide`, for a branch that is too large to try card by card."""
        whole = union(run.centres for run in runs).grown(_CELL / 2)
        if any(run.centres.meets(whole) for run in self._runs):
            return self._past_everything(whole.u0, whole.u1, sign)
        return 0

    def _past_everything(self, u0: float, u1: float, sign: int) -> float:
        return self._low - _CELL - u1 if sign < 0 else self._high + _CELL - u0


def natural_place(card: Card) -> tuple[float, float]:
    """Above its placed children, else beside its siblings, else below its parent."""
    if placed := [child for child in card.children if child.pinned]:
        start = min(child.v - child.hv for child in placed)
        return (placed[0].u + placed[-1].u) // 2, start - LEVEL_GAP - card.hv
    if card.parent is None:
        return card.u, card.v
    siblings = card.parent.children
    anchor = siblings[card.number - 2] if card.number > 1 else next((s for s in siblings if s.pinned), None)
    if anchor is None:
        return card.parent.u + card.du, card.parent.v + card.dv
    return anchor.u + card.du - anchor.du, anchor.v + card.dv - anchor.dv


def place_among_pinned(unpinned: Sequence[Card], tree: Sequence[Run]) -> None:
    """Moves a tree's unpinned cards, given in run order, to free places."""
    unplaced, obstacles = dict.fromkeys(unpinned), Obstacles(tree, only_pinned=True)
    for first in unpinned:
        if first not in unplaced:
            continue
        first.u, first.v = natural_place(first)
        group = [first]
        for card in group:
            del unplaced[card]
            if not any(child.pinned for child in card.children):
                for child in card.children:
                    child.u, child.v = card.u + child.du, card.v + child.dv
                group += card.children
        shift = obstacles.slide(group, 1, len(unpinned))
        for card in group:
            card.u += shift
        obstacles.add(group)
