"""Asking where a running game listens."""

from __future__ import annotations

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox

from treewright_editor.i18n import tr
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.session import Mode
from treewright_editor.widgets.labels import plain_label

_HOST = "127.0.0.1"
_PORT = 7447


class AttachDialog(QDialog):
    def __init__(self, runner: Runner) -> None:
        super().__init__(runner.shell)
        self._runner = runner
        settings = runner.shell.settings
        self.setWindowTitle(tr("Attach to a game"))
        self.host = QLineEdit(str(settings.value("attach/host", _HOST)), placeholderText=_HOST)
        port = str(settings.value("attach/port", _PORT))
        self.port = QSpinBox(minimum=1, maximum=65535, value=int(port) if port.isdecimal() else _PORT)
        self.token = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.token.setPlaceholderText(tr("Only if the game asks for one"))
        buttons = QDialogButtonBox()
        buttons.addButton(tr("Attach"), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        about = tr("The game must run a debug export, and poll Treewright's debug module once a frame.")
        form = QFormLayout(self)
        form.addRow(plain_label(about, "caption", wrap=True))
        form.addRow(tr("Host"), self.host)
        form.addRow(tr("Port"), self.port)
        form.addRow(tr("Token"), self.token)
        form.addRow(buttons)
        self.setMinimumWidth(380)
        self.accepted.connect(self._attach)
        self.finished.connect(self.deleteLater)

    def _attach(self) -> None:
        from treewright.simulation.client import GameSession

        runner, host = self._runner, self.host.text().strip() or _HOST
        runner.shell.settings.setValue("attach/host", host)
        runner.shell.settings.setValue("attach/port", self.port.value())
        workspace, document = runner.workspace, runner.shell.document
        path = workspace.folder or (document.path if document else None) or workspace.library.folder
        runner.stop()
        port, token = self.port.value(), self.token.text()
        runner.session.begin(
            Mode.GAME, GameSession(path, host, port, token, runner.unsaved(), runner.project())
        )
        runner.shell.show_dock("preview")
