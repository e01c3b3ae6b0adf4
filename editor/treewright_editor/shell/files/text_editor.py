"""Opens a file at a line in the user's own text editor."""

from __future__ import annotations

import re
import shutil
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from treewright_editor.i18n import tr
from treewright_editor.shell.workbench import Workbench

# The user's setting, never the project's: opening a project must not choose a program to run.
_SETTING = "text_editor"
_KNOWN = (
    "code --goto {file}:{line}",
    "codium --goto {file}:{line}",
    "subl {file}:{line}",
    "zed {file}:{line}",
    "idea --line {line} {file}",
    "rider --line {line} {file}",
    "notepad++ -n{line} {file}",
    "kate --line {line} {file}",
    "gedit +{line} {file}",
)


def _command(bench: Workbench) -> str:
    chosen = str(bench.settings.value(_SETTING, ""))
    return chosen or next((each for each in _KNOWN if shutil.which(each.split()[0])), "")


def choose_text_editor(bench: Workbench) -> None:
    label = tr("The command that opens {file} at {line}. Leave it empty to look for a well-known editor.")
    command = bench.dialogs.text(tr("Text editor"), label, _command(bench))
    if command is not None:
        bench.settings.setValue(_SETTING, command.strip())


def open_in_text_editor(bench: Workbench, path: Path, line: int) -> None:
    command, values = _command(bench), {"{file}": str(path), "{line}": str(max(line, 1))}
    # Split first, and with no shell, so that a file's name stays one argument.
    words = QProcess.splitCommand(command if "{file}" in command else f"{command} {{file}}")
    program, *arguments = [re.sub(r"\{file\}|\{line\}", lambda it: values[it[0]], word) for word in words]
    found = shutil.which(program) if command else None
    # cmd.exe runs a batch file, such as VS Code's, and would take these for its own.
    is_unsafe = found and found.lower().endswith((".cmd", ".bat")) and re.search(r"[&|<>^%]", str(path))
    if found and not is_unsafe and QProcess.startDetached(found, arguments)[0]:
        return
    QApplication.clipboard().setText(f"{path}:{max(line, 1)}")
    if not command:
        # The folder, since the system's own way to open a script may be to run it.
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.parent)))
    text = tr("No text editor started: choose one in Project > Text editor. The place is on the clipboard.")
    bench.notify(text, error=True)
