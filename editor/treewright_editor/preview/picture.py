"""The picture of the world: it pans and zooms, picks agents, and passes the user's input on."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from treewright.debugging.history import Message
from treewright.model import Json
from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.preview.labelling import Label, Labeller, paint_labels
from treewright_editor.preview.notices import sent_text
from treewright_editor.preview.painting import Layers, ScenePainter, actor_at, body_of
from treewright_editor.preview.session import DebugSession

_KEYS = {
    Qt.Key.Key_Up: "up",
    Qt.Key.Key_Down: "down",
    Qt.Key.Key_Left: "left",
    Qt.Key.Key_Right: "right",
    Qt.Key.Key_Space: "space",
}
_MARGIN = 6
_HEADLINE = 24
_ZOOMS = (0.5, 40.0)


class Picture(QWidget):
    agent_clicked = Signal(int)

    def __init__(self, session: DebugSession) -> None:
        super().__init__()
        self._session = session
        # The world's tool that the pointer holds, or "".
        self.tool = ""
        self.follows = False
        self._scene: Message | None = None
        self._layers = Layers(session.history.layer)
        self._labeller = Labeller(self._title_of)
        self._past = False
        # Relative to a view of the whole world, and the world point in the middle (None: its centre).
        self._zoom = 1.0
        self._centre: QPointF | None = None
        self._panned_from: QPointF | None = None
        self._pressed = False
        self._held: set[str] = set()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(160, 120)
        self.setAccessibleName(tr("The world"))
        session.began.connect(self._forget_layers)
        session.updated.connect(self._refresh)
        session.agent_chosen.connect(self.update)
        theme.signals.changed.connect(self.update)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(400, 360)

    def fit(self) -> None:
        self._zoom, self._centre = 1.0, None
        self.update()

    def hold(self, tool: str) -> None:
        self.tool = tool
        self.setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)

    def to_screen(self) -> QTransform:
        width, height = self._session.history.world.get("size", (1, 1))
        room = QRectF(self.rect()).adjusted(_MARGIN, _HEADLINE, -_MARGIN, -_MARGIN)
        scale = self._zoom * min(room.width() / width, room.height() / height)
        centre = QPointF(width / 2, height / 2) if self._centre is None else self._centre
        shift = room.center() - centre * scale
        return QTransform(scale, 0, 0, scale, shift.x(), shift.y())

    def _to_world(self, point: QPointF) -> QPointF:
        return self.to_screen().inverted()[0].map(point)

    def _body(self) -> tuple[QPointF, float] | None:
        agent = self._session.agent
        return body_of(self._scene["shapes"], agent) if self._scene and agent is not None else None

    def labels(self) -> list[Label]:
        room = self.rect().adjusted(0, _HEADLINE, 0, 0)
        return self._labeller.arrange(self._scene["shapes"] if self._scene else (), self.to_screen(), room)

    def _title_of(self, running: Json) -> str:
        """As on the node's card. A node that an edit has since removed goes by its name."""
        tree, key, name = running
        charts = reversed(self._session.history.charts.values())
        node = next((it.by_key[key] for it in charts if key in it.by_key and it[1].tree == tree), None)
        return node.title(tr) if node else str(name)

    def _forget_layers(self) -> None:
        self._layers = Layers(self._session.history.layer)

    def _refresh(self) -> None:
        scene, past = self._session.history.scene_at(self._session.frame), self._session.cursor is not None
        if scene is not self._scene or past or self._past:
            self._scene, self._past = scene, past
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._scene is None:
                painter.fillRect(self.rect(), theme.colour("canvas"))
                return
            background = QColor(str(self._scene.get("background") or "#20242c"))
            ink = QColor("#f2f4f8" if background.lightness() < 140 else "#1f2430")
            body = self._body()
            if body and self.follows:
                self._centre = body[0]
            to_screen = self.to_screen()
            painter.fillRect(self.rect(), background)
            ScenePainter(painter, to_screen, QRectF(self.rect()), self._layers).paint(self._scene["shapes"])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if body:
                radius = max(4.0, body[1] * to_screen.m11()) + 4
                for colour, width in ((background, 4), (ink, 1.8)):
                    painter.setPen(QPen(colour, width))
                    painter.drawEllipse(to_screen.map(body[0]), radius, radius)
            paint_labels(painter, self.labels(), background, ink)
            background.setAlpha(210)
            self._paint_headline(painter, sent_text(self._scene, "headline"), background, ink)

    def _paint_headline(self, painter: QPainter, headline: str, background: QColor, ink: QColor) -> None:
        session = self._session
        strip = QRectF(0, 0, self.width(), _HEADLINE)
        painter.fillRect(strip, background)
        strip.adjust(8, 0, -8, 0)
        middle = Qt.AlignmentFlag.AlignVCenter
        if self._past:
            ago = (session.history.last_frame - session.frame) * session.history.seconds_a_frame
            label = tr("{seconds:.1f} s ago").format(seconds=ago)
            painter.setPen(QPen(QColor("#f2c14e"), 2))
            painter.drawRect(QRectF(self.rect()).adjusted(1, 1, -1, -1))
            painter.drawText(strip, middle | Qt.AlignmentFlag.AlignRight, label)
            strip.setRight(strip.right() - painter.fontMetrics().horizontalAdvance(label) - 8)
        painter.setPen(ink)
        shown = painter.fontMetrics().elidedText(headline, Qt.TextElideMode.ElideRight, int(strip.width()))
        painter.drawText(strip, middle | Qt.AlignmentFlag.AlignLeft, shown)

    def _input(self, kind: str, **fields: object) -> None:
        if self._session.in_preview:
            self._session.send("input", kind=kind, **fields)

    def _pointer(self, kind: str, event: QMouseEvent) -> None:
        point = self._to_world(event.position())
        self._input(kind, name=self.tool, x=round(point.x(), 2), y=round(point.y(), 2))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            self._panned_from = event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            return
        if self._scene and not self.tool:
            point = self._to_world(event.position())
            actor = actor_at(self._scene["shapes"], point, self.to_screen().m11())
            if actor is not None:
                self.agent_clicked.emit(actor)
        # The past cannot be changed.
        self._pressed = self._session.cursor is None
        if self._pressed:
            self._pointer("press", event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._panned_from is not None:
            self._shift(self._to_world(self._panned_from) - self._to_world(event.position()))
            self._panned_from = event.position()
        elif self._pressed:
            self._pointer("drag", event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            self._panned_from = None
            self.hold(self.tool)
        elif self._pressed:
            self._pressed = False
            self._pointer("release", event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        under_pointer = self._to_world(event.position())
        self._zoom = max(_ZOOMS[0], min(_ZOOMS[1], self._zoom * 1.0015 ** event.angleDelta().y()))
        self._shift(under_pointer - self._to_world(event.position()))

    def _shift(self, by: QPointF) -> None:
        width, height = self._session.history.world.get("size", (1, 1))
        centre = (QPointF(width / 2, height / 2) if self._centre is None else self._centre) + by
        self._centre = QPointF(max(0, min(width, centre.x())), max(0, min(height, centre.y())))
        self.update()

    def event(self, event: QEvent) -> bool:
        # Plain keys steer the world, even where a command has the same shortcut.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _key_name(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        name = _key_name(event)
        if not name:
            super().keyPressEvent(event)
        elif name not in self._held:
            self._held.add(name)
            self._input("key", name=name, value=True)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._let_go({_key_name(event, with_modifiers=True)})

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._let_go(set(self._held))
        super().focusOutEvent(event)

    def _let_go(self, names: set[str]) -> None:
        for name in sorted(names & self._held):
            self._held.remove(name)
            self._input("key", name=name, value=False)


def _key_name(event: QKeyEvent, with_modifiers: bool = False) -> str:
    modifier = Qt.KeyboardModifier
    commanding = modifier.ControlModifier | modifier.AltModifier | modifier.MetaModifier
    if event.modifiers() & commanding and not with_modifiers:
        return ""
    code = event.key()
    named = next((name for key, name in _KEYS.items() if key == code), "")
    return named or (chr(code).lower() if 0x20 < code < 0x7F else "")
