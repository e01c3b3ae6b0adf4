"""Merging and comparing the orders of lists of distinct items."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)
# Comparing every pair of more items than this would take too much memory.
_MOST_REORDERED = 10_000


def surviving(base: Iterable[T], ours: Iterable[T], theirs: Iterable[T]) -> set[T]:
    """What both sides kept, and what either added."""
    mine, other = set(ours), set(theirs)
    return (mine & other) | ((mine | other) - set(base))


def merge_orders(
    base: Sequence[T], ours: Sequence[T], theirs: Sequence[T], members: Container[T]
) -> tuple[list[T], list[T]]:
    """The members in the order that favours ours, and in the one that favours theirs.

    The two are equal unless no order keeps what both sides did.
    """
    ours, theirs = [each for each in ours if each in members], [each for each in theirs if each in members]
    shared = set(ours) & set(theirs)
    was, mine, other = ([each for each in side if each in shared] for side in (base, ours, theirs))
    agreed = _agreed(was, mine, other)
    if agreed is None:
        return _with_insertions(mine, ours, theirs), _with_insertions(other, ours, theirs)
    merged = _with_insertions(agreed, ours, theirs)
    return merged, merged[:]


def _agreed(base: list[T], ours: list[T], theirs: list[T]) -> list[T] | None:
    """The order in which every two items stand as the side that swapped them has them."""
    if ours == theirs or theirs == base:
        return ours
    if ours == base:
        return theirs
    # An item that both sides brought here, to different places, has no old place to judge by.
    if len(base) < len(ours) or len(base) > _MOST_REORDERED:
        return None
    bits = {each: 1 << index for index, each in enumerate(base)}
    was, mine, other = (_earlier(order, bits) for order in (base, ours, theirs))
    ranks = {
        each: ((mine[each] & other[each]) | ((mine[each] | other[each]) & ~was[each])).bit_count()
        for each in base
    }
    # The pairs make one order exactly if no two items have equally many before them.
    return sorted(base, key=ranks.__getitem__) if len(set(ranks.values())) == len(base) else None


def _earlier(order: list[T], bits: dict[T, int]) -> dict[T, int]:
    masks, seen = {}, 0
    for each in order:
        masks[each] = seen
        seen |= bits[each]
    return masks


def _with_insertions(shared: list[T], *sides: Sequence[T]) -> list[T]:
    """Each other item goes after all that stood before it or, if those were parted, after its neighbour."""
    places = {each: place for place, each in enumerate(shared, 1)}
    gaps: defaultdict[int, list[T]] = defaultdict(list)
    for side in sides:
        passed = furthest = neighbour = 0
        for each in side:
            if each in places:
                passed, neighbour = passed + 1, places[each]
                furthest = max(furthest, neighbour)
            else:
                gaps[passed if furthest == passed else neighbour].append(each)
    return gaps[0] + [item for each, place in places.items() for item in (each, *gaps[place])]


def displaced(old: Sequence[T], new: Sequence[T]) -> set[T]:
    """The fewest of the items in both lists whose moving turns one order into the other."""
    places = {each: place for place, each in enumerate(old)}
    shared = [each for each in new if each in places]
    # The longest run that is still in order, by patience sorting.
    tails: list[int] = []
    before: dict[int, int] = {}
    for place in map(places.__getitem__, shared):
        length = bisect_left(tails, place)
        before[place] = tails[length - 1] if length else -1
        tails[length : length + 1] = [place]
    moved, place = set(shared), tails[-1] if tails else -1
    while place >= 0:
        moved.remove(old[place])
        place = before[place]
    return moved
