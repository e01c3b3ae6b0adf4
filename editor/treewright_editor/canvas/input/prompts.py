"""The edits that begin with a question on the canvas: which type, which state, what text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from treewright.model import ANY_STATE
from treewright_editor import icons
from treewright_editor.canvas.editing import catalogue, targets
from treewright_editor.canvas.editing.catalogue import Entry
from treewright_editor.canvas.editing.targets import Target
from treewright_editor.canvas.input import triggers
from treewright_editor.canvas.layout.cards import Card
from treewright_editor.canvas.layout.faces import transition_summary
from treewright_editor.canvas.layout.frames import TITLE_HEIGHT
from treewright_editor.canvas.layout.text import elide, one_line
from treewright_editor.canvas.surface import Surface
from treewright_editor.canvas.widgets.chooser import Chooser, Option
from treewright_editor.canvas.widgets.floating import Prompt
from treewright_editor.canvas.widgets.inline import InlineEditor
from treewright_editor.document import edits
from treewright_editor.i18n import tr

_NOTE_SIZE = (220, 110)


class Prompts:
    def __init__(self, view: Surface, pointer_spot: Callable[[], QPointF]) -> None:
        self._view = view
        self._pointer_spot = pointer_spot
        self._prompt: Prompt | None = None
        # Lists the trees that a subtree node of this document could run.
        self.trees: Callable[[], Iterable[str]] = tuple
        # Where the node that is being chosen will go.
        self._pending = Target()

    @property
    def open(self) -> Prompt | None:
        return self._prompt if self._prompt and self._prompt.is_open else None

    @property
    def target(self) -> Target | None:
        return self._pending if self.open else None

    def dismiss(self) -> None:
        if prompt := self.open:
            prompt.dismiss()

    def leave(self) -> None:
        if prompt := self.open:
            prompt.leave()

    def _show(self, prompt: Prompt, target: Target | None = None) -> None:
        self._prompt, self._pending = prompt, target or Target()
        prompt.destroyed.connect(self._view.redraw)
        self._view.redraw()

    def _place(self) -> QPointF | QRectF:
        """Beside the selected card, or with none, at the pointer."""
        view = self._view
        if card := view.current_card():
            view.reveal(card.id)
            return view.rect_of(card.id)
        return self._pointer_spot()

    def _choose_type(
        self,
        heading: str,
        take: Callable[[Entry, bool], object],
        corner: QPointF | None = None,
        parents_only: bool = False,
        typed: str = "",
        target: Target | None = None,
        is_composing: bool = False,
    ) -> None:
        view = self._view
        among = catalogue.entries(view.document.project, self.trees())
        if parents_only:
            among = [entry for entry in among if entry.node_type.max_children != 0]
            among.sort(key=lambda entry: entry.node_type.max_children is None)

        def choose(entry: Entry, shift: bool) -> None:
            with view.guarded():
                take(entry, shift)
                view.reveal_selection()

        def search(query: str) -> list[Option]:
            return [
                Option(
                    icons.type_icon(entry.node_type),
                    f"{entry.title}  {entry.detail}".strip(),
                    entry.category,
                    entry.doc,
                    partial(choose, entry),
                )
                for entry in catalogue.matching(query, among)
            ]

        place = self._place() if corner is None else corner
        self._show(Chooser(view, place, heading, search, typed, takes_keyboard=not is_composing), target)

    def add(self, typed: str = "", after: bool = False, is_composing: bool = False) -> None:
        """At the selection, or with none, at the pointer. While an input method composes, the focus stays."""
        view = self._view
        if view.current_card() is None:
            self.add_at(self._pointer_spot(), Target(), typed, is_composing=is_composing)
            return
        target, sibling = (targets.for_selection(view.sheet, each) for each in (after, True))
        heading = target.describe() or tr("Detached node")
        if sibling != target:
            heading += "  ·  " + tr("Shift+Enter: after it")
        self._choose_type(
            heading,
            lambda entry, shift: view.editing.add(entry, sibling if shift else target),
            typed=typed,
            target=target,
            is_composing=is_composing,
        )

    def add_at(
        self, pixel: QPointF, target: Target, typed: str = "", source: str = "", is_composing: bool = False
    ) -> None:
        """With a `source`, the node is a new state that a transition from that one leads to."""
        view, point = self._view, self._view.to_sheet(pixel)
        placed = replace(target, at=(point.x(), point.y()))

        def take(entry: Entry, _shift: bool) -> None:
            view.editing.add(entry, placed, source)
            if source:
                self.edit_trigger()

        alone = tr("Detached node") if view.document.tree.root else tr("Root of the tree")
        self._choose_type(
            target.describe() or alone, take, pixel, target.above is not None, typed, target, is_composing
        )

    def add_child(self, card: Card) -> None:
        """A decorator that has its child gets the new node in between."""
        view = self._view
        full = card.children and not targets.has_room(view.sheet, card.node)
        target = Target(above=card.children[0]) if full else Target(card)
        self._choose_type(
            target.describe(),
            lambda entry, _: view.editing.add(entry, target),
            None,
            bool(full),
            target=target,
        )

    def wrap(self) -> None:
        editing = self._view.editing
        cards = editing.selected()
        self._choose_type(tr("Wrap in"), lambda entry, _: editing.wrap(entry, cards), parents_only=True)

    def change_type(self) -> None:
        self._choose_type(tr("Change the type to"), lambda entry, _: self._view.editing.change_type(entry))

    def add_transition(self, from_any: bool = False) -> None:
        """From the selected state, or from any state if the machine itself is selected."""
        view, card = self._view, self._view.current_card()
        assert card is not None
        from_any |= card.is_machine and (not card.is_state or view.document.selected_transition is not None)
        machine = card if from_any or card.parent is None else card.parent

        def join(source: str, target: str, _shift: bool) -> None:
            with view.guarded():
                self.join(machine, source, target)

        def options(source: str, states: Sequence[Card], aside: str = "") -> list[Option]:
            return [
                Option(
                    icons.icon(state.face.icon, state.face.family),
                    state.face.title,
                    aside,
                    state.face.caption,
                    partial(join, source, state.id),
                )
                for state in states
            ]

        states = machine.children
        if from_any:
            among, heading = options(ANY_STATE, states), tr("Any state")
        else:
            among, heading = options(card.id, states[card.number :] + states[: card.number]), card.face.title
            among += options(ANY_STATE, [card], tr("from any state"))

        def search(query: str) -> list[Option]:
            query = query.casefold().strip()
            found = [each for each in among if query in f"{each.title} {each.aside}".casefold()]
            return sorted(found, key=lambda each: not each.title.casefold().startswith(query))

        self._show(Chooser(view, self._place(), tr("Transition from {node} to").format(node=heading), search))

    def join(self, machine: Card, source: str, target: str) -> None:
        edits.add_transition(self._view.document, machine.id, source, target)
        self.edit_trigger()

    def _edit(
        self, place: QRectF, text: str, keep: Callable[[str], object], hint: str = "", kind: str = "name"
    ) -> InlineEditor:
        view = self._view

        def guarded(text: str) -> None:
            with view.guarded():
                view.document.history.seal()
                keep(text)
                view.document.history.seal()

        view.bring_into_view(place)
        editor = InlineEditor(view, view.viewportTransform().mapRect(place), text, guarded, hint, kind)
        self._show(editor)
        return editor

    def rename(self) -> None:
        """Whatever is selected: a node's name, a transition's trigger, or a frame's or note's text."""
        view, document = self._view, self._view.document
        if document.selected_transition:
            self.edit_trigger()
        elif card := view.current_card():
            self._edit(
                view.sheet.rect_of(card), card.node.name, partial(edits.set_field, document, card.id, "name")
            )
        elif shape := view.sheet.frames.get(document.selection[-1]):
            frame, (place, title, _) = shape.frame, shape.pieces[0]

            def keep(text: str) -> None:
                edits.set_frame(document, frame.id, text=text)

            if frame.kind == "note":
                self._edit(place, frame.text, keep, tr("Shift+Enter: new line"), "lines")
            else:
                place = QRectF(title.x() - 8, title.y() - 4, min(place.width(), 280), TITLE_HEIGHT)
                self._edit(place, frame.text, keep)

    def edit_precondition(self) -> None:
        view, card = self._view, self._view.current_card()
        assert card is not None
        if not card.node.precondition.isprintable():
            view.activated.emit(card.id)
            return
        place = view.sheet.rect_of(card)
        keep = partial(edits.set_field, view.document, card.id, "precondition")
        hint = tr("Runs only while this Lua expression is true")
        below = place.translated(0, place.height() / 2 + 24 / view.zoom)
        self._edit(below, card.node.precondition, keep, hint, "code").check_with(self._precondition_fault)

    def _precondition_fault(self, text: str) -> str:
        from treewright.checks.scripts import inspect

        script, findings = inspect(text, "precondition", tuple(self._view.document.project.lua))
        return tr(findings[0].message) if script is None and text.strip() else ""

    def edit_trigger(self) -> None:
        view, chosen = self._view, self._view.document.selected_transition
        assert chosen is not None
        machine = view.document.node(chosen[0])
        transition = machine.transitions[chosen[1]]
        line, place = triggers.as_line(transition), view.label_rect()
        if line is None or place is None:
            view.transition_activated.emit(*chosen)
            return

        def keep(text: str) -> None:
            edits.set_transition(view.document, chosen[0], chosen[1], **triggers.parse(text))

        ends = elide(one_line(transition_summary(machine, transition, view.document.project)[0]), "body", 320)
        hint = tr("An event, success or failure, and/or: if CONDITION")
        self._edit(place, line, keep, f"{ends}\n{hint}", "code")

    def add_frame(self) -> None:
        point = self._view.to_sheet(self._pointer_spot())
        self._view.editing.add_frame((point.x(), point.y()))
        self.rename()

    def add_note(self) -> None:
        point = self._view.to_sheet(self._pointer_spot())
        edits.add_frame(self._view.document, "note", (point.x(), point.y(), *_NOTE_SIZE))
        self.rename()
