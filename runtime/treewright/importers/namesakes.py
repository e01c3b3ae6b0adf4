"""Chooses among subtrees or node declarations of one name: the nearest, with a note if in doubt."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from treewright.importers.draft import Draft
from treewright.importers.sources import find_file
from treewright.importers.wording import Look
from treewright.model import Node
from treewright.nodetypes import NodeType

T = TypeVar("T")
# How many folders above a tree its workspace and declarations are looked for.
HEIGHT = 8
_MOST_LISTED = 3


class _Way(NamedTuple):
    """How many folders lead up from a file, and then down to another."""

    up: int
    down: int


@dataclass(frozen=True, slots=True)
class Choice(Generic[T]):
    path: Path
    value: T
    # The namesakes that may have been meant instead, with their files.
    rivals: Sequence[tuple[Path, T]] = ()

    def note_doubt(
        self, draft: Draft, node: Node | None, look: Look, name: str, is_alike: Callable[[T], bool]
    ) -> None:
        """A rival that is alike leaves no doubt, since either gives the same."""
        others = [seen_from(draft.source, path) for path, value in self.rivals if not is_alike(value)]
        if others:
            listed = ", ".join(others[:_MOST_LISTED] + ["…"] * (len(others) > _MOST_LISTED))
            draft.note(node, look, name=name, file=seen_from(draft.source, self.path), others=listed)


def choose_nearest(user: Path, found: Iterable[tuple[Path, T]]) -> Choice[T] | None:
    """The user's own, or else the one that is the fewest folders up from it, and then the fewest down."""
    ranked = sorted(found, key=lambda each: (each[0] != user, _way(user, each[0]), each[0]))
    if not ranked:
        return None
    (path, value), *others = ranked
    best = _way(user, path)

    def is_close(way: _Way) -> bool:
        # Of two that lie in side folders, the depth says little.
        return sum(way) <= sum(best) or (way.up == best.up and best.down > 0)

    return Choice(path, value, [each for each in others if path != user and is_close(_way(user, each[0]))])


def choose_file(reference: str, sure: Sequence[Path], guessed: Sequence[Path]) -> Choice[Path] | None:
    """The file for a path that starts in one of these folders. Guesses that fit are rivals."""
    if path := next(filter(None, (find_file(folder, reference) for folder in sure)), None):
        return Choice(path, path)
    paths = list(dict.fromkeys(filter(None, (find_file(folder, reference) for folder in guessed))))
    return Choice(paths[0], paths[0], [(each, each) for each in paths[1:]]) if paths else None


def note_file_doubt(
    choice: Choice[Path], draft: Draft, node: Node | None, name: str, look: Look = Look.WHICH_SUBTREE
) -> None:
    def is_copy(other: Path) -> bool:
        try:
            return other.read_bytes().splitlines() == choice.path.read_bytes().splitlines()
        except OSError:
            return False

    choice.note_doubt(draft, node, look, name, is_copy)


def has_same_defaults(node: Node, one: NodeType, other: NodeType) -> bool:
    """For the arguments that the node leaves out."""
    first, second = (
        {
            name: it.default
            for name, it in each.args.items()
            if name not in node.args and it.default is not None
        }
        for each in (one, other)
    )
    return first == second


def seen_from(user: Path, path: Path) -> str:
    """Notes are saved in trees, so they hold no path of one machine."""
    return Path(os.path.relpath(path, user.parent)).as_posix() if path.anchor == user.anchor else path.name


def _way(user: Path, path: Path) -> _Way:
    here, there = user.parent.parts, path.parent.parts
    shared = len(os.path.commonprefix([here, there]))  # noqa: RUF071 (compares whole parts)
    return _Way(len(here) - shared, len(there) - shared)
