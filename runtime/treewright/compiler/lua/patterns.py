"""Finds the functions that several trees of a file have alike, so that their bytecode is held once.

A subtree's code differs from tree to tree only in the numbers of its nodes and slots, which move together.
So a pattern takes a few offsets, and makes one tree's function.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from treewright.compiler.plan.expansion import Plan
from treewright.lua.lines import Lines, Origin
from treewright.nodes.use import NodeUse

# Offsets cost a little at every tick, so a subtree that is smaller or rarer is written into each tree.
_FEWEST_NODES, _FEWEST_TREES = 16, 8
_MOST_OFFSETS = 8
_HEAD = re.compile(r"(_[fwxs]\[-?\d+\]) = (function\(.*)")
_SPANS_LINES = re.compile(r"\[=*\[|\\z?\s*$", re.MULTILINE)
# Comments and strings are matched only to be passed over.
_NUMBER = re.compile(
    r"""--.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![\w.])(?<![eEpP][-+])(\d{1,9})(?![\w.])"""
)


class Pattern(NamedTuple):
    texts: list[str]
    # By the place of each tree that uses it, what its lines are to that tree.
    origins: dict[int, list[Origin]]


class _Use(NamedTuple):
    tree: int
    place: int
    target: str
    numbers: list[int]


def set_subtrees_apart(plans: Sequence[Plan]) -> None:
    """Gives each subtree that is worth sharing functions of its own."""

    def roots(plan: Plan) -> Iterator[tuple[Hashable, NodeUse]]:
        for use in plan.uses:
            if use.type.runs_tree and (root := use.children[0]).size >= _FEWEST_NODES:
                yield (plan.bundle.project.folder, root.scope.key), root

    users = Counter(key for plan in plans for key in dict(roots(plan)))
    for plan in plans:
        plan.apart = {root.index for key, root in roots(plan) if users[key] >= _FEWEST_TREES}


def extract_patterns(plans: Sequence[Plan], trees: Sequence[list[Lines]], tables: str) -> list[Pattern]:
    """Replaces pieces of the trees with calls of the patterns, which are to be defined before them."""
    if len(trees) < 2:
        return []
    alike: dict[tuple[int, tuple[str, ...]], list[_Use]] = {}
    for tree, (plan, pieces) in enumerate(zip(plans, trees, strict=True)):
        movable = {index for root in plan.apart for index in range(root, root + plan.uses[root - 1].size)}
        seen: Counter[tuple[str, ...]] = Counter()
        for place, piece in enumerate(pieces):
            head = _HEAD.fullmatch(piece.texts[0]) if len(piece.texts) > 2 else None
            if head and not _SPANS_LINES.search(text := "\n".join([head[2], *piece.texts[1:]])):
                words, numbers = _split(text) if piece.origins[0].node in movable else ((text,), [])
                # A line can belong to only one node of a tree, so a second use there needs a second pattern.
                seen[words] += 1
                alike.setdefault((seen[words], words), []).append(_Use(tree, place, head[1], numbers))
    patterns: list[Pattern] = []
    for (_, words), uses in alike.items():
        if len(uses) < 2:
            continue
        text, offsets = _with_offsets(words, uses)
        if len(offsets) > _MOST_OFFSETS:
            continue
        name, names = f"_p[{len(patterns) + 1}]", [f"_b{number}" for number in range(len(offsets))]
        texts = text.split("\n")
        texts[0] = f"{name} = function({', '.join([tables, *names])}) return {texts[0]}"
        if names:
            texts[0] += f" local {', '.join(names)} = {', '.join(names)};"
        texts[-1] += " end"
        patterns.append(Pattern(texts, {use.tree: trees[use.tree][use.place].origins for use in uses}))
        for number, use in enumerate(uses):
            call = trees[use.tree][use.place] = Lines()
            call.add(f"{use.target} = {name}({', '.join([tables, *(str(it[number]) for it in offsets)])})")
    return patterns


def _split(text: str) -> tuple[tuple[str, ...], list[int]]:
    """The text between its whole numbers, and those."""
    words, numbers, done = [], [], 0
    for match in _NUMBER.finditer(text):
        if match[1]:
            words.append(text[done : match.start()])
            numbers.append(int(match[1]))
            done = match.end()
    return (*words, text[done:]), numbers


def _with_offsets(words: Sequence[str], uses: Sequence[_Use]) -> tuple[str, list[tuple[int, ...]]]:
    """The text with the first use's numbers, and each offset's value in every use."""
    offsets: dict[tuple[int, ...], int] = {}
    parts = [words[0]]
    for column, word in zip(zip(*(use.numbers for use in uses), strict=True), words[1:], strict=True):
        moves = tuple(number - column[0] for number in column)
        parts += [
            f"(_b{offsets.setdefault(moves, len(offsets))} + {column[0]})" if any(moves) else str(column[0]),
            word,
        ]
    return "".join(parts), list(offsets)
