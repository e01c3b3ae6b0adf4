"""Drags that draw a wire between nodes, or a transition between states."""

from __future__ import annotations

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from treewright.model import ANY_STATE
from treewright_editor import theme
from treewright_editor.canvas.editing import targets
from treewright_editor.canvas.editing.hits import Hit, Part, card_at
from treewright_editor.canvas.editing.targets import Target
from treewright_editor.canvas.input import overlay
from treewright_editor.canvas.input.gestures import Gesture, Keys
from treewright_editor.canvas.input.prompts import Prompts
from treewright_editor.canvas.layout.cards import Card
from treewright_editor.canvas.layout.diagram import Point
from treewright_editor.canvas.paint import strokes
from treewright_editor.canvas.surface import Surface
from treewright_editor.document import Refused, edits
from treewright_editor.document.edits import links
from treewright_editor.i18n import tr


class _Pulling(Gesture):
    """A line from `card` to the pointer."""

    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, view: Surface, start: QPointF, card: Card) -> None:
        super().__init__(view, start)
        self.card = card
        self.under: Card | None = None

    @property
    def at(self) -> Point:
        return self.scene.axes.of(self.point)

    @property
    def colour(self) -> str:
        return "error" if self.target.refusal else "accent"

    def move(self, point: QPointF, keys: Keys) -> None:
        self.point = point
        self.under = card_at(self.scene, self.at, 12)
        self.target = Target(refusal=self.why_not())

    def why_not(self) -> str:
        raise NotImplementedError

    def paint(self, painter: QPainter) -> None:
        if self.under is not None:
            overlay.paint_ring(painter, self.scene.rect_of(self.under), self.colour, self.view.zoom)


class WireToChild(_Pulling):
    """From a card's port. Let go on a card it connects; on empty space it asks for a new node."""

    def __init__(self, view: Surface, start: QPointF, card: Card, prompts: Prompts) -> None:
        super().__init__(view, start, card)
        self._prompts = prompts

    def why_not(self) -> str:
        document = self.view.document
        if self.under is self.card:
            self.under = None
        if self.under is None:
            return links.why_no_room(document, self.card.node, 1)
        return edits.why_not_connect(document, self.card.id, self.under.id)

    def hint(self) -> str:
        return self.target.refusal or (
            Target(self.card).describe() if self.under else tr("Let go to add a node")
        )

    def finish(self) -> None:
        links.refuse_if(self.target.refusal)
        if self.under is None and not self.card.box.holds(*self.at):
            self._prompts.add_at(self.view.to_view(self.point), targets.by_position(self.card, self.at[0]))
        elif self.under is not None and self.under.parent is not self.card:
            self.view.editing.relink(
                [self.under], targets.by_position(self.card, self.under.u), in_place=True
            )
            self.view.document.select([self.under.id])

    def paint(self, painter: QPainter) -> None:
        card, under = self.card, self.under
        end = (under.u, under.v - under.hv) if under else self.at
        overlay.paint_wire(
            painter, self.scene, [(card.u, card.v + card.hv), end], self.colour, self.view.zoom
        )
        super().paint(painter)


class WireToParent(_Pulling):
    """The wire into a card, pulled off its parent. Let go on empty space it detaches the branch."""

    def why_not(self) -> str:
        return edits.why_not_connect(self.view.document, self.under.id, self.card.id) if self.under else ""

    def hint(self) -> str:
        return self.target.refusal or (
            Target(self.under).describe() if self.under else tr("Let go to detach")
        )

    def finish(self) -> None:
        links.refuse_if(self.target.refusal)
        if self.under is None:
            edits.detach(self.view.document, [self.card.id])
        elif self.under is not self.card.parent:
            self.view.editing.relink([self.card], targets.by_position(self.under, self.card.u), in_place=True)
        self.view.reveal_selection()

    def paint(self, painter: QPainter) -> None:
        card, under = self.card, self.under
        start = (under.u, under.v + under.hv) if under else self.at
        overlay.paint_wire(
            painter, self.scene, [start, (card.u, card.v - card.hv)], self.colour, self.view.zoom
        )
        super().paint(painter)


class TransitionDrag(_Pulling):
    """A new transition, one end of an old one, or the dot that marks the first state."""

    def __init__(self, view: Surface, start: QPointF, hit: Hit, prompts: Prompts) -> None:
        assert hit.card is not None
        machine = hit.card.parent if hit.part is Part.EXIT else hit.card
        assert machine is not None
        super().__init__(view, start, machine)
        self._prompts = prompts
        self._hit = hit
        self._source = hit.card.id if hit.part is Part.EXIT else ANY_STATE
        self._fixed = self.scene.axes.of(start)
        self._moves_end = hit.part in (Part.ARROW_START, Part.ARROW_END)
        for arrow in self.scene.diagram_of(machine).arrows if self._moves_end else ():
            if arrow.index == hit.transition:
                self._fixed = arrow.points[0 if hit.part is Part.ARROW_END else -1]

    @property
    def _on_any_state(self) -> bool:
        return self._hit.part is Part.ARROW_START and self.scene.diagram_of(self.card).any_state.holds(
            *self.at
        )

    def why_not(self) -> str:
        if self.under is not None and self.under.parent is not self.card:
            return tr("A transition joins two states of one state machine.")
        return ""

    def hint(self) -> str:
        if self.target.refusal:
            return self.target.refusal
        if self.under is None:
            is_new = self._hit.part in (Part.EXIT, Part.ANY_STATE)
            return tr("Let go on a state, or on empty space for a new one") if is_new else ""
        words = {Part.INITIAL: tr("Start in {node}"), Part.ARROW_START: tr("Transition from {node}")}
        return words.get(self._hit.part, tr("Transition to {node}")).format(node=self.under.face.title)

    def finish(self) -> None:
        view, machine, under, part = self.view, self.card, self.under, self._hit.part
        if self.target.refusal:
            raise Refused(self.target.refusal)
        if self._moves_end:
            if state := (under.id if under else ANY_STATE if self._on_any_state else ""):
                end = "source" if part is Part.ARROW_START else "target"
                edits.set_transition(view.document, machine.id, self._hit.transition, **{end: state})
        elif part is Part.INITIAL:
            if under is not None:
                view.editing.start_in(under)
        elif under is not None:
            self._prompts.join(machine, self._source, under.id)
        else:
            self._prompts.add_at(view.to_view(self.point), Target(machine), source=self._source)

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        points = [self.at, self._fixed] if self._hit.part is Part.ARROW_START else [self._fixed, self.at]
        strokes.paint_arrow(
            painter, points, self.scene.axes, theme.colour(self.colour), 2 / min(self.view.zoom, 1)
        )
