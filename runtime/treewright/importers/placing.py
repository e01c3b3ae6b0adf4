"""Gives every card a place: the author's own, spread to fit these larger cards, or else a tidy one."""

from __future__ import annotations

import itertools
import math
import statistics

from treewright.importers.draft import Draft
from treewright.importers.wording import Look
from treewright.model import Node, Tree
from treewright.tidy import tidy_positions

# The canvas fits each card to its text and font, so this is the largest that one gets.
_WIDTH, _HEIGHT, _LINE = 248, 56, 20
_LETTERS_A_LINE = 20
_GAP = 8
_LEVEL_GAP = 40
_SCALES = (1, 1.15, 1.3, 1.45, 1.6, 1.8, 2, 2.4, 2.8)
# A tree with more leaves than this is easier to read growing to the right.
_LEAVES_ACROSS = 6

Point = tuple[float, float]


def place(draft: Draft) -> None:
    tree = draft.tree
    layout = tree.layout
    if layout.positions:
        if _spread(tree) or _spread_connected(draft):
            return
        draft.note(None, Look.MOVED)
    leaves = sum(not node.children for node in tree.walk())
    layout.direction = "right" if leaves > _LEAVES_ACROSS else "down"
    layout.positions = {id: (round(x), round(y)) for id, (x, y) in tidy_positions(tree, _size).items()}


def _size(node: Node) -> Point:
    lines = min(3, math.ceil(len(node.precondition) / _LETTERS_A_LINE))
    return _WIDTH, _HEIGHT + _LINE * lines


def _spread(tree: Tree) -> bool:
    """Stretches the positions as little as keeps the cards apart. The canvas places nodes that have none."""
    places = tree.layout.positions
    steps = [
        (places[child.id][0] - places[node.id][0], places[child.id][1] - places[node.id][1])
        for node in tree.walk()
        for child in node.children
        if node.id in places and child.id in places
    ]
    is_right = sum(x > 0 for x, _ in steps) >= sum(y > 0 for _, y in steps)
    step = statistics.median(each[not is_right] for each in steps) if steps else 0
    room = (_WIDTH if is_right else _HEIGHT) + _LEVEL_GAP
    for scale in sorted(itertools.product(_SCALES, repeat=2), key=lambda pair: pair[0] * pair[1]):
        if step > 0 and step * scale[not is_right] < room and scale[not is_right] < _SCALES[-1]:
            continue
        spread = {id: (round(x * scale[0]), round(y * scale[1])) for id, (x, y) in places.items()}
        if not _overlap(list(spread.values())):
            tree.layout.positions = dict(spread)
            tree.layout.direction = "right" if is_right else "down"
            return True
    return False


def _spread_connected(draft: Draft) -> bool:
    """Authors leave spare nodes in heaps, which should not cost the tree its shape."""
    tree = draft.tree
    places = tree.layout.positions
    spare = {node.id for top in tree.loose for node in top.walk()}
    tree.layout.positions = {id: place for id, place in places.items() if id not in spare}
    if not (spare and tree.layout.positions and _spread(tree)):
        return False
    for top in tree.loose:
        draft.note(top, Look.MOVED_BRANCH)
    return True


def _overlap(points: list[tuple[int, int]]) -> bool:
    width, height = _WIDTH + _GAP, _HEIGHT + _GAP
    # A cell is the size of a card, so it can hold only one.
    cells: dict[tuple[int, int], Point] = {}
    for x, y in points:
        column, row = x // width, y // height
        for cell in itertools.product(range(column - 1, column + 2), range(row - 1, row + 2)):
            if cell in cells and abs(cells[cell][0] - x) < width and abs(cells[cell][1] - y) < height:
                return True
        cells[column, row] = (x, y)
    return False
