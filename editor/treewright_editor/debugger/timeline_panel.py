"""The dock with the explanation, the timeline and the warning about an agent that keeps changing its mind."""

from __future__ import annotations

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from treewright.debugging.flips import Flip
from treewright_editor.debugger.focus import Focus
from treewright_editor.debugger.timeline import Timeline
from treewright_editor.debugger.why_line import WhyLine
from treewright_editor.i18n import tr
from treewright_editor.widgets.banner import Banner
from treewright_editor.widgets.buttons import action_button
from treewright_editor.widgets.labels import LabelHolder, plain_label
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.panels import LivePanel

_BUTTONS = ("debug.previous_change", "debug.step_back", "run.step", "debug.next_change", "debug.now")
_MENU = ("debug.replay", "debug.make_scenario", "debug.now", "debug.save_recording")
_FLIP_SHOWN_SECONDS = 5


class TimelinePanel(LivePanel):
    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self._focus = focus
        self._session = session = focus.session
        self._commands = commands = focus.runner.shell.commands
        self._flip: Flip | None = None
        self._flipper: int | None = None
        self._ignored: set[tuple[str, str]] = set()
        self.why = WhyLine(focus)
        self.timeline = Timeline(session)
        self.timeline.leaf_activated.connect(focus.show)
        self.timeline.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.timeline.customContextMenuRequested.connect(self._show_menu)
        self.position = plain_label(role="caption")
        position = LabelHolder(self.position)
        self.flip_warning = Banner()
        self.flip_warning.acted.connect(self._show_flip)
        self.flip_warning.dismissed.connect(self._ignore_flip)
        buttons = [action_button(commands.action(name)) for name in _BUTTONS]
        self._replay = action_button(commands.action("debug.replay"), with_text=True)
        self.make_scenario = action_button(commands.action("debug.make_scenario"), with_text=True)
        self.make_scenario.hide()
        bar = hbox(*buttons, position, self.make_scenario, self._replay, margin=2, gap=2, grow=position)
        bar.insertSpacing(len(buttons), 8)
        self.setLayout(vbox(self.why, self.timeline, bar, self.flip_warning, grow=self.timeline))
        session.updated.connect(self.invalidate)
        session.stretch_changed.connect(self.invalidate)

    def refresh(self) -> None:
        session = self._session
        pace, parts = session.history.seconds_a_frame, []
        if session.info:
            when = tr("frame {frame}").format(frame=session.frame)
            parts = [session.info.name, f"{session.history.time_of(session.frame):.2f} s", when]
        if session.selection:
            seconds = (session.selection[1] - session.selection[0] + 1) * pace
            parts.append(tr("{seconds:.2f} s selected").format(seconds=seconds))
        # They take turns, because a narrow dock has room for one.
        self.make_scenario.setVisible(session.selection is not None)
        self._replay.setVisible(session.selection is None)
        self._show_position(parts)
        self._warn_of_flips()

    def _show_position(self, parts: list[str]) -> None:
        """A narrow dock loses the first parts whole, as a number that is cut off would read as another."""
        texts = ["  ·  ".join(parts[first:]) for first in range(len(parts))] or [""]
        metrics, room = self.position.fontMetrics(), self.position.width()
        self.position.setText(
            next((text for text in texts if metrics.horizontalAdvance(text) <= room), texts[-1])
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.invalidate()

    def _warn_of_flips(self) -> None:
        history = self._session.history
        since = history.last_frame - _FLIP_SHOWN_SECONDS / history.seconds_a_frame
        flips = {agent: flip for agent, track in history.tracks.items() if (flip := track.flips.latest)}
        fresh = {
            agent: flip
            for agent, flip in flips.items()
            if flip.frame >= since and (flip.first.key, flip.second.key) not in self._ignored
        }
        self._flipper = self._session.agent if self._session.agent in fresh else next(iter(fresh), None)
        self._flip = flip = None if self._flipper is None else fresh[self._flipper]
        if flip is None or self._flipper is None:
            self.flip_warning.say("")
            return
        text = tr("{agent} flips between “{first}” and “{second}” {count} times a second.").format(
            agent=history.agents[self._flipper].name,
            first=flip.first.title(tr),
            second=flip.second.title(tr),
            count=flip.switches,
        )
        self.flip_warning.say(text, "warning", tr("Show"))

    def _show_flip(self) -> None:
        if flip := self._flip:
            self._session.choose_agent(self._flipper)
            self._session.seek(flip.frame)
            self._focus.show(flip.first)

    def _ignore_flip(self) -> None:
        if self._flip:
            self._ignored.add((self._flip.first.key, self._flip.second.key))
        self._warn_of_flips()

    def _show_menu(self, point: QPoint) -> None:
        self._commands.refresh()
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self._commands.action(name) for name in _MENU])
        menu.popup(self.timeline.mapToGlobal(point))
