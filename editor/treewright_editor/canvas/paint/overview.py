"""Paints a view that is too far out for text: plain blocks, a chunk of them in a few calls."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from treewright_editor import icons, theme
from treewright_editor.canvas.layout.cards import Axes, Box, Card
from treewright_editor.canvas.layout.chunks import CardIndex, Chunk, hangs_on_bus
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.paint.marks import Marks

# Below this zoom a card is a few pixels long, and those that share a pixel are drawn once.
_SPECKS = 0.04


def paint_blocks(
    painter: QPainter, batch: CardIndex, axes: Axes, seen: Box, zoom: float, faint: bool = False
) -> None:
    """They are `faint` during a run, so that the running ones stand out."""
    cell = 2 ** math.ceil(math.log2(2 / zoom)) if zoom < _SPECKS else 0
    lines: list[QLineF] = []
    blocks: dict[str, list[QRectF]] = defaultdict(list)
    for chunk in batch.chunks_in(seen):
        if cell not in chunk.prepared:
            chunk.prepared[cell] = _specks(chunk, axes, cell) if cell else _blocks(chunk, axes)
        its_lines, its_blocks = chunk.prepared[cell]
        lines += its_lines
        for family, rects in its_blocks.items():
            blocks[family] += rects
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(theme.mix("canvas", "edge", 0.8), 0))
    painter.drawLines(lines)
    painter.setPen(Qt.PenStyle.NoPen)
    for family, rects in blocks.items():
        painter.setBrush(theme.mix("canvas", family, 0.3 if faint or family == "idle" else 0.6))
        painter.drawRects(rects)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _lines(segments: Iterable[tuple[float, float, float, float]], axes: Axes) -> list[QLineF]:
    if axes.down:
        return [QLineF(*segment) for segment in segments]
    return [QLineF(v0, u0, v1, u1) for u0, v0, u1, v1 in segments]


def _blocks(chunk: Chunk, axes: Axes) -> tuple[list[QLineF], dict[str, list[QRectF]]]:
    segments = []
    blocks = defaultdict(list)
    for card in chunk.cards:
        u, v = card.u, card.v
        blocks["idle" if card.dim else card.face.family].append(axes.rect(card.box))
        if bus := card.bus:
            segments += [(u, v, u, bus[0]), (bus[1], bus[0], bus[2], bus[0])]
        if card.parent and card.parent.bus and hangs_on_bus(card):
            segments.append((u, card.parent.bus[0], u, v))
    return _lines(segments, axes), blocks


def _specks(chunk: Chunk, axes: Axes, cell: int) -> tuple[list[QLineF], dict[str, list[QRectF]]]:
    """Cards that touch at this zoom become one bar, and only buses long enough to see are kept."""
    runs: dict[float, list[list[float]]] = defaultdict(list)
    for card in chunk.cards:
        row = runs[card.v // cell]
        if row and 0 <= card.u - row[-1][1] + card.hu < cell + 2 * card.hu:
            row[-1][1] = card.u + card.hu
        else:
            row.append([card.u - card.hu, card.u + card.hu])
    bars = [
        axes.rect(Box(start, place * cell, max(end, start + cell), (place + 1) * cell))
        for place, row in runs.items()
        for start, end in row
    ]
    buses = [bus for card in chunk.cards if (bus := card.bus) and bus[2] - bus[1] > 12 * cell]
    return _lines([(low, v, high, v) for v, low, high in buses], axes), {"edge": bars}


def _thinned(cards: Iterable[Card], seen: Box, cell: float) -> list[Card]:
    """Those in view, and of those that would cover each other, one."""
    u0, v0, u1, v1 = seen
    return list({(c.u // cell, c.v // cell): c for c in cards if u0 < c.u < u1 and v0 < c.v < v1}.values())


@lru_cache(maxsize=64)
def _shape(name: str, colour: str, side: int, ratio: float) -> QPixmap:
    picture = QPixmap(round(side * ratio), round(side * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        icons.paint_icon(painter, name, QRectF(0, 0, side, side), QColor(colour))
    return picture


def paint_signals(
    painter: QPainter, scene: Scene, marks: Marks, selected: Sequence[Card], seen: Box, zoom: float
) -> None:
    """Keeps selection, statuses and problems visible: they do not shrink with the cards."""
    fills: dict[tuple[str, float], list[Card]] = defaultdict(list)
    shapes: dict[tuple[str, str], list[Card]] = defaultdict(list)
    cards = scene.cards
    for node_id in marks.heat.keys() & cards.keys():
        fills["heat", round(marks.heat[node_id], 1)].append(cards[node_id])
    for node_id in marks.changes.keys() & cards.keys():
        fills[marks.changes[node_id], 1].append(cards[node_id])
    for node_id in marks.statuses.keys() & cards.keys():
        status = marks.statuses[node_id]
        shapes[icons.status_mark(status)].append(cards[node_id])
        if status == "running" and not marks.heat:
            fills["running", 1].append(cards[node_id])
    for node_id in marks.breakpoints.keys() & cards.keys():
        shapes["breakpoint", "breakpoint"].append(cards[node_id])
    for node_id in marks.problems.keys() & cards.keys():
        severity = "error" if any(each.is_error for each in marks.problems[node_id]) else "warning"
        shapes["problem", severity].append(cards[node_id])

    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    for (colour, share), group in fills.items():
        painter.setBrush(theme.mix("card", colour, min(share, 1)))
        painter.drawRects([scene.rect_of(card) for card in _thinned(group, seen, 2 / zoom)])
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(theme.colour("text"), 0))
    ringed = [
        scene.box_of(card)
        for card in _thinned(selected, seen, 6 / zoom if len(selected) < 500 else 24 / zoom)
    ]
    for gap in (2, 3):
        painter.drawRects([scene.axes.rect(box.grown(gap / zoom)) for box in ringed])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    side = 14 if zoom > 0.15 else 10
    transform = painter.transform()
    painter.resetTransform()
    for (name, colour), group in sorted(shapes.items(), key=lambda item: item[0][1] == "running"):
        picture = _shape(name, theme.hex_colour(colour), side, painter.device().devicePixelRatioF())
        for card in _thinned(group, seen, side / zoom / 2):
            rect = scene.rect_of(card)
            corner = {"problem": rect.bottomRight(), "breakpoint": rect.bottomLeft()}.get(
                name, rect.topRight()
            )
            painter.drawPixmap(transform.map(corner) - QPointF(side / 2, side / 2), picture)
    painter.setTransform(transform)
