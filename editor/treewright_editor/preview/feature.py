"""Adds the preview's dock and the Run menu to the window."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox
from shiboken6 import isValid

from treewright.debugging.history import Message
from treewright_editor import icons
from treewright_editor.i18n import tr
from treewright_editor.preview.following import follow_successors
from treewright_editor.preview.lists import AgentList, Log
from treewright_editor.preview.panel import SPEEDS, PreviewPanel, fill_roles
from treewright_editor.preview.room import Room
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.session import Mode
from treewright_editor.shell import Shell


def install(shell: Shell) -> Runner:
    runner = Runner(shell)
    session = runner.session
    _add_commands(runner)
    follow_successors(runner)
    shell.add_dock("preview", tr("Preview"), lambda: PreviewPanel(runner, room), "beside", visible=False)
    shell.add_dock("agents", tr("Agents"), lambda: AgentList(runner), "right_lower", visible=False)
    shell.add_dock("log", tr("Log"), lambda: Log(runner), "bottom", visible=False)
    room = Room(runner)
    add = shell.commands.adder("view", "panels", enabled=lambda: room.has_picture)
    add("preview.fill", tr("Fill the window with the picture"), room.toggle_filling, "F11",
        checked=lambda: room.is_filling, icon="enlarge")  # fmt: skip
    add("preview.apart", tr("Move the picture to another screen or window"), room.toggle_apart,
        checked=lambda: room.is_apart, icon="screens")  # fmt: skip

    def show_state() -> None:
        label = tr("Pause") if session.playing else tr("Play")
        action = shell.commands.action("run.play")
        if action.text() != label:
            shell.commands.set_label("run.play", label)
            action.setIcon(icons.icon("pause" if session.playing else "play"))
        shell.commands.refresh()

    def show_trouble(message: Message) -> None:
        notice = session.notice
        stops = message is session.halt and (session.in_preview or message["type"] == "break")
        # Going to the node would take the caret from under the user's hands.
        if runner.is_typing:
            return
        if notice and (stops or (message["type"] == "ended" and notice.topic == "end")):
            before = shell.focusWidget()
            shell.show_dock("preview")
            if notice.place:
                # The node is wanted, which a picture that fills the window would hide.
                shell.docks.bring_back()
                runner.show_place(notice.place)
                # An arrow key meant for the player or for a list would rewrite a condition.
                if isinstance(now := shell.focusWidget(), QComboBox):
                    now.clearFocus()
                    if before and isValid(before) and before.isVisible():
                        before.setFocus()

    session.state_changed.connect(show_state)
    session.heard.connect(show_trouble)
    return runner


def _add_commands(runner: Runner) -> None:
    session, shell = runner.session, runner.shell

    def can_play() -> bool:
        return runner.can_start or session.client is not None or session.mode is Mode.RECORDING

    def can_reset() -> bool:
        return runner.can_start and session.mode in (Mode.WORLD, Mode.DRY)

    def change_speed(steps: int) -> None:
        session.set_speed(SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(session.speed) + steps))])

    def is_running() -> bool:
        return session.mode is not Mode.NONE

    add = shell.commands.adder("run", "run")
    add("run.play", tr("Play"), runner.toggle_play, "F5", can_play, icon="play", toolbar=True, prominent=True)
    add("run.step", tr("Step"), runner.step, "F10", can_play, icon="step", toolbar=True)
    add("run.reset", tr("Reset"), runner.reset, "Ctrl+Shift+F5", can_reset, icon="reset", toolbar=True)
    add("run.stop", tr("Stop"), runner.stop, "Shift+F5", is_running, icon="stop", toolbar=True)
    add = shell.commands.adder("run", "speed")
    add("run.faster", tr("Faster"), lambda: change_speed(1), "Ctrl+]")
    add("run.slower", tr("Slower"), lambda: change_speed(-1), "Ctrl+[")
    add = shell.commands.adder("run", "tree")
    add("run.dry", tr("Dry run this tree"), lambda: runner.start(dry=True), "Ctrl+F5", lambda: shell.document)
    add("run.keep_settings", tr("Keep the world's changes"), runner.keep_settings,
        enabled=lambda: runner.has_settings_to_keep)  # fmt: skip
    roles = shell.commands.menu("run/" + tr("Let this tree drive"), "tree")
    roles.aboutToShow.connect(lambda: fill_roles(roles, runner))
    shell.commands.menu("run").aboutToShow.connect(
        lambda: roles.setEnabled(bool(runner.workspace.project.drivers))
    )
