"""The controls that a world offers: its tools, settings and overlays."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QComboBox, QMenu, QSizePolicy, QToolButton, QWidget

from treewright.debugging.history import Message
from treewright.model import Json
from treewright_editor.i18n import tr
from treewright_editor.preview.picture import Picture
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.widgets import icon_button, row


def _label(control: Message) -> str:
    return tr(str(control["label"])).replace("&", "&&")


class WorldBar(QWidget):
    def __init__(self, runner: Runner, picture: Picture) -> None:
        super().__init__()
        self._runner = runner
        self._picture = picture
        self.tools = QComboBox(toolTip=tr("What the pointer does in the world"))
        self.tools.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.tools.setMinimumContentsLength(6)
        self.tools.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.tools.setMaximumWidth(160)
        self.tools.activated.connect(self._take_tool)
        self.settings, self._settings_button = self._menu("settings", tr("World"))
        self.overlays, self._overlays_button = self._menu("eye", tr("Show"))
        self.settings.aboutToShow.connect(self.fill_menus)
        self.overlays.aboutToShow.connect(self.fill_menus)
        follow = icon_button("target", tr("Keep the chosen agent in the middle"))
        follow.setCheckable(True)
        follow.toggled.connect(self._follow)
        fit = icon_button(
            "fit", tr("Show the whole world"), lambda: (follow.setChecked(False), picture.fit())
        )
        layout = row(self.tools, self._settings_button, self._overlays_button, None, follow, fit, gap=2)
        layout.setStretch(0, 4)
        self.setLayout(layout)
        runner.offers_changed.connect(self._refresh)
        self._refresh()

    def _menu(self, icon: str, title: str) -> tuple[QMenu, QToolButton]:
        button = icon_button(icon, title)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setStyleSheet("QToolButton::menu-indicator { image: none; }")
        menu = QMenu(button)
        button.setMenu(menu)
        return menu, button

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
        self._settings_button.setVisible(bool(self._controls("toggle", "choice")))
        self._overlays_button.setVisible(bool(self._controls("overlay")))

    def fill_menus(self) -> None:
        for menu in (self.settings, self.overlays):
            for submenu in menu.findChildren(QMenu):
                submenu.deleteLater()
            menu.clear()
        for control in self._controls("overlay", "toggle"):
            self._add_switch(control)
        for control in self._controls("choice"):
            self._add_choice(control)

    def _add_switch(self, control: Message) -> None:
        is_overlay, name = control["kind"] == "overlay", control["name"]
        action = (self.overlays if is_overlay else self.settings).addAction(_label(control))
        action.setCheckable(True)
        action.setChecked(self._runner.shows_overlay(control) if is_overlay else bool(control["value"]))
        change = self._runner.set_overlay if is_overlay else self._set
        action.toggled.connect(lambda checked: change(name, checked))

    def _add_choice(self, control: Message) -> None:
        menu = self.settings.addMenu(_label(control))
        group = QActionGroup(menu)
        for choice in control["choices"]:
            action = menu.addAction(_label({"label": choice}))
            action.setCheckable(True)
            action.setChecked(choice == control["value"])
            action.setActionGroup(group)
            action.triggered.connect(lambda _checked=False, choice=choice: self._set(control["name"], choice))

    def _set(self, name: str, value: Json) -> None:
        self._runner.session.send("input", kind="control", name=name, value=value)

    def _take_tool(self) -> None:
        self._picture.hold(self.tools.currentData() or "")

    def _follow(self, follows: bool) -> None:
        self._picture.follows = follows
        self._picture.update()
