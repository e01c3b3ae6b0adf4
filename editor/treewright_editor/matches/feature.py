"""Adds the match dialog to the window."""

from __future__ import annotations

from typing import TYPE_CHECKING

from treewright_editor.i18n import tr
from treewright_editor.preview.runner import Runner
from treewright_editor.shell import Command, Shell

if TYPE_CHECKING:
    from treewright_editor.matches.dialog import MatchDialog


def install(shell: Shell, runner: Runner) -> None:
    dialog: MatchDialog | None = None

    def show() -> None:
        nonlocal dialog
        if dialog is None:
            from treewright_editor.matches.dialog import MatchDialog

            dialog = MatchDialog(shell, runner)
            shell.closing.connect(dialog.shut_down)
        dialog.offer_teams()
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()

    shell.commands.add(Command("soccer.match", tr("Play Soccer Matches…"), show, menu="run", group="matches"))
