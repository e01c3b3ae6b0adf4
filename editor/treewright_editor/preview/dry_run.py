"""In place of a world's picture: the user plays the game's part by hand."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QLineEdit, QTreeWidgetItem, QWidget

from treewright.model import Json
from treewright_editor.document import Refused
from treewright_editor.i18n import tr, translatable
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.typed_lua import read_lua
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.tables import ValueTable, table
from treewright_editor.widgets.typed_values import Mistyped, read_value

_METHOD = "self:"
_RESULTS = {
    "success": translatable("Succeeds"),
    "failure": translatable("Fails"),
    "running": translatable("Keeps running"),
}


class DryRunPanel(QWidget):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self._session = runner.session
        self.values = ValueTable(tr("The owner"), self._set_value)
        self.values.setColumnWidth(0, 160)
        self.values.itemClicked.connect(lambda item: self.values.editItem(item, 1))
        self.new_field = QLineEdit(placeholderText=tr("Add a field, such as hp = 20"))
        self.new_field.returnPressed.connect(self._add_field)
        self.types = table(tr("The game's node types"), tr("Result"))
        self.types.setColumnWidth(0, 160)
        self.results: dict[str, QComboBox] = {}
        about = tr("No world runs here. Give the answers that your game would give, then step.")
        heading = hbox(plain_label(about, "caption", wrap=True), margin=8)
        self.setLayout(vbox(heading, self.values, hbox(self.new_field, margin=4), self.types))
        runner.offers_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        stand_ins = self._runner.stand_ins
        outcomes: dict[str, Json] = stand_ins.get("outcomes") or {}
        methods = {f"{name}()": value for name, value in outcomes.items() if name.startswith(_METHOD)}
        fields = {f"self.{name}": value for name, value in (stand_ins.get("fields") or {}).items()}
        self.values.show_values(fields | methods)
        kinds: dict[str, str] = stand_ins.get("kinds") or {}
        if kinds.keys() != self.results.keys():
            self.types.clear()
            self.results = {name: self._add_type(name, kinds[name]) for name in sorted(kinds)}
        for name, box in self.results.items():
            box.setCurrentIndex(max(0, box.findData(outcomes.get(name))))
        self.types.setVisible(bool(kinds))

    def _add_type(self, name: str, kind: str) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name)
        for status, label in _RESULTS.items():
            if (kind, status) != ("condition", "running"):
                box.addItem(tr(label), status)
        box.activated.connect(lambda: self._session.send("outcome", name=name, value=box.currentData()))
        self.types.setItemWidget(QTreeWidgetItem(self.types, [name]), 1, box)
        return box

    def _set_value(self, name: str, text: str) -> None:
        if name.startswith(_METHOD):
            self._session.send("outcome", name=name.removesuffix("()"), **self._outcome(text))
        else:
            lua = read_lua(text, self._runner.workspace.project)
            self._session.send("set", agent=self._session.agent, scope="owner", key=name[5:], lua=lua)

    def _outcome(self, text: str) -> dict[str, Json]:
        """A result is shown as Lua, and may be typed as Lua, as JSON, or as a word such as running."""
        try:
            return {"value": read_value(text, takes_percent=False)}
        except Mistyped:
            if not text.startswith(("{", "'")) or '":' in text:
                raise
        return {"lua": read_lua(text, self._runner.workspace.project)}

    def _add_field(self) -> None:
        typed = self.new_field.text().strip()
        name, equals, value = typed.removeprefix("self.").partition("=")
        if name.strip().isidentifier() and (value.strip() or not equals):
            self._set_value("self." + name.strip(), value.strip() or "true")
            self.new_field.selectAll()
        elif typed:
            raise Refused(tr("Write it as field = value."))
