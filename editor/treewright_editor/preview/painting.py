"""Painting a world's scene (see `treewright.worlds.scene`), and finding the body under a point."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QPainter,
    QPen,
    QPixmap,
    QPolygonF,
    QStaticText,
    QTextOption,
    QTransform,
)

from treewright.model import Json

Shape = Sequence[Json]

# A crowd of small bodies is stamped from ready-made pictures, which is many times faster.
_CROWD = 24
_LARGEST_STAMP = 24
_HEADINGS = 32
_SMALLEST_BODY = 1.5
_SMALLEST_WITH_BAR = 3
_CLICK_PIXELS = 12
_LAYERS_KEPT = 4
MALFORMED = (TypeError, ValueError, IndexError, KeyError, OverflowError, AttributeError)
_NOSE = QPolygonF([QPointF(0.95, 0), QPointF(-0.09, 0.49), QPointF(-0.09, -0.49)])
_BAR_BACK = QColor(0, 0, 0, 150)
_BAR_COLOURS = (QColor("#f0605a"), QColor("#f2c14e"), QColor("#5fd38d"))


@lru_cache(maxsize=1024)
def _brush(colour: str) -> QBrush:
    return QBrush(QColor(colour)) if colour else QBrush()


@lru_cache(maxsize=1024)
def _pen(colour: str, width: float = 1, dashed: bool = False) -> QPen:
    if not colour:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    pen.setCosmetic(True)
    return pen


def _polygon(flat: Sequence[float]) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in zip(flat[::2], flat[1::2], strict=False)])


def _draw_body(painter: QPainter, centre: QPointF, radius: float, heading: float, fill: str) -> None:
    painter.setPen(_pen("#70000000") if radius > 3 else _pen(""))
    painter.setBrush(_brush(fill))
    painter.drawEllipse(centre, radius, radius)
    if radius > 2.5:
        x, y = radius * math.cos(heading), radius * math.sin(heading)
        painter.setPen(_pen(""))
        painter.setBrush(_nose_brush(fill))
        painter.drawPolygon(QTransform(x, y, -y, x, centre.x(), centre.y()).map(_NOSE))


@lru_cache(maxsize=64)
def _nose_brush(fill: str) -> QBrush:
    return _brush("#e6ffffff" if QColor(fill).lightness() < 205 else "#b0000000")


@lru_cache(maxsize=256)
def _lettering(text: str, size: float) -> tuple[QFont, QStaticText, QPointF]:
    """A text laid out once, and the offset from its middle to its corner."""
    font, label = QFont(), QStaticText(text.replace("\n", "\u2028"))
    font.setPixelSize(max(1, min(200, round(size))))
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setTextOption(QTextOption(Qt.AlignmentFlag.AlignHCenter))
    label.prepare(QTransform(), font)
    return font, label, QPointF(label.size().width(), label.size().height()) / -2


def text_box(centre: QPointF, text: str, size: float) -> QRect:
    """What a "text" shape covers on the screen."""
    to_corner = _lettering(str(text), size)[2]
    return QRectF(centre + to_corner, centre - to_corner).toRect()


@lru_cache(maxsize=48)
def _stamps(fill: str, radius: float, ratio: float) -> tuple[int, list[QPixmap]]:
    half = math.ceil(radius) + 1
    stamps = []
    for turn in range(_HEADINGS):
        stamp = QPixmap(math.ceil(2 * half * ratio), math.ceil(2 * half * ratio))
        stamp.setDevicePixelRatio(ratio)
        stamp.fill(Qt.GlobalColor.transparent)
        with QPainter(stamp) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _draw_body(painter, QPointF(half, half), radius, turn * math.tau / _HEADINGS, fill)
        stamps.append(stamp)
    return half, stamps


def _batched(shapes: Sequence[Shape]) -> list[Shape]:
    """The same shapes, with consecutive rectangles of one style merged into one "rects"."""
    batched: list[Shape] = []
    for shape in shapes:
        try:
            if shape[0] != "rect":
                batched.append(shape)
                continue
            _, x, y, width, height, fill, line = shape
            last: Shape = batched[-1] if batched else ("",)
            if last[0] == "rects" and last[2] == fill and last[3] == line:
                last[1].append(QRectF(x, y, width, height))
            else:
                batched.append(("rects", [QRectF(x, y, width, height)], fill, line))
        except MALFORMED:
            continue
    return batched


class Layers:
    """The pictures of a run's still layers. One is painted again only when the view moves."""

    def __init__(self, shapes_of: Callable[[int], Sequence[Shape]]) -> None:
        self._shapes = lru_cache(_LAYERS_KEPT)(lambda layer_id: _batched(shapes_of(layer_id)))
        self._pictures: dict[int, tuple[object, QPixmap]] = {}

    def picture(self, layer_id: int, to_screen: QTransform, visible: QRectF, ratio: float) -> QPixmap:
        view = (to_screen, visible, ratio)
        kept = self._pictures.pop(layer_id, None)
        if kept is None or kept[0] != view:
            picture = QPixmap((visible.size() * ratio).toSize())
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                ScenePainter(painter, to_screen, visible).paint_batched(self._shapes(layer_id))
            kept = (view, picture)
        self._pictures[layer_id] = kept
        if len(self._pictures) > _LAYERS_KEPT:
            del self._pictures[next(iter(self._pictures))]
        return kept[1]


class ScenePainter:
    def __init__(
        self, painter: QPainter, to_screen: QTransform, visible: QRectF, layers: Layers | None = None
    ) -> None:
        """`to_screen` only scales and shifts; `visible` is in screen pixels."""
        self._layers = layers
        self._painter = painter
        self._to_screen = to_screen
        self._visible = visible

    def paint(self, shapes: Sequence[Shape]) -> None:
        self.paint_batched(_batched(shapes))

    def paint_batched(self, shapes: Sequence[Shape]) -> None:
        painter = self._painter
        drawers = {"rects": self._rects, "circle": self._circle, "wedge": self._wedge, "line": self._line}
        on_screen = {"text": self._text, "bodies": self._bodies, "layer": self._layer}
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        in_pixels = None
        for shape in shapes:
            # A recording may come from anywhere; one bad shape should not blank the picture.
            with suppress(*MALFORMED):
                kind = shape[0]
                if kind == "label":
                    # These go over all else: see `labelling`.
                    continue
                if in_pixels != (kind in on_screen):
                    in_pixels = kind in on_screen
                    painter.setTransform(QTransform() if in_pixels else self._to_screen)
                draw: Json = self._filled if kind == "polygon" else on_screen.get(kind) or drawers[kind]
                draw(*shape[1:])
        painter.restore()

    def _style(self, fill: str, line: str) -> None:
        self._painter.setBrush(_brush(fill))
        self._painter.setPen(_pen(line))

    def _layer(self, layer_id: int) -> None:
        if self._layers is not None:
            ratio = self._painter.device().devicePixelRatioF()
            self._painter.drawPixmap(
                0, 0, self._layers.picture(layer_id, self._to_screen, self._visible, ratio)
            )

    def _rects(self, boxes: list[QRectF], fill: str, line: str) -> None:
        self._style(fill, line)
        # Upright edges need no smoothing, which is slow on large areas.
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self._painter.drawRects(boxes)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _circle(self, x: float, y: float, radius: float, fill: str, line: str) -> None:
        self._style(fill, line)
        self._painter.drawEllipse(QPointF(x, y), radius, radius)

    def _wedge(self, x: float, y: float, radius: float, heading: float, spread: float, fill: str) -> None:
        self._style(fill, "")
        start, span = (round(math.degrees(angle) * 16) for angle in (-heading - spread / 2, spread))
        self._painter.drawPie(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), start, span)

    def _filled(self, points: Sequence[float], fill: str, line: str) -> None:
        self._style(fill, line)
        self._painter.drawPolygon(_polygon(points))

    def _line(self, points: Sequence[float], colour: str, width: float, dashed: bool) -> None:
        self._painter.setPen(_pen(colour, width, dashed))
        self._painter.drawPolyline(_polygon(points))

    def _text(self, x: float, y: float, text: str, colour: str, size: float) -> None:
        centre = self._to_screen.map(QPointF(x, y))
        if not self._visible.adjusted(-100, -20, 100, 20).contains(centre):
            return
        font, label, to_corner = _lettering(str(text), size)
        self._painter.setFont(font)
        self._painter.setPen(_pen(colour))
        self._painter.drawStaticText(centre + to_corner, label)

    def _bodies(
        self,
        _actors: Json,
        xs: Sequence[float],
        ys: Sequence[float],
        headings: Sequence[float],
        health: Sequence[float],
        radius: float,
        fill: str,
    ) -> None:
        painter, scale = self._painter, self._to_screen.m11()
        dx, dy = self._to_screen.dx(), self._to_screen.dy()
        size = max(_SMALLEST_BODY, radius * scale)
        right, bottom = self._visible.right() + size, self._visible.bottom() + size
        places = [(x * scale + dx, y * scale + dy) for x, y in zip(xs, ys, strict=False)]
        seen = [i for i, (x, y) in enumerate(places) if -size < x < right and -size < y < bottom]
        if len(seen) > _CROWD and size <= _LARGEST_STAMP:
            half, stamps = _stamps(fill, round(size * 2) / 2, painter.device().devicePixelRatioF())
            stamp, turns = painter.drawPixmap, _HEADINGS / math.tau
            for i in seen:
                x, y = places[i]
                stamp(round(x) - half, round(y) - half, stamps[round(headings[i] * turns) % _HEADINGS])
        else:
            for i in seen:
                _draw_body(painter, QPointF(*places[i]), size, headings[i], fill)
        if health and size >= _SMALLEST_WITH_BAR:
            width, height = max(10, round(size * 2)), 2 if size < 8 else 3
            for i in seen:
                if health[i] < 1 or len(seen) <= _CROWD:
                    share = max(0.0, min(1.0, health[i]))
                    left, top = round(places[i][0] - width / 2), round(places[i][1] - size - height - 2)
                    painter.fillRect(left, top, width, height, _BAR_BACK)
                    colour = _BAR_COLOURS[(share > 0.3) + (share > 0.6)]
                    painter.fillRect(left, top, math.ceil(width * share), height, colour)


def _crowds(shapes: Sequence[Shape]) -> Iterator[Shape]:
    return (shape for shape in shapes if isinstance(shape, list) and shape and shape[0] == "bodies")


def body_of(shapes: Sequence[Shape], actor: int) -> tuple[QPointF, float] | None:
    """Where an actor is in the world, and its radius."""
    for shape in _crowds(shapes):
        with suppress(*MALFORMED):
            position = shape[1].index(actor)
            return QPointF(shape[2][position], shape[3][position]), float(shape[6])
    return None


def actor_at(shapes: Sequence[Shape], point: QPointF, scale: float) -> int | None:
    """The actor nearest to a point in the world, if that is on or very near its body."""
    near: list[tuple[float, int]] = []
    px, py = point.x(), point.y()
    for shape in _crowds(shapes):
        with suppress(*MALFORMED):
            reach = max(shape[6], _CLICK_PIXELS / scale)
            for actor, x, y in zip(*shape[1:4], strict=False):
                if actor is not None and (distance := math.hypot(x - px, y - py)) <= reach:
                    near.append((distance, int(actor)))
    return min(near)[1] if near else None
