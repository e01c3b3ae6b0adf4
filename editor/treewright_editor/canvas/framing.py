"""What a canvas shows when it opens, and when its room changes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QPointF, QRectF

from treewright_editor.canvas.camera import TIGHT_MARGIN
from treewright_editor.canvas.layout.cards import all_cards
from treewright_editor.canvas.paint.renderer import FULL_DETAIL, TITLES
from treewright_editor.canvas.surface import Surface

# A tree whose titles would not show if it were whole opens at this zoom, around its root.
_OPENING_ZOOM = 0.42


class Framing(QObject):
    """The view fits itself to its room, until the user pans or zooms."""

    def __init__(self, view: Surface) -> None:
        super().__init__(view)
        self._view = view
        # What fits the view again; None while the view is one that the user chose.
        self._refit: Callable[[], None] | None = self.show_opening
        # Whether only a machine's root and long arrows are out of view, so that no map is needed.
        self.shows_all_states = False
        self._is_edited = False
        self._is_moving_itself = False
        self._width = 0
        view.moved.connect(self._on_moved)

    def _on_moved(self) -> None:
        self.shows_all_states = False
        if not self._is_moving_itself:
            self._refit = None

    @contextmanager
    def following(self, is_edit: bool = False) -> Iterator[None]:
        """For moves of the view that are not the user's choice."""
        self._is_edited |= is_edit
        before, self._is_moving_itself = self._is_moving_itself, True
        try:
            yield
        finally:
            self._is_moving_itself = before

    def on_resized(self) -> None:
        view = self._view
        was, self._width = self._width, view.viewport().width()
        with self.following():
            if self._refit is None:
                # What was in the middle stays there.
                if was and (shift := self._width // 2 - was // 2):
                    view.pan_by(QPointF(shift, 0))
            elif self._is_edited and was == self._width:
                # A panel that comes up below must not move the cards that are being worked on.
                view.reveal_selection()
            else:
                self._refit()
                if self._is_edited:
                    view.reveal_selection()

    @property
    def could_show_all(self) -> bool:
        """With titles that can be read."""
        return self._zoom_for(self._view.sheet.bounds) >= TITLES * self._view.actual_size

    def fit(self) -> None:
        self._refit, self._is_edited = self._show_whole, False
        with self.following():
            self._show_whole()

    def _show_whole(self) -> None:
        bounds = self._view.sheet.bounds
        self._view.look(bounds.center(), self._view.middle, self._zoom_for(bounds))

    def _zoom_for(self, rect: QRectF) -> float:
        """The margin gives way before the captions do."""
        view = self._view
        captions = FULL_DETAIL * view.actual_size
        return max(view.zoom_to_hold(rect), min(view.zoom_to_hold(rect, TIGHT_MARGIN), captions))

    def show_opening(self) -> None:
        view, sheet = self._view, self._view.sheet
        if sheet.bounds.isNull():
            # Where a typed root will be, with room for the tree to grow.
            along = (80 if sheet.axes.down else 140) * view.actual_size
            view.look(QPointF(0, 0), sheet.axes.point(sheet.axes.of(view.middle)[0], along), view.actual_size)
            return
        captions, whole = FULL_DETAIL * view.actual_size, self._zoom_for(sheet.bounds)
        if whole < captions and (states := self._states()) and self._zoom_for(states) >= captions:
            self._show_states(states, captions)
        elif self.could_show_all:
            self._show_whole()
        else:
            self._show_root()

    def _states(self) -> QRectF | None:
        """If the root is a state machine: its states and their branches, without its card and long arrows."""
        sheet = self._view.sheet
        if len(sheet.tops) != 1 or not sheet.tops[0].is_machine or not sheet.tops[0].children:
            return None
        return sheet.axes.rect(sheet.extent(all_cards(sheet.tops[0].children)))

    def _show_states(self, states: QRectF, zoom: float) -> None:
        """With as much of the rest as there is room for."""
        view = self._view
        reach = (view.middle - QPointF(TIGHT_MARGIN, TIGHT_MARGIN)) / zoom
        wanted = view.sheet.bounds.center()
        x = min(max(wanted.x(), states.right() - reach.x()), states.left() + reach.x())
        y = min(max(wanted.y(), states.bottom() - reach.y()), states.top() + reach.y())
        view.look(QPointF(x, y), view.middle, zoom)
        self.shows_all_states = True

    def _show_root(self) -> None:
        view, sheet = self._view, self._view.sheet
        view.look(sheet.bounds.center(), view.middle, _OPENING_ZOOM * view.actual_size)
        if sheet.tops:
            root, axes = sheet.rect_of(sheet.tops[0]), sheet.axes
            view.look(
                QPointF(*axes.flip(axes.of(root.center())[0], axes.of(sheet.bounds.center())[1])), view.middle
            )
            view.bring_into_view(root)
