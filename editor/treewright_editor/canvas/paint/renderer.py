"""Paints a scene, at the level of detail that suits the zoom."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QLine, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QTransform

from treewright.model import Frame
from treewright_editor import theme
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.cards import Box, Card
from treewright_editor.canvas.layout.chunks import CardIndex, wire_points
from treewright_editor.canvas.layout.diagram import Point
from treewright_editor.canvas.layout.frames import Piece
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.paint import landmarks, overview, strokes
from treewright_editor.canvas.paint.card_painter import MARGIN, Pictures, look_of, paint_card, paint_pill
from treewright_editor.canvas.paint.marks import Marks

FULL_DETAIL = 0.7
TITLES = 0.35
# Below this zoom, diagrams lose their arrows, and then their regions.
ARROWS = 0.12
_REGIONS = 0.04
# Past this many stretched or lit wires, they are drawn as hairlines.
_MANY_WIRES = 60


class Renderer:
    """With `pictures` it copies cards from them; without, it draws everything as vectors."""

    def __init__(self, scene: Scene, marks: Marks, pictures: Pictures | None = None) -> None:
        self.scene = scene
        self.marks = marks
        self.pictures = pictures
        self.selection: frozenset[str] = frozenset()
        # Where a frame is drawn while it is resized, and the frames that move with the dragged cards.
        self.frame_rects: dict[str, QRectF] = {}
        self.carried_frames: set[str] = set()
        # How far the dots on running wires have travelled; None for no dots.
        self.flow: float | None = None
        self.lifted_opacity = 0.85
        # The zoom at which the cards' text is as large as the window's.
        self.actual_size = 1.0
        # The labels of the last frame, if it was too far out for them to be in their own places.
        self.triggers: list[landmarks.Trigger] = []
        self._deadline = math.inf
        self._unfinished = False

    def paint(self, painter: QPainter, exposed: QRectF, zoom: float, budget: float = math.inf) -> bool:
        """False if `budget` seconds were too few to draw every card afresh, so that some are rough."""
        scene = self.scene
        self._unfinished, self.triggers = False, []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        seen = scene.axes.box(exposed).grown(MARGIN + 20 / zoom)
        machines = scene.machines_in(seen) if zoom >= _REGIONS else []
        machines = [each for each in machines if self._shows(each, seen)]
        pieces = self._frame_pieces(exposed)
        # Notes and diagrams are opaque, and frames are not.
        self._paint_frames(painter, [each for each in pieces if each[0].kind == "note"], zoom)
        for machine in machines:
            self._paint_machine(painter, machine, seen, zoom)
        self._paint_frames(painter, [each for each in pieces if each[0].kind != "note"], zoom)
        if zoom >= TITLES:
            self._paint_buses(painter, scene.batch, seen)
        self._paint_single_wires(painter, seen, zoom)
        self._deadline = time.perf_counter() + budget
        self._paint_batch(painter, scene.batch, seen, zoom)
        if scene.lifted.cards:
            moved = seen.shifted(-scene.shift[0], -scene.shift[1])
            painter.save()
            painter.translate(scene.axes.point(*scene.shift))
            if zoom >= TITLES:
                self._paint_buses(painter, scene.lifted, moved)
                painter.setOpacity(self.lifted_opacity)
            self._paint_batch(painter, scene.lifted, moved, zoom)
            painter.restore()
        if zoom >= TITLES:
            for machine in machines:
                self._paint_labels(painter, machine, seen, zoom)
        else:
            self.triggers = landmarks.paint_landmarks(
                painter, scene, machines if zoom >= ARROWS else [], seen, self.actual_size
            )
            selected = [scene.cards[node_id] for node_id in self.selection & scene.cards.keys()]
            overview.paint_signals(painter, scene, self.marks, selected, seen, zoom)
        for frame, piece in pieces:
            strokes.paint_frame_title(painter, frame, piece, zoom)
        return not self._unfinished

    def _is_detailed(self, zoom: float) -> bool:
        return zoom >= FULL_DETAIL * self.actual_size

    def _shows(self, machine: Card, seen: Box) -> bool:
        region, card = self.scene.diagram_of(machine).region, self.scene.box_of(machine)
        return seen.meets(Box(*map(min, region[:2], card[:2]), *map(max, region[2:], card[2:])))

    def _paint_frames(self, painter: QPainter, pieces: list[tuple[Frame, Piece]], zoom: float) -> None:
        for frame, piece in pieces:
            strokes.paint_frame(painter, frame, piece, frame.id in self.selection, zoom)

    def _frame_pieces(self, exposed: QRectF) -> list[tuple[Frame, Piece]]:
        found, offset = [], self.scene.axes.point(*self.scene.shift)
        for key, shape in self.scene.frames.items():
            pieces = shape.pieces
            if key in self.frame_rects:
                pieces = [Piece(self.frame_rects[key], pieces[0].title)]
            elif key in self.carried_frames:
                pieces = [
                    Piece(each.rect.translated(offset), each.title.translated(offset)) for each in pieces
                ]
            found += [
                (shape.frame, p) for p in pieces if p.rect.adjusted(-8, -120, 8, 40).intersects(exposed)
            ]
        return found

    def _selected_transition(self, machine: Card) -> int | None:
        chosen = self.scene.document.selected_transition
        return chosen[1] if chosen and chosen[0] == machine.id else None

    def _paint_machine(self, painter: QPainter, machine: Card, seen: Box, zoom: float) -> None:
        scene = self.scene
        diagram = scene.diagram_of(machine)
        running = self.marks.statuses.get(machine.id) == "running"
        if diagram.region.meets(seen):
            strokes.paint_region(painter, diagram, scene.axes, seen)
        stem = strokes.wire_path(strokes.stem_points(scene, machine), scene.axes)
        width = 3 if running else 1.4
        painter.strokePath(
            stem, strokes.pen(theme.colour("running" if running else "edge"), max(width, 1 / zoom))
        )
        if zoom >= ARROWS:
            lit = {index for owner, index in self.marks.transitions if owner == machine.id}
            strokes.paint_transitions(
                painter, diagram, scene.axes, seen, lit, self._selected_transition(machine), zoom
            )

    def _paint_labels(self, painter: QPainter, machine: Card, seen: Box, zoom: float) -> None:
        faulty = {".".join(each.field.split(".")[:2]) for each in self.marks.problems.get(machine.id, ())}
        for arrow in self.scene.diagram_of(machine).arrows:
            if arrow.label_box.meets(seen):
                border = "error" if f"transitions.{arrow.index + 1}" in faulty else ""
                border = "running" if (machine.id, arrow.index) in self.marks.transitions else border
                border = "text" if arrow.index == self._selected_transition(machine) else border
                painter.save()
                painter.translate(self.scene.axes.rect(arrow.label_box).topLeft())
                strokes.paint_label(painter, arrow.label, border, self._is_detailed(zoom))
                painter.restore()

    def _paint_buses(self, painter: QPainter, batch: CardIndex, seen: Box) -> None:
        """Straight stretches go in one call, on whole pixels; only the corners are smoothed."""
        axes = self.scene.axes
        transform = painter.transform()
        ratio = painter.device().devicePixelRatioF()
        scale = transform.m11() * ratio
        off_u, off_v = axes.flip(transform.dx() * ratio, transform.dy() * ratio)
        thickness = max(1, round(1.3 * scale))
        radius = round(strokes.CORNER * scale)
        segments: list[tuple[int, int, int, int]] = []
        corners = QPainterPath()
        half = thickness % 2 / 2

        def across(u: float) -> int:
            return round(min(max(u, seen.u0), seen.u1) * scale + off_u)

        def along(v: float) -> int:
            return round(min(max(v, seen.v0), seen.v1) * scale + off_v)

        def bend(u: int, v: int, du: int, dv: int) -> None:
            corners.moveTo(axes.point(u + du + half, v + half))
            corners.quadTo(axes.point(u + half, v + half), axes.point(u + half, v + dv + half))

        def end_radius(parent: Card, u: float) -> int:
            """The bus bends at its two ends, unless it runs straight on there."""
            assert parent.bus is not None
            at_end = u in parent.bus[1:] and abs(u - parent.u) >= 2 * strokes.CORNER
            return radius if at_end else 0

        for parent in batch.buses_in(seen):
            assert parent.bus is not None
            level, low, high = parent.bus
            u, v = across(parent.u), along(level)
            side = (parent.u == low) - (parent.u == high)
            straight_on = any(child.u == parent.u for child in parent.children[:1] + parent.children[-1:])
            turn = radius if side and not straight_on and high - low >= 2 * strokes.CORNER else 0
            segments.append((u, along(parent.v + parent.hv), u, v - turn))
            if turn:
                bend(u, v, side * turn, -turn)
            if low < high:
                start = across(low) + (turn if side > 0 else end_radius(parent, low))
                segments.append(
                    (start, v, across(high) - (turn if side < 0 else end_radius(parent, high)), v)
                )
        for card in batch.drops_in(seen):
            assert card.parent is not None and card.parent.bus is not None
            u, v, turn = across(card.u), along(card.parent.bus[0]), end_radius(card.parent, card.u)
            segments.append((u, v + turn, u, along(card.v - card.hv)))
            if turn:
                bend(u, v, turn if card.u < card.parent.u else -turn, turn)

        painter.save()
        painter.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        line = QPen(theme.colour("edge"), thickness)
        painter.strokePath(corners, line)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(line)
        painter.drawLines([QLine(a, b, c, d) if axes.down else QLine(b, a, d, c) for a, b, c, d in segments])
        painter.restore()

    def _wire(self, card: Card) -> list[Point]:
        scene = self.scene
        if card.parent and card.parent.lifted is not card.lifted:
            return wire_points(card, *scene.shift, parent_shift=card.parent.lifted)
        du, dv = scene.shift if card.lifted else (0, 0)
        return [(u + du, v + dv) for u, v in wire_points(card)]

    def _paths(self, cards: Iterable[Card], seen: Box) -> list[QPainterPath]:
        paths = []
        for card in cards:
            if card.parent is not None and not card.is_state:
                points = self._wire(card)
                (au, av), (bu, bv) = points[0], points[-1]
                if seen.meets(Box(min(au, bu) - 1, min(av, bv) - 90, max(au, bu) + 1, max(av, bv) + 90)):
                    points = strokes.clipped(points, seen) if len(points) > 2 else points
                    paths.append(strokes.wire_path(points, self.scene.axes))
        return paths

    def _paint_single_wires(self, painter: QPainter, seen: Box, zoom: float) -> None:
        """Those that share no bus, and the running ones over the rest."""
        scene = self.scene
        lifted = scene.lifted.strays_in(seen.shifted(-scene.shift[0], -scene.shift[1]))
        paths = self._paths([*scene.batch.strays_in(seen), *lifted, *scene.stretched], seen)
        _stroke(painter, paths, strokes.pen(theme.colour("edge"), 1.3 if zoom > 1 else 0))
        running = [key for key, status in self.marks.statuses.items() if status == "running"]
        paths = self._paths(filter(None, map(scene.cards.get, running)), seen)
        _stroke(painter, paths, strokes.pen(theme.colour("running"), max(3, 2 / zoom)))
        if self.flow is not None and zoom >= TITLES and len(paths) <= _MANY_WIRES:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("running"))
            for path in paths:
                length = path.length()
                for step in range(int(length // 64) + 1):
                    if (left := 64 * (step + 1) - self.flow % 64) < length:
                        painter.drawEllipse(path.pointAtPercent(path.percentAtLength(length - left)), 4, 4)

    def _paint_batch(self, painter: QPainter, batch: CardIndex, seen: Box, zoom: float) -> None:
        axes = self.scene.axes
        if zoom < TITLES:
            overview.paint_blocks(painter, batch, axes, seen, zoom, faint=bool(self.marks.statuses))
            return
        cards = batch.cards_in(seen)
        if self.pictures is None:
            for card in cards:
                painter.save()
                painter.translate(axes.rect(card.box).topLeft())
                paint_card(painter, look_of(card, self.marks, False, True, axes.down))
                painter.restore()
        else:
            self._copy_cards(painter, self.pictures, cards, zoom)
        for card in cards if self.marks.labels else ():
            if words := self.marks.labels.get(card.id):
                words = text.elide(text.one_line(words), "chip", card.face.width - 24)
                corner = axes.rect(card.box).bottomLeft()
                spot = corner + QPointF(text.width(words, "chip") / 2 + 12, 11)
                # The accent is the colour of the running path, which nothing else may outshine.
                is_loud = self.marks.statuses.get(card.id) == "running"
                colours = ("on_accent", "accent", "canvas") if is_loud else ("caption", "card", "idle")
                paint_pill(painter, spot, words, *map(theme.colour, colours))

    def _copy_cards(self, painter: QPainter, pictures: Pictures, cards: Sequence[Card], zoom: float) -> None:
        pictures.follow_theme()
        axes, transform = self.scene.axes, painter.transform()
        ratio = painter.device().devicePixelRatioF()
        scale, left, top = zoom * ratio, transform.dx() * ratio, transform.dy() * ratio
        margin = math.ceil(MARGIN * scale)
        ringed = frozenset() if self.scene.document.selected_transition else self.selection
        painter.save()
        painter.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for card in cards:
            look = look_of(card, self.marks, card.id in ringed, self._is_detailed(zoom), axes.down)
            x, y = axes.flip(card.u - card.hu, card.v - card.hv)
            x, y = round(x * scale + left), round(y * scale + top)
            found = pictures.find(look)
            if (found is None or found[0] != scale) and time.perf_counter() < self._deadline:
                found = pictures.draw(look, scale)
            if found is not None and found[0] == scale:
                painter.drawPixmap(x - margin, y - margin, found[1])
                continue
            self._unfinished = True
            found = found or pictures.find(look._replace(detailed=not look.detailed))
            if found is None:
                block = QRectF(x, y, card.face.width * scale, card.face.height * scale)
                painter.fillRect(block, theme.mix("card", card.face.family, 0.25))
            else:
                stretch, picture = scale / found[0], found[1]
                inset = math.ceil(MARGIN * found[0]) * stretch
                target = QRectF(x - inset, y - inset, picture.width() * stretch, picture.height() * stretch)
                painter.drawPixmap(target, picture, picture.rect())
        painter.restore()


def _stroke(painter: QPainter, paths: Sequence[QPainterPath], pen: QPen) -> None:
    if len(paths) > _MANY_WIRES:
        pen.setWidth(0)
    for path in paths:
        painter.strokePath(path, pen)
