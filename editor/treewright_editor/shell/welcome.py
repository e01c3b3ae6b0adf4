"""The page that fills the window while no tree is open: the samples, and recent work."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QScrollArea, QVBoxLayout, QWidget

from treewright.files import tree_stem
from treewright.worlds.info import WorldInfo, installed_worlds, world_info
from treewright_editor import icons, theme
from treewright_editor.i18n import tr
from treewright_editor.shell.commands import without_mnemonic
from treewright_editor.shell.files.opening import Opening
from treewright_editor.shell.workbench import Workbench
from treewright_editor.widgets.labels import literal, plain_label
from treewright_editor.widgets.layouts import USUAL, hbox, holding, vbox

_SAMPLE_ICONS = {"arena": ("target", "red"), "soccer": ("ball", "green")}
_START_COMMANDS = ("file.new", "file.new_project", "file.open", "file.open_project", "help.manual")


class Welcome(QScrollArea):
    def __init__(self, bench: Workbench, opening: Opening) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._bench = bench
        self._opening = opening

    def showEvent(self, event: QShowEvent) -> None:
        # Later: finding the samples takes a moment, and a project may be about to cover the page.
        QTimer.singleShot(0, self, self._fill)

    def _fill(self) -> None:
        if not self.isVisible():
            return
        cards = [self._sample(name, info) for name in installed_worlds() if (info := world_info(name))]
        lists = hbox(gap=16)
        lists.addLayout(self._start(), 1)
        lists.addLayout(self._recent(), 1)
        title = plain_label(tr("Try a sample"), "heading")
        column = vbox(self._heading(), title, hbox(*cards, gap=16), lists, margin=USUAL, gap=12)
        column.insertSpacing(3, 20)
        column.insertSpacing(1, 20)
        content = holding(column)
        content.setMaximumWidth(820)
        row = hbox(None, content, None, gap=USUAL)
        row.setStretchFactor(content, 100)
        page = QWidget()
        page.setObjectName("welcome")
        outer = QVBoxLayout(page)
        outer.addStretch(2)
        outer.addLayout(row)
        outer.addStretch(3)
        self.setWidget(page)

    def _heading(self) -> QHBoxLayout:
        logo, title = QLabel(), plain_label("Treewright", "title")
        logo.setPixmap(icons.app_icon().pixmap(QSize(64, 64), self.devicePixelRatioF()))
        motto = plain_label(tr("Draw a behaviour tree, watch it run, export it to Lua."), "caption", True)
        words = vbox(title, motto)
        return hbox(logo, words, gap=16, grow=words)

    def _button(self, name: str, run: Callable[[], object], text: str = "") -> QPushButton:
        button = QPushButton(text)
        button.setObjectName(name)
        button.setCursor(Qt.CursorShape.PointingHandCursor)
        button.clicked.connect(lambda: run())
        return button

    def _sample(self, name: str, info: WorldInfo) -> QPushButton:
        card = self._button(f"sample.{name}", partial(self._opening.choose_sample, name))
        card.setProperty("card", True)
        card.setAccessibleName(tr(info.title))
        card.setMinimumHeight(7 * self.fontMetrics().height())
        picture = QLabel()
        glyph = icons.icon(*_SAMPLE_ICONS.get(name, ("project", "blue")))
        picture.setPixmap(glyph.pixmap(QSize(44, 44), self.devicePixelRatioF()))
        title, about = plain_label(tr(info.title), "heading"), plain_label(tr(info.doc), "caption", wrap=True)
        words = vbox(None, title, about, None, gap=4)
        card.setLayout(hbox(picture, words, margin=(20, 8, 16, 8), gap=16, grow=words))
        return card

    def _list(self, title: str, entries: list[QWidget]) -> QVBoxLayout:
        column = vbox(plain_label(title, "heading"), *entries, None)
        column.insertSpacing(1, 8)
        return column

    def _entry(self, name: str, text: str, detail: str, run: Callable[[], object]) -> QPushButton:
        button = self._button(name, run, "  " + literal(text))
        room = 330 - self.fontMetrics().horizontalAdvance(text)
        detail = self.fontMetrics().elidedText(detail, Qt.TextElideMode.ElideLeft, room)
        button.setLayout(hbox(None, plain_label(detail, "caption"), margin=(0, 0, 8, 0)))
        return button

    def _start(self) -> QVBoxLayout:
        commands, entries = self._bench.commands, list[QWidget]()
        for name in _START_COMMANDS:
            action = commands.action(name)
            entry = self._entry(name, without_mnemonic(action.text()), commands.keys(name)[0], action.trigger)
            entry.setIcon(action.icon())
            entries.append(entry)
        return self._list(tr("Start"), entries)

    def _recent(self) -> QVBoxLayout:
        entries: list[QWidget] = []
        for path in self._bench.recent.paths()[:7]:
            name = path.name if path.is_dir() else tree_stem(path)
            entry = self._entry("recent", name, str(path.parent), partial(self._opening.try_open, path))
            entry.setIcon(icons.icon("project" if path.is_dir() else "tree"))
            entry.setToolTip(theme.plain_tooltip(str(path)))
            entries.append(entry)
        return self._list(
            tr("Recent"), entries or [plain_label(tr("What you open will be listed here."), "caption")]
        )
