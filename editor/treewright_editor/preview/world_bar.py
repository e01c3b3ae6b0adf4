"""The controls that a world offers: its tools, settings and overlays."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QGridLayout,
    QMenu,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from treewright.debugging.history import Message
from treewright.model import TREE_SUFFIX, Json
from treewright.simulation.roster_rows import row_titles
from treewright_editor.i18n import tr
from treewright_editor.preview.picture import Picture
from treewright_editor.preview.runner import Runner
from treewright_editor.widgets.buttons import icon_button
from treewright_editor.widgets.labels import literal, plain_label
from treewright_editor.widgets.layouts import hbox, vbox

_CHOICES_A_ROW = 3
# From this width, the settings are in one row with the tools.
ONE_ROW_FROM = 640


def _label(control: Message) -> str:
    return literal(tr(str(control["label"])))


def _narrow_box() -> QComboBox:
    """A drop-down whose longest entry does not widen the dock."""
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(4)
    box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return box


class WorldBar(QWidget):
    def __init__(self, runner: Runner, picture: Picture) -> None:
        super().__init__()
        self._runner = runner
        self._picture = picture
        self.tools = _narrow_box()
        self.tools.setToolTip(tr("What the pointer does in the world"))
        self.tools.setMaximumWidth(180)
        self.tools.activated.connect(self._take_tool)
        self.overlays = QMenu(self)
        self.overlays.aboutToShow.connect(self.fill_overlays)
        self._overlays_button = button = icon_button("eye", tr("Overlays"))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setStyleSheet("QToolButton::menu-indicator { image: none; }")
        button.setMenu(self.overlays)
        self.follow = icon_button("target", tr("Keep the chosen agent in the middle"))
        self.follow.setCheckable(True)
        self.follow.toggled.connect(self._follow)
        fit = icon_button("fit", tr("Show the whole world"), self._fit)
        top = hbox(self.tools, button, self.follow, fit, None, gap=2, margin=(4, 3, 4, 3))
        top.setStretch(0, 4)
        # The widget of each toggle and choice, by the control's name.
        self.settings: dict[str, QCheckBox | QComboBox] = {}
        self._settings_shape: object = None
        self._settings_page = QWidget()
        self._layout = vbox(top, self._settings_page)
        self.setLayout(self._layout)
        # Or one long row would keep the dock from becoming narrow enough for two.
        self.setMinimumWidth(240)
        runner.offers_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        way = QBoxLayout.Direction
        self._layout.setDirection(way.LeftToRight if self.width() >= ONE_ROW_FROM else way.TopToBottom)

    def _controls(self, *kinds: str) -> list[Message]:
        return [control for control in self._runner.controls if control["kind"] in kinds]

    def _refresh(self) -> None:
        tools = {"": tr("Pointer")} | {each["name"]: tr(each["label"]) for each in self._controls("tool")}
        if list(tools) != [self.tools.itemData(position) for position in range(self.tools.count())]:
            self.tools.clear()
            for name, label in tools.items():
                self.tools.addItem(label, name)
            self._take_tool()
        self.tools.setVisible(len(tools) > 1)
        self._overlays_button.setVisible(bool(self._controls("overlay")))
        controls = self._controls("choice") + self._controls("toggle")
        shape = [control | {"value": None} for control in controls]
        if shape != self._settings_shape:
            self._settings_shape = shape
            self._build_settings(controls)
        for control in controls:
            widget = self.settings[control["name"]]
            if isinstance(widget, QCheckBox):
                widget.setChecked(bool(control["value"]))
            else:
                widget.setCurrentIndex(widget.findData(control["value"]))

    def _build_settings(self, controls: list[Message]) -> None:
        page = QWidget()
        grid = QGridLayout(page)
        grid.setContentsMargins(8, 3, 4, 3)
        grid.setSpacing(4)
        self.settings = {control["name"]: self._setting(control) for control in controls}
        for position, control in enumerate(controls):
            line, place = divmod(position, _CHOICES_A_ROW)
            widget = self.settings[control["name"]]
            if isinstance(widget, QCheckBox):
                grid.addWidget(widget, line, 2 * place, 1, 2)
            else:
                grid.addWidget(plain_label(tr(control["label"]), "caption"), line, 2 * place)
                grid.addWidget(widget, line, 2 * place + 1)
        self._layout.replaceWidget(self._settings_page, page)
        self._settings_page.hide()
        self._settings_page.deleteLater()
        self._settings_page = page
        page.setVisible(bool(controls))

    def _setting(self, control: Message) -> QCheckBox | QComboBox:
        name = control["name"]
        if control["kind"] == "toggle":
            switch = QCheckBox(_label(control))
            switch.clicked.connect(lambda: self._set(name, switch.isChecked()))
            return switch
        box = _narrow_box()
        box.setAccessibleName(tr(control["label"]))
        titles = dict(zip(control["choices"], control["titles"], strict=False))
        rows = row_titles(self._runner.shell.workspace.library, control["choices"])
        for choice in control["choices"]:
            title = titles.get(choice) or rows.get(choice) or tr(choice).removesuffix(TREE_SUFFIX)
            box.addItem(title, choice)
        box.activated.connect(lambda: self._set(name, box.currentData()))
        return box

    def fill_overlays(self) -> None:
        self.overlays.clear()
        for control in self._controls("overlay"):
            action = self.overlays.addAction(_label(control))
            action.setCheckable(True)
            action.setChecked(self._runner.shows_overlay(control))
            action.toggled.connect(lambda shown, name=control["name"]: self._runner.set_overlay(name, shown))

    def _set(self, name: str, value: Json) -> None:
        self._runner.session.seek(None)
        self._runner.session.send("input", kind="control", name=name, value=value)

    def _take_tool(self) -> None:
        self._picture.hold(self.tools.currentData() or "")

    def _follow(self, follows: bool) -> None:
        self._picture.follows = follows
        self._picture.update()

    def _fit(self) -> None:
        self.follow.setChecked(False)
        self._picture.fit()
