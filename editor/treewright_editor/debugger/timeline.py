"""The timeline: which leaf ran when, with events, requests and blackboard changes under it."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from treewright.debugging.chart import ChartNode
from treewright.debugging.history import MOST_SECONDS
from treewright.debugging.track import Span, Track
from treewright.debugging.values import show_value
from treewright.debugging.wording import one_line
from treewright_editor import theme
from treewright_editor.debugger.plots import Plots
from treewright_editor.i18n import tr, translatable
from treewright_editor.preview.session import DebugSession

_RULER = 18
_MARK_ROW = 13
_RIGHT = 10
_LEAST_HEIGHT = _RULER + 20 + 3 * _MARK_ROW + 4
_SECONDS_SHOWN = 20.0
_PALETTE = ("blue", "green", "orange", "purple", "teal", "red", "yellow")
_MARKS = {
    "event": (translatable("Events"), "orange"),
    "request": (translatable("Requests"), "teal"),
    "change": (translatable("Blackboard"), "purple"),
}
_ENDINGS = {
    "success": translatable("succeeded"),
    "failure": translatable("failed"),
    "aborted": translatable("aborted"),
}
_REPAINT_MILLISECONDS = 50


class Timeline(QWidget):
    leaf_activated = Signal(object)

    def __init__(self, session: DebugSession) -> None:
        super().__init__()
        self._session = session
        self.plots = Plots(session)
        self.seconds_shown = _SECONDS_SHOWN
        # The frame at the right edge, while the user looks at the past.
        self._end: float | None = None
        self._anchor: int | None = None
        self._dragging = False
        self._colours: dict[str, str] = {}
        self._font = self.font()
        self._font.setPointSizeF(self._font.pointSizeF() * 0.85)
        names = [tr("Running"), *(tr(name) for name, _ in _MARKS.values())]
        self._gutter = 14 + max(map(self.fontMetrics().horizontalAdvance, names))
        self._repaint = QTimer(self, singleShot=True, interval=_REPAINT_MILLISECONDS)
        self._repaint.timeout.connect(self.update)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumHeight(_LEAST_HEIGHT + self.plots.height)
        self.setAccessibleName(tr("Timeline"))
        session.updated.connect(self._on_update)
        session.stretch_changed.connect(self.update)
        theme.signals.changed.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(400, self.minimumHeight() + 10)

    # Frames and pixels.

    @property
    def _frames_shown(self) -> float:
        return self.seconds_shown / self._session.history.seconds_a_frame

    def _start(self) -> float:
        history = self._session.history
        end = history.last_frame if self._end is None else min(self._end, history.last_frame)
        return max(history.first_frame, end - self._frames_shown)

    def _scale(self) -> float:
        return max(1, self.width() - self._gutter - _RIGHT) / self._frames_shown

    def x_of(self, frame: float) -> float:
        return self._gutter + (frame - self._start()) * self._scale()

    def frame_at(self, x: float) -> int:
        """A frame is drawn as the time that leads up to it."""
        history = self._session.history
        frame = math.ceil(self._start() + (x - self._gutter) / self._scale() - 1e-6)
        return max(history.first_frame, min(history.last_frame, frame))

    def _on_update(self) -> None:
        session = self._session
        self.setMinimumHeight(_LEAST_HEIGHT + self.plots.height)
        if session.cursor is None and not self._dragging:
            self._end = None
        else:
            start = self._start()
            self._end = max(session.frame, min(start, session.frame) + self._frames_shown)
        if not session.playing:
            self.update()
        elif not self._repaint.isActive():
            self._repaint.start()

    def _lane(self) -> QRectF:
        height = min(64, self.height() - _RULER - 3 * _MARK_ROW - 6 - self.plots.height)
        return QRectF(self._gutter, _RULER + 1, self.width() - self._gutter - _RIGHT, height)

    def _mark_top(self, position: int) -> float:
        return self._lane().bottom() + 2 + position * _MARK_ROW

    # Painting.

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("panel"))
            painter.setFont(self._font)
            lane, track = self._lane(), self._session.track
            painter.fillRect(lane, theme.colour("canvas"))
            painter.setPen(theme.colour("caption"))
            left = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
            painter.drawText(QRectF(8, lane.top(), self._gutter, lane.height()), left, tr("Running"))
            for position, (name, _) in enumerate(_MARKS.values()):
                painter.drawText(QRectF(8, self._mark_top(position), self._gutter, _MARK_ROW), left, tr(name))
            self._paint_ruler(painter)
            area = QRectF(lane.left(), self._mark_top(len(_MARKS)), lane.width(), self.plots.height)
            frames = self.frame_at(lane.left()), self.frame_at(lane.right())
            self.plots.paint(painter, area, frames, self.x_of)
            painter.setClipRect(QRectF(lane.left(), 0, lane.width() + 1, self.height()))
            if track:
                self._paint_lane(painter, track)
                for position, (kind, (_, colour)) in enumerate(_MARKS.items()):
                    self._paint_marks(painter, track.marks[kind], self._mark_top(position), colour)
            self._paint_selection(painter)
            painter.setClipping(False)
            self._paint_halts(painter)
            if self._session.history.last_frame:
                self._paint_cursor(painter)

    def _paint_ruler(self, painter: QPainter) -> None:
        history = self._session.history
        pace = history.seconds_a_frame
        least = 64 / self._scale() * pace
        power = 10 ** math.floor(math.log10(least))
        gap = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
        origin = history.time_of(0)
        first = math.ceil((origin + self._start() * pace) / gap - 1e-9)
        for count in range(first, first + int(self.seconds_shown / gap) + 1):
            frame = (count * gap - origin) / pace
            x = round(self.x_of(frame))
            painter.fillRect(x, 5, 1, _RULER - 5, theme.colour("border"))
            # The marks are evenly spaced in frames, but a replayed finding may jump in time between them.
            label = f"{round(history.time_of(frame + 1e-9), 6) + 0:.6g} s"
            if x + 4 + painter.fontMetrics().horizontalAdvance(label) < self.width():
                painter.drawText(x + 4, _RULER - 5, label)

    def _colour(self, leaf: ChartNode) -> str:
        return self._colours.setdefault(leaf.key, _PALETTE[len(self._colours) % len(_PALETTE)])

    def _paint_lane(self, painter: QPainter, track: Track) -> None:
        lane, start, scale = self._lane(), self._start(), self._scale()
        fills = {name: (theme.mix("panel", name, 0.3), theme.colour(name)) for name in _PALETTE}
        painter.setPen(theme.colour("text"))
        position = bisect_left(track.spans, start, key=lambda span: span.last)
        while position < len(track.spans):
            span = track.spans[position]
            left = max(lane.left(), round(self._gutter + (span.first - 1 - start) * scale))
            right = max(left + 1, round(self._gutter + (span.last - start) * scale))
            if left > lane.right():
                break
            self._paint_span(painter, span, QRectF(left, lane.top(), right - left, lane.height()), fills)
            # Spans that would share this one's last pixel are skipped.
            after = start + (right - self._gutter) / scale
            position = bisect_left(track.spans, after, position + 1, key=lambda span: span.last)

    def _paint_span(
        self, painter: QPainter, span: Span, box: QRectF, fills: dict[str, tuple[QColor, QColor]]
    ) -> None:
        leaves = span.leaves[: max(1, int(box.height() // 9))]
        height = box.height() / len(leaves)
        for position, leaf in enumerate(leaves):
            soft, strong = fills[self._colour(leaf)]
            part = QRectF(box.left(), box.top() + position * height, box.width() - (box.width() > 4), height)
            painter.fillRect(part, soft if box.width() > 4 else strong)
            painter.fillRect(QRectF(part.left(), part.bottom() - 2, part.width(), 2), strong)
            if part.width() > 24:
                room = part.adjusted(4, 0, -2, -2)
                label = painter.fontMetrics().elidedText(
                    leaf.title(tr), Qt.TextElideMode.ElideRight, int(room.width())
                )
                painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, label)

    def _paint_marks(self, painter: QPainter, frames: Sequence[int], top: float, colour: str) -> None:
        start, scale, ink = self._start(), self._scale(), theme.colour(colour)
        width = max(2.0, scale - (scale > 4))
        runs: list[list[float]] = []
        position, stop = bisect_left(frames, start), start + self._frames_shown + 1
        while position < len(frames) and frames[position] <= stop:
            x = self._gutter + (frames[position] - 1 - start) * scale
            if runs and x <= runs[-1][1] + 0.5:
                runs[-1][1] = x + width
            else:
                runs.append([x, x + width])
            position = bisect_left(frames, frames[position] + 1.5 / scale, position + 1)
        for left, right in runs:
            painter.fillRect(QRectF(left, top + 3, right - left, _MARK_ROW - 6), ink)

    def _paint_selection(self, painter: QPainter) -> None:
        if self._session.selection:
            first, last = self._session.selection
            box = QRectF(QPointF(self.x_of(first - 1), 0), QPointF(self.x_of(last), self.height() - 1))
            painter.fillRect(box, theme.tint("accent", 0.18))
            painter.setPen(theme.colour("accent"))
            painter.drawRect(box)

    def _paint_halts(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("breakpoint"))
        start, notes = self._start(), self._session.history.notes
        halts = {note["frame"] for note in notes if note["type"] != "log" and note["frame"] >= start}
        for x in {round(self.x_of(frame)) for frame in halts}:
            painter.drawEllipse(QPointF(x, _RULER - 3), 3, 3)

    def _paint_cursor(self, painter: QPainter) -> None:
        x, colour = round(self.x_of(self._session.frame)), theme.colour("text")
        if self._gutter <= x <= self.width():
            painter.setPen(QPen(colour, 1.5))
            painter.drawLine(QPointF(x, 4), QPointF(x, self.height()))
            painter.setBrush(colour)
            painter.drawPolygon(QPolygonF([QPointF(x - 4, 2), QPointF(x + 4, 2), QPointF(x, 8)]))

    # The pointer and the keys.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragging = True
            self._end = self._start() + self._frames_shown
            selecting = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._anchor = self.frame_at(event.position().x()) if selecting else None
            self._session.select_stretch(None)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            frame = self.frame_at(event.position().x())
            self._session.seek(frame)
            if self._anchor is not None:
                self._session.select_stretch((self._anchor, frame))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        track = self._session.track
        if track and (span := track.span_at(self.frame_at(event.position().x()))):
            self.leaf_activated.emit(span.leaves[0])

    def wheelEvent(self, event: QWheelEvent) -> None:
        history, delta = self._session.history, event.angleDelta()
        start, share = self._start(), (event.position().x() - self._gutter) / self._lane().width()
        if delta.x() or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            start -= (delta.x() or delta.y()) / self._scale()
        else:
            pointed = start + share * self._frames_shown
            seconds = self.seconds_shown / 1.002 ** delta.y()
            self.seconds_shown = max(history.seconds_a_frame * 12, min(MOST_SECONDS, seconds))
            start = pointed - share * self._frames_shown
        self._end = max(start, history.first_frame) + self._frames_shown
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session, key = self._session, event.key()
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            direction = 1 if key == Qt.Key.Key_Right else -1
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                seek_change(session, direction)
            else:
                session.step(direction)
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            session.seek(session.history.first_frame if key == Qt.Key.Key_Home else None)
        elif key == Qt.Key.Key_Escape:
            session.select_stretch(None)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(
                event.globalPos(), theme.plain_tooltip(self.describe(QPointF(event.pos()))), self
            )
            return True
        return super().event(event)

    def describe(self, point: QPointF) -> str:
        track, frame = self._session.track, self.frame_at(point.x())
        row = math.floor((point.y() - self._mark_top(0)) / _MARK_ROW)
        if track and 0 <= row < len(_MARKS):
            return self._describe_mark(track, list(_MARKS)[row], frame)
        span = track.span_at(frame) if track and point.y() > _RULER else None
        if track is None or span is None:
            return tr("Drag to go back in time. Shift-drag selects a stretch, and the wheel zooms.")
        seconds = (span.last - span.first + 1) * self._session.history.seconds_a_frame
        text = f"{', '.join(leaf.title(tr) for leaf in span.leaves)}: {seconds:.2f} s"
        lines = [f"{text}, {tr(_ENDINGS[span.ending])}" if span.ending else text]
        # A stretch that failed says why wherever it is pointed at.
        ticks = [track.at(frame), track.at(span.last) if span.ending == "failure" else None]
        said = {node: (tick.chart[node], reason) for tick in ticks if tick for node, reason in tick.reasons}
        lines += [f"{node.title(tr)}: {one_line(reason)}" for node, reason in said.values()]
        return "\n".join(lines[:12])

    def _describe_mark(self, track: Track, kind: str, frame: int) -> str:
        frames = track.marks[kind]
        position = bisect_left(frames, frame)
        near = min(frames[max(0, position - 1) : position + 1], key=lambda f: abs(f - frame), default=None)
        tick = track.at(near) if near is not None and abs(near - frame) * self._scale() <= 6 else None
        if tick is None:
            return ""
        changes = [(f"{key} =", tick.blackboard.get(key)) for key in tick.changed]
        pairs = {"event": tick.events, "request": tick.requests, "change": changes}[kind]
        return "\n".join(f"{name} {show_value(data)}" for name, data in pairs[:12])


def seek_change(session: DebugSession, direction: int) -> None:
    """Go to the nearest frame, before or after, in which the agent took up another leaf."""
    starts = [span.first for span in session.track.spans] if session.track else []
    position = bisect_left(starts, session.frame + (direction > 0)) - (direction < 0)
    if position >= 0:
        session.seek(starts[position] if position < len(starts) else None)
