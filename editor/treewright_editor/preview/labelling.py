"""Places a scene's labels on the screen, so that none covers another or a body, at any zoom."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QRegion, QTransform

from treewright.model import Json
from treewright_editor.preview.painting import MALFORMED, Shape, text_box

_TEXT_PIXELS = 11
_WIDEST = 150
_PADDING = 3
# Round a body, for its health bar and the ring of the watched one.
_CLEARANCE = 5
# A label goes back to a better place only if that has this much to spare, or it would flicker.
_SLACK = 6
# In order of preference: below, above, to the sides, then the corners.
_DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
_DISTANCES = (0, 14, 30)
_PLACES = [(distance, x, y) for distance in _DISTANCES for x, y in _DIRECTIONS]
# More labels than this cannot be read, and among more bodies there is no free place to look for.
_MOST = 100
_PLATE_ALPHA = 175


@dataclass(frozen=True, slots=True)
class Label:
    box: QRect
    # Each with its colour; an invalid one stands for the picture's ink.
    lines: list[tuple[str, QColor]]
    # The edge of its body, if it stands too far off for that to be plain.
    pointing_at: QPointF | None


@lru_cache(maxsize=1)
def _font() -> QFont:
    font = QFont()
    font.setPixelSize(_TEXT_PIXELS)
    return font


@lru_cache(maxsize=512)
def _fitted(text: str) -> str:
    return QFontMetrics(_font()).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, _WIDEST)


@lru_cache(maxsize=512)
def _size_of(*lines: str) -> QSize:
    metrics = QFontMetrics(_font())
    return QSize(max(map(metrics.horizontalAdvance, lines)) + 2 * _PADDING, metrics.height() * len(lines))


@dataclass(frozen=True, slots=True)
class _Wanted:
    """A label that has no place yet, in screen pixels."""

    # The same from one picture to the next.
    key: Hashable
    centre: QPointF
    radius: float
    lines: list[tuple[str, QColor]]

    def box_at(self, place: int, slack: int = 0) -> QRect:
        """The slack is added on the sides that do not face the body."""
        distance, x, y = _PLACES[place]
        size, away = _size_of(*(line for line, _ in self.lines)), self.radius + _CLEARANCE + distance
        corner = QPointF(x * away + (x - 1) * size.width() / 2, y * away + (y - 1) * size.height() / 2)
        box = QRect((self.centre + corner).toPoint(), size)
        return box.adjusted(-slack * (x < 1), -slack * (y < 1), slack * (x > -1), slack * (y > -1))

    def pointing_at(self, place: int) -> QPointF | None:
        distance, x, y = _PLACES[place]
        is_plain = not self.radius or not (distance or (x and y))
        return None if is_plain else self.centre + QPointF(x, y) * (self.radius / math.hypot(x, y))


def _obstacles(shapes: Sequence[Shape], to_screen: QTransform, room: QRect) -> QRegion:
    """The bodies and texts that are in view."""
    boxes: list[QRect] = []
    seen = to_screen.inverted()[0].mapRect(QRectF(room))
    left, top, right, bottom = seen.left(), seen.top(), seen.right(), seen.bottom()
    for shape in shapes:
        with suppress(*MALFORMED):
            if shape[0] == "text":
                boxes.append(text_box(to_screen.map(QPointF(shape[1], shape[2])), shape[3], shape[5]))
            elif shape[0] == "bodies":
                half = math.ceil(shape[6] * to_screen.m11()) + 1
                places = zip(shape[2], shape[3], strict=False)
                inside = ((x, y) for x, y in places if left < x < right and top < y < bottom)
                for x, y in islice(inside, _MOST + 1):
                    at = to_screen.map(QPointF(x, y)).toPoint()
                    boxes.append(QRect(at.x() - half, at.y() - half, 2 * half, 2 * half))
    region = QRegion()
    for box in boxes if len(boxes) <= _MOST else ():
        region += box
    return region


class Labeller:
    def __init__(self, title_of: Callable[[Json], str]) -> None:
        """`title_of` words the running node that a label names."""
        self._title_of = title_of
        # Where each label stood in the last picture, as an index into `_PLACES`.
        self._stood: dict[Hashable, int] = {}

    def arrange(self, shapes: Sequence[Shape], to_screen: QTransform, room: QRect) -> list[Label]:
        """The first labels get the best places. One that finds none is left out."""
        wanted = list(islice(self._in_view(shapes, to_screen, room), _MOST))
        taken = _obstacles(shapes, to_screen, room) if wanted else QRegion()
        stood, self._stood, labels = self._stood, {}, []
        for each in wanted:
            for place, slack in _tries(stood.get(each.key, 0)):
                box = each.box_at(place)
                if room.contains(box) and not taken.intersects(each.box_at(place, slack)):
                    taken += box.adjusted(-1, -1, 1, 1)
                    self._stood[each.key] = place
                    labels.append(Label(box, each.lines, each.pointing_at(place)))
                    break
        return labels

    def _in_view(self, shapes: Sequence[Shape], to_screen: QTransform, room: QRect) -> Iterator[_Wanted]:
        counts = Counter[Hashable]()
        for shape in shapes:
            with suppress(*MALFORMED):
                if shape[0] != "label":
                    continue
                _, x, y, radius, text, colour, actor, node = shape
                centre, edge = to_screen.map(QPointF(x, y)), radius * to_screen.m11()
                if not (QRectF(room).contains(centre) and 0 <= edge < room.width() + room.height()):
                    continue
                said = [(text, colour), (self._title_of(node) if node else "", "" if text else colour)]
                if lines := [(_fitted(line), QColor(ink)) for line, ink in said if line]:
                    counts[actor, text] += 1
                    yield _Wanted((actor, text, counts[actor, text]), centre, edge, lines)


def _tries(before: int) -> Iterator[tuple[int, int]]:
    """Each place to try, with the slack that it needs."""
    yield from ((place, _SLACK) for place in range(before))
    yield before, 0
    yield from ((place, 0) for place in range(len(_PLACES)) if place != before)


def paint_labels(painter: QPainter, labels: Sequence[Label], background: QColor, ink: QColor) -> None:
    painter.save()
    painter.setFont(_font())
    for label in labels:
        box, body = QRectF(label.box), label.pointing_at
        if body is not None:
            nearest = QPointF(
                min(max(body.x(), box.left()), box.right()), min(max(body.y(), box.top()), box.bottom())
            )
            painter.setPen(label.lines[0][1] if label.lines[0][1].isValid() else ink)
            painter.drawLine(body, nearest)
    for label in labels:
        box, plate = QRectF(label.box), QColor(background)
        # A text that fades takes its plate along.
        plate.setAlpha(min(_PLATE_ALPHA, label.lines[0][1].alpha()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(plate)
        painter.drawRoundedRect(box, _PADDING, _PADDING)
        box.setHeight(box.height() / len(label.lines))
        for line, colour in label.lines:
            painter.setPen(colour if colour.isValid() else ink)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, line)
            box.translate(0, box.height())
    painter.restore()
