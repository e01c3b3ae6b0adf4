"""Asks what a new project starts from."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QWidget,
)

from treewright.files.game_lua.survey import Game, survey_game
from treewright.files.starter import Start, stand_ins
from treewright.project import LUA_VERSIONS
from treewright_editor.i18n import tr
from treewright_editor.widgets.drop_down import DropDown
from treewright_editor.widgets.labels import literal, plain_label, wrapping_label
from treewright_editor.widgets.layouts import USUAL, hbox, holding, vbox

_INDENT = (24, 0, 0, 8)


class StartDialog(QDialog):
    def __init__(self, parent: QWidget, folder: Path, ask_folder: Callable[[str], Path | None]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("New project"))
        self._ask_folder = ask_folder
        self.from_game = QRadioButton(tr("My game's Lua"))
        self.worlds: dict[str, QRadioButton] = {}
        self.from_nothing = QRadioButton(tr("Nothing"))
        question = tr("What should the project in {folder} start from?").format(folder=folder)
        box = vbox(wrapping_label(question), self.from_game, self._game_page(), margin=USUAL, gap=6)
        for name, info in stand_ins().items():
            label = tr("{world}, as a stand-in for my game").format(world=tr(info.title))
            self.worlds[name] = QRadioButton(literal(label))
            box.addWidget(self.worlds[name])
            box.addWidget(_remark(tr("Its level and node types, with one monster to change.")))
        buttons = QDialogButtonBox()
        self.confirm = buttons.addButton(tr("Start the project"), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        box.addLayout(vbox(self.from_nothing, _remark(tr("The built-in nodes, and one small tree.")), gap=6))
        box.addLayout(vbox(None, buttons))
        self.setLayout(box)
        self.setMinimumWidth(560)
        self._game = self._survey(folder)
        (self.from_game if self._game.classes or self._game.nodes else self.from_nothing).setChecked(True)
        self.owner.activated.connect(lambda: self.from_game.setChecked(True))
        self.lua.activated.connect(lambda: self.from_game.setChecked(True))

    @property
    def start(self) -> Start:
        if self.from_game.isChecked():
            return Start(game=self._game, owner=self.owner.currentData(), lua=self.lua.currentData())
        return Start(world=next((name for name, each in self.worlds.items() if each.isChecked()), ""))

    def _game_page(self) -> QWidget:
        self.folder = QLineEdit(readOnly=True)
        self.choose = QPushButton(tr("Choose…"), autoDefault=False)
        self.choose.clicked.connect(self._choose_folder)
        self.found = plain_label(role="caption")
        self.owner, self.lua = DropDown(), DropDown()
        for version in LUA_VERSIONS:
            self.lua.addItem("LuaJIT" if version == "jit" else f"Lua {version}", version)
        form = QFormLayout()
        form.setContentsMargins(*_INDENT)
        form.addRow(tr("The game's folder"), hbox(self.folder, self.choose))
        form.addRow("", self.found)
        form.addRow(tr("Trees drive the class"), self.owner)
        form.addRow(tr("The game runs"), self.lua)
        return holding(form)

    def _choose_folder(self) -> None:
        if folder := self._ask_folder(tr("The game's folder")):
            self._game = self._survey(folder)
            self.from_game.setChecked(True)

    def _survey(self, folder: Path) -> Game:
        QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            game = survey_game(folder)
        finally:
            QGuiApplication.restoreOverrideCursor()
        self.folder.setText(str(folder))
        found = tr("Annotated classes: {classes}. Types in node files: {types}.")
        self.found.setText(found.format(classes=len(game.classes), types=game.node_count))
        self.owner.clear()
        for each in game.classes:
            size = tr("{name} ({file}; fields: {fields}, methods: {methods})")
            label = size.format(name=each.name, file=each.file, fields=each.fields, methods=each.methods)
            self.owner.addItem(label, each.name)
        self.owner.addItem(tr("None for now"), "")
        self.lua.setCurrentIndex(self.lua.findData(game.lua))
        return game


def _remark(text: str) -> QWidget:
    return holding(vbox(wrapping_label(text, "caption"), margin=_INDENT))
