"""Merging a script by lines. Unlike in git, edits to neighbouring lines do not conflict."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple


class _Edit(NamedTuple):
    """Puts `lines` in place of the base's from `start` up to `end`."""

    start: int
    end: int
    lines: tuple[str, ...]


def merge_lines(base: list[str], ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    """The merge that favours ours where edits collide, and the one that favours theirs."""
    by_side = set(_edits(base, ours)), set(_edits(base, theirs))
    results: tuple[list[str], list[str]] = [], []
    position = 0
    for group in _collisions(sorted(by_side[0] | by_side[1])):
        start, end = group[0].start, max(edit.end for edit in group)
        for result, own in zip(results, by_side, strict=True):
            result += base[position:start]
            reached = start
            for edit in [edit for edit in group if edit in own] or group:
                result += [*base[reached : edit.start], *edit.lines]
                reached = edit.end
            result += base[reached:end]
        position = end
    return results[0] + base[position:], results[1] + base[position:]


def _edits(base: list[str], side: list[str]) -> Iterator[_Edit]:
    for action, start, end, first, last in SequenceMatcher(None, base, side).get_opcodes():
        if action == "replace" and end - start == last - first:
            for offset in range(end - start):
                if base[start + offset] != side[first + offset]:
                    yield _Edit(start + offset, start + offset + 1, (side[first + offset],))
        elif action != "equal":
            yield _Edit(start, end, tuple(side[first:last]))


def _collisions(edits: list[_Edit]) -> list[list[_Edit]]:
    """Groups the edits that touch the same lines, or insert at the same place."""
    groups: list[list[_Edit]] = []
    reach = 0
    for edit in edits:
        if groups and (edit.start < reach or edit[:2] == groups[-1][-1][:2]):
            groups[-1].append(edit)
        else:
            groups.append([edit])
        reach = max(reach, edit.end)
    return groups
