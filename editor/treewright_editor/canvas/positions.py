"""Gives the cards that have been laid out their places on the sheet.

A large branch that no edit has touched is taken over from the last time: left where it is if it was
arranged by hand, and moved as a whole if it is tidy.
"""

from __future__ import annotations

from collections.abc import Sequence

from treewright.model import Tree
from treewright_editor.canvas.cards import Axes, Card
from treewright_editor.canvas.placing import Obstacles, place_among_pinned
from treewright_editor.canvas.runs import LONGEST, SHORT, Run, joined, run_of, runs_of, shift

# A saved position beyond this is off the sheet, and is ignored.
FURTHEST = 1e8
_LOOSE_GAP = 96


class _Branch:
    """The cards of a top, gathered in run order."""

    def __init__(self, top: Card) -> None:
        self.top = top
        self.is_by_hand = False
        self.runs: list[Run] = []
        # Those after the last run.
        self.rest: list[Card] = []

    def close_run(self) -> None:
        self.runs += runs_of(self.rest)
        self.rest.clear()

    def take_over(self, card: Card, old_runs: Sequence[Run]) -> bool:
        """Adds all that is below the card, as the old runs have it. False if they do not."""
        if any(child.dim != (card.dim or child.disabled) for child in card.children):
            return False
        first = card.children[0]
        at = next((at for at, run in enumerate(old_runs) if run.by_id.get(first.id) is first), None)
        if at is None:
            return False
        # Below a settled card, either all are pinned or none.
        self.is_by_hand |= first.pinned
        du, dv = (0, 0) if first.pinned else (card.u + first.du - first.u, card.v + first.dv - first.v)
        start, left = old_runs[at].cards.index(first), card.span - 1
        while left:
            run = old_runs[at]
            part = run.cards[start : start + left]
            if len(part) == len(run.cards) and not 0 < len(self.rest) < SHORT:
                self.close_run()
                self.runs.append(run.shifted(du, dv))
            else:
                shift(part, du, dv)
                self.rest += part
            at, start, left = at + 1, 0, left - len(part)
        return True

    def move_across(self, du: float) -> None:
        self.runs = [run.shifted(du, 0) for run in self.runs]
        # Pinned cards are now away from their saved positions.
        for card in self.cards() if self.is_by_hand else ():
            card.is_settled = False

    def cards(self) -> list[Card]:
        return [card for run in self.runs for card in run.cards]

    def edge(self, sign: int) -> float:
        """How far across the cards reach. None is so broad that a run far from the edge could."""
        ends = [run.centres.u1 if sign > 0 else -run.centres.u0 for run in self.runs]
        least = max(ends) - 200
        near = (run for run, end in zip(self.runs, ends, strict=True) if end > least)
        return sign * max(sign * card.u + card.hu for run in near for card in run.cards)


def place(
    tree: Tree, tops: Sequence[Card], axes: Axes, old_runs: Sequence[Run]
) -> tuple[list[Run], set[Card]]:
    """All the cards, and the tops whose branches were arranged by hand."""
    branches = [_place_branch(tree, top, axes, old_runs) for top in tops]
    _step_aside(branches)
    _line_up(branches)
    runs = joined([run for branch in branches for run in branch.runs])
    return runs, {branch.top for branch in branches if branch.is_by_hand}


def _place_branch(tree: Tree, top: Card, axes: Axes, old_runs: Sequence[Run]) -> _Branch:
    positions, down = tree.layout.positions, axes.down
    position_of = positions.get
    at = position_of(top.id)
    may_be_pinned = len(positions) > (at is not None)
    top.pinned = at is not None and abs(at[0]) + abs(at[1]) < FURTHEST
    top.u, top.v = axes.flip(*at) if at and top.pinned else (0, 0)
    top.dim = top.face.disabled or top.node is not tree.root
    branch, pending = _Branch(top), [top]
    add = branch.rest.append
    while pending:
        card = pending.pop()
        add(card)
        if not card.children or (
            card.is_settled and card.span > LONGEST and branch.take_over(card, old_runs)
        ):
            continue
        card.is_settled = True
        for child in card.children:
            child.dim = card.dim or child.disabled
            at = position_of(child.id) if may_be_pinned else None
            if at is None or abs(at[0]) + abs(at[1]) >= FURTHEST:
                child.u, child.v, child.pinned = card.u + child.du, card.v + child.dv, False
                continue
            child.pinned = branch.is_by_hand = True
            if down:
                child.u, child.v = at
            else:
                child.v, child.u = at
        pending += card.children[::-1]
    branch.close_run()
    if branch.is_by_hand:
        _find_room(branch)
    return branch


def _find_room(branch: _Branch) -> None:
    unpinned = [card for run in branch.runs if not run.is_pinned for card in run.cards if not card.pinned]
    place_among_pinned(unpinned, branch.runs)
    branch.runs = [run if run.is_pinned else run_of(run.cards) for run in branch.runs]
    # Any edit may change where there is room for them.
    for card in unpinned:
        card.unsettle()


def _step_aside(branches: list[_Branch]) -> None:
    """A tidy tree may grow over a detached branch, which is then shown beside it."""
    placed = [branch for branch in branches[1:] if branch.top.pinned]
    if not placed or branches[0].is_by_hand:
        return
    obstacles = Obstacles(branches[0].runs)
    for branch in placed:
        cards, side = branch.cards(), 1 if branch.top.u >= branches[0].top.u else -1
        if du := obstacles.slide([card.box for card in cards], side):
            branch.move_across(du)
            obstacles.add(cards)


def _line_up(branches: list[_Branch]) -> None:
    """Puts detached branches that have no position beside everything else."""
    waiting = dict.fromkeys(each for each in branches[1:] if not (each.top.pinned or each.is_by_hand))
    if not waiting:
        return
    edge = max(branch.edge(1) for branch in branches if branch not in waiting)
    for branch in waiting:
        du = edge + _LOOSE_GAP - branch.edge(-1)
        branch.runs = [run.shifted(du, branches[0].top.v) for run in branch.runs]
        edge = branch.edge(1)
