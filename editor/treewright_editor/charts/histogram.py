"""How often each value came up, with the mean and its interval."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QPainter

from treewright.experiments.estimates import Estimate
from treewright_editor import theme
from treewright_editor.charts.axes import (
    Axis,
    Show,
    paint_bottom_labels,
    paint_left_axis,
    round_step,
    show_plain,
)
from treewright_editor.charts.chart import Chart, Part, paint_dot, paint_whisker
from treewright_editor.i18n import tr

_MOST_BARS = 30


@dataclass
class Bar:
    low: float
    high: float
    # The one value that it counts, if it counts no range.
    only: float | None = None
    # Places in the list of values.
    members: list[int] = field(default_factory=list)


def bars_of(values: Sequence[float]) -> list[Bar]:
    """With round edges, so that they stay put as values arrive. A few whole numbers get one each."""
    if not values:
        return []
    low, high = min(values), max(values)
    is_whole = all(value == int(value) for value in values)
    if math.isclose(low, high):
        half = max(abs(low) / 100, 0.5)
        return [Bar(low - half, low + half, low, list(range(len(values))))]
    if is_whole and high - low < _MOST_BARS and abs(high) < 1e15:
        bars = [Bar(value - 0.5, value + 0.5, value) for value in range(int(low), int(high) + 1)]
        places = [int(value - low) for value in values]
    else:
        step = round_step((high - low) / min(2 * math.sqrt(len(values)), _MOST_BARS))
        # 0.3 / 0.1 is just under 3.
        counts = [math.floor(value / step + 1e-9) for value in values]
        first = min(counts)
        bars = [Bar(count * step, (count + 1) * step) for count in range(first, max(counts) + 1)]
        places = [count - first for count in counts]
    for member, place in enumerate(places):
        bars[place].members.append(member)
    return bars


class Histogram(Chart):
    # The members of the bar.
    picked = Signal(list)

    def __init__(self, empty_text: str = "") -> None:
        super().__init__(empty_text)
        self.bars: list[Bar] = []
        self._estimate: Estimate | None = None
        self._show: Show = show_plain

    def show_values(
        self, title: str, values: Sequence[float], estimate: Estimate | None = None, show: Show = show_plain
    ) -> None:
        bars = bars_of(values)
        if title != self.title or [bar.low for bar in bars] != [bar.low for bar in self.bars]:
            self.chosen = None
        self.bars, self._estimate, self._show = bars, estimate, show
        self.describe(title, [self._tip(bar) for bar in bars if bar.members])

    @property
    def is_empty(self) -> bool:
        return not self.bars

    def pick(self, index: int) -> None:
        self.picked.emit(self.bars[index].members if index < len(self.bars) else [])

    def _tip(self, bar: Bar) -> str:
        span = tr("{low} to {high}").format(low=self._show(bar.low), high=self._show(bar.high))
        return f"{span if bar.only is None else self._show(bar.only)}: {len(bar.members)}"

    def paint_plot(self, painter: QPainter, area: QRectF) -> list[Part]:
        line, bars = self.fontMetrics().height(), self.bars
        area.adjust(0, line, 0, -line - 4)
        most = max(len(bar.members) for bar in bars)
        up = paint_left_axis(painter, area, (0, most), show_plain, whole=True)
        room = max(5 - len(bars), 0) / 2 * (bars[0].high - bars[0].low)
        across = Axis(bars[0].low - room, bars[-1].high + room, area.left(), area.right())
        ticks = [bar.only for bar in bars if bar.only is not None] or across.ticks(3 * line)
        paint_bottom_labels(painter, area, [(across.place(tick), self._show(tick)) for tick in ticks])
        parts = []
        for index, bar in enumerate(bars):
            if bar.members:
                left, right = across.place(bar.low), across.place(bar.high)
                column = QRectF(left, area.top(), right - left, area.height())
                parts.append(Part(index, column, self._tip(bar)))
                height = max(area.bottom() - up.place(len(bar.members)), 2)
                box = QRectF(left + 0.5, area.bottom() - height, right - left - 1, height)
                painter.fillRect(box, theme.mix("card", "accent", 1 if index == self.chosen else 0.55))
        if estimate := self._estimate:
            y = area.top() - line / 2
            if estimate.low is not None and estimate.high is not None:
                paint_whisker(painter, QLineF(across.place(estimate.low), y, across.place(estimate.high), y))
            paint_dot(painter, QPointF(across.place(estimate.mean), y), "text", 3)
        return parts
