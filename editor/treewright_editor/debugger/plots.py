"""The timeline's rows that plot numbers of the chosen agent."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from treewright.debugging.series import Series, is_number, values_in
from treewright.debugging.values import show_value
from treewright_editor import theme
from treewright_editor.preview.session import DebugSession

_ROW = 32
_COLOURS = ("blue", "green", "orange", "purple")


class Plots:
    def __init__(self, session: DebugSession) -> None:
        self._session = session
        self._series: dict[tuple[str, str], Series] = {}

    @property
    def height(self) -> int:
        return _ROW * len(self._session.plotted)

    def reading(self, scope: str, key: str) -> str:
        """The value at the cursor."""
        state = self._session.state
        value = values_in(state, scope).get(key) if state else None
        return f"{value:.6g}" if is_number(value) else show_value(value)

    def paint(
        self, painter: QPainter, area: QRectF, frames: tuple[int, int], x_of: Callable[[float], float]
    ) -> None:
        """Names and values go to the left of `area`."""
        track = self._session.track
        known = {name: series for name, series in self._series.items() if series.track is track}
        self._series = (
            {it: known.get(it) or Series(track, *it) for it in self._session.plotted} if track else {}
        )
        for position, ((scope, key), series) in enumerate(self._series.items()):
            box = QRectF(area.left(), area.top() + position * _ROW + 2, area.width(), _ROW - 2)
            painter.fillRect(box, theme.colour("canvas"))
            painter.setPen(theme.colour(_COLOURS[position % len(_COLOURS)]))
            label = QRectF(8, box.top(), box.left() - 10, box.height())
            lines = (f"{'self' if scope == 'owner' else 'bb'}.{key}", self.reading(scope, key))
            elide = painter.fontMetrics().elidedText
            text = "\n".join(elide(line, Qt.TextElideMode.ElideMiddle, int(label.width())) for line in lines)
            painter.drawText(label, Qt.AlignmentFlag.AlignVCenter, text)
            painter.save()
            painter.setClipRect(box)
            _paint_curve(painter, box, series.stretch(*frames), x_of)
            painter.restore()


def _paint_curve(
    painter: QPainter, box: QRectF, points: list[tuple[int, float]], x_of: Callable[[float], float]
) -> None:
    numbers = [value for _, value in points if not math.isnan(value)]
    if not numbers:
        return
    low, high = min(numbers), max(numbers)
    origin, scale = x_of(0), x_of(1) - x_of(0)

    def y_of(value: float) -> float:
        share = (value - low) / (high - low) if high > low else 0.5
        return box.bottom() - 3 - share * (box.height() - 6)

    for is_gap, run in groupby(points, lambda point: math.isnan(point[1])):
        if is_gap:
            continue
        corners: list[QPointF] = []
        # A pixel's column keeps its extremes, so a spike shows at any zoom. A value holds until the next.
        for x, column in groupby(run, lambda point: round(origin + point[0] * scale)):
            values = [value for _, value in column]
            held = corners[-1].y() if corners else y_of(values[0])
            corners += [QPointF(x, y) for y in (held, *map(y_of, (min(values), max(values), values[-1])))]
        painter.drawPolyline(QPolygonF([*corners, corners[-1] + QPointF(1, 0)]))
    painter.setPen(theme.colour("caption"))
    for value, edge in ((high, Qt.AlignmentFlag.AlignTop), (low, Qt.AlignmentFlag.AlignBottom)):
        painter.drawText(box.adjusted(0, 0, -3, 0), edge | Qt.AlignmentFlag.AlignRight, f"{value:.6g}")
