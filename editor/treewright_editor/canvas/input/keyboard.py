"""The keys that the view takes itself: arrows, whose meaning turns with the tree, and typing."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from treewright_editor.canvas.input.pointer import Pointer
from treewright_editor.canvas.input.prompts import Prompts
from treewright_editor.canvas.layout.cards import Card
from treewright_editor.canvas.surface import Surface
from treewright_editor.canvas.widgets.finder import Finder
from treewright_editor.document import Refused
from treewright_editor.i18n import tr

_Key, _Keys = Qt.Key, Qt.KeyboardModifier
_ARROWS: dict[int, tuple[int, int]] = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}


class Keyboard:
    def __init__(self, view: Surface, pointer: Pointer, prompts: Prompts, finder: Finder) -> None:
        self._view = view
        self._pointer, self._prompts, self._finder = pointer, prompts, finder
        self._scene = view.sheet
        # Going back down returns to the child that was left.
        self._came_from: dict[str, str] = {}

    def press(self, event: QKeyEvent) -> bool:
        """Whether the key meant anything."""
        view, document, key, keys = self._view, self._view.document, event.key(), event.modifiers()
        typing = event.text().isalnum() and not keys & (_Keys.ControlModifier | _Keys.AltModifier)
        if self._pointer.gesture is not None:
            if key == _Key.Key_Escape:
                self._pointer.cancel()
        elif key == _Key.Key_Escape:
            self._back_out()
        elif key == _Key.Key_Home:
            document.select(card.id for card in self._scene.tops[:1])
            view.reveal_selection()
        elif key in _ARROWS and not keys & _Keys.AltModifier:
            across, along = map(int, self._scene.axes.flip(*_ARROWS[key]))
            if keys & _Keys.ControlModifier:
                self._carry(across, along)
            elif document.selected_transition:
                self._walk_transitions(across, along)
            else:
                self._walk(across, along, bool(keys & _Keys.ShiftModifier))
            view.reveal_selection()
        elif typing and not view.read_only:
            self._prompts.add(event.text())
        else:
            return False
        return True

    def _back_out(self) -> None:
        view = self._view
        if not self._finder.isHidden():
            self._finder.put_away()
        elif view.document.selected_transition:
            self._walk_transitions(0, -1)
        else:
            view.document.select([])

    def _carry(self, across: int, along: int) -> None:
        editing = self._view.editing
        if self._view.read_only or not self._view.document.current:
            return
        if across or self._view.document.selected_transition:
            editing.step_order(across or along)
        elif along < 0:
            editing.step_out()
        else:
            editing.step_in()

    def _walk(self, across: int, along: int, extend: bool) -> None:
        """Selects the card that lies that way from the current one, or with none selected, the root."""
        document, start = self._view.document, self._view.current_card()
        if start is None:
            found = next(iter(self._scene.tops), None)
        else:
            found = self._along(start, along) if along else self._across(start, across)
        if found is not None:
            kept = list(document.selection) if extend else []
            if start is not None and found.id in kept and start.id in kept:
                kept.remove(start.id)
            document.select([*(key for key in kept if key != found.id), found.id])

    def enter_transitions(self) -> None:
        """Selects the first transition that leaves the selected state, or the machine's next."""
        document, card = self._view.document, self._view.current_card()
        assert card is not None
        machine = card.parent if card.is_state and card.parent and not card.node.transitions else card
        sources = [each.source for each in machine.node.transitions]
        if document.selected_transition:
            self._walk_transitions(1, 0)
        elif sources:
            document.select_transition(machine.id, sources.index(card.id) if card.id in sources else 0)
        else:
            raise Refused(tr("This state machine has no transitions yet."))
        self._view.reveal_selection()

    def _walk_transitions(self, across: int, along: int) -> None:
        """Across goes through them by priority; along goes to the state at either end."""
        document = self._view.document
        assert document.selected_transition is not None
        machine, index = document.selected_transition
        transitions = document.node(machine).transitions
        if across:
            document.select_transition(machine, (index + across) % len(transitions))
        else:
            state = transitions[index].source if along < 0 else transitions[index].target
            document.select([state if state in document else machine])

    def _along(self, card: Card, way: int) -> Card | None:
        if way < 0:
            if card.parent is not None:
                self._came_from[card.parent.id] = card.id
            return card.parent
        left = self._came_from.get(card.id)
        return next((child for child in card.children if child.id == left), next(iter(card.children), None))

    def _across(self, card: Card, way: int) -> Card | None:
        """The next card on the same level: a sibling, else a cousin."""
        level = self._scene.tops
        while card not in level:
            level = [child for each in level for child in each.children]
        place = level.index(card) + way
        return level[place] if 0 <= place < len(level) else None
