"""The manual and the list of keys, both offline."""

from __future__ import annotations

import html
import re
from pathlib import Path

from PySide6 import __version__ as qt_version
from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QCursor, QDesktopServices, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMessageBox, QToolTip, QWidget

from treewright.phrases import LANGUAGE_CODE
from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.shell.commands import MENUS, without_mnemonic
from treewright_editor.shell.help.page_view import PageView
from treewright_editor.shell.workbench import Workbench
from treewright_editor.widgets.layouts import USUAL, hbox, holding, vbox

KEYS_PAGE = "keys"
# What a designer needs comes first; the other pages follow by name.
_FIRST_PAGES = (
    "tutorial",
    "editor",
    "canvas",
    "panels",
    "debugging",
    "rosters",
    "variants",
    "bugs",
    "trials",
    "nodes",
    "scripts",
    "node-files",
    "arena",
    "soccer",
    "your-game",
    "games",
)


def manual_folder() -> Path:
    """Inside the installed package, or else in the checkout."""
    package = Path(__file__).parents[2]
    return package / "manual" if (package / "manual").is_dir() else package.parents[1] / "docs"


def _place(path: Path) -> tuple[int, int, str]:
    """A translation, such as `tutorial.zh-CN.md`, comes first in its language, and otherwise last."""
    topic, _, language = path.stem.partition(".")
    group = [tr(LANGUAGE_CODE).replace("_", "-"), "", language].index(language)
    return group, [*_FIRST_PAGES, topic].index(topic), topic


def _pages() -> dict[str, str]:
    paths = sorted(manual_folder().glob("*.md"), key=_place)
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


def _key_row(label: str, keys: list[str]) -> str:
    return f"| {html.escape(without_mnemonic(label))} | {' '.join(f'`` {key} ``' for key in keys)} |"


def keys_page(bench: Workbench) -> str:
    """Markdown, made from the commands, so that it is always true and uses this platform's keys."""
    lines = [f"# {tr('Keyboard shortcuts')}"]
    for menu, title in {**MENUS, "": tr("Other")}.items():
        rows = [
            _key_row(command.label, keys[:2])
            for command in bench.commands
            if command.menu.partition("/")[0] == menu and (keys := bench.commands.keys(command.id))
        ]
        if rows:
            lines += ["", f"## {without_mnemonic(tr(title))}", ""]
            lines += [f"| {tr('Command')} | {tr('Keys')} |", "|-|-|", *rows]
    return "\n".join(lines)


class Manual(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, Qt.WindowType.Window)
        self.setWindowTitle(tr("Treewright manual"))
        self.resize(QSize(1100, 760).boundedTo(bench.size() * 0.9))
        self.move(bench.geometry().center() - self.rect().center())
        # Where each link that was followed stood: its page's row, and how far that was scrolled.
        self._came_from: list[tuple[int, int]] = []
        self._pages = _pages() | {KEYS_PAGE: keys_page(bench)}
        self.search = QLineEdit(placeholderText=tr("Search the manual"), clearButtonEnabled=True)
        self.contents = QListWidget()
        self.contents.setSpacing(2)
        self.contents.setWordWrap(True)
        self.page = PageView(manual_folder())
        for name, text in self._pages.items():
            heading = re.search(r"^# (.+)", text, re.MULTILINE)
            item = QListWidgetItem(heading[1].replace("`", "") if heading else name, self.contents)
            item.setData(Qt.ItemDataRole.UserRole, name)
        side = holding(vbox(self.search, self.contents, margin=USUAL, gap=USUAL))
        side.setFixedWidth(250)
        self.setLayout(hbox(side, self.page, gap=0))
        self.contents.currentRowChanged.connect(self._show_row)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        self.page.anchorClicked.connect(self.follow)
        keys = QKeySequence.StandardKey
        QShortcut(keys.Back, self).activated.connect(self.go_back)
        QShortcut(keys.Find, self).activated.connect(self.search.setFocus)
        QShortcut(keys.Cancel, self).activated.connect(self.close)

    def open(self, name: str) -> None:
        self.contents.setCurrentRow(list(self._pages).index(name) if name in self._pages else 0)

    def follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif link.path() and link.path() not in self._pages:
            text = tr("This file is in Treewright's source: {file}").format(
                file=link.path().removeprefix("../")
            )
            QToolTip.showText(QCursor.pos(), theme.plain_tooltip(text), self.page)
        else:
            self._came_from.append((self.contents.currentRow(), self.page.verticalScrollBar().value()))
            if link.path():
                self.open(link.path())
            self.page.go_to_heading(link.fragment())

    def go_back(self) -> None:
        if self._came_from:
            row, scrolled = self._came_from.pop()
            self.contents.setCurrentRow(row)
            self.page.verticalScrollBar().setValue(scrolled)

    def _show_row(self, row: int) -> None:
        if row >= 0:
            self.page.show_markdown(list(self._pages.values())[row])
            self._find_next()

    def _filter(self, query: str) -> None:
        matches = [query.casefold() in text.casefold() for text in self._pages.values()]
        for row, matched in enumerate(matches):
            self.contents.setRowHidden(row, not matched)
        if True in matches and not matches[self.contents.currentRow()]:
            self.contents.setCurrentRow(matches.index(True))
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        if self.search.text() and not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())


def show_manual(bench: Workbench, page: str = "") -> Manual:
    manual = bench.findChild(Manual) or Manual(bench)
    manual.show()
    if page or manual.contents.currentRow() < 0:
        manual.open(page)
    manual.raise_()
    manual.activateWindow()
    return manual


def show_keys(bench: Workbench) -> Manual:
    return show_manual(bench, KEYS_PAGE)


def show_about(bench: Workbench) -> None:
    from importlib.metadata import version

    text = tr("Draw a behaviour tree, watch it run, export it to Lua.")
    about = f"Treewright {version('treewright')}\n\n{text}\n\nMIT · PySide6 {qt_version}"
    QMessageBox.about(bench, tr("About Treewright"), about)
