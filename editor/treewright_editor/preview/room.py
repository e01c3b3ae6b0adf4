"""Gives a run its room: arranges the window for it, and lets the picture fill the window or leave it."""

from __future__ import annotations

from PySide6.QtCore import QObject, QRect

from treewright_editor.preview import arrangements
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.session import Mode
from treewright_editor.shell.docking.arrangement import EDITING, Arrangement
from treewright_editor.shell.docking.dock_placing import column_height

_APART = "preview/apart"
# Width over height, until a world has told its own.
_USUAL_SHAPE = 1.3


class Room(QObject):
    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._runner, self._session, self._shell = runner, runner.session, runner.shell
        self._docks, self._dock = runner.shell.docks, runner.shell.docks["preview"]
        self._shape, self._mode = _USUAL_SHAPE, Mode.NONE
        # Who was watched when the picture began to fill the window.
        self._agent_before: int | None = None
        # Where the picture's own window was before it filled its screen.
        self._place_before: QRect | None = None
        self._session.began.connect(self._on_new_run)
        self._session.heard.connect(lambda message: self._arrange() if message["type"] == "world" else None)
        self._shell.workspace.front_changed.connect(self._make_way_for_a_roster)
        self._docks.resized.connect(self._arrange)
        self._docks.filling_changed.connect(self._shell.commands.refresh)
        self._dock.topLevelChanged.connect(lambda _floats: self._shell.commands.refresh())

    @property
    def has_picture(self) -> bool:
        world = self._session.history.world
        return self._session.mode is Mode.WORLD or bool(world and not world.get("dry"))

    def _fitting(self) -> Arrangement:
        if self._session.mode is Mode.NONE:
            return EDITING
        if not self.has_picture:
            return arrangements.WITHOUT_PICTURE
        if self._shell.settings.value(_APART) == "on":
            return arrangements.PICTURE_APART
        if size := self._session.history.world.get("size"):
            self._shape = size[0] / size[1]
        return arrangements.with_picture(self._shell.size(), column_height(self._shell), self._shape)

    def _arrange(self) -> None:
        was, fitting = self._docks.arrangement, self._fitting()
        if fitting.name != was.name:
            self._leave_screen()
        self._docks.use(fitting)
        self._make_way_for_a_roster()
        if fitting is was or self._docks.are_put_away:
            return
        if fitting is arrangements.PICTURE_APART and not self._dock.isFloating():
            self._docks.detach("preview", self._place_apart())

    def _on_new_run(self) -> None:
        """A dry run tells what it does in the log, and a game's agents wait to be chosen."""
        was, self._mode = self._mode, self._session.mode
        self._arrange()
        if self._mode is not was and self._mode in (Mode.DRY, Mode.GAME):
            self._docks["log" if self._mode is Mode.DRY else "agents"].raise_()

    def _make_way_for_a_roster(self, *_: object) -> None:
        """Its columns are what is being tuned, so they get all that the picture leaves."""
        is_wanted = self._shell.workspace.front is not None and self._shell.document is None
        is_beside = self._docks.arrangement.name == arrangements.WITH_PICTURE
        self._docks.set_empty(("agents", "agent", "project"), is_wanted and is_beside)

    def _place_apart(self) -> QRect:
        """All of another screen, or a corner of the only one."""
        own = self._shell.screen()
        if other := next((screen for screen in own.virtualSiblings() if screen is not own), None):
            return other.availableGeometry()
        whole = own.availableGeometry()
        place = QRect(0, 0, whole.width() // 2, whole.height() * 3 // 4)
        place.moveBottomRight(whole.bottomRight())
        return place

    @property
    def is_apart(self) -> bool:
        return self._dock.isFloating()

    def toggle_apart(self) -> None:
        apart = not self.is_apart
        if self.is_filling:
            self.toggle_filling()
        self._shell.settings.setValue(_APART, "on" if apart else "off")
        self._docks.bring_back()
        self._arrange()
        # The user may have dragged it in or out, in an arrangement of their own.
        self._dock.setFloating(apart)
        self._docks.show("preview")

    @property
    def is_filling(self) -> bool:
        return self._place_before is not None or self._docks.filling == "preview"

    def toggle_filling(self) -> None:
        """A picture that is apart fills its screen."""
        if self._place_before is not None:
            self._leave_screen()
        elif self.is_filling:
            self._docks.bring_back()
            if self._session.agent is not None and self._session.agent != self._agent_before:
                self._runner.show_agent(self._session.agent)
        elif self.is_apart:
            self._docks.show("preview")
            # Window managers refuse a tool window the full-screen state.
            self._place_before = self._dock.geometry()
            self._dock.setGeometry(self._dock.screen().availableGeometry())
        else:
            self._agent_before = self._session.agent
            self._docks.fill_window("preview")
        if self.is_filling:
            self._dock.activateWindow()
            if panel := self._dock.widget():
                panel.setFocus()

    def _leave_screen(self) -> None:
        place, self._place_before = self._place_before, None
        if place is not None and self.is_apart:
            self._dock.setGeometry(place)
