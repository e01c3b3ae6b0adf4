"""Drags that select, pan, move, resize and add. None changes the document before it is let go."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from treewright_editor import theme
from treewright_editor.canvas.editing import targets
from treewright_editor.canvas.editing.catalogue import Entry
from treewright_editor.canvas.editing.targets import Target
from treewright_editor.canvas.input import overlay
from treewright_editor.canvas.layout import frames, text
from treewright_editor.canvas.layout.cards import Card
from treewright_editor.canvas.layout.face_cache import FaceCache
from treewright_editor.canvas.paint import strokes
from treewright_editor.canvas.paint.card_painter import look_of, paint_card
from treewright_editor.canvas.paint.marks import Marks
from treewright_editor.canvas.surface import Surface
from treewright_editor.document import edits
from treewright_editor.i18n import tr

Keys = Qt.KeyboardModifier
_SNAP_PIXELS = 6
_LEAST_FRAME = (96, 56)


class Gesture:
    """Points are on the sheet."""

    cursor = Qt.CursorShape.ArrowCursor
    scrolls = True

    def __init__(self, view: Surface, start: QPointF) -> None:
        self.view = view
        self.scene = view.sheet
        self.start = self.point = start
        self.target = Target()

    def move(self, point: QPointF, keys: Keys) -> None:
        self.point = point

    def finish(self) -> None:
        """The button was let go."""

    def end(self) -> None:
        """Follows `finish`, and also a drag that is cancelled."""

    def hint(self) -> str:
        return self.target.refusal or self.target.describe()

    def paint(self, painter: QPainter) -> None:
        overlay.paint_target(painter, self.scene, self.target, self.view.zoom)


class Panning(Gesture):
    cursor = Qt.CursorShape.ClosedHandCursor
    scrolls = False

    def move(self, point: QPointF, keys: Keys) -> None:
        self.view.look(self.start, self.view.to_view(point))


class BoxSelecting(Gesture):
    """The document hears of the selection only at the end, so that the panels are not rebuilt on the way."""

    def __init__(self, view: Surface, start: QPointF) -> None:
        super().__init__(view, start)
        self._chosen = list(view.document.selection)

    @property
    def _rect(self) -> QRectF:
        return QRectF(self.start, self.point).normalized()

    def move(self, point: QPointF, keys: Keys) -> None:
        self.point = point
        document, rect = self.view.document, self._rect
        self._chosen = [*document.selection]
        self._chosen += [key for key, shape in self.scene.frames.items() if rect.contains(shape.rect)]
        self._chosen += [card.id for card in self.scene.batch.cards_in(self.scene.axes.box(rect))]
        self.view.renderer.selection = frozenset(self._chosen)

    def finish(self) -> None:
        self.view.document.select(self._chosen)

    def end(self) -> None:
        self.view.show_selection()

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(strokes.pen(theme.colour("accent"), 0))
        painter.setBrush(theme.tint("accent", 0.08))
        painter.drawRect(self._rect.intersected(self.view.seen.adjusted(-9, -9, 9, 9)))


class Moving(Gesture):
    """Drags the selection: whole branches, or with `alone`, only the selected cards."""

    cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(self, view: Surface, start: QPointF, alone: bool) -> None:
        super().__init__(view, start)
        selected, cards = set(view.document.selection), self.scene.cards
        chosen = [self.scene.frames[key] for key in selected & self.scene.frames.keys()]
        self._tops = view.editing.selected()
        if alone:
            lifted = [cards[key] for key in selected & cards.keys()]
        else:
            lifted = [each for top in self._tops for each in top.branch()]
        lifted += [card for shape in chosen for card in shape.cards]
        moving = set(lifted)
        around = [shape.rect for shape in chosen if shape.frame.kind != "note"]
        # A frame goes with all its cards, and takes along the notes and frames that lie within it.
        self._carried = {
            key
            for key, shape in self.scene.frames.items()
            if key in selected
            or (shape.is_fitted and moving.issuperset(shape.cards))
            or (moving.issuperset(shape.cards) and any(rect.contains(shape.rect) for rect in around))
        }
        self._has_frames = bool(chosen)
        self._may_link = bool(self._tops) and not alone and not chosen
        self._reorders = False
        self._passed: Target | None = None
        self.scene.lift(lifted)

    def move(self, point: QPointF, keys: Keys) -> None:
        scene, self.point = self.scene, point
        du, dv = scene.axes.of(point - self.start)
        self._reorders = not keys & Keys.ControlModifier and not self._has_frames
        if self._reorders and len(self._tops) == 1:
            du, dv = self._lined_up(self._tops[0], du, dv)
        scene.drag(du, dv)
        self.view.renderer.carried_frames = self._carried
        linking = self._may_link and self._reorders
        self.target = targets.for_moved(scene, scene.axes.of(point), self._tops) if linking else Target()
        # Over a target the branch fades, to leave the target in sight.
        self.view.renderer.lifted_opacity = 0.9 if self.target.is_free else 0.5
        passing = self.target.is_free and self._reorders and len(self._tops) == 1
        self._passed = self.view.editing.passing(self._tops[0]) if passing else None

    def _lined_up(self, card: Card, du: float, dv: float) -> tuple[float, float]:
        """Snaps to the parent's centre and to a sibling's row."""
        if card.parent is None:
            return du, dv
        reach = _SNAP_PIXELS / self.view.zoom

        def snapped(shift: float, stops: Sequence[float]) -> float:
            nearest = min(stops, key=lambda stop: abs(stop - shift))
            return nearest if abs(nearest - shift) <= reach else shift

        rows = [each.v - each.hv - card.v + card.hv for each in card.parent.children[:200]]
        return snapped(du, [card.parent.u - card.u]), snapped(dv, rows)

    def _members(self) -> dict[str, set[str]]:
        """Of the frames that letting go may change."""
        if self.target.is_free:
            return self.scene.members_after_drop(self._carried)
        if self.target.parent is None or not self.scene.frames:
            return {}
        ids = frames.with_hidden(self.scene.lifted.cards)
        return self.scene.members_after_drop_in_row(self.target.parent, self.point, ids)

    def _framing_hints(self) -> Iterator[str]:
        for key, members in self._members().items():
            frame = self.scene.frames[key].frame
            if members != set(frame.held):
                hint = tr("Take out of “{frame}”") if members < set(frame.held) else tr("Put in “{frame}”")
                yield hint.format(frame=text.one_line(frame.text)[:60])

    def hint(self) -> str:
        hints = filter(None, [(self._passed or self.target).describe(), *self._framing_hints()])
        if hint := self.target.refusal or " · ".join(hints):
            return hint
        if any(card.parent and not self.scene.is_by_hand(card) for card in self._tops[:1]):
            return tr("Place by hand; Tidy brings the automatic layout back")
        return ""

    def finish(self) -> None:
        if self.target.is_free:
            self.view.editing.move_lifted(self._carried, self._reorders)
        else:
            self.view.editing.relink(self._tops, self.target, members=self._members())

    def end(self) -> None:
        self.scene.drop()
        self.view.renderer.carried_frames = set()


class Resizing(Gesture):
    cursor = Qt.CursorShape.SizeFDiagCursor

    def __init__(self, view: Surface, start: QPointF, frame_id: str) -> None:
        super().__init__(view, start)
        self._frame_id, self._rect = frame_id, self.scene.frames[frame_id].rect

    def move(self, point: QPointF, keys: Keys) -> None:
        (x, y, width, height), by = frames.sides(self._rect), point - self.start
        rect = QRectF(x, y, max(width + by.x(), _LEAST_FRAME[0]), max(height + by.y(), _LEAST_FRAME[1]))
        self.view.renderer.frame_rects = {self._frame_id: rect}

    def finish(self) -> None:
        self.view.editing.resize_frame(self._frame_id, self.view.renderer.frame_rects[self._frame_id])

    def end(self) -> None:
        self.view.renderer.frame_rects = {}


class Adding(Gesture):
    """A new node on its way from the palette or the project's browser."""

    def __init__(self, view: Surface, start: QPointF, entry: Entry) -> None:
        super().__init__(view, start)
        self._entry = entry
        node = entry.sample()
        self._card = Card(node, FaceCache(self.scene.document.project).of(node), self.scene.axes)

    def move(self, point: QPointF, keys: Keys) -> None:
        self.point = point
        if keys & Keys.ControlModifier:
            self.target = Target(at=(point.x(), point.y()))
        else:
            self.target = targets.for_new(self.scene, self.scene.axes.of(point), self._card.node)

    def hint(self) -> str:
        return super().hint() or (
            tr("Detached node") if self.view.document.tree.root else tr("Root of the tree")
        )

    def finish(self) -> None:
        document, parent = self.view.document, self.target.parent
        with document.step(tr("Add node")):
            added = self.view.editing.add(self._entry, self.target)
            if parent is not None:
                edits.set_members(document, self.scene.members_after_drop_in_row(parent, self.point, {added}))
        self.view.reveal_selection()

    def paint(self, painter: QPainter) -> None:
        face, zoom = self._card.face, self.view.zoom
        painter.save()
        painter.setOpacity(0.8)
        # Over a target the card steps aside, to leave the target in sight.
        aside = QPointF(14, 14) / zoom if not self.target.is_free else -QPointF(face.width, face.height) / 2
        painter.translate(self.point + aside)
        paint_card(painter, look_of(self._card, Marks(), False, True, self.scene.axes.down))
        painter.restore()
        super().paint(painter)
