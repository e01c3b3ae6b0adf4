"""The questions of an import, and its work, which is done off the window's thread."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject

from treewright.files import find_project, write_all
from treewright.importers import Options, Report, plan_import
from treewright.importers.sources import SUFFIXES, looks_foreign
from treewright_editor.document import Refused
from treewright_editor.i18n import tr
from treewright_editor.importing.report_panel import ReportPanel
from treewright_editor.shell import Shell
from treewright_editor.shell.background import Background

_MOST_NAMES = 8


class Importer(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._background = Background(shell)
        self.panel = ReportPanel(shell)
        self.is_busy = False
        shell.closing.connect(self._background.wait)

    def ask_files(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        kinds = f"behavior3, behavior3lua, BehaviorTree.CPP, behaviac ({patterns});;{tr('All files')} (*)"
        self.start(self._shell.dialogs.open_files(tr("Import"), kinds))

    def ask_folder(self) -> None:
        if folder := self._shell.dialogs.folder(tr("Choose the folder to import")):
            self.start([folder])

    def take(self, paths: list[Path]) -> bool:
        """Imports what is another tool's among dropped files, and opens the rest."""
        foreign = [
            path for path in paths if looks_foreign(path) and not (path.is_dir() and find_project(path))
        ]
        for path in paths if foreign else ():
            if path not in foreign:
                self._shell.open_path(path)
        with self._shell.reporting():
            self.start(foreign)
        return bool(foreign)

    def start(self, paths: Sequence[Path]) -> None:
        if self.is_busy:
            raise Refused(tr("An import is still running."))
        if paths and (folder := self._ask_destination()):
            self._require_saved(folder)
            self._plan(paths, folder, Options(translate=tr))

    def _ask_destination(self) -> Path | None:
        dialogs, current = self._shell.dialogs, self._shell.workspace.folder
        if current is not None:
            text = tr("Where should the imported trees go?")
            choices = {"here": tr("Into this project"), "other": tr("Into another folder…")}
            if (answer := dialogs.ask(tr("Import"), text, choices)) != "other":
                return current if answer else None
        return dialogs.folder(tr("Choose or make a folder for the imported project"))

    def _require_saved(self, folder: Path) -> None:
        workspace = self._shell.workspace
        if workspace.project_modified and find_project(folder) == workspace.folder:
            raise Refused(tr("Save the project first: an import adds types to it."))

    def _plan(self, paths: Sequence[Path], folder: Path, options: Options) -> None:
        def planned(job: Future[tuple[Report, dict[Path, str]]]) -> None:
            self.is_busy = False
            if self._shell not in Shell.windows:
                return
            with self._shell.reporting():
                report, files = job.result()
                answered = self._ask_about(report, options)
                if answered == options:
                    self._require_saved(folder)
                    write_all(files)
                    self._show(report)
                elif answered:
                    self._plan(paths, folder, answered)

        self.is_busy = True
        self._shell.notify(tr("Importing…"))
        self._background.run(lambda: plan_import(paths, folder, options), planned)

    def _ask_about(self, report: Report, options: Options) -> Options | None:
        """The options with the user's answers, or None if they cancel. Nothing is written until then."""
        dialogs = self._shell.dialogs
        if report.needs_encoding and not options.encoding:
            text = tr("These files are not UTF-8. Choose the encoding in which their lines read correctly.")
            chosen = dialogs.encoding(text, report.needs_encoding, tr("Import"))
            return replace(options, encoding=chosen[0]) if chosen else None
        if options.per_second is None and report.asks_time_unit:
            text = tr("behavior3lua files do not say what unit their times are in. Which does your game use?")
            choices = {"1": tr("Seconds"), "1000": tr("Milliseconds"), "100": tr("Hundredths of a second")}
            answer = dialogs.ask(tr("Import"), text, choices)
            return replace(options, per_second=int(answer)) if answer else None
        if report.existing:
            names = [path.relative_to(report.folder).as_posix() for path in report.existing]
            listed = "\n".join(names[:_MOST_NAMES] + ["…"] * (len(names) > _MOST_NAMES))
            choices = {"keep": tr("Keep them"), "replace": tr("Replace them")}
            answer = dialogs.ask(tr("Import"), f"{tr('These trees exist already:')}\n\n{listed}", choices)
            return replace(options, force=answer == "replace") if answer else None
        return options

    def _show(self, report: Report) -> None:
        shell = self._shell
        if not (report.trees or report.new_types):
            if len(report.errors) > len(report.existing):
                shell.dialogs.error(tr("Nothing was imported"), "\n".join(map(str, report.errors)))
            else:
                shell.notify(tr("Nothing was imported"))
            return
        if shell.workspace.folder == report.folder:
            shell.watching.rescan()
            shell.watching.look()
        else:
            shell.open_path(report.folder)
        if report.trees and shell.workspace.folder == report.folder:
            shell.open_path(report.trees[0].path)
        self.panel.show_report(report)
        shell.show_dock("import")
        shell.notify(self.panel.summary.text())
