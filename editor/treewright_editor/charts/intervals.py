"""Estimates one under another: each a name, a mean and its interval on a track, and the figures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QPainter, QPen

from treewright.experiments.estimates import Estimate
from treewright_editor import theme
from treewright_editor.charts.axes import Axis, span_of
from treewright_editor.charts.chart import MARGIN, Chart, Part, paint_dot, paint_whisker

_ROW_LINES = 1.6


@dataclass(frozen=True)
class IntervalRow:
    label: str
    estimate: Estimate
    text: str
    # The ends of the track. Without them it runs from zero to beyond the interval.
    low: float | None = None
    high: float | None = None
    # Where the mean should lie. Either end may be open, and equal ends mark a target.
    bounds: tuple[float | None, float | None] | None = None
    note: str = ""

    @property
    def span(self) -> tuple[float, float]:
        estimate = self.estimate
        low, high = span_of([0, estimate.mean, estimate.low, estimate.high, *(self.bounds or ())], 0.15)
        return low if self.low is None else self.low, high if self.high is None else self.high

    @property
    def words(self) -> str:
        return f"{self.label}: {self.text}  {self.note}".strip()


class IntervalChart(Chart):
    picked = Signal(int)

    def __init__(self, empty_text: str = "") -> None:
        super().__init__(empty_text)
        self.rows: list[IntervalRow] = []

    def show_rows(self, rows: Sequence[IntervalRow], title: str = "") -> None:
        self.rows = list(rows)
        self.describe(title, [row.words for row in rows])
        self.updateGeometry()

    @property
    def is_empty(self) -> bool:
        return not self.rows

    def pick(self, index: int) -> None:
        self.picked.emit(index)

    def minimumSizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(line * 20, round(line * _ROW_LINES * (max(len(self.rows), 2) + bool(self.title))) + 12)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paint_plot(self, painter: QPainter, area: QRectF) -> list[Part]:
        metrics = self.fontMetrics()

        def column(texts: list[str], share: float) -> float:
            widest = max(map(metrics.horizontalAdvance, texts))
            return min(widest + MARGIN, area.width() * share) if widest else 0

        labels = column([row.label for row in self.rows], 0.3)
        figures = column([row.text for row in self.rows], 0.4)
        notes = column([row.note for row in self.rows], 0.2)
        height = min(area.height() / len(self.rows), metrics.height() * 2.5)
        parts = []
        for index, row in enumerate(self.rows):
            box = QRectF(area.left(), area.top() + index * height, area.width(), height)
            parts.append(Part(index, box, row.words))
            if index == self.chosen:
                painter.fillRect(box.adjusted(-6, 0, 6, 0), theme.colour("selection"))
            track = box.adjusted(labels + 4, 0, -figures - notes - MARGIN, 0)
            self.paint_text(painter, box.adjusted(0, 0, labels - box.width(), 0), row.label)
            self.paint_text(painter, QRectF(track.right() + MARGIN, box.top(), figures, height), row.text)
            self.paint_text(painter, box.adjusted(box.width() - notes, 0, 0, 0), row.note, "caption")
            _paint_track(painter, track, row)
        return parts


def _paint_track(painter: QPainter, track: QRectF, row: IntervalRow) -> None:
    axis, y, estimate = Axis(*row.span, track.left(), track.right()), track.center().y(), row.estimate
    painter.setPen(QPen(theme.colour("border"), 2))
    painter.drawLine(QLineF(track.left(), y, track.right(), y))
    if row.bounds:
        low, high = row.bounds
        left = track.left() if low is None else axis.place(low)
        right = track.right() if high is None else axis.place(high)
        shade = theme.tint("success", 1 if low == high else 0.25)
        painter.fillRect(QRectF(left - 1, y - 8, right - left + 2, 16), shade)
    if estimate.low is not None and estimate.high is not None:
        paint_whisker(painter, QLineF(axis.place(estimate.low), y, axis.place(estimate.high), y))
    paint_dot(painter, QPointF(axis.place(estimate.mean), y), "accent")
