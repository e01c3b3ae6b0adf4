"""The project's trees by folder: open, drag in as a subtree, create, rename and delete."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QFile, QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QIcon, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from treewright.files import tree_stem
from treewright.model import TREE_SUFFIX, TRIAL_SUFFIX
from treewright_editor import icons, theme
from treewright_editor.document import subtrees, variants
from treewright_editor.document.file import File
from treewright_editor.document.tree_uses import users_of
from treewright_editor.i18n import tr
from treewright_editor.shell.files.opening import Opening
from treewright_editor.shell.workbench import Workbench
from treewright_editor.widgets.buttons import quiet_button
from treewright_editor.widgets.clicks import ignore_second_click
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.mime import type_mime
from treewright_editor.widgets.tables import DATA

_IS_FOLDER = DATA + 1


def _path(item: QTreeWidgetItem) -> Path:
    return Path(item.data(0, DATA))


def _is_folder(item: QTreeWidgetItem) -> bool:
    return bool(item.data(0, _IS_FOLDER))


class _TreeList(QTreeWidget):
    def __init__(self, bench: Workbench, keys: dict[int, Callable[[Path], object]]) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setDragEnabled(True)
        self.setObjectName("browser")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._bench = bench
        self._keys = keys

    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        workspace, path = self._bench.workspace, _path(items[0])
        return type_mime("subtree", workspace.reference(workspace.current or path, path))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if item is not None and not _is_folder(item) and event.key() in self._keys:
            self._keys[event.key()](_path(item))
        else:
            super().keyPressEvent(event)


class ProjectBrowser(QWidget):
    def __init__(self, bench: Workbench, opening: Opening) -> None:
        super().__init__()
        self._opening = opening
        self._bench = bench
        self._workspace = workspace = bench.workspace
        self.items: dict[Path, QTreeWidgetItem] = {}
        self._marked: set[Path] = set()
        self._tables: list[Path] = []
        self._trials: list[Path] = []
        # The icons that marks of problems have replaced.
        self._own_icons: dict[Path, QIcon] = {}
        self._marks: Mapping[str, str] = {}
        self.filter = QLineEdit(placeholderText=tr("Filter trees"), clearButtonEnabled=True)
        new = quiet_button("add", tr("New tree"))
        key = Qt.Key
        self.list = _TreeList(
            bench, {key.Key_F2: self.rename, key.Key_Delete: self.delete, key.Key_Return: self._open}
        )
        self.setLayout(vbox(hbox(self.filter, new, margin=(6, 4, 4, 4), gap=2), self.list))
        new.clicked.connect(lambda: bench.commands.run("file.new"))
        self.filter.textChanged.connect(self._apply_filter)
        self.list.itemClicked.connect(self._open_clicked)
        self.list.customContextMenuRequested.connect(self._pop_up_menu)
        workspace.project_opened.connect(self._clear_filter)
        workspace.files_changed.connect(self._fill)
        workspace.settled.connect(self._mark_unsaved)
        bench.project_check.changed.connect(self._mark_problems)
        workspace.front_changed.connect(self._follow)
        workspace.project_changed.connect(self._follow_rosters)

    def _open_clicked(self, item: QTreeWidgetItem) -> None:
        if not _is_folder(item):
            ignore_second_click(self)
            self._open(_path(item))

    def _fill(self) -> None:
        folded = {path for path, item in self.items.items() if item.childCount() and not item.isExpanded()}
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        self._own_icons, self._marks = {}, {}
        self.items, self._marked = {}, set()
        top = self._workspace.library.folder
        self._list_tables()
        # In each folder, the trees come before the folders.
        for path in sorted(
            self._workspace.tree_paths(), key=lambda each: (each.parent.parts, each.name.casefold())
        ):
            parent = self.list.invisibleRootItem()
            for part in reversed([path, *path.parents][: len(path.relative_to(top).parts)]):
                if part not in self.items:
                    self.items[part] = self._item(parent, part, is_tree=part == path)
                    self.items[part].setExpanded(part not in folded)
                parent = self.items[part]
        self._list_trials()
        self._nest_variants(folded)
        self.list.setRootIsDecorated(any(item.childCount() for item in self.items.values()))
        self._apply_filter()
        self._mark_unsaved()
        self._mark_problems()
        self.list.verticalScrollBar().setValue(scrolled)
        self._follow(self._workspace.front)

    def _table_paths(self) -> list[Path]:
        return [self._workspace.library.path(key) for key in self._workspace.roster_files()]

    def _follow_rosters(self) -> None:
        if self._tables != self._table_paths():
            self._fill()

    def _list_tables(self) -> None:
        """First, and in no folder: a table may lie outside the project."""
        self._tables = self._table_paths()
        for path in self._tables:
            item = self.items[path] = self._item(self.list.invisibleRootItem(), path, is_tree=False)
            item.setData(0, _IS_FOLDER, False)
            item.setIcon(0, icons.icon("table", "accent"))

    def _list_trials(self) -> None:
        """Last, and together."""
        self._trials = self._workspace.trial_paths()
        for path in self._trials:
            item = self.items[path] = self._item(self.list.invisibleRootItem(), path, is_tree=False)
            item.setData(0, _IS_FOLDER, False)
            item.setIcon(0, icons.icon("chart", "accent"))
            item.setText(0, self._name(path))

    def _name(self, path: Path) -> str:
        if path in self._trials:
            return path.name.removesuffix(TRIAL_SUFFIX)
        return path.name if path in self._tables else tree_stem(path)

    def _is_tree(self, path: Path) -> bool:
        return path not in self._tables and path not in self._trials

    def _above(self, item: QTreeWidgetItem) -> list[Path]:
        """Its own path, and those of the bases and folders that it is shown under."""
        parent = item.parent()
        return [_path(item), *(self._above(parent) if parent else ())]

    def _nest_variants(self, folded: set[Path]) -> None:
        """Under the base if that is in the same folder; any other stays in its folder, and names its base."""
        for path, item in self.items.items():
            if path.name.endswith(TREE_SUFFIX) and (base := self._workspace.base_of(path)):
                item.setIcon(0, icons.icon("diff", "subtree"))
                tip = tr("A variant of {base}").format(base=self._workspace.key(base))
                item.setToolTip(0, theme.plain_tooltip(f"{self._workspace.key(path)}\n{tip}"))
                under = self.items.get(base) if base.parent == path.parent else None
                if under and path not in self._above(under):
                    (item.parent() or self.list.invisibleRootItem()).removeChild(item)
                    under.addChild(item)
        for path, item in self.items.items():
            item.setExpanded(path not in folded)

    def _item(self, parent: QTreeWidgetItem, path: Path, is_tree: bool) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, [tree_stem(path) if is_tree else path.name])
        item.setData(0, DATA, str(path))
        item.setIcon(0, icons.icon("tree", "subtree") if is_tree else icons.icon("folder", "caption"))
        item.setToolTip(0, theme.plain_tooltip(self._workspace.key(path)))
        if not is_tree:
            item.setData(0, _IS_FOLDER, True)
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDragEnabled)
        return item

    def _clear_filter(self) -> None:
        self.filter.clear()

    def _apply_filter(self) -> None:
        query = self.filter.text().casefold()
        shown: set[Path] = set()
        for path, item in self.items.items():
            name = self._workspace.key(path).removesuffix(TREE_SUFFIX)
            if not _is_folder(item) and query in name.casefold():
                shown.update(self._above(item))
        for path, item in self.items.items():
            item.setHidden(path not in shown)

    def _mark_unsaved(self) -> None:
        unsaved = {each.path for each in self._workspace.unsaved() if each.path and each.path in self.items}
        for path in unsaved ^ self._marked:
            self.items[path].setText(0, self._name(path) + (" •" if path in unsaved else ""))
        self._marked = unsaved

    def _mark_problems(self) -> None:
        """A folder has the worst mark of its files."""
        marks = self._bench.project_check.marks
        if marks == self._marks:
            return
        self._marks, worst = marks, {}
        for key, mark in sorted(marks.items(), key=lambda each: each[1] == "error"):
            path = self._workspace.library.path(key)
            worst.update({each: mark for each in (path, *path.parents) if each in self.items})
        for path in self._own_icons.keys() - worst.keys():
            self.items[path].setIcon(0, self._own_icons.pop(path))
        for path, mark in worst.items():
            self._own_icons.setdefault(path, self.items[path].icon(0))
            self.items[path].setIcon(0, icons.icon(mark, mark))

    def _follow(self, file: File | None) -> None:
        if file and file.path and file.path in self.items:
            self.list.setCurrentItem(self.items[file.path])
        else:
            self.list.clearSelection()

    def _open(self, path: Path) -> None:
        self._opening.try_open(path)

    def _pop_up_menu(self, at: QPoint) -> None:
        item = self.list.itemAt(at)
        menu = self.menu_for(_path(item) if item else None)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.list.viewport().mapToGlobal(at))

    def menu_for(self, path: Path | None) -> QMenu:
        menu = QMenu(self)
        if path and not self._is_tree(path):
            if path in self._trials:
                menu.addAction(icons.icon("rename"), tr("Rename…"), lambda: self.rename(path))
                menu.addAction(icons.icon("delete"), tr("Delete…"), lambda: self.delete(path))
            url = QUrl.fromLocalFile(path.parent)
            menu.addAction(icons.icon("folder"), tr("Show the folder"), lambda: QDesktopServices.openUrl(url))
            return menu
        tree = path if path and not _is_folder(self.items[path]) else None
        folder = tree.parent if tree else path or self._workspace.folder
        menu.addAction(icons.icon("new"), tr("New tree"), lambda: self._opening.new_tree(folder))
        if tree is not None:
            menu.addAction(icons.icon("diff"), tr("New variant…"), lambda: self._opening.new_variant(tree))
            menu.addAction(icons.icon("duplicate"), tr("Duplicate…"), lambda: self.duplicate(tree))
            menu.addAction(icons.icon("rename"), tr("Rename…"), lambda: self.rename(tree))
            menu.addAction(icons.icon("delete"), tr("Delete…"), lambda: self.delete(tree))
        elif path is not None:
            menu.addAction(icons.icon("duplicate"), tr("Duplicate…"), lambda: self.duplicate_folder(path))
        if folder is not None:
            menu.addSeparator()
            url = QUrl.fromLocalFile(folder)
            menu.addAction(icons.icon("folder"), tr("Show the folder"), lambda: QDesktopServices.openUrl(url))
        return menu

    def rename(self, path: Path) -> None:
        if path in self._trials:
            self._rename_trial(path)
        elif path not in self._tables:
            self._rename_tree(path)

    def _rename_trial(self, path: Path) -> None:
        workspace, title = self._workspace, tr("Rename trial")
        name = workspace.key(path).removesuffix(TRIAL_SUFFIX)
        new = self._opening.ask_file_path(title, name, workspace.library.folder, TRIAL_SUFFIX, path)
        self._move(path, new, workspace.move_text)

    def _rename_tree(self, path: Path) -> None:
        name = self._workspace.key(path).removesuffix(TREE_SUFFIX)
        new = self._opening.ask_tree_path(tr("Rename tree"), name, self._workspace.library.folder, path)
        self._move(path, new, self._bench.rename_tree)

    def _move(self, path: Path, new: Path | None, move: Callable[[Path, Path], object]) -> None:
        if new is None:
            return
        with self._bench.reporting():
            # As text, because to Windows two paths that differ only in letter case are equal.
            was, now = str(path.parent), str(new.parent)
            if was != now and str(self._workspace.library.path(self._workspace.key(new.parent))) == was:
                if not self._opening.respell_folder(path.parent, new.parent):
                    return
                path = new.with_name(path.name)
            if str(new) != str(path):
                move(path, new)

    def duplicate(self, path: Path) -> None:
        if new := self._opening.ask_tree_path(tr("Duplicate tree"), f"{tree_stem(path)}_2", path.parent):
            with self._bench.reporting():
                self._workspace.open(subtrees.copy_tree(self._workspace, path, new))

    def duplicate_folder(self, path: Path) -> None:
        if new := self._opening.ask_folder_path(tr("Duplicate folder"), f"{path.name}_2", path.parent):
            with self._bench.reporting():
                copies = subtrees.copy_folder(self._workspace, path, new)
                # The copy of the tree in front, so that the next edit does not go to the original.
                front = self._workspace.current and self._workspace.current.path
                if front in copies:
                    self._workspace.open(copies[front])

    def delete(self, path: Path) -> None:
        if path in self._trials:
            self._delete_trial(path)
        elif path not in self._tables:
            self._delete_tree(path)

    def _delete_trial(self, path: Path) -> None:
        workspace, key, title = self._workspace, self._workspace.key(path), tr("Delete trial")
        text = tr("Move {file} to the trash?").format(file=key)
        with self._bench.reporting():
            if self._bench.dialogs.ask(title, text, {"delete": tr("Delete")}) and self._trash(
                title, key, path
            ):
                if key in workspace.texts:
                    workspace.forget(workspace.texts[key])
                workspace.files_changed.emit()

    def _trash(self, title: str, key: str, file: Path) -> bool:
        """False if there is no trash, and the user would rather keep the file."""
        if file.exists() and not QFile(file).moveToTrash():
            text = tr("There is no trash here. Delete {file} for good?").format(file=key)
            if not self._bench.dialogs.ask(title, text, {"delete": tr("Delete")}):
                return False
            file.unlink()
        return True

    def _delete_tree(self, path: Path) -> None:
        workspace, dialogs = self._workspace, self._bench.dialogs
        text = tr("Move {file} to the trash?").format(file=workspace.key(path))
        if users := users_of(workspace, path):
            text += "\n\n" + tr("It is used by: {files}").format(files=", ".join(map(workspace.key, users)))
        heirs, above = list(variants.heirs(workspace, path)), workspace.base_of(path)
        if heirs:
            text += "\n\n" + tr("Its variants keep all that they inherit from it.")
        if not dialogs.ask(tr("Delete tree"), text, {"delete": tr("Delete")}):
            return
        document = workspace.find(path)
        # After an unsaved rename the file has its old name, and an unsaved new tree has none.
        file = path if document is None or document.path != path else document.stored and document.stored.path
        with self._bench.reporting():
            orphans = list(map(workspace.document, heirs))
            if file and not self._trash(tr("Delete tree"), workspace.key(path), file):
                return
            if document:
                workspace.forget(document)
            if orphans:
                variants.outlive(workspace, orphans, above)
            workspace.checker.invalidate()
            workspace.files_changed.emit()
