"""How the panels' fields look, in the theme's colours."""

from __future__ import annotations

from string import Template

from treewright_editor import theme

_SHEET = Template("""
QWidget#page { background: $panel; }
QLabel[role="section"] { color: $text; font-weight: 600; }
QPlainTextEdit, QListWidget { background: $field; border: 1px solid $border; border-radius: 4px; }
QPlainTextEdit:focus, QListWidget:focus { border-color: $accent; }
QComboBox { background: $field; border: 1px solid $border; border-radius: 4px; padding: 3px 0 3px 6px;
            combobox-popup: 0; }
QComboBox:hover { border-color: $edge; }
QComboBox:focus { border-color: $accent; }
QComboBox::drop-down { border: none; width: 18px; }
QComboBox::down-arrow { image: none; }
QComboBox QAbstractItemView { background: $card; border: 1px solid $border; outline: none; }
QComboBox QAbstractItemView::item { padding: 3px 4px; }
QComboBox QAbstractItemView::item:selected { background: $selection; color: $text; }
QScrollArea > QWidget > QScrollBar { background: $panel; }
QListWidget::item { padding: 3px 0; }
QListWidget::item:selected { background: $selection; color: $text; }
QLineEdit[role="name"] { background: transparent; border-color: transparent; }
QLineEdit[role="name"]:hover { border-color: $border; }
QLineEdit[role="name"]:focus { background: $field; border-color: $accent; }
QToolButton { color: $caption; border: 1px solid transparent; padding: 3px; }
QToolButton:checked { color: $text; }
QToolButton:focus { border-color: $accent; }
QToolButton::menu-indicator { image: none; }
""")


def sheet() -> str:
    return _SHEET.substitute({name: theme.hex_colour(name) for name in theme.COLOURS})
