"""Two teams side by side: a bar and a 95% interval for each, in every statistic."""

from __future__ import annotations

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from treewright.experiments.estimates import Estimate
from treewright_editor import theme
from treewright_editor.charts.chart import LEFT, MARGIN, RIGHT, Chart, Part, paint_whisker
from treewright_editor.i18n import tr, translatable
from treewright_samples.soccer.matches.report import show_chance, show_number
from treewright_samples.soccer.matches.results import SHARES, Comparison

TITLES = {
    "wins": translatable("Wins"),
    "goals": translatable("Goals"),
    "shots": translatable("Shots"),
    "passes": translatable("Passes"),
    "completed": translatable("Completed"),
    "completion": translatable("Completion"),
    "possession": translatable("Possession"),
}
# Not red and blue: each team wears both in turn.
_COLOURS = ("teal", "orange")


def _paled(name: str) -> QColor:
    """Pale enough for the interval to show on top of it."""
    return theme.tint(name, 0.6)


def _figures(statistic: str, estimate: Estimate) -> str:
    text = show_number(statistic, estimate.mean)
    if estimate.low is None or estimate.high is None:
        return text
    low, high = show_number(statistic, estimate.low), show_number(statistic, estimate.high)
    return tr("{mean}  ({low} to {high})").format(mean=text, low=low, high=high)


def _chance(row: Comparison) -> str:
    return tr("Could be chance") if row.difference.could_be_chance else tr("Unlikely to be chance")


class ComparisonChart(Chart):
    def __init__(self) -> None:
        super().__init__(tr("Results appear here as matches end."))
        self.teams = ("", "")
        self.rows: dict[str, Comparison] = {}
        self.setAccessibleName(tr("Match statistics"))

    def show_rows(self, teams: tuple[str, str], rows: dict[str, Comparison]) -> None:
        self.teams, self.rows = teams, rows
        self.setAccessibleDescription(
            "\n".join(
                f"{tr(TITLES[name])}: {teams[0]} {_figures(name, row.home)}, "
                f"{teams[1]} {_figures(name, row.away)}. {_chance(row)}"
                for name, row in rows.items()
            )
        )
        self.update()

    def minimumSizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(line * 42, round(line * 2.7 * (len(TITLES) + 1)))

    @property
    def is_empty(self) -> bool:
        return not self.rows

    def paint_plot(self, painter: QPainter, area: QRectF) -> list[Part]:
        area.setHeight(area.height() / (len(self.rows) + 1))
        self._paint_legend(painter, area)
        for name, row in self.rows.items():
            area.translate(0, area.height())
            self._paint_row(painter, area, name, row)
        return []

    def _paint_legend(self, painter: QPainter, area: QRectF) -> None:
        metrics = self.fontMetrics()
        x = area.left()
        for team, colour in zip(self.teams, _COLOURS, strict=True):
            name = metrics.elidedText(team, Qt.TextElideMode.ElideMiddle, round(area.width() / 4))
            painter.fillRect(QRectF(x, area.center().y() - 5, 10, 10), _paled(colour))
            painter.setPen(theme.colour("text"))
            painter.drawText(QRectF(x + 16, area.top(), area.width(), area.height()), LEFT, name)
            x += metrics.horizontalAdvance(name) + 36
        painter.setPen(theme.colour("caption"))
        painter.drawText(area, RIGHT, tr("Per match, with 95% intervals"))

    def _paint_row(self, painter: QPainter, area: QRectF, name: str, row: Comparison) -> None:
        width_of = self.fontMetrics().horizontalAdvance
        line = self.fontMetrics().height()
        title_width = max(width_of(tr(title)) for title in TITLES.values()) + MARGIN
        figures_width = width_of(_figures("wins", Estimate(1, 0.9, 1))) + 2 * MARGIN
        chance_width = width_of(tr("Unlikely to be chance"))
        bars_width = area.width() - title_width - figures_width - chance_width
        painter.setPen(theme.colour("grid"))
        painter.drawLine(area.topLeft(), area.topRight())
        painter.setPen(theme.colour("text"))
        painter.drawText(area, LEFT, tr(TITLES[name]))
        sides = (row.home, row.away)
        most = 1 if name in SHARES else max(side.high or side.mean for side in sides) or 1
        notes = (
            (_chance(row), "caption" if row.difference.could_be_chance else "text"),
            (show_chance(row.difference.p), "caption"),
        )
        for index, estimate in enumerate(sides):
            lane = QRectF(area.left() + title_width, area.center().y() + (index - 1) * line, bars_width, line)
            self._paint_bar(painter, lane, estimate, most, _COLOURS[index])
            lane.translate(bars_width + MARGIN, 0)
            lane.setWidth(area.right() - lane.left())
            painter.setPen(theme.colour("text"))
            painter.drawText(lane, LEFT, _figures(name, estimate))
            painter.setPen(theme.colour(notes[index][1]))
            painter.drawText(lane.adjusted(figures_width - MARGIN, 0, MARGIN, 0), LEFT, notes[index][0])

    def _paint_bar(
        self, painter: QPainter, lane: QRectF, estimate: Estimate, most: float, colour: str
    ) -> None:
        scale = lane.width() / most
        bar = QRectF(lane.left(), lane.top() + 2, max(1, estimate.mean * scale), lane.height() - 4)
        painter.fillRect(bar, _paled(colour))
        if estimate.low is not None and estimate.high is not None:
            y = lane.center().y()
            ends = [lane.left() + value * scale for value in (estimate.low, estimate.high)]
            paint_whisker(painter, QLineF(ends[0], y, ends[1], y))
