"""The list of breakpoints, each with its moment, its agent and its condition."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QTreeWidgetItem, QWidget

from treewright.checks.syntax import syntax_fault
from treewright.model import TREE_SUFFIX
from treewright_editor import theme
from treewright_editor.debugger.breakpoints import MOMENTS, Breakpoint, Breakpoints
from treewright_editor.debugger.focus import Focus
from treewright_editor.i18n import tr
from treewright_editor.widgets.banner import Banner
from treewright_editor.widgets.buttons import icon_button
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.tables import table


class BreakpointPanel(QWidget):
    def __init__(self, focus: Focus, breakpoints: Breakpoints) -> None:
        super().__init__()
        self._focus = focus
        self._breakpoints = breakpoints
        self._editing = False
        self.view = table(tr("Node"), tr("Break on"), tr("Agent"), tr("Only if"), "")
        header = self.view.header()
        header.setStretchLastSection(False)
        for position, width in enumerate((190, 90, 120, 0, 28)):
            self.view.setColumnWidth(position, width)
        header.setSectionResizeMode(3, header.ResizeMode.Stretch)
        self.view.itemChanged.connect(self._switch)
        self.view.itemActivated.connect(self._reveal)
        self._empty = plain_label(tr("Select a node and press F9, or right-click it."), "caption")
        self.forced = Banner()
        self.forced.acted.connect(breakpoints.release_all)
        self.forced.dismissed.connect(self.forced.hide)
        self.setLayout(vbox(self.view, hbox(None, self._empty, None, margin=4), self.forced))
        breakpoints.changed.connect(self._rebuild)
        focus.session.agent_chosen.connect(self._rebuild)
        self._rebuild()

    def _rebuild(self) -> None:
        held = len(self._breakpoints.held)
        text = tr("Results that are being forced: {count}").format(count=held) if held else ""
        self.forced.say(text, "warning", tr("Stop forcing"))
        if self._editing:
            return
        self.view.blockSignals(True)
        self.view.clear()
        for position, each in enumerate(self._breakpoints.all):
            self._add(position, each)
        self.view.blockSignals(False)
        self._empty.setVisible(not self._breakpoints.all)

    def _add(self, position: int, point: Breakpoint) -> None:
        item = QTreeWidgetItem(self.view, [f"{point.label}  ({point.tree.removesuffix(TREE_SUFFIX)})"])
        item.setCheckState(0, Qt.CheckState.Checked if point.enabled else Qt.CheckState.Unchecked)
        session = self._focus.session
        agents: dict[object, str] = {None: tr("All agents")}
        for agent in (point.agent, session.agent):
            if agent is not None:
                known = session.history.agents.get(agent)
                agents[agent] = known.name if known else f"#{agent}"
        condition = QLineEdit(point.condition, placeholderText=tr("always; or such as self.hp < 20"))
        condition.setFont(theme.code_font())
        condition.editingFinished.connect(partial(self._set_condition, position, condition))
        widgets = (
            self._choice(position, "on", {moment: tr(label) for moment, label in MOMENTS.items()}, point.on),
            self._choice(position, "agent", agents, point.agent),
            condition,
            icon_button("delete", tr("Remove"), partial(self._remove, position)),
        )
        for place, widget in enumerate(widgets, 1):
            self.view.setItemWidget(item, place, widget)

    def _choice(self, position: int, field: str, choices: dict[object, str], chosen: object) -> QComboBox:
        box = QComboBox()
        box.addItems(list(choices.values()))
        values = list(choices)
        box.setCurrentIndex(values.index(chosen) if chosen in values else 0)
        box.activated.connect(lambda index: self._change(position, field, values[index]))
        return box

    def _change(self, position: int, field: str, value: object) -> None:
        # The row already shows the change, and rebuilding it would take the focus away.
        self._editing = True
        try:
            self._breakpoints.change(position, **{field: value})
        finally:
            self._editing = False

    def _set_condition(self, position: int, line: QLineEdit) -> None:
        if not line.isModified():
            return
        line.setModified(False)
        text = line.text().strip()
        versions = self._focus.runner.workspace.project.lua[:1]
        # As in the probe, it is an expression or else a block.
        fault = syntax_fault(text, versions) and syntax_fault(f"return {text}", versions)
        line.setStyleSheet(f"border-color: {theme.hex_colour('error')}" if fault else "")
        if fault:
            self._focus.runner.shell.notify(tr(fault.message), error=True)
        else:
            self._change(position, "condition", text)

    def _switch(self, item: QTreeWidgetItem) -> None:
        self._change(
            self.view.indexOfTopLevelItem(item), "enabled", item.checkState(0) == Qt.CheckState.Checked
        )

    def _remove(self, position: int) -> None:
        self._breakpoints.set_all(
            [each for place, each in enumerate(self._breakpoints.all) if place != position]
        )

    def _reveal(self, item: QTreeWidgetItem) -> None:
        point = self._breakpoints.all[self.view.indexOfTopLevelItem(item)]
        self._focus.show_place(point.tree, point.id)
