"""Adds rosters to the window: their tabs, their commands, and watching their files."""

from __future__ import annotations

import codecs
import csv
import io
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from treewright.files import tree_stem, write_all
from treewright.problems import TreeError
from treewright.project import RosterSpec
from treewright.rosters import SUFFIXES, Row, is_workbook
from treewright.simulation.roster_rows import find_row
from treewright_editor.document import Refused
from treewright_editor.document.file import File, file_status
from treewright_editor.document.storage.table_files import TableFile, ViewedFile
from treewright_editor.i18n import tr
from treewright_editor.preview.runner import Runner
from treewright_editor.rosters.columns import world_columns
from treewright_editor.rosters.dialog import RosterDialog
from treewright_editor.rosters.source import tree_cell
from treewright_editor.rosters.tab import RosterTab
from treewright_editor.shell import Shell


def install(shell: Shell, runner: Runner) -> None:
    rosters, workspace = Rosters(shell, runner), shell.workspace
    add = shell.commands.adder("project", "rosters")
    add("roster.new", tr("New roster from this tree…"), rosters.new_from_tree, icon="table",
        enabled=lambda: workspace.folder and shell.document)  # fmt: skip
    add("roster.add", tr("Add a roster…"), rosters.ask_add, enabled=lambda: workspace.folder)
    add("roster.remove", tr("Remove this roster"), rosters.remove_front, enabled=rosters.front_tab)


class Rosters(QObject):
    def __init__(self, shell: Shell, runner: Runner) -> None:
        super().__init__(shell)
        self._shell, self._runner, self._workspace = shell, runner, shell.workspace
        self._statuses: dict[str, tuple[int, ...]] = {}
        shell.tabs.view_factories |= {TableFile: self._create_tab, ViewedFile: self._create_tab}
        shell.openers.append(self.open)
        shell.add_drop_handler(self._take_dropped)
        self._workspace.tables_changed.connect(runner.schedule_edits)
        self._workspace.project_changed.connect(self._follow_declarations)
        # Polled, as a spreadsheet saves by replacing the file. No file is held open in between.
        poll = QTimer(self, interval=1000)
        poll.timeout.connect(self.look)
        poll.start()
        shell.closing.connect(poll.stop)

    def front_tab(self) -> RosterTab | None:
        view = self._shell.tabs.view_of(self._workspace.front)
        return view if isinstance(view, RosterTab) else None

    def open(self, path: Path, place: str = "") -> bool:
        workspace, key = self._workspace, self._workspace.key(path)
        if not workspace.rosters_in(key):
            return False
        workspace.show(next((each for each in self._shown() if each.key == key), None) or self._load(key))
        if place and (tab := self.front_tab()):
            tab.go_to(place)
        return True

    def _shown(self) -> list[TableFile | ViewedFile]:
        return [each for each in self._workspace.shown if isinstance(each, TableFile | ViewedFile)]

    def _load(self, key: str) -> File:
        if not is_workbook(key):
            # The tab says why it cannot be read.
            with suppress(OSError, TreeError):
                return self._workspace.text_file(key)
        return ViewedFile(self._workspace.library.path(key), key)

    def _create_tab(self, file: TableFile | ViewedFile) -> QWidget:
        tab = RosterTab(self._workspace, file, lambda: self._shell.world_check.declared)
        tab.play_requested.connect(self.play)
        tab.setup_requested.connect(self.set_up)
        return tab

    def look(self) -> None:
        """Takes in tables that other programs have saved. A csv in memory is reloaded as trees are."""
        workspace, known = self._workspace, self._statuses
        self._statuses = {}
        for key in workspace.roster_files():
            self._statuses[key] = ()
            with suppress(OSError):
                self._statuses[key] = file_status(workspace.library.path(key))
        if any(known.get(key) != status for key, status in self._statuses.items()):
            workspace.tables_changed.emit()
            self._follow_declarations()

    def _follow_declarations(self) -> None:
        """Closes the tab of what is no roster now, and lets a csv that has become readable be edited."""
        workspace = self._workspace
        for file in self._shown():
            if not workspace.rosters_in(file.key):
                if not file.modified:
                    workspace.close(file)
            elif isinstance(file, ViewedFile) and isinstance(readable := self._load(file.key), TableFile):
                front = readable if workspace.front is file else workspace.front
                workspace.show(readable)
                workspace.close(file)
                workspace.set_current(front)

    def play(self, name: str, row: Row) -> None:
        with self._shell.reporting():
            # Raises with the row's own faults, before any run is started for it.
            find_row(self._workspace.library, f"{name}/{row.id}")
            self._runner.play_row(name, row.id)

    def new_from_tree(self) -> None:
        workspace, document = self._workspace, self._shell.document
        assert document and workspace.folder
        if document.path is None:
            raise Refused(tr("Save this tree first, so that a roster can name it."))
        folder, title = workspace.folder, tr("New roster")
        suggested = "monsters" if not workspace.project.rosters else f"{tree_stem(document.path)}_roster"
        path = self._shell.opening.ask_file_path(title, suggested, folder, ".csv")
        if path is None:
            return
        if path.stem in workspace.project.rosters:
            raise Refused(tr("There is a roster of that name already."))
        # The name is left empty: the tree's would be mistaken for that of a creature which runs the tree.
        first = {"id": "1", "name": "", "tree": tree_cell(workspace.key(document))}
        for heading in (
            *world_columns(self._shell.world_check.declared, workspace.project),
            *document.tree.params,
        ):
            if heading.casefold() not in map(str.casefold, first):
                first[heading] = ""
        text = io.StringIO()
        csv.writer(text).writerows([list(first), list(first.values())])
        with workspace.edit_project(title) as project:
            # Without the mark, Excel takes UTF-8 for the computer's own code page.
            write_all({path: codecs.BOM_UTF8 + text.getvalue().encode()})
            project.rosters[path.stem] = RosterSpec(workspace.key(path))
        self.open(path)

    def ask_add(self) -> None:
        kinds = tr("Tables") + f" ({' '.join('*' + suffix for suffix in SUFFIXES)})"
        if path := self._shell.dialogs.open_file(tr("Add a roster"), kinds):
            self._add(path)

    def _take_dropped(self, paths: list[Path]) -> bool:
        if not (self._workspace.folder and paths and all(path.suffix.lower() in SUFFIXES for path in paths)):
            return False
        for path in paths:
            with self._shell.reporting():
                if not self.open(path):
                    self._add(path)
        return True

    def _add(self, path: Path) -> None:
        self._declare("", "_".join(path.stem.split()), RosterSpec(self._workspace.key(path)))

    def set_up(self, name: str) -> None:
        if spec := self._workspace.project.rosters.get(name):
            with self._shell.reporting():
                self._declare(name, name, spec)

    def _declare(self, old_name: str, name: str, spec: RosterSpec) -> None:
        workspace = self._workspace
        # The dialog shows the file as it is on disk.
        file = workspace.texts.get(workspace.key(workspace.library.path(spec.file)))
        if file and file.modified and not self._shell.saving.may_drop([file]):
            return
        dialog = RosterDialog(
            self._shell, workspace.library, name, spec, set(workspace.project.rosters) - {old_name}
        )
        accepted = dialog.exec()
        dialog.deleteLater()
        if not accepted:
            return
        if file and (file.modified or dialog.spec.encoding != spec.encoding):
            workspace.close(file)
            workspace.forget(file)
        name = dialog.name.text().strip()
        with workspace.edit_project(tr("Set up the roster") if old_name else tr("Add a roster")) as project:
            project.rosters = {
                name if key == old_name else key: each for key, each in project.rosters.items()
            }
            project.rosters[name] = dialog.spec
        self.open(workspace.library.path(spec.file))
        if tab := self.front_tab():
            tab.choose(name)

    def remove_front(self) -> None:
        """From the project only: the file stays."""
        tab = self.front_tab()
        assert tab
        name, file = tab.name, tab.file
        if len(self._workspace.rosters_in(file.key)) == 1:
            self._shell.saving.close(file)
            if file.is_shown:
                return
        with self._workspace.edit_project(tr("Remove the roster")) as project:
            project.rosters.pop(name, None)
