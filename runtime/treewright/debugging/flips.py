"""Noticing an agent that cannot make up its mind: one definition, for the live warning and the explorer.

A node *changes its mind* when it gives up one child for another. It *flips* when it does that SWITCHES times
in a row within SECONDS, among two or three children. A child that ends its work is not given up, and neither
is one that a timeout, a gate or a draw of lots ends.
"""

from __future__ import annotations

import math
import re
from collections import Counter, deque
from collections.abc import Container
from dataclasses import dataclass, field

from treewright.debugging.chart import Chart, ChartNode
from treewright.debugging.trace import Tick

SWITCHES = 6
SECONDS = 2.0
_MOST_BRANCHES = 3
_INTERRUPTIONS = ("precondition", "takeover", "transition", "score", "control")
_DRAW = re.compile(r"\brandom\b")


@dataclass(frozen=True, slots=True)
class Flip:
    first: ChartNode
    second: ChartNode
    # In a second, as of `frame`.
    switches: int
    frame: int


@dataclass(slots=True)
class _Choice:
    """The child that a node has been running, and its latest changes of mind."""

    child: int
    ticks: int = 0
    ticks_of_former: int = 1
    # The child began and ended in its latest tick, as one does that steers a little at each.
    is_instant: bool = False
    changes: deque[tuple[float, int, int]] = field(default_factory=lambda: deque(maxlen=SWITCHES))


@dataclass(slots=True)
class _Decisions:
    """What one tick's trace says of each node."""

    # By parent: the last child that did something and did not fail.
    chosen: dict[int, int] = field(default_factory=dict)
    interrupted: set[int] = field(default_factory=set)
    # Those whose turn comes or goes by a gate, a draw of lots, or a transition on their result.
    planned: set[int] = field(default_factory=set)
    instant: set[int] = field(default_factory=set)


class FlipWatch:
    def __init__(self, lasting: Container[int] = ()) -> None:
        """`lasting` has the leaves that take time in the game, even if their stand-ins end at once."""
        self.latest: Flip | None = None
        self._lasting = lasting
        self._choices: dict[int, _Choice] = {}
        self._chart: Chart | None = None
        self._now = 0.0
        self._before = _Decisions()

    def add(self, tick: Tick) -> None:
        chart, decisions = tick.chart, self._decisions_of(tick)
        if chart is not self._chart or not math.isclose(self._now + tick.dt, tick.now, abs_tol=1e-6):
            self._choices.clear()
        for fork, child in decisions.chosen.items():
            choice = self._choices.get(fork) or self._choices.setdefault(fork, _Choice(child))
            if child != choice.child:
                if self._gives_up(chart[fork], choice, child, decisions):
                    choice.changes.append((tick.now, min(choice.child, child), max(choice.child, child)))
                    self._judge(choice, tick)
                else:
                    choice.changes.clear()
                choice.child, choice.ticks_of_former, choice.ticks = child, choice.ticks, 0
            choice.ticks += 1
            choice.is_instant = child in decisions.instant
        self._chart, self._now, self._before = chart, tick.now, decisions

    def _gives_up(self, fork: ChartNode, choice: _Choice, new: int, decisions: _Decisions) -> bool:
        if fork.index not in self._before.chosen:
            return False
        if choice.child in decisions.interrupted:
            return True
        # An instant's action in the midst of a long one, such as a tap on the ball, is no change of mind.
        is_aside = choice.ticks == 1 < choice.ticks_of_former
        is_planned = {choice.child, new} & (decisions.planned | self._before.planned)
        return choice.is_instant and not (is_aside or is_planned or fork.behaviour.takes_turns)

    def _judge(self, choice: _Choice, tick: Tick) -> None:
        took = tick.now - choice.changes[0][0]
        pairs = Counter((first, second) for _, first, second in choice.changes)
        branches = {branch for pair in pairs for branch in pair}
        if pairs.total() == SWITCHES and 0 < took < SECONDS - 1e-6 and len(branches) <= _MOST_BRANCHES:
            [((first, second), _)] = pairs.most_common(1)
            self.latest = Flip(tick.chart[first], tick.chart[second], round((SWITCHES - 1) / took), tick.step)

    def _decisions_of(self, tick: Tick) -> _Decisions:
        chart, found = tick.chart, _Decisions()
        # Nodes with a child that did something, and those in which something took more than this tick.
        acted, lasted = set(), set(tick.live_before)
        ended = 0
        for kind, index, a, b in tick.rows:
            if kind == "visit":
                ended = 0
            elif kind == "result":
                ended, node = index, chart[index]
                if a == "success":
                    found.interrupted.discard(index)
                if a == "failure" or not (index in acted or _is_action(node)):
                    continue
                acted.add(node.parent)
                if node.parent:
                    found.chosen[node.parent] = index
                if a == "running" or index in lasted or index in self._lasting:
                    lasted.add(node.parent)
                else:
                    found.instant.add(index)
            elif kind == "abort" and b in _INTERRUPTIONS:
                found.interrupted.update(chart.lineage(index))
            elif kind == "gate":
                found.planned.update(chart.lineage(index))
            elif kind == "read" and index and _DRAW.search(str(a)):
                found.planned.update(chart.lineage(index), chart[index].children)
            elif kind == "transition" and b and ended and chart[ended].parent == index:
                found.planned.add(ended)
        return found


def _is_action(node: ChartNode) -> bool:
    return not node.children and not (node.node_type and node.node_type.kind == "condition")
