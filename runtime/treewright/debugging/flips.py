"""Noticing an agent that cannot make up its mind between two branches."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass

from treewright.debugging.chart import Chart, ChartNode

SWITCHES_A_SECOND = 5


@dataclass(frozen=True, slots=True)
class Flip:
    first: ChartNode
    second: ChartNode
    # Within the second that ended at `frame`.
    switches: int
    frame: int


class FlipWatch:
    def __init__(self) -> None:
        self.latest: Flip | None = None
        self._switches: deque[tuple[float, tuple[str, str]]] = deque(maxlen=256)

    def switched(self, chart: Chart, old: int, new: int, frame: int, now: float, aborted: bool) -> None:
        """The agent went from one leaf to another; `aborted` if the old one had not finished."""
        above = set(chart.lineage(old))
        fork = next(index for index in chart.lineage(new) if index in above)
        if fork == new or (chart[fork].behaviour.takes_turns and not aborted):
            return
        first, second = (chart[index] for index in sorted((chart.branch(fork, old), chart.branch(fork, new))))
        pair = (first.key, second.key)
        self._switches.append((now, pair))
        while self._switches[0][0] <= now - 1 + 1e-6:
            self._switches.popleft()
        count = sum(other == pair for _, other in self._switches)
        if count >= SWITCHES_A_SECOND:
            self.latest = Flip(first, second, count, frame)
