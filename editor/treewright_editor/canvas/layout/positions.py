"""Puts each card at its saved position, or else at a free place near its tidy one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import inf

from treewright.tidy import LEVEL_GAP, SIBLING_GAP
from treewright_editor.canvas.layout.cards import Axes, Card, all_cards, extent_of

# A saved position beyond this is off the sheet, and is ignored.
FURTHEST = 1e8
_LOOSE_GAP = 96
_CELL = 512
# After this many steps, or trials of single cards, a search for room goes past everything instead.
_STEPS, _TRIALS = 64, 3000


def place(cards: Sequence[Card], saved: Mapping[str, tuple[float, float]], axes: Axes) -> set[Card]:
    """The cards are in run order. Returns the tops of the branches that were arranged by hand."""
    branches: list[list[Card]] = []
    by_hand = set()
    for card in cards:
        at, parent = saved.get(card.id), card.parent
        if parent is None:
            branches.append([])
        branches[-1].append(card)
        card.has_position = at is not None and abs(at[0]) + abs(at[1]) < FURTHEST
        if at and card.has_position:
            card.u, card.v = axes.flip(*at)
            if parent:
                by_hand.add(branches[-1][0])
        else:
            card.u, card.v = (parent.u + card.du, parent.v + card.dv) if parent else (0, 0)
    for branch in branches:
        if branch[0] in by_hand:
            _find_free_places(branch)
    if detached := branches[1:]:
        if branches[0][0] not in by_hand:
            _step_aside(branches[0], [branch for branch in detached if branch[0].has_position])
        _line_up(cards, [top for top, *_ in detached if not (top.has_position or top in by_hand)])
    return by_hand


def _move(cards: Iterable[Card], du: float, dv: float = 0) -> None:
    for card in cards:
        card.u += du
        card.v += dv


def _step_aside(tree: Sequence[Card], detached: Sequence[Sequence[Card]]) -> None:
    """A tidy tree may grow over a detached branch, which is then shown beside it."""
    obstacles, movers = _Obstacles(tree if detached else ()), sum(map(len, detached))
    for branch in detached:
        if du := obstacles.slide(branch, 1 if branch[0].u >= tree[0].u else -1, movers):
            _move(branch, du)
            obstacles.add(branch)


def _line_up(cards: Sequence[Card], tops: Sequence[Card]) -> None:
    """Puts these detached branches beside everything else."""
    waiting = set(all_cards(tops))
    edge = max(card.u + card.hu for card in cards if card not in waiting)
    for top in tops:
        branch = all_cards([top])
        _move(branch, edge + _LOOSE_GAP - extent_of(branch).u0, cards[0].v)
        edge = extent_of(branch).u1


def natural_place(card: Card) -> tuple[float, float]:
    """Above its placed children, else beside its siblings, else below its parent."""
    if placed := [child for child in card.children if child.has_position]:
        start = min(child.v - child.hv for child in placed)
        return (placed[0].u + placed[-1].u) // 2, start - LEVEL_GAP - card.hv
    if card.parent is None:
        return card.u, card.v
    siblings = card.parent.children
    anchor = (
        siblings[card.number - 2] if card.number > 1 else next((s for s in siblings if s.has_position), None)
    )
    if anchor is None:
        return card.parent.u + card.du, card.parent.v + card.dv
    return anchor.u + card.du - anchor.du, anchor.v + card.dv - anchor.dv


def _find_free_places(branch: Sequence[Card]) -> None:
    """For the cards that have no position, in a branch that was arranged by hand."""
    without_position = [card for card in branch if not card.has_position]
    if not without_position:
        return
    unplaced, obstacles = set(without_position), _Obstacles([card for card in branch if card.has_position])
    for first in without_position:
        if first not in unplaced:
            continue
        first.u, first.v = natural_place(first)
        group = [first]
        for card in group:
            unplaced.remove(card)
            if not any(child.has_position for child in card.children):
                for child in card.children:
                    child.u, child.v = card.u + child.du, card.v + child.dv
                group += card.children
        _move(group, obstacles.slide(group, 1, len(without_position)))
        obstacles.add(group)


class _Obstacles:
    """Cards in a grid of cells."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self._cells: dict[float, list[Card]] = defaultdict(list)
        # The least and the greatest u of any obstacle's centre.
        self._low, self._high = inf, -inf
        self.add(cards)

    def add(self, cards: Sequence[Card]) -> None:
        for card in cards:
            self._cells[card.u // _CELL].append(card)
        across = [card.u for card in cards]
        self._low, self._high = min([self._low, *across]), max([self._high, *across])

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
            if (overlap := self._overlap(cards, shift, sign)) is None:
                return shift
            shift += sign * (overlap + SIBLING_GAP)
        return self._low - _CELL - u1 if sign < 0 else self._high + _CELL - u0
