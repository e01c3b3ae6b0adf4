"""Every question that the editor asks, in one place so that tests can answer them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QLabel, QMessageBox, QWidget

from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright.files.starter import Start

_LONGEST_MESSAGE = 12


class Dialogs:
    def __init__(self, parent: QWidget) -> None:
        self._main = parent
        # Where the file dialogs start.
        self.start_folder = Path.home()

    @property
    def _parent(self) -> QWidget:
        """The window in use, such as Trials, which then gets the keyboard back."""
        active = QApplication.activeWindow()
        is_ours = active and active.parentWidget() is self._main and active.isVisible()
        return active if active and is_ours and not active.isModal() else self._main

    def error(self, title: str, text: str, details: str = "") -> None:
        lines = text.splitlines()
        if len(lines) > _LONGEST_MESSAGE:
            text, details = "\n".join([*lines[:_LONGEST_MESSAGE], "…"]), f"{text}\n{details}"
        box = self._box(QMessageBox.Icon.Warning, title, text)
        box.setDetailedText(details)
        box.addButton(tr("OK"), QMessageBox.ButtonRole.AcceptRole)
        box.exec()
        box.deleteLater()

    def ask(self, title: str, text: str, choices: Mapping[str, str]) -> str | None:
        """The key of the chosen button; the first is the default. None for Cancel or Escape."""
        box = self._box(QMessageBox.Icon.Question, title, text)
        role = QMessageBox.ButtonRole
        buttons = {
            key: box.addButton(label, role.ActionRole if place else role.AcceptRole)
            for place, (key, label) in enumerate(choices.items())
            if key != "cancel"
        }
        box.setEscapeButton(box.addButton(choices.get("cancel", tr("Cancel")), role.RejectRole))
        box.setDefaultButton(next(iter(buttons.values())))
        box.exec()
        box.deleteLater()
        return next((key for key, button in buttons.items() if button is box.clickedButton()), None)

    def text(self, title: str, label: str, value: str = "") -> str | None:
        dialog = QInputDialog(self._parent)
        dialog.setWindowTitle(title)
        dialog.setLabelText(label)
        dialog.setTextValue(value)
        dialog.setOkButtonText(tr("OK"))
        dialog.setCancelButtonText(tr("Cancel"))
        for shown in dialog.findChildren(QLabel):
            shown.setTextFormat(Qt.TextFormat.PlainText)
        dialog.resize(420, dialog.sizeHint().height())
        accepted = dialog.exec()
        dialog.deleteLater()
        return dialog.textValue() if accepted else None

    def encoding(
        self, text: str, paths: Sequence[Path], action: str, *, picking: bool = False
    ) -> tuple[str, list[Path]] | None:
        """The encoding, and the files that the user saw and accepted in it."""
        from treewright_editor.shell.encoding_dialog import EncodingDialog

        dialog = EncodingDialog(self._parent, text, paths, action, picking)
        accepted = dialog.exec()
        dialog.deleteLater()
        return (dialog.encoding, dialog.chosen) if accepted else None

    def start(self, folder: Path) -> Start | None:
        """What a new project in this folder starts from."""
        from treewright_editor.shell.start_dialog import StartDialog

        dialog = StartDialog(self._parent, folder, self.folder)
        accepted = dialog.exec()
        dialog.deleteLater()
        return dialog.start if accepted else None

    def open_file(self, title: str, filter: str = "") -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self._parent, title, str(self.start_folder), filter)
        return Path(name) if name else None

    def open_files(self, title: str, filter: str = "") -> list[Path]:
        names, _ = QFileDialog.getOpenFileNames(self._parent, title, str(self.start_folder), filter)
        return [Path(name) for name in names]

    def save_file(self, title: str, suggested: Path | str, filter: str = "") -> Path | None:
        name, _ = QFileDialog.getSaveFileName(self._parent, title, str(self.start_folder / suggested), filter)
        return Path(name) if name else None

    def folder(self, title: str) -> Path | None:
        name = QFileDialog.getExistingDirectory(self._parent, title, str(self.start_folder))
        return Path(name) if name else None

    def _box(self, icon: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
        box = QMessageBox(icon, title, text, QMessageBox.StandardButton.NoButton, self._parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        return box
