"""Paints what belongs to editing and not to the tree: the grid, handles, and where a drop would land."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from treewright_editor import icons, theme
from treewright_editor.canvas.editing.hits import HANDLES, Hit, Part, handle_radius, handles
from treewright_editor.canvas.editing.targets import Target
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.cards import Box, Card
from treewright_editor.canvas.layout.chunks import wire_points
from treewright_editor.canvas.layout.diagram import Point
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.paint import strokes
from treewright_editor.canvas.paint.card_painter import write
from treewright_editor.i18n import tr

_GRID = 24
_MOST_RINGS = 400


@lru_cache(maxsize=8)
def _grid_tile(step: int, dot: int, paper: str, ink: str) -> QPixmap:
    count = 8
    tile = QPixmap(step * count, step * count)
    tile.fill(QColor(paper))
    with QPainter(tile) as painter:
        for place in range(count * count):
            painter.fillRect(place % count * step, place // count * step, dot, dot, QColor(ink))
    return tile


def paint_grid(painter: QPainter, zoom: float) -> None:
    """Dots that stay a steady distance apart on the screen, whatever the zoom."""
    device, transform = painter.device(), painter.transform()
    ratio = device.devicePixelRatioF()
    step = round(_GRID * ratio * zoom / 2 ** math.floor(math.log2(zoom * 1.25)))
    tile = _grid_tile(
        step, round(2 * ratio), theme.hex_colour("canvas"), theme.mix("canvas", "grid", 0.7).name()
    )
    offset = QPointF(round(-transform.dx() * ratio) % step, round(-transform.dy() * ratio) % step)
    painter.resetTransform()
    painter.scale(1 / ratio, 1 / ratio)
    painter.drawTiledPixmap(
        QRectF(0, 0, device.width() * ratio + 1, device.height() * ratio + 1), tile, offset
    )
    painter.setTransform(transform)


def paint_ring(painter: QPainter, rect: QRectF, colour: str, zoom: float) -> None:
    gap = max(4, 2 / zoom)
    painter.setPen(strokes.pen(theme.colour(colour), 2 / min(zoom, 1)))
    painter.setBrush(theme.tint(colour, 0.12))
    painter.drawRoundedRect(rect.adjusted(-gap, -gap, gap, gap), 8 + gap, 8 + gap)


def paint_matches(painter: QPainter, scene: Scene, ids: Sequence[str], seen: Box, zoom: float) -> None:
    if not ids:
        return
    cards = [card for card in map(scene.cards.get, ids) if card and seen.u0 - 130 < card.u < seen.u1 + 130]
    gap = max(7, 3 / zoom)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.tint("yellow", 0.5))
    for card in cards[:: len(cards) // _MOST_RINGS + 1]:
        painter.drawRoundedRect(scene.rect_of(card).adjusted(-gap, -gap, gap, gap), 14, 14)
    for shape in filter(None, map(scene.frames.get, ids)):
        rect = shape.rect if shape.frame.kind == "note" else shape.pieces[0].title
        painter.drawRoundedRect(rect.adjusted(-gap, -gap, gap, gap), 14, 14)


def paint_wire(painter: QPainter, scene: Scene, points: list[Point], colour: str, zoom: float) -> None:
    path = strokes.wire_path(points, scene.axes)
    painter.strokePath(path, strokes.pen(theme.colour(colour), 2.5 / min(zoom, 1)))


def paint_target(painter: QPainter, scene: Scene, target: Target, zoom: float) -> None:
    if target.above is not None:
        card = target.above
        if card.parent is not None and not card.is_state:
            paint_wire(painter, scene, wire_points(card), "accent", zoom)
        _paint_button(painter, scene.axes.point(card.u, card.v - card.hv - 10), "add", zoom, True)
    elif target.parent is not None and target.beside is not None:
        (card, side), parent = target.beside, target.parent
        u, half = card.u + side * (card.hu + 12), 2 / min(zoom, 1)
        if parent.bus:
            level = parent.bus[0]
            points = [(parent.u, parent.v + parent.hv), (parent.u, level), (u, level), (u, card.v - card.hv)]
            paint_wire(painter, scene, points, "accent", zoom)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent"))
        bar = Box(u - half, card.v - card.hv - 4, u + half, card.v + card.hv + 4)
        painter.drawRoundedRect(scene.axes.rect(bar), half, half)
    elif target.parent is not None:
        paint_ring(painter, scene.rect_of(target.parent), "error" if target.refusal else "accent", zoom)


def _paint_button(painter: QPainter, centre: QPointF, icon: str, zoom: float, lit: bool) -> None:
    radius = 0.8 * handle_radius(zoom)
    painter.setPen(strokes.pen(theme.colour("accent"), 1.2 / min(zoom, 1)))
    painter.setBrush(theme.colour("accent" if lit else "card"))
    painter.drawEllipse(centre, radius, radius)
    inner = QRectF(centre.x() - 0.68 * radius, centre.y() - 0.68 * radius, 1.36 * radius, 1.36 * radius)
    icons.paint_icon(painter, icon, inner, theme.colour("on_accent" if lit else "accent"))


def paint_hover(painter: QPainter, scene: Scene, hit: Hit, zoom: float, read_only: bool) -> None:
    card, down = hit.card, scene.axes.down
    if card is None:
        return
    if hit.part is Part.WIRE and not read_only:
        paint_wire(painter, scene, wire_points(card), "accent", zoom)
    elif hit.part in (Part.CARD, *HANDLES):
        signs = {
            Part.PORT: "add",
            Part.FOLD: "up" if down else "left",
            Part.EXIT: "transition",
        }
        for part, centre in handles(card, zoom, read_only).items():
            if not (part is Part.FOLD and card.hidden):
                _paint_button(painter, scene.axes.point(*centre), signs[part], zoom, part is hit.part)


def paint_arrow_ends(painter: QPainter, scene: Scene, machine: Card, index: int, zoom: float) -> None:
    painter.setPen(strokes.pen(theme.colour("text"), 1.5 / min(zoom, 1)))
    painter.setBrush(theme.colour("card"))
    for arrow in scene.diagram_of(machine).arrows:
        for end in (arrow.points[0], arrow.points[-1]) if arrow.index == index else ():
            painter.drawEllipse(scene.axes.point(*end), 3.5 / min(zoom, 1), 3.5 / min(zoom, 1))


def paint_hint(painter: QPainter, words: str, is_refusal: bool, room: QRectF) -> None:
    """In pixels: a line at the top of the view that says what letting go will do."""
    words = text.elide(words, "body", room.width() - 56)
    width = text.width(words, "body")
    rect = QRectF(room.center().x() - width / 2 - 14, 12, width + 28, 28)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("error" if is_refusal else "text"))
    painter.drawRoundedRect(rect, 14, 14)
    write(painter, rect.left() + 14, rect.top() + 18.5, words, "body", theme.colour("card"))


def paint_invitation(painter: QPainter, room: QRectF) -> None:
    """In pixels: what an empty tree shows."""
    x, y = room.center().x(), room.center().y() - 40
    icons.paint_icon(painter, "tree", QRectF(x - 24, y - 56, 48, 48), theme.colour("idle"))
    lines = (
        (tr("Start with a root"), "heading", "text"),
        (tr("Drag a node here from the palette,"), "body", "caption"),
        (tr("or just type its name, such as “selector”."), "body", "caption"),
    )
    for place, (words, style, colour) in enumerate(lines):
        baseline = y + 20 + 21 * place + 6 * bool(place)
        write(painter, x - text.width(words, style) / 2, baseline, words, style, theme.colour(colour))
