"""Adds the debugger's docks, the Debug menu and the canvas's debugging entries to the window."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from treewright.debugging import recording
from treewright.problems import TreeError
from treewright.worlds.info import declared_owner
from treewright_editor import icons
from treewright_editor.canvas.feature import Canvases
from treewright_editor.debugger.agent_panel import AgentPanel
from treewright_editor.debugger.attach import AttachDialog
from treewright_editor.debugger.breakpoint_panel import BreakpointPanel
from treewright_editor.debugger.breakpoints import MOMENTS, Breakpoints
from treewright_editor.debugger.focus import Focus, Page
from treewright_editor.debugger.guest import GuestTree
from treewright_editor.debugger.heat_panel import HeatPanel
from treewright_editor.debugger.lighting import Lighting
from treewright_editor.debugger.timeline import seek_change
from treewright_editor.debugger.timeline_panel import TimelinePanel
from treewright_editor.document import Document
from treewright_editor.i18n import tr, translatable
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.session import Mode
from treewright_editor.shell import Shell

_FORCES = {
    ("success", False): translatable("Succeed once"),
    ("failure", False): translatable("Fail once"),
    ("success", True): translatable("Always succeed"),
    ("failure", True): translatable("Always fail"),
}


def install(shell: Shell, canvases: Canvases, runner: Runner) -> Debugger:
    return Debugger(shell, canvases, runner)


class Debugger(QObject):
    def __init__(self, shell: Shell, canvases: Canvases, runner: Runner) -> None:
        super().__init__(shell)
        self._shell = shell
        self._runner = runner
        self._session = self._runner.session
        self.focus = Focus(self._runner)
        self.lighting = Lighting(self.focus)
        self.breakpoints = Breakpoints(self.focus)
        self.guest: QWidget | None = None
        self._add_time_commands()
        self._add_node_commands()
        self._add_run_commands()
        add_dock = partial(shell.add_dock, area="bottom", visible=False)
        add_dock("timeline", tr("Timeline"), partial(TimelinePanel, self.focus))
        add_dock("breakpoints", tr("Breakpoints"), partial(BreakpointPanel, self.focus, self.breakpoints))
        add_dock("heat", tr("Heat"), partial(HeatPanel, self.focus, self.lighting))
        add_dock("agent", tr("Agent"), partial(AgentPanel, runner), area="right_lower")
        self.breakpoints.changed.connect(self._note_breakpoints)
        self._note_breakpoints()
        shell.add_drop_handler(self._take_drop)
        canvases.menu_extensions.append(self.extend_menu)
        self._session.began.connect(self._on_new_run)
        shell.project_changed.connect(self._declare_fields)

    def _declare_fields(self) -> None:
        owner = declared_owner(self._runner.workspace.project)
        self._session.declare_fields(sorted(owner.fields) if owner else [])

    def _note_breakpoints(self) -> None:
        self._shell.docks.set_empty(["breakpoints"], not (self.breakpoints.all or self.breakpoints.held))

    def _on_new_run(self) -> None:
        self._declare_fields()
        if self._session.mode in (Mode.GAME, Mode.RECORDING) and self.guest is None:
            self.guest = GuestTree(self.focus)

    def _add_time_commands(self) -> None:
        session, add = self._session, self._shell.commands.adder("debug", "time")

        def has_past() -> bool:
            return session.info is not None

        def in_past() -> bool:
            return session.cursor is not None

        add("debug.step_back", tr("Step back"), lambda: session.step(-1),
            shortcut="Shift+F10", enabled=has_past, icon="step_back")  # fmt: skip
        add("debug.previous_change", tr("Back to the last change of leaf"), lambda: seek_change(session, -1),
            shortcut="Shift+F8", enabled=has_past, icon="left")  # fmt: skip
        add("debug.next_change", tr("On to the next change of leaf"), lambda: seek_change(session, 1),
            shortcut="F8", enabled=in_past, icon="right")  # fmt: skip
        add("debug.now", tr("Go to the newest frame"), lambda: session.seek(None),
            enabled=in_past, icon="record")  # fmt: skip
        add("debug.replay", tr("Replay with my edit"), self._runner.replay,
            shortcut="Ctrl+R", enabled=lambda: session.in_preview, icon="reset")  # fmt: skip

    def _add_node_commands(self) -> None:
        focus, breakpoints, session = self.focus, self.breakpoints, self._session
        add = self._shell.commands.adder("debug", "node")

        def toggle() -> None:
            if focus.page and focus.node_id:
                breakpoints.toggle(focus.page, focus.node_id)

        def force(status: str) -> None:
            if focus.page and focus.node_id:
                breakpoints.force(focus.page.key, focus.node_id, status)

        def can_force() -> bool:
            return self._session.can_steer_agent and focus.node_id is not None

        add("debug.breakpoint", tr("Toggle breakpoint"), toggle,
            shortcut="F9", enabled=lambda: focus.node_id, icon="breakpoint")  # fmt: skip
        add("debug.clear_breakpoints", tr("Remove all breakpoints"), lambda: breakpoints.set_all([]),
            enabled=lambda: breakpoints.all)  # fmt: skip
        add("debug.force_success", tr("Force the node to succeed once"), lambda: force("success"),
            enabled=can_force)  # fmt: skip
        add("debug.force_failure", tr("Force the node to fail once"), lambda: force("failure"),
            enabled=can_force)  # fmt: skip
        add("debug.stop_forcing", tr("Stop forcing"), breakpoints.release_all,
            enabled=lambda: breakpoints.held)  # fmt: skip
        add("debug.send_event", tr("Send an event…"), self._ask_for_event,
            enabled=lambda: session.can_steer_agent)  # fmt: skip

    def _add_run_commands(self) -> None:
        lighting = self.lighting

        def toggle_heat() -> None:
            lighting.set_measure("" if lighting.measure else "runs")

        add = self._shell.commands.adder("debug", "heat")
        add("debug.heat", tr("Heat map"), toggle_heat,
            checked=lambda: lighting.measure, icon="heat", toolbar=True)  # fmt: skip
        add = self._shell.commands.adder("debug", "other")
        add("debug.attach", tr("Attach to a game…"), self._attach, icon="attach", toolbar=True)
        add("debug.open_recording", tr("Open a recording…"), self._choose_recording, icon="open")
        add = partial(add, enabled=lambda: self._session.info)
        add("debug.save_recording", tr("Save a recording…"), self._save_recording, icon="save")
        add("debug.make_scenario", tr("Save the stretch as a scenario…"), self._make_scenario)

    def extend_menu(self, menu: QMenu, document: Document, node_id: str | None) -> None:
        if node_id is None:
            return
        page = Page(document, self._shell.workspace.key(document))
        menu.addSeparator()
        breaks = menu.addMenu(icons.icon("breakpoint", "breakpoint"), tr("Break on"))
        present = {each.on for each in self.breakpoints.at(page.key, node_id)}
        for moment, label in MOMENTS.items():
            action = breaks.addAction(tr(label), partial(self.breakpoints.toggle, page, node_id, moment))
            action.setCheckable(True)
            action.setChecked(moment in present)
        breaks.addSeparator()
        breaks.addAction(tr("Conditions and agents…"), lambda: self._shell.show_dock("breakpoints"))
        forces = menu.addMenu(tr("Force the result"))
        forces.setEnabled(self._session.can_steer_agent)
        held = self.breakpoints.held.get((self._session.agent or 0, page.key, node_id))
        for (status, hold), label in _FORCES.items():
            is_held = hold and held == status
            force = partial(self.breakpoints.force, page.key, node_id, None if is_held else status, hold)
            action = forces.addAction(tr(label), force)
            action.setCheckable(hold)
            action.setChecked(is_held)

    def _ask_for_event(self) -> None:
        self._shell.show_dock("agent")
        if panel := self._shell.findChild(AgentPanel):
            panel.ask_for_event()

    def _make_scenario(self) -> None:
        from treewright_editor.debugger.scenario import ScenarioMaker

        (self._runner.findChild(ScenarioMaker) or ScenarioMaker(self._runner)).make()

    def _attach(self) -> None:
        AttachDialog(self._runner).open()

    def _recording_filter(self) -> str:
        return tr("Recordings") + f" (*{recording.SUFFIX})"

    def _save_recording(self) -> None:
        if self._session.playing and self._session.mode is not Mode.GAME:
            self._session.pause()
        title = tr("Save a recording")
        path = self._shell.dialogs.save_file(title, "run" + recording.SUFFIX, self._recording_filter())
        if path is None:
            return
        path = path if path.suffix else path.with_suffix(recording.SUFFIX)
        try:
            recording.save_recording(self._session.history, path)
        except OSError as error:
            self._shell.dialogs.error(title, tr(str(error)))
        else:
            self._shell.notify(tr("Saved {file}").format(file=path.name))

    def _choose_recording(self) -> None:
        if path := self._shell.dialogs.open_file(tr("Open a recording"), self._recording_filter()):
            self.open_recording(path)

    def open_recording(self, path: Path) -> None:
        try:
            history = recording.read_recording(path)
        except (TreeError, OSError) as error:
            self._shell.dialogs.error(tr("Open a recording"), tr(str(error)))
            return
        self._runner.stop()
        self._session.begin(Mode.RECORDING, history=history)
        self._shell.show_dock("preview")

    def _take_drop(self, paths: list[Path]) -> bool:
        recordings = [path for path in paths if path.suffix.lower() == recording.SUFFIX]
        if recordings:
            self.open_recording(recordings[0])
        return bool(recordings)
