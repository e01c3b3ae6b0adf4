"""The look of the window's own parts and of buttons and fields, in the theme's colours."""

from __future__ import annotations

from string import Template

from PySide6.QtWidgets import QApplication

from treewright_editor import theme

_SHEET = Template("""
QMenuBar { background: $window; padding: 2px 4px 0 4px; }
QMenuBar::item { padding: 4px 9px; border-radius: 4px; background: transparent; }
QMenuBar::item:selected { background: $hover; }
QMenu { background: $card; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 5px 20px 5px 10px; border-radius: 4px; }
QMenu::item:selected { background: $selection; color: $text; }
QMenu::icon, QMenu::indicator { left: 6px; }
QMenu::separator { height: 1px; background: $border; margin: 4px 6px; }
QToolBar#toolbar { border-bottom: 1px solid $border; }
QStatusBar { background: $window; color: $caption; border-top: 1px solid $border; }
QStatusBar QToolButton { color: $caption; padding: 1px 6px; }
QPushButton { background: $card; border: 1px solid $border; border-radius: 4px; padding: 5px 14px; }
QPushButton:hover { background: $hover; }
QPushButton:pressed, QPushButton:checked { background: $selection; }
QPushButton:focus { border-color: $accent; }
QPushButton:disabled { background: transparent; }
QPushButton:default:enabled, QPushButton[role="primary"]:enabled {
    background: $accent; color: $on_accent; border-color: $accent; }
QCheckBox::indicator:unchecked {
    width: 12px; height: 12px; background: $field; border: 1px solid $edge; border-radius: 2px; }
QCheckBox::indicator:unchecked:focus { border-color: $accent; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QLabel[role="heading"] { font-weight: 600; }
QLabel[role="caption"] { color: $caption; }
QLabel[role="error"] { color: $error; }
QLabel#toast {
    background: $card; color: $text; border: 1px solid $edge; border-radius: 6px; padding: 9px 14px; }
QLabel#toast[error="true"] { border: 2px solid $error; }
QTabBar#documentTabs::tab { padding: 6px 2px 6px 12px; }
QTabBar#documentTabs::tab:selected { background: $canvas; }
QTabBar#documentTabs QToolButton { padding: 1px; qproperty-iconSize: 12px; }
QTabBar::tear { width: 0; }
QTabBar::scroller { width: 44px; }
QTabBar QToolButton#ScrollLeftButton, QTabBar QToolButton#ScrollRightButton {
    background: $window; border-radius: 0; }
QMainWindow > QTabBar::tab { padding: 6px 8px; }
QWidget#dockTitle QToolButton, QToolButton#closeDock { padding: 4px; qproperty-iconSize: 12px; }
QWidget#crumbs { background: $canvas; border-bottom: 1px solid $border; }
QWidget#crumbs QToolButton { color: $accent; padding: 2px 4px; }
QWidget#welcome { background: $canvas; }
QWidget#welcome QLabel[role="title"] { font-size: 26pt; font-weight: 600; }
QWidget#welcome QPushButton {
    text-align: left; border-color: transparent; background: transparent; padding: 6px 8px; }
QWidget#welcome QPushButton:hover { background: $hover; }
QWidget#welcome QPushButton[card="true"] { background: $card; border-color: $border; border-radius: 8px; }
QWidget#welcome QPushButton[card="true"]:hover, QWidget#welcome QPushButton:focus { border-color: $accent; }
QFrame#picker { background: $card; border: 1px solid $edge; }
QFrame#picker QTreeView { background: $card; }
QFrame#picker QLineEdit { padding: 6px; }
QFrame#picker QTreeView::item, QTreeView#browser::item { padding: 3px 2px; }
QFrame#picker QTreeView::item:selected, QTreeView#browser::item:selected {
    background: $selection; color: $text; }
""")


def _extend() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = _SHEET.substitute({name: theme.hex_colour(name) for name in theme.COLOURS})
    if sheet not in app.styleSheet():
        app.setStyleSheet(app.styleSheet() + sheet)


def apply() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if not app.property("styledByShell"):
        app.setProperty("styledByShell", True)
        theme.apply(app)
        theme.signals.changed.connect(_extend)
    _extend()
