"""Paints one card, and keeps pictures of the cards in view so that a frame only copies them."""

from __future__ import annotations

import math
from collections import OrderedDict
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap

from treewright_editor import icons, theme
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.cards import Card
from treewright_editor.canvas.layout.faces import (
    GLYPH_ROOM,
    HEAD_HEIGHT,
    LINE_HEIGHT,
    PADDING,
    TEXT_LEFT,
    Face,
    word_room,
)
from treewright_editor.canvas.layout.fitting import fit_large, style_of
from treewright_editor.canvas.paint.marks import Marks

RADIUS = 8
# Badges and rings reach this far beyond a card.
MARGIN = 20
_BRIEF_LINE = 16
_CACHE_BYTES = 32 * 1024 * 1024


class Look(NamedTuple):
    """All that decides a card's picture."""

    face: Face
    detailed: bool
    down: bool
    number: int
    hidden: int
    dim: bool
    disabled: bool
    selected: bool
    status: str
    problem: str
    breakpoint: bool | None
    paused: bool
    heat: float
    change: str
    inherited: bool


def look_of(card: Card, marks: Marks, selected: bool, detailed: bool, down: bool) -> Look:
    problems = marks.problems.get(card.id)
    # While versions are compared, the same colours tell of that alone.
    heritage = "" if marks.changes else marks.heritage.get(card.id, "")
    return Look(
        card.face,
        detailed,
        down,
        card.number if card.parent and len(card.parent.children) > 1 else 0,
        card.hidden,
        card.dim,
        card.disabled,
        selected,
        marks.statuses.get(card.id, ""),
        ("error" if any(each.is_error for each in problems) else "warning") if problems else "",
        marks.breakpoints.get(card.id),
        marks.paused_at == card.id,
        round(marks.heat.get(card.id, 0), 1),
        marks.changes.get(card.id, "" if heritage == "inherited" else heritage),
        heritage == "inherited",
    )


def write(painter: QPainter, x: float, baseline: float, words: str, style: str, ink: QColor) -> None:
    painter.setFont(text.font(style))
    painter.setPen(ink)
    painter.drawText(QPointF(x, baseline), words)


def paint_pill(
    painter: QPainter, centre: QPointF, words: str, ink: QColor, paper: QColor, edge: QColor
) -> None:
    """A word or a number in a small capsule."""
    width = text.width(words, "chip")
    half = max(8, width / 2 + 5)
    painter.setPen(QPen(edge, 1))
    painter.setBrush(paper)
    painter.drawRoundedRect(QRectF(centre.x() - half, centre.y() - 8, 2 * half, 16), 8, 8)
    write(painter, centre.x() - width / 2, centre.y() + 3.6, words, "chip", ink)


def paint_card(painter: QPainter, look: Look) -> None:
    """With the card's top left corner at the origin."""
    rect = QRectF(0, 0, look.face.width, look.face.height)
    _paint_body(painter, look, rect)
    opacity = painter.opacity()
    painter.setOpacity(opacity * (0.55 if look.dim else 0.8 if look.inherited else 1))
    if look.detailed:
        _paint_head(painter, look.face, look.disabled)
        _paint_rows(painter, look.face)
    else:
        _paint_brief(painter, look.face)
    painter.setOpacity(opacity)
    _paint_border(painter, look, rect)
    _paint_badges(painter, look, rect)


def _fill(look: Look) -> QColor:
    if look.change:
        return theme.mix("card", look.change, 0.16)
    if look.heat:
        return theme.mix("card", "heat", 0.42 * min(look.heat, 1))
    if look.status == "running":
        return theme.mix("card", "running", 0.16)
    return theme.mix("card", "canvas", 0.6 if look.dim or look.inherited else 0)


def _paint_body(painter: QPainter, look: Look, rect: QRectF) -> None:
    if look.status == "running":
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.tint("running", 0.28))
        painter.drawRoundedRect(rect.adjusted(-6, -6, 6, 6), RADIUS + 6, RADIUS + 6)
    if look.hidden:
        painter.setPen(QPen(theme.colour("idle"), 1))
        painter.setBrush(theme.mix("card", "canvas", 0.4))
        for step in (8, 4):
            behind = rect.adjusted(step * 1.5, 0, -step * 1.5, step)
            painter.drawRoundedRect(
                behind if look.down else rect.adjusted(0, step, step, -step), RADIUS, RADIUS
            )
    painter.setPen(Qt.PenStyle.NoPen)
    if not (look.dim or look.inherited):
        painter.setBrush(QColor(0, 0, 0, 70 if theme.is_dark() else 18))
        painter.drawRoundedRect(rect.adjusted(-0.5, 1, 0.5, 2.5), RADIUS + 1, RADIUS + 1)
    painter.setBrush(_fill(look))
    painter.drawRoundedRect(rect, RADIUS, RADIUS)


def _paint_head(painter: QPainter, face: Face, disabled: bool) -> None:
    tile = QRectF(PADDING, 11, 30, 30)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.tint(face.family, 0.16 if theme.is_dark() else 0.11))
    painter.drawRoundedRect(tile, 7, 7)
    icons.paint_icon(painter, face.icon, tile.adjusted(6, 6, -6, -6), theme.colour(face.family))
    room = face.width - TEXT_LEFT - PADDING
    title = text.elide(face.title, "title", room - GLYPH_ROOM * len(face.glyphs))
    baseline = 23 if face.caption else 31
    write(painter, TEXT_LEFT, baseline, title, "title", theme.colour("text"))
    if disabled:
        end = TEXT_LEFT + text.width(title, "title")
        painter.drawLine(QPointF(TEXT_LEFT, baseline - 4), QPointF(end, baseline - 4))
    style = "code" if face.caption_is_code else "caption"
    write(painter, TEXT_LEFT, 39, text.elide(face.caption, style, room), style, theme.colour("caption"))
    for place, glyph in enumerate(face.glyphs, 1):
        spot = QRectF(face.width - 5 - GLYPH_ROOM * place, 11, 14, 14)
        name, ink = ("record", "machine") if glyph == "final" else (glyph, "caption")
        icons.paint_icon(painter, name, spot, theme.colour(ink))


def _paint_foot(painter: QPainter, face: Face) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.tint("condition", 0.12 if theme.is_dark() else 0.09))
    foot = QRectF(0, HEAD_HEIGHT, face.width, face.height - HEAD_HEIGHT)
    painter.drawPath(_rounded_below(foot))


def _rounded_below(rect: QRectF) -> QPainterPath:
    path, side = QPainterPath(rect.topLeft()), 2 * RADIUS
    path.arcTo(rect.left(), rect.bottom() - side, side, side, 180, 90)
    path.arcTo(rect.right() - side, rect.bottom() - side, side, side, 270, 90)
    path.lineTo(rect.topRight())
    return path


def _paint_rows(painter: QPainter, face: Face) -> None:
    if face.rows:
        _paint_foot(painter, face)
    baseline = HEAD_HEIGHT + 15
    for row in face.rows:
        write(painter, PADDING, baseline, row.word, "strong", theme.colour("condition"))
        for line in row.lines:
            write(
                painter,
                PADDING + word_room(row.word),
                baseline,
                line,
                style_of(row.wording),
                theme.colour("text"),
            )
            baseline += LINE_HEIGHT


def _paint_brief(painter: QPainter, face: Face) -> None:
    """An icon and a title large enough to read from further out."""
    if face.rows:
        _paint_foot(painter, face)
        row, room = face.rows[0], face.width - 2 * PADDING
        most = (face.height - HEAD_HEIGHT) // _BRIEF_LINE
        # A strip with no word before it is a precondition, so only that word may go.
        wording = row.wording if row.is_precondition else row.wording.after(row.word)
        style, lines = fit_large(wording, room, most, row.word if row.is_precondition else "")
        for place, line in enumerate(lines):
            baseline = (HEAD_HEIGHT + face.height) / 2 + 5 + _BRIEF_LINE * (place - (len(lines) - 1) / 2)
            write(painter, PADDING, baseline, line, style, theme.colour("condition"))
    icons.paint_icon(painter, face.icon, QRectF(7, 13, 26, 26), theme.colour(face.family))
    if isinstance(face.brief, str):
        style, lines = "large", text.wrap(face.brief, "large", face.width - 43, 2)
    else:
        style, lines = fit_large(face.brief, face.width - 43, 2)
    for place, line in enumerate(lines):
        write(painter, 39, 43 - 10.5 * len(lines) + 21 * place, line, style, theme.colour("text"))


def _paint_border(painter: QPainter, look: Look, rect: QRectF) -> None:
    weight = 1 if look.detailed else 1.6

    def outline(inset: float, colour: QColor, width: float, dashed: bool = False) -> None:
        pen = QPen(colour, width * weight)
        if dashed:
            pen.setDashPattern([3, 2.5])
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), RADIUS - inset, RADIUS - inset)

    if look.status == "failure":
        outline(0, theme.colour("failure"), 1.2)
        outline(3 * weight, theme.colour("failure"), 1.2)
    elif look.status in ("running", "success", "interrupted"):
        width = 3 if look.status == "running" else 1.8
        outline(0, theme.colour(look.status), width, look.status == "interrupted")
    elif look.change:
        outline(0, theme.colour(look.change), 2, look.change == "removed")
    else:
        outline(0.5, theme.colour("idle"), 1, look.dim)
    if look.paused:
        outline(-5, theme.tint("warning", 0.45), 6)
    if look.selected:
        outline(-4.5 * weight**0.5, theme.colour("text"), 2)


def _paint_badges(painter: QPainter, look: Look, rect: QRectF) -> None:
    half = 9 if look.detailed else 13
    card, caption, idle = theme.colour("card"), theme.colour("caption"), theme.colour("idle")

    def badge(name: str, centre: QPointF, ink: str, backed: bool = False) -> None:
        spot = QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half)
        if backed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("canvas"))
            painter.drawEllipse(spot.adjusted(-2, -2, 1, 2))
        icons.paint_icon(painter, name, spot, theme.colour(ink))

    port = (
        QPointF(rect.center().x(), rect.bottom()) if look.down else QPointF(rect.right(), rect.center().y())
    )
    if look.hidden:
        spot = port + (QPointF(0, 8) if look.down else QPointF(2, 0))
        paint_pill(painter, spot, f"+{look.hidden}", card, caption, caption)
    elif look.face.has_port and look.detailed:
        painter.setPen(QPen(idle, 1.2))
        painter.setBrush(card)
        painter.drawEllipse(port, 3.5, 3.5)
    if look.number and look.detailed:
        paint_pill(painter, QPointF(3, 2), str(look.number), caption, card, idle)
    if look.status:
        shape, colour = icons.status_mark(look.status)
        badge(shape, rect.topRight() + QPointF(-4, 2), colour, look.status == "running")
    if look.problem:
        badge("problem", rect.bottomRight() + QPointF(-4, -4), look.problem)
    if look.change in theme.CHANGE_SIGNS:
        ink = theme.colour(look.change)
        paint_pill(
            painter, rect.bottomLeft() + QPointF(3, -2), theme.CHANGE_SIGNS[look.change], card, ink, ink
        )
    side = QPointF(0, HEAD_HEIGHT / 2)
    if look.breakpoint is not None:
        painter.setPen(QPen(theme.colour("breakpoint"), 2))
        painter.setBrush(theme.colour("breakpoint") if look.breakpoint else card)
        painter.drawEllipse(side, half * 0.62, half * 0.62)
    if look.paused:
        badge("pause", QPointF(rect.width() * 0.75, 0), "warning", backed=True)


class Pictures:
    """The latest picture of each look, at the scale that it was last wanted at."""

    def __init__(self) -> None:
        self._pictures: OrderedDict[Look, tuple[float, QPixmap]] = OrderedDict()
        self._pixels = 0
        self._dark = theme.is_dark()

    def find(self, look: Look) -> tuple[float, QPixmap] | None:
        found = self._pictures.get(look)
        if found:
            self._pictures.move_to_end(look)
        return found

    def follow_theme(self) -> None:
        if self._dark != theme.is_dark():
            self._pictures.clear()
            self._pixels, self._dark = 0, theme.is_dark()

    def draw(self, look: Look, scale: float) -> tuple[float, QPixmap]:
        """The card's corner is `ceil(MARGIN * scale)` pixels into the picture."""
        margin = math.ceil(MARGIN * scale)
        width, height = (math.ceil(side * scale) + 2 * margin for side in (look.face.width, look.face.height))
        picture = QPixmap(width, height)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(margin, margin)
            painter.scale(scale, scale)
            paint_card(painter, look)
        self._forget(self._pictures.pop(look, None))
        self._pictures[look] = (scale, picture)
        self._pixels += width * height
        while self._pixels * 4 > _CACHE_BYTES and len(self._pictures) > 1:
            self._forget(self._pictures.popitem(last=False)[1])
        return scale, picture

    def _forget(self, entry: tuple[float, QPixmap] | None) -> None:
        if entry:
            self._pixels -= entry[1].width() * entry[1].height()
