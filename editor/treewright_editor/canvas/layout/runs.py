"""Cards that are neighbours in run order. An edit leaves most runs whole, and those are used again."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from treewright_editor.canvas.layout.cards import Box, Card

LONGEST = 96
# Each run costs a little in every frame, so one shorter than this joins a neighbour where it can.
SHORT = LONGEST // 3
_is_pinned = attrgetter("pinned")


class Run(NamedTuple):
    cards: Sequence[Card]
    # Around the cards' centres.
    centres: Box
    by_id: dict[str, Card]
    machines: list[Card]
    is_pinned: bool

    def shifted(self, du: float, dv: float) -> Run:
        """After its cards were moved together."""
        return Run(self.cards, self.centres.shifted(du, dv), *self[2:]) if du or dv else self

    def repinned(self) -> Run:
        """After some of its cards were pinned where they are."""
        return self._replace(is_pinned=_are_pinned(self.cards))

    def measured(self) -> Run:
        """After its cards were placed anew."""
        return Run(self.cards, centres_of(self.cards), self.by_id, self.machines, _are_pinned(self.cards))


def shift(cards: Sequence[Card], du: float, dv: float) -> None:
    for card in cards if du else ():
        card.u += du
    for card in cards if dv else ():
        card.v += dv


def centres_of(cards: Sequence[Card]) -> Box:
    across, along = [card.u for card in cards], [card.v for card in cards]
    return Box(min(across), min(along), max(across), max(along))


def _are_pinned(cards: Sequence[Card]) -> bool:
    return all(map(_is_pinned, cards))


def _run_of(cards: Sequence[Card]) -> Run:
    return Run(
        cards,
        centres_of(cards),
        {card.id: card for card in cards},
        [card for card in cards if card.is_machine and card.children],
        _are_pinned(cards),
    )


def runs_of(cards: Sequence[Card]) -> list[Run]:
    """As few as will do, of equal lengths."""
    total, count = len(cards), -(-len(cards) // LONGEST)
    return [_run_of(cards[total * at // count : total * (at + 1) // count]) for at in range(count)]


def joined(runs: Sequence[Run]) -> list[Run]:
    """With short runs that follow each other, as those of detached nodes do, made into long ones."""
    result: list[Run] = []
    for is_short, group in groupby(runs, lambda run: len(run.cards) < SHORT):
        alike = list(group)
        result += runs_of([card for run in alike for card in run.cards]) if is_short else alike
    return result
