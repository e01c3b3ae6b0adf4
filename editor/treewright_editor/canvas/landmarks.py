"""Names the main branches in a view that is too far out for the cards' own text, as a map names towns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QTransform

from treewright_editor import theme
from treewright_editor.canvas import text
from treewright_editor.canvas.card_painter import write
from treewright_editor.canvas.cards import Box, Card
from treewright_editor.canvas.scene import Scene

_MOST = 48
_MOST_CANDIDATES = 300
# From this zoom up, the levels are far enough apart to name the leaves too.
_LEAVES = 0.2
_HEIGHT = 14
_WIDEST = 96


@lru_cache(maxsize=256)
def _tag(title: str, ink: str, paper: str, ratio: float) -> QPixmap:
    title = text.elide(title, "chip", _WIDEST)
    width = text.width(title, "chip") + 6
    picture = QPixmap(round(width * ratio), round(_HEIGHT * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(paper))
        painter.setOpacity(0.7)
        painter.drawRoundedRect(QRectF(0, 1, width, _HEIGHT - 2), 4, 4)
        painter.setOpacity(1)
        write(painter, 3, 10.6, title, "chip", QColor(ink))
    return picture


def _candidates(scene: Scene, seen: Box, zoom: float) -> list[Card]:
    """States and named parents in view, the uppermost first, and then the leaves."""
    if len(scene.batch.chunks_in(seen, wire_up=False)) <= 16:
        cards = sorted(scene.batch.cards_in(seen), key=lambda card: card.v - card.hv)
    else:
        cards = scene.tops[:_MOST_CANDIDATES]
        for card in cards:
            cards += card.children[: _MOST_CANDIDATES - len(cards)]
    cards = [card for card in cards if not card.lifted and seen.holds(card.u, card.v)]
    parents = [card for card in cards if card.node.children and (card.node.name or card.is_state)]
    leaves = [card for card in cards if not card.node.children] if zoom >= _LEAVES else []
    return [*parents, *leaves][:_MOST_CANDIDATES]


def _tags(
    scene: Scene, machines: Sequence[Card], seen: Box, transform: QTransform
) -> Iterator[tuple[str, str, float, float]]:
    """Each one's words, its colour, and the middle of its top edge in pixels. The most wanted come first."""
    zoom, left, top = transform.m11(), transform.dx(), transform.dy()
    arrows = (arrow for machine in machines for arrow in scene.diagram_of(machine).arrows)
    for arrow in islice((each for each in arrows if seen.holds(*each.centre)), _MOST // 2):
        x, y = scene.axes.flip(*arrow.centre)
        words = " ".join(line for _, line, _ in arrow.label.lines)
        yield words, "machine", x * zoom + left, y * zoom + top - _HEIGHT / 2
    for card in _candidates(scene, seen, zoom):
        x, y = scene.axes.flip(card.u, card.v)
        x, y, face = x * zoom + left, y * zoom + top, card.face
        if card.node.children:
            y -= face.height * zoom / 2 + _HEIGHT + 1
        elif scene.axes.down:
            y += face.height * zoom / 2 + 2
        else:
            x, y = x + face.width * zoom / 2 + _half_width(face.title) + 3, y - _HEIGHT / 2
        yield face.title, "text", x, y


def _half_width(words: str) -> float:
    return min(text.width(words, "chip"), _WIDEST) / 2 + 3


def paint_landmarks(
    painter: QPainter, scene: Scene, machines: Sequence[Card], seen: Box, enlarged: float
) -> None:
    """The transitions of `machines` are named too."""
    before, ratio = painter.transform(), painter.device().devicePixelRatioF() * enlarged
    transform = before * QTransform.fromScale(1 / enlarged, 1 / enlarged)
    paper = theme.hex_colour("canvas")
    taken: list[tuple[float, float, float]] = []
    painter.setTransform(QTransform.fromScale(enlarged, enlarged))
    for words, colour, x, y in _tags(scene, machines, seen, transform):
        half = _half_width(words)
        start, end = x - half - 2, x + half + 2
        # The latest is the likeliest to be in the way.
        for its_start, its_end, its_y in reversed(taken):
            if start < its_end and its_start < end and abs(y - its_y) < _HEIGHT - 2:
                break
        else:
            painter.drawPixmap(round(x - half), round(y), _tag(words, theme.hex_colour(colour), paper, ratio))
            taken.append((start, end, y))
            if len(taken) == _MOST:
                break
    painter.setTransform(before)
