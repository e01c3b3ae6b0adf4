"""Names the main branches in a view that is too far out for the cards' own text, as a map names towns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QTransform

from treewright_editor import theme
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.cards import Box, Card
from treewright_editor.canvas.layout.fitting import fit
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.paint.card_painter import write

_MOST = 48
_MOST_CANDIDATES = 300
# From this zoom up, the levels are far enough apart to name the leaves too.
_LEAVES = 0.2
_HEIGHT = 14
_WIDEST, _WIDEST_TRIGGER = 96, 160


class _Tag(NamedTuple):
    """Lengths are in pixels."""

    words: str
    colour: str
    half_width: float
    middle: float
    # Where its top edge may be, the best first.
    tops: tuple[float, ...]
    transition: tuple[str, int] | None = None


class Trigger(NamedTuple):
    """Where on the sheet a transition's label was painted."""

    rect: QRectF
    machine: str
    transition: int


@lru_cache(maxsize=256)
def _tag(title: str, width: float, ink: str, paper: str, ratio: float) -> QPixmap:
    title = text.elide(title, "chip", width - 5.5)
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
    if len(scene.batch.chunks_in(seen)) <= 16:
        cards = sorted(scene.batch.cards_in(seen), key=lambda card: card.v - card.hv)
    else:
        cards = scene.tops[:_MOST_CANDIDATES]
        for card in cards:
            cards += card.children[: _MOST_CANDIDATES - len(cards)]
    cards = [card for card in cards if not card.lifted and seen.holds(card.u, card.v)]
    parents = [card for card in cards if card.node.children and (card.node.name or card.is_state)]
    leaves = [card for card in cards if not card.node.children] if zoom >= _LEAVES else []
    return [*parents, *leaves][:_MOST_CANDIDATES]


def _tags(scene: Scene, machines: Sequence[Card], seen: Box, transform: QTransform) -> Iterator[_Tag]:
    """The most wanted come first."""
    zoom, left, top = transform.m11(), transform.dx(), transform.dy()
    arrows = ((machine, arrow) for machine in machines for arrow in scene.diagram_of(machine).arrows)
    for machine, arrow in islice((each for each in arrows if seen.holds(*each[1].centre)), _MOST // 2):
        x, y = scene.axes.flip(*arrow.centre)
        brief = arrow.label.brief
        (words,) = fit(brief._replace(clauses=brief.terse), "chip", _WIDEST_TRIGGER, 1)
        x, y = x * zoom + left, y * zoom + top - _HEIGHT / 2
        half, tops = _half_width(words, _WIDEST_TRIGGER), (y, y - _HEIGHT, y + _HEIGHT)
        yield _Tag(words, "machine", half, x, tops, (machine.id, arrow.index))
    for card in _candidates(scene, seen, zoom):
        x, y = scene.axes.flip(card.u, card.v)
        x, y, face = x * zoom + left, y * zoom + top, card.face
        half = _half_width(face.title, _WIDEST)
        if card.node.children:
            y -= face.height * zoom / 2 + _HEIGHT + 1
        elif scene.axes.down:
            y += face.height * zoom / 2 + 2
        else:
            x, y = x + face.width * zoom / 2 + half + 3, y - _HEIGHT / 2
        yield _Tag(face.title, "text", half, x, (y,))


def paint_landmarks(
    painter: QPainter, scene: Scene, machines: Sequence[Card], seen: Box, enlarged: float
) -> list[Trigger]:
    """The transitions of `machines` are named too."""
    before, ratio = painter.transform(), painter.device().devicePixelRatioF() * enlarged
    transform = before * QTransform.fromScale(1 / enlarged, 1 / enlarged)
    paper = theme.hex_colour("canvas")
    # No label may cover a state, which must be there to drag a transition from.
    states = (state for machine in machines for state in machine.children if seen.holds(state.u, state.v))
    spots = (transform.mapRect(scene.rect_of(state)) for state in islice(states, _MOST))
    taken = [(spot.left(), spot.right(), spot.center().y() - _HEIGHT / 2) for spot in spots]
    most, to_sheet, triggers = len(taken) + _MOST, transform.inverted()[0], []
    painter.setTransform(QTransform.fromScale(enlarged, enlarged))
    for words, colour, half, x, tops, transition in _tags(scene, machines, seen, transform):
        start, end = x - half - 2, x + half + 2
        for y in tops:
            # The latest is the likeliest to be in the way.
            for its_start, its_end, its_y in reversed(taken):
                if start < its_end and its_start < end and abs(y - its_y) < _HEIGHT - 2:
                    break
            else:
                picture = _tag(words, 2 * half, theme.hex_colour(colour), paper, ratio)
                painter.drawPixmap(round(x - half), round(y), picture)
                taken.append((start, end, y))
                if transition:
                    rect = to_sheet.mapRect(QRectF(x - half, y + 1, 2 * half, _HEIGHT - 2))
                    triggers.append(Trigger(rect, *transition))
                break
        if len(taken) == most:
            break
    painter.setTransform(before)
    return triggers


def _half_width(words: str, widest: float) -> float:
    return min(text.width(words, "chip"), widest) / 2 + 3
