"""Vector icons that take their colour from the theme each time they are drawn."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from importlib import resources

from PySide6.QtCore import QByteArray, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from treewright.nodetypes import NodeType
from treewright_editor import theme


@cache
def _shapes() -> dict[str, str]:
    sheet = resources.files(__name__).joinpath("icons.svg").read_text(encoding="utf-8")
    return dict(re.findall(r'<symbol id="(\w+)">(.*)</symbol>', sheet))


def names() -> list[str]:
    return list(_shapes())


@lru_cache(maxsize=1024)
def _renderer(name: str, ink: str, paper: str) -> QSvgRenderer:
    shapes = _shapes()[name].replace("currentColor", ink).replace("white", paper)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><g fill="none" stroke="{ink}" '
        f'stroke-width="2" stroke-linecap="round" stroke-linejoin="round">{shapes}</g></svg>'
    )
    return QSvgRenderer(QByteArray(svg.encode()))


def paint_icon(painter: QPainter, name: str, rect: QRectF, ink: QColor) -> None:
    _renderer(name, ink.name(), theme.hex_colour("card")).render(painter, rect)


class _ThemedEngine(QIconEngine):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name = name
        self._colour = colour
        self._clones: list[QIconEngine] = []
        self._pixmaps: dict[tuple[int, int, QIcon.Mode, bool], QPixmap] = {}

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        disabled = mode == QIcon.Mode.Disabled
        ink = theme.mix("window", "text", 0.32) if disabled else theme.colour(self._colour)
        side = min(rect.width(), rect.height())
        square = QRectF(0, 0, side, side)
        square.moveCenter(QRectF(rect).center())
        paint_icon(painter, self._name, square, ink)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        key = (size.width(), size.height(), mode, theme.is_dark())
        if key not in self._pixmaps:
            pixmap = self._pixmaps[key] = QPixmap(size)
            if not pixmap.isNull():
                pixmap.fill(Qt.GlobalColor.transparent)
                with QPainter(pixmap) as painter:
                    self.paint(painter, pixmap.rect(), mode, state)
        return QPixmap(self._pixmaps[key])

    def clone(self) -> QIconEngine:
        # PySide does not hand a clone over to Qt, so it has to be kept alive here.
        self._clones.append(_ThemedEngine(self._name, self._colour))
        return self._clones[-1]


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """The named icon in a named colour of the theme."""
    if name not in _shapes():
        raise KeyError(f"there is no icon called {name}")
    return QIcon(_ThemedEngine(name, colour))


def icon_name(node_type: NodeType | None) -> str:
    """A type's own icon where it names one that exists, else that of its kind."""
    if node_type is None:
        return "unknown"
    return node_type.icon if node_type.icon in _shapes() else node_type.kind.value


def family(node_type: NodeType | None) -> str:
    """The name of the colour that a type's icon has."""
    if node_type is None:
        return "error"
    if node_type.is_machine:
        return "machine"
    return "subtree" if node_type.runs_tree else node_type.kind.value


def type_icon(node_type: NodeType | None) -> QIcon:
    return icon(icon_name(node_type), family(node_type))


def status_mark(status: str) -> tuple[str, str]:
    """The names of its shape and its colour."""
    return f"status_{status}", "idle" if status == "turned_away" else status


def status_icon(status: str) -> QIcon:
    return icon(*status_mark(status))


def app_icon() -> QIcon:
    result = QIcon()
    for side in (32, 256):
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(side / 32, side / 32)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.COLOURS["accent"][0]))
            painter.drawRoundedRect(QRectF(1, 1, 30, 30), 7, 7)
            paint_icon(painter, "tree", QRectF(5, 4.5, 22, 22), QColor("white"))
        result.addPixmap(pixmap)
    return result
