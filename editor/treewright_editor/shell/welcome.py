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
        content = QWidget(maximumWidth=820)
        column = QVBoxLayout(content)
        column.setSpacing(12)
        column.addLayout(self._heading())
        column.addSpacing(20)
        column.addWidget(plain_label(tr("Try a sample"), "heading"))
        samples = QHBoxLayout()
        samples.setSpacing(16)
        for name in installed_worlds():
            if info := world_info(name):
                samples.addWidget(self._sample(name, info))
        column.addLayout(samples)
        column.addSpacing(20)
        lists = QHBoxLayout()
        lists.setSpacing(16)
        lists.addLayout(self._start(), 1)
        lists.addLayout(self._recent(), 1)
        column.addLayout(lists)
        page = QWidget()
        page.setObjectName("welcome")
        row = QHBoxLayout()
        row.addStretch()
        row.addWidget(content, 100)
        row.addStretch()
        outer = QVBoxLayout(page)
        outer.addStretch(2)
        outer.addLayout(row)
        outer.addStretch(3)
        self.setWidget(page)

    def _heading(self) -> QHBoxLayout:
        logo, title = QLabel(), plain_label("Treewright", "title")
        logo.setPixmap(icons.app_icon().pixmap(QSize(64, 64), self.devicePixelRatioF()))
        words = QVBoxLayout()
        words.setSpacing(0)
        words.addWidget(title)
        words.addWidget(
            plain_label(tr("Draw a behaviour tree, watch it run, export it to Lua."), "caption", True)
        )
        row = QHBoxLayout()
        row.setSpacing(16)
        row.addWidget(logo)
        row.addLayout(words, 1)
        return row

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
        words = QVBoxLayout()
        words.setSpacing(4)
        words.addStretch()
        words.addWidget(plain_label(tr(info.title), "heading"))
        words.addWidget(plain_label(tr(info.doc), "caption", wrap=True))
        words.addStretch()
        row = QHBoxLayout(card)
        row.setContentsMargins(20, 8, 16, 8)
        row.setSpacing(16)
        row.addWidget(picture)
        row.addLayout(words, 1)
        return card

    def _list(self, title: str, entries: list[QWidget]) -> QVBoxLayout:
        column = QVBoxLayout()
        column.setSpacing(0)
        column.addWidget(plain_label(title, "heading"))
        column.addSpacing(8)
        for entry in entries:
            column.addWidget(entry)
        column.addStretch()
        return column

    def _entry(self, name: str, text: str, detail: str, run: Callable[[], object]) -> QPushButton:
        button = self._button(name, run, "  " + literal(text))
        row = QHBoxLayout(button)
        row.setContentsMargins(0, 0, 8, 0)
        row.addStretch()
        room = 330 - self.fontMetrics().horizontalAdvance(text)
        row.addWidget(
            plain_label(self.fontMetrics().elidedText(detail, Qt.TextElideMode.ElideLeft, room), "caption")
        )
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
