"""Paints what lies between and behind the cards: single wires, state diagrams, frames and notes."""

from __future__ import annotations

import math
from collections.abc import Container, Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from treewright.model import Frame
from treewright_editor import icons, theme
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.cards import Axes, Box, Card
from treewright_editor.canvas.layout.diagram import Diagram, Point
from treewright_editor.canvas.layout.faces import LINE_HEIGHT, Label, label_indent
from treewright_editor.canvas.layout.fitting import fit_large
from treewright_editor.canvas.layout.frames import Piece
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.paint.card_painter import paint_pill, write
from treewright_editor.i18n import tr

CORNER = 10
# Further out, even an enlarged title is under three pixels high.
_FRAME_TITLES = 0.03
FRAME_COLOURS = ("grey", "red", "orange", "yellow", "green", "teal", "blue", "purple")


def pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin)


def rounded_path(points: Sequence[Point], axes: Axes) -> QPainterPath:
    path = QPainterPath(axes.point(*points[0]))
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        into, out = math.dist(before, corner), math.dist(corner, after)
        if into and out:
            radius = min(CORNER, into / 2, out / 2)
            path.lineTo(axes.point(*_towards(corner, before, radius / into)))
            path.quadTo(axes.point(*corner), axes.point(*_towards(corner, after, radius / out)))
    path.lineTo(axes.point(*points[-1]))
    return path


def _towards(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def wire_path(points: Sequence[Point], axes: Axes) -> QPainterPath:
    """Two points give a curve that leaves and arrives along the levels."""
    if len(points) > 2:
        return rounded_path(points, axes)
    (au, av), (bu, bv) = points
    pull = min(max(abs(bv - av) / 2, math.dist(*points) / 4), 90)
    path = QPainterPath(axes.point(au, av))
    path.cubicTo(axes.point(au, av + pull), axes.point(bu, bv - pull), axes.point(bu, bv))
    return path


def clipped(points: Sequence[Point], box: Box) -> list[Point]:
    """Pulls in the far corners of a square-cornered line, which are slow to stroke, and worse to dash."""
    if any(a[0] != b[0] and a[1] != b[1] for a, b in pairwise(points)):
        return list(points)
    return [(min(max(u, box.u0), box.u1), min(max(v, box.v0), box.v1)) for u, v in points]


def paint_arrow(painter: QPainter, points: Sequence[Point], axes: Axes, ink: QColor, width: float) -> None:
    length = math.dist(points[-2], points[-1])
    if not length:
        return
    size = 6 + 2 * width
    tip, base = points[-1], _towards(points[-1], points[-2], size / length)
    shaft = [*points[:-1], base] if length > size else points[:-1]
    painter.strokePath(rounded_path(shaft, axes), pen(ink, width))
    wing_u, wing_v = (tip[1] - base[1]) * 0.48, (base[0] - tip[0]) * 0.48
    head = QPainterPath(axes.point(*tip))
    head.lineTo(axes.point(base[0] + wing_u, base[1] + wing_v))
    head.lineTo(axes.point(base[0] - wing_u, base[1] - wing_v))
    painter.fillPath(head, ink)


def stem_points(scene: Scene, machine: Card) -> list[Point]:
    """From a machine's card to its diagram."""
    region, box = scene.diagram_of(machine).region, scene.box_of(machine)
    u = (box.u0 + box.u1) / 2
    return [(u, box.v1), (min(max(u, region.u0 + 20), region.u1 - 20), region.v0)]


def paint_region(painter: QPainter, diagram: Diagram, axes: Axes, seen: Box) -> None:
    region = diagram.region
    inside = Box(*map(max, region[:2], seen[:2]), *map(min, region[2:], seen[2:]))
    painter.setPen(pen(theme.mix("canvas", "machine", 0.35), 0))
    painter.setBrush(theme.mix("canvas", "machine", 0.06))
    painter.drawRoundedRect(axes.rect(inside), 14, 14)


def paint_transitions(
    painter: QPainter,
    diagram: Diagram,
    axes: Axes,
    seen: Box,
    lit: Container[int],
    selected: int | None,
    zoom: float,
) -> None:
    ink = theme.colour("machine")
    width = max(1.4, 1 / zoom)
    paint_arrow(painter, diagram.initial, axes, theme.colour("text"), width)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("text"))
    painter.drawEllipse(axes.point(*diagram.initial[0]), 6, 6)
    for arrow in sorted(diagram.arrows, key=lambda each: (each.index == selected, each.index in lit)):
        points = clipped(arrow.points, seen)
        if arrow.index == selected:
            paint_arrow(painter, points, axes, theme.colour("text"), width + 1.2)
        elif arrow.index in lit:
            paint_arrow(painter, points, axes, theme.colour("running"), width + 1.8)
        else:
            paint_arrow(painter, points, axes, ink, width)
    if diagram.any_state.meets(seen):
        rect = axes.rect(diagram.any_state)
        used = any(arrow.source == "*" for arrow in diagram.arrows)
        painter.setPen(pen(ink if used else theme.mix("canvas", "machine", 0.5), 1))
        painter.setBrush(ink if used else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(rect, 11, 11)
        words = theme.colour("card") if used else ink
        write(painter, rect.left() + 12, rect.center().y() + 4, tr("Any state"), "strong", words)


def paint_label(painter: QPainter, label: Label, border: str, detailed: bool) -> None:
    """With its top left corner at the origin. `border` names the colour of a label that stands out."""
    painter.setPen(pen(theme.colour(border), 2) if border else pen(theme.mix("card", "machine", 0.55), 1))
    painter.setBrush(theme.colour("card"))
    painter.drawRoundedRect(QRectF(0, 0, label.width, label.height), 6, 6)
    if not detailed:
        style, lines = fit_large(label.brief, label.width - 8, 1 if label.height < 34 else 2)
        for place, line in enumerate(lines):
            baseline = label.height / 2 + 13 - 8 * len(lines) + 16 * place
            left = (label.width - text.width(line, style)) / 2
            write(painter, left, baseline, line, style, theme.colour(label.lines[0][2]))
        return
    left = 8 + label_indent(label.lines[-1][0])
    for place, (lead, line, colour) in enumerate(label.lines):
        baseline = 15 + LINE_HEIGHT * place
        if lead == "if":
            write(painter, 9, baseline, tr("if"), "strong", theme.colour("condition"))
        elif lead:
            ink = theme.colour("machine" if colour == "text" else colour)
            icons.paint_icon(painter, lead, QRectF(8, baseline - 10, 12, 12), ink)
        write(painter, left, baseline, line, label.style(lead), theme.colour(colour))
    if label.number:
        painter.save()
        painter.scale(0.8, 0.8)
        ink = theme.colour("machine")
        paint_pill(
            painter,
            QPointF(0, 0),
            label.number,
            ink,
            theme.colour("card"),
            theme.mix("card", "machine", 0.55),
        )
        painter.restore()


def _frame_colour(frame: Frame) -> str:
    return frame.colour if frame.colour in FRAME_COLOURS else "yellow" if frame.kind == "note" else "grey"


def paint_frame_title(painter: QPainter, frame: Frame, piece: Piece, zoom: float) -> None:
    """Over the wires and everything else."""
    if frame.kind == "note" or zoom < _FRAME_TITLES or not frame.text:
        return
    # A title keeps its size on the screen when the view is far out, where it is all that can be read.
    grow, spot, colour = min(max(1, 0.7 / zoom), 6), piece.title, _frame_colour(frame)
    title = text.elide(text.one_line(frame.text), "heading", (piece.rect.right() - spot.left() - 18) / grow)
    painter.save()
    # It grows away from the cards, and far out it leaves the frame, where the cards' labels need the room.
    away = 0 if grow < 1.5 else spot.height() + 6 * grow
    is_above = spot.center().y() < piece.rect.center().y()
    painter.translate(
        spot.left(), spot.bottom() - spot.height() * grow - away if is_above else spot.top() + away
    )
    painter.scale(grow, grow)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.mix("canvas", colour, 0.07))
    painter.drawRoundedRect(QRectF(0, 0, text.width(title, "heading") + 12, spot.height()), 6, 6)
    write(painter, 6, 18, title, "heading", theme.colour(colour))
    painter.restore()


def paint_frame(painter: QPainter, frame: Frame, piece: Piece, selected: bool, zoom: float) -> None:
    is_note, colour, rect = frame.kind == "note", _frame_colour(frame), piece.rect
    radius = 4 if is_note else 12
    painter.setPen(pen(theme.mix("canvas", colour, 0.5), 0))
    if is_note:
        painter.setBrush(theme.colour("note") if colour == "yellow" else theme.mix("card", colour, 0.2))
    else:
        painter.setBrush(theme.tint(colour, 0.07))
    if piece.holes:
        outline, holes = QPainterPath(), QPainterPath()
        outline.addRoundedRect(rect, radius, radius)
        holes.setFillRule(Qt.FillRule.WindingFill)
        for hole in piece.holes:
            holes.addRoundedRect(hole, radius, radius)
        painter.drawPath(outline.subtracted(holes))
    elif radius * zoom < 1:
        painter.drawRect(rect)
    else:
        painter.drawRoundedRect(rect, radius, radius)
    if is_note and zoom >= 0.2:
        room = int((rect.height() - 16) // 18)
        paragraphs = [
            text.wrap(line, "body", rect.width() - 24, room) for line in frame.text[:4000].split("\n")[:room]
        ]
        for place, line in enumerate([line for lines in paragraphs for line in lines][:room]):
            write(painter, rect.left() + 12, rect.top() + 23 + 18 * place, line, "body", theme.colour("text"))
    if selected:
        painter.setPen(pen(theme.colour("text"), max(2, 1.5 / zoom)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(rect.adjusted(-3, -3, 3, 3), radius + 3, radius + 3)
        painter.setPen(pen(theme.colour("caption"), 1.5))
        for step in (10, 16):
            painter.drawLine(rect.bottomRight() - QPointF(step, 5), rect.bottomRight() - QPointF(5, step))
