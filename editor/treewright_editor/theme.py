"""The editor's named colours, in a light and a dark theme."""

from __future__ import annotations

import html
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

MODES = ("system", "light", "dark")
CHANGE_SIGNS = {"added": "+", "removed": "−", "changed": "~", "moved": "→", "conflict": "!"}

# Each name's light and dark value.
COLOURS = {
    "canvas": ("#F3F4F6", "#1B1E24"),
    "card": ("#FFFFFF", "#2A2E37"),
    "text": ("#1F2430", "#E8EAEE"),
    "caption": ("#596273", "#A3ACBB"),
    "border": ("#D5D9E0", "#383E4A"),
    "grid": ("#D6DAE1", "#2E333D"),
    "edge": ("#7D8696", "#778193"),
    "accent": ("#0B63B8", "#63B3F5"),
    "on_accent": ("#FFFFFF", "#10141A"),
    "window": ("#E9EBEF", "#20242B"),
    "panel": ("#FAFBFC", "#242830"),
    "field": ("#FFFFFF", "#1B1E24"),
    "hover": ("#DEE2E9", "#333945"),
    "selection": ("#D3E5F8", "#2B4663"),
    "idle": ("#7D8696", "#778193"),
    "running": ("#0B63B8", "#63B3F5"),
    "success": ("#00755A", "#45CFA5"),
    "failure": ("#B8400A", "#FF9364"),
    "interrupted": ("#7A4BB0", "#C7A3F2"),
    "error": ("#C22832", "#FF7B82"),
    "warning": ("#8F6200", "#F0C04E"),
    "breakpoint": ("#D92D3A", "#FF5C68"),
    "heat": ("#F2600C", "#FF7A2E"),
    "added": ("#1A7F37", "#56D364"),
    "removed": ("#C22832", "#FF7B82"),
    "changed": ("#8F6200", "#F0C04E"),
    "moved": ("#0B63B8", "#63B3F5"),
    "conflict": ("#B5179E", "#F58AE4"),
    "control": ("#4355C4", "#9AA8FF"),
    "decorator": ("#A03C8C", "#E79AD8"),
    "action": ("#0B7080", "#5CCBDB"),
    "condition": ("#8A6100", "#E8C062"),
    "machine": ("#6B46C1", "#B9A0F7"),
    "subtree": ("#3F7320", "#9CCF73"),
    "note": ("#FFF4C2", "#4A4326"),
    "code_keyword": ("#8A2BB0", "#D2A0F5"),
    "code_string": ("#1A7036", "#9BD68C"),
    "code_number": ("#A8480A", "#F5AC72"),
    "code_comment": ("#687184", "#8B95A7"),
    "code_name": ("#0B63B8", "#7CC0F7"),
    "code_line": ("#F0F3F8", "#252A33"),
    "red": ("#C22832", "#FF7B82"),
    "orange": ("#B8500A", "#FFA05C"),
    "yellow": ("#8F6E00", "#EBCB5A"),
    "green": ("#1A7F37", "#6CCF7C"),
    "teal": ("#0B7080", "#5CCBDB"),
    "blue": ("#0B63B8", "#63B3F5"),
    "purple": ("#7A4BB0", "#C7A3F2"),
    "grey": ("#596273", "#A3ACBB"),
}

_STYLE_SHEET = Template("""
QMainWindow::separator { background: $border; width: 1px; height: 1px; }
QMainWindow::separator:hover { background: $accent; }
QDockWidget::title { background: $window; padding: 6px 8px; }
QToolBar { background: $window; border: none; padding: 2px 4px; spacing: 2px; }
QToolBar::separator { background: $border; width: 1px; margin: 5px 6px; }
QToolButton { border: none; border-radius: 4px; padding: 4px; }
QToolButton:hover { background: $hover; }
QToolButton:pressed, QToolButton:checked { background: $selection; }
QToolButton[popupMode="1"] { padding-right: 16px; }
QTabWidget::pane { border: none; }
QTabBar { qproperty-drawBase: 0; }
QTabBar::tab { background: transparent; color: $caption; padding: 6px 12px;
               border-bottom: 2px solid transparent; }
QTabBar::tab:hover { background: $hover; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QTreeView, QListView, QTableView { background: $panel; border: none; }
QHeaderView::section { background: $panel; color: $caption; border: none;
                       border-bottom: 1px solid $border; padding: 4px 6px; }
QLineEdit { background: $field; border: 1px solid $border; border-radius: 4px; padding: 3px 4px; }
QLineEdit:focus { border-color: $accent; }
QAbstractSpinBox QLineEdit, QComboBox QLineEdit, QAbstractItemView QLineEdit { border: none; padding: 0; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $border; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::handle:hover { background: $edge; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QStatusBar::item { border: none; }
QToolTip { background: $card; color: $text; border: 1px solid $border; padding: 4px; }
""")


class _Signals(QObject):
    changed = Signal()


@dataclass(slots=True)
class _State:
    mode: str = "system"
    dark: bool = False
    styled: QApplication | None = None


signals = _Signals()
_state = _State()


def is_dark() -> bool:
    return _state.dark


def mode() -> str:
    return _state.mode


def hex_colour(name: str) -> str:
    return COLOURS[name][_state.dark]


def colour(name: str) -> QColor:
    return QColor(hex_colour(name))


def tint(name: str, alpha: float) -> QColor:
    """The named colour, translucent."""
    result = colour(name)
    result.setAlphaF(alpha)
    return result


def mix(base: str, other: str, share: float) -> QColor:
    """The opaque colour that lies `share` of the way from `base` to `other`."""
    a, b = colour(base), colour(other)
    channels = zip((a.red(), a.green(), a.blue()), (b.red(), b.green(), b.blue()), strict=True)
    return QColor(*(round(start + (end - start) * share) for start, end in channels))


def code_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setFamilies(["Cascadia Mono", "Consolas", "Menlo", "DejaVu Sans Mono", font.family()])
    font.setStyleHint(QFont.StyleHint.Monospace)
    # Someone who enlarges the system's font seldom finds the setting for its fixed one.
    if (least := QFontInfo(QGuiApplication.font()).pixelSize() - 1) > QFontInfo(font).pixelSize():
        font.setPixelSize(least)
    return font


def plain_tooltip(text: str) -> str:
    """A tooltip that shows `text` as it is, even where it looks like markup."""
    return f'<div style="white-space: pre-wrap">{html.escape(text)}</div>' if text else ""


def apply(app: QApplication) -> None:
    """Style the application, now and whenever the theme changes."""
    if _state.styled is not app:
        _state.styled = app
        app.setStyle("Fusion")
        app.styleHints().colorSchemeChanged.connect(lambda _scheme: set_mode(_state.mode))
        _state.dark = _wants_dark()
        _restyle(app)


def set_mode(new_mode: str) -> None:
    _state.mode = new_mode if new_mode in MODES else "system"
    if _wants_dark() != _state.dark:
        _state.dark = not _state.dark
        if _state.styled is not None:
            _restyle(_state.styled)
        signals.changed.emit()


@contextmanager
def drawing_in(dark: bool) -> Iterator[None]:
    """Use one theme's colours for a picture, leaving the window as it is."""
    before, _state.dark = _state.dark, dark
    try:
        yield
    finally:
        _state.dark = before


def _wants_dark() -> bool:
    if _state.mode == "system" and QGuiApplication.instance() is not None:
        return QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return _state.mode == "dark"


def _restyle(app: QApplication) -> None:
    role = QPalette.ColorRole
    palette = QPalette(colour("card"), colour("window"))
    roles = {
        "field": [role.Base],
        "panel": [role.AlternateBase],
        "card": [role.ToolTipBase, role.Button],
        "text": [role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText],
        "caption": [role.PlaceholderText],
        "selection": [role.Highlight],
        "accent": [role.Link, role.LinkVisited, role.Accent],
        "border": [role.Mid],
    }
    for name, its_roles in roles.items():
        for each in its_roles:
            palette.setColor(each, colour(name))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, mix("window", "text", 0.4))
    app.setPalette(palette)
    app.setStyleSheet(_STYLE_SHEET.substitute({name: hex_colour(name) for name in COLOURS}))
