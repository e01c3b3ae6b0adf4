"""The open files' tabs, each with the view that a feature supplies, and a tree's trail to its subtree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QIcon, QMouseEvent
from PySide6.QtWidgets import QLabel, QStackedWidget, QTabBar, QToolButton, QWidget

from treewright_editor import icons, theme
from treewright_editor.document import Document, Workspace
from treewright_editor.document.file import File
from treewright_editor.i18n import tr
from treewright_editor.widgets.buttons import quiet_button
from treewright_editor.widgets.labels import literal
from treewright_editor.widgets.layouts import hbox, holding, vbox

# The trees above a subtree, outermost first, each with the id of the node that leads further in.
Trail = list[tuple[Document, str]]


@dataclass(eq=False)
class _Page:
    file: File
    view: QWidget
    trail: Trail = field(default_factory=list)


class Tabs(QWidget):
    close_requested = Signal(object)
    crumb_chosen = Signal(int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._pages: list[_Page] = []
        self._file_names: Counter[str] = Counter()
        self._marks: Mapping[str, str] = {}
        # By the class of the file.
        self.view_factories: dict[type[File], Callable[[Any], QWidget]] = {Document: lambda _tree: QWidget()}
        self.bar = QTabBar(movable=True, expanding=False, drawBase=False, usesScrollButtons=True)
        self.bar.setObjectName("documentTabs")
        self.bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.bar.setElideMode(Qt.TextElideMode.ElideNone)
        self.bar.installEventFilter(self)
        self._crumb_row = hbox(margin=(8, 2, 8, 2), gap=2)
        self.crumbs = holding(self._crumb_row)
        self.crumbs.setObjectName("crumbs")
        self.views = QStackedWidget()
        self.setLayout(vbox(self.bar, self.crumbs, self.views))
        self.bar.currentChanged.connect(self._choose)
        self.bar.tabMoved.connect(lambda old, new: self._pages.insert(new, self._pages.pop(old)))
        workspace.opened.connect(self._add)
        workspace.closed.connect(self._remove)
        workspace.front_changed.connect(self._show)
        workspace.settled.connect(self._retitle_all)
        workspace.files_changed.connect(self._count_file_names)

    def files(self) -> list[File]:
        """In the order of their tabs."""
        return [page.file for page in self._pages]

    def view_of(self, file: File | None) -> QWidget | None:
        page = self._page(file)
        return page.view if page else None

    def trail(self, document: Document | None) -> Trail:
        """Cut short where a tree on the way has been closed, or has lost its subtree node."""
        page = self._page(document)
        trail: Trail = []
        for outer, node_id in page.trail if page else []:
            trail = [*trail, (outer, node_id)] if self._page(outer) and node_id in outer else []
        return trail

    def set_trail(self, document: Document, trail: Trail) -> None:
        if page := self._page(document):
            page.trail = trail
            self._draw_crumbs()

    def mark(self, marks: Mapping[str, str]) -> None:
        """By key, the worst problem of each file: "error" or "warning"."""
        if marks != self._marks:
            self._marks = marks
            for index in range(len(self._pages)):
                self._draw_mark(index)

    def _draw_mark(self, index: int) -> None:
        file = self._pages[index].file
        subject = file if isinstance(file, Document) else file.path
        mark = subject and self._marks.get(self._workspace.key(subject))
        self.bar.setTabIcon(index, icons.icon(mark, mark) if mark else QIcon())

    def cycle(self, step: int) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + step) % self.bar.count())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease:
            index = self.bar.tabAt(event.position().toPoint())
            if event.button() == Qt.MouseButton.MiddleButton and index >= 0:
                self.close_requested.emit(self._pages[index].file)
                return True
        elif event.type() == QEvent.Type.Paint:
            self._clear_the_arrows()
        return False

    def _clear_the_arrows(self) -> None:
        """Hides a close button that is under the bar's arrows, where a click for them would close a tab."""
        arrow = self.bar.findChild(QToolButton, "ScrollLeftButton")
        end = arrow.x() if arrow and arrow.isVisible() else self.bar.width()
        for index in range(self.bar.count()):
            if close := self.bar.tabButton(index, QTabBar.ButtonPosition.RightSide):
                close.setVisible(close.geometry().right() < end)

    def _page(self, file: File | None) -> _Page | None:
        return next((page for page in self._pages if page.file is file), None)

    def _add(self, file: File) -> None:
        factory = next(each for kind, each in self.view_factories.items() if isinstance(file, kind))
        page = _Page(file, factory(file))
        self._pages.append(page)
        self.views.addWidget(page.view)
        with QSignalBlocker(self.bar):
            index = self.bar.addTab("")
        close = quiet_button("close", tr("Close"))
        close.clicked.connect(lambda: self.close_requested.emit(file))
        self.bar.setTabButton(index, QTabBar.ButtonPosition.RightSide, close)
        self._retitle(file)

    def _remove(self, file: File) -> None:
        if page := self._page(file):
            with QSignalBlocker(self.bar):
                self.bar.removeTab(self._pages.index(page))
            self._pages.remove(page)
            self.views.removeWidget(page.view)
            page.view.deleteLater()
            self._show(self._workspace.front)

    def _choose(self, index: int) -> None:
        if 0 <= index < len(self._pages):
            self._workspace.set_current(self._pages[index].file)
            self._pages[index].view.setFocus()

    def _show(self, file: File | None) -> None:
        if page := self._page(file):
            with QSignalBlocker(self.bar):
                self.bar.setCurrentIndex(self._pages.index(page))
            self.views.setCurrentWidget(page.view)
        self._draw_crumbs()

    def _count_file_names(self) -> None:
        self._file_names = Counter(path.name for path in self._workspace.tree_paths())
        self._retitle_all()

    def _retitle_all(self) -> None:
        for page in self._pages:
            self._retitle(page.file)

    def _label(self, file: File) -> str:
        """With its folder where the name alone could mean another tree, as in two soccer teams."""
        path = file.path
        if path and self._file_names[path.name] > 1 and path.parent != self._workspace.library.folder:
            return f"{path.parent.name}/{file.title}"
        return file.title

    def _retitle(self, file: File) -> None:
        if page := self._page(file):
            index = self._pages.index(page)
            self.bar.setTabText(index, literal(self._label(file)) + (" •" if file.modified else ""))
            self._draw_mark(index)
            self.bar.setTabToolTip(index, theme.plain_tooltip(str(file.path or "")))

    def _draw_crumbs(self) -> None:
        while (item := self._crumb_row.takeAt(0)) is not None:
            if old := item.widget():
                old.hide()
                old.deleteLater()
        current = self._workspace.current
        trail = self.trail(current)
        self.crumbs.setVisible(bool(trail))
        if current is None or not trail:
            return
        for place, (outer, _) in enumerate(trail):
            crumb = QToolButton()
            crumb.setText(literal(outer.title))
            crumb.clicked.connect(lambda _checked=False, place=place: self.crumb_chosen.emit(place))
            self._crumb_row.addWidget(crumb)
            arrow = QLabel()
            arrow.setPixmap(icons.icon("right", "caption").pixmap(12, 12))
            self._crumb_row.addWidget(arrow)
        self._crumb_row.addWidget(QLabel(current.title, textFormat=Qt.TextFormat.PlainText, indent=4))
        self._crumb_row.addStretch()
