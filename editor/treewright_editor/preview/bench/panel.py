"""The bench's page of the preview."""

from __future__ import annotations

import html
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QLineEdit, QPushButton, QScrollArea, QWidget

from treewright.debugging.history import Message
from treewright.model import Json
from treewright_editor.document import Refused
from treewright_editor.i18n import tr, translatable
from treewright_editor.preview.bench.inputs import input_for
from treewright_editor.preview.runner import Runner
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.drop_down import DropDown
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.labels import clipped_label, literal, plain_label
from treewright_editor.widgets.layouts import hbox, holding, vbox
from treewright_editor.widgets.typed_values import read_value
from treewright_editor.widgets.value_inputs import JsonInput

_METHOD = "self:"
_HEADINGS = {
    "events": translatable("Events"),
    "owner": translatable("The owner"),
    "outcomes": translatable("The game's node types"),
    "params": translatable("Parameters"),
    "blackboard": translatable("Blackboard"),
}
# A game may declare thousands of members; the search reaches the rest.
_MOST_UNUSED = 60


class BenchPanel(QWidget):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._shell, self._session, self._bench = runner.shell, runner.session, runner.bench
        self.inputs: dict[tuple[str, str], FieldInput] = {}
        self.events: dict[str, QPushButton] = {}
        self._event_data: Json = None
        self.presets = DropDown()
        self.presets.setAccessibleName(tr("Preset"))
        self.presets.activated.connect(self._load_preset)
        self.save = tool_button("save", tr("Save these values as a preset"), self._save_preset)
        self.delete = tool_button("delete", tr("Delete the preset"), self._delete_preset)
        self.search = QLineEdit(placeholderText=tr("Find, or add a field: hp = 20"), clearButtonEnabled=True)
        self.search.textChanged.connect(self._build)
        self.search.returnPressed.connect(self._add_field)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        top = hbox(self.presets, self.save, self.delete, margin=4)
        self.setLayout(vbox(top, self._scroll, hbox(self.search, margin=4), grow=self._scroll))
        self._bench.offers_changed.connect(self._build)
        self._bench.changed.connect(self._refresh)
        runner.workspace.project_changed.connect(self._refresh)
        runner.workspace.project_opened.connect(lambda: self.search.clear())
        self._build()

    def _listed(self) -> list[Message]:
        """The offers, and the fields that the user has added."""
        offers = self._bench.offers
        known = {offer["key"] for offer in offers if offer["part"] == "owner"}
        plain = {"part": "owner", "type": "any", "used": False, "doc": "", "choices": []}
        added = [plain | {"key": key} for key in self._bench.chosen.get("owner", {}) if key not in known]
        wanted = self.search.text().partition("=")[0].strip().removeprefix("self.").casefold()
        return [offer for offer in (*offers, *added) if wanted in offer["key"].casefold()]

    def _build(self) -> None:
        self.inputs, self.events = {}, {}
        grid = QGridLayout()
        grid.setContentsMargins(8, 0, 8, 4)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 3)
        page = holding(vbox(holding(grid), None))
        offers = self._listed()
        for section, heading in _HEADINGS.items():
            used = [it for it in offers if it["used"] and _section(it) == section]
            self._add_section(grid, tr(heading), used)
        unused = [offer for offer in offers if not offer["used"]]
        self._add_section(grid, tr("Not named by this tree"), unused[:_MOST_UNUSED])
        if len(unused) > _MOST_UNUSED:
            more = tr("{count} more. Find them by name.").format(count=len(unused) - _MOST_UNUSED)
            grid.addWidget(plain_label(more, "caption", wrap=True), grid.rowCount(), 0, 1, 2)
        position = self._scroll.verticalScrollBar().value()
        self._refresh()
        self._scroll.setWidget(page)
        self._scroll.verticalScrollBar().setValue(position)

    def _add_section(self, grid: QGridLayout, heading: str, offers: list[Message]) -> None:
        if offers:
            title = plain_label(heading, "caption")
            title.setContentsMargins(0, 6, 0, 0)
            grid.addWidget(title, grid.rowCount(), 0, 1, 2)
        events = [offer for offer in offers if offer["part"] == "events"]
        for first in range(0, len(events), 3):
            grid.addLayout(
                hbox(*map(self._event_button, events[first : first + 3])), grid.rowCount(), 0, 1, 2
            )
        if events and events[0]["used"]:
            data = JsonInput(tr("nothing"))
            data.show_value(self._event_data)
            data.edited.connect(self._set_event_data)
            _add_row(grid, tr("Sent with"), tr("The data that goes with an event"), data)
        for offer in offers:
            part, key = offer["part"], offer["key"]
            if part != "events":
                self.inputs[part, key] = control = input_for(offer)
                control.edited.connect(partial(self._set, part, key))
                name = f"{key.removeprefix(_METHOD)}()" if key.startswith(_METHOD) else key
                _add_row(grid, name, self._help(offer), control)

    def _help(self, offer: Message) -> str:
        workspace, key = self._shell.workspace, offer["key"]
        params = workspace.current.tree.params if workspace.current else {}
        declared = {"outcomes": workspace.project.node_type(key), "params": params.get(key)}.get(
            offer["part"]
        )
        return tr(declared.translated(tr).doc if declared and declared.doc == offer["doc"] else offer["doc"])

    def _event_button(self, offer: Message) -> QPushButton:
        name = offer["key"]
        self.events[name] = button = QPushButton(literal(name))
        button.setMinimumWidth(40)
        button.setToolTip(_tip(name, self._help(offer)))
        button.clicked.connect(
            lambda: self._session.send("send", agent=self._session.agent, name=name, data=self._event_data)
        )
        return button

    def _set_event_data(self, value: Json, _gesture: object) -> None:
        self._event_data = value

    def _set(self, part: str, key: str, value: Json, _gesture: object) -> None:
        self._bench.set(part, key, value)

    def _refresh(self) -> None:
        bench, focused = self._bench, QApplication.focusWidget()
        for (part, key), control in self.inputs.items():
            # The run's answer to one key or move arrives after the next.
            in_use = isinstance(focused, QLineEdit) or bool(QApplication.mouseButtons())
            if not (control.has_value and in_use and focused and control.isAncestorOf(focused)):
                values = bench.chosen.get(part, {}) | bench.present.get(part, {})
                control.show_value(values.get(key))
            above = key.removeprefix(_METHOD).rpartition(".")[0]
            holder = self.inputs.get(("owner", above)) or self.inputs.get(("outcomes", _METHOD + above))
            is_gone = holder is not None and not isinstance(holder, JsonInput) and holder.value is None
            control.setEnabled(not is_gone)
        self._list_presets()

    def _list_presets(self) -> None:
        presets, chosen = self._shell.workspace.project.presets, self._bench.as_preset
        names = [tr("Starting values"), *presets]
        if names != [self.presets.itemText(row) for row in range(self.presets.count())]:
            self.presets.clear()
            self.presets.addItems(names)
        self.presets.setPlaceholderText(tr("Your own values"))
        fitting = [row for row, values in enumerate([{}, *presets.values()]) if values == chosen]
        if self.presets.currentIndex() not in fitting and not self.presets.view().isVisible():
            self.presets.setCurrentIndex(fitting[-1] if fitting else -1)
        self.delete.setEnabled(self.presets.currentIndex() > 0)

    def _load_preset(self, row: int) -> None:
        self._bench.load([{}, *self._shell.workspace.project.presets.values()][row])

    def _save_preset(self) -> None:
        name = self._shell.dialogs.text(tr("Save the preset"), tr("Name"))
        if name and name.strip():
            with self._shell.reporting():
                self._bench.save_preset(name.strip())

    def _delete_preset(self) -> None:
        with self._shell.reporting():
            self._bench.delete_preset(self.presets.currentText())

    def _add_field(self) -> None:
        name, equals, value = self.search.text().strip().removeprefix("self.").partition("=")
        if not equals:
            return
        if not all(part.isidentifier() for part in name.strip().split(".")):
            raise Refused(tr("Write it as field = value."))
        self._bench.set("owner", name.strip(), read_value(value.strip(), takes_percent=False))
        self.search.clear()


def _section(offer: Message) -> str:
    return "owner" if offer["key"].startswith(_METHOD) else str(offer["part"])


def _tip(name: str, doc: str) -> str:
    return f"<b>{html.escape(name)}</b><br>{html.escape(doc)}".removesuffix("<br>")


def _add_row(grid: QGridLayout, name: str, doc: str, control: FieldInput) -> None:
    label, row = clipped_label(), grid.rowCount()
    label.setText(name)
    label.setToolTip(_tip(name, doc))
    control.setAccessibleName(name)
    grid.addWidget(label, row, 0)
    grid.addWidget(control, row, 1)
