"""Exporting from the window: on request, and after each save."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

from treewright.files import Library, tree_stem
from treewright_editor.document import Document
from treewright_editor.document.storage import exports
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.shell.background import Background
from treewright_editor.shell.files.questions import completed
from treewright_editor.shell.workbench import Workbench


class Exporting:
    def __init__(self, bench: Workbench, reveal: Callable[[str, str, str, int], None]) -> None:
        self._reveal = reveal
        self._bench = bench
        self._workspace = bench.workspace
        self._background = Background(bench)
        self._on_save: exports.ExportOnSave | None = None
        # The project and the folder that the user last chose in Settings, and the places that they refused.
        self._chosen: tuple[Path | None, str] | None = None
        self._refused: set[Path] = set()
        self._jobs = 0
        self._last_exports: dict[tuple[Path, str], Path] = {}
        self._export_complaint = ""
        self._renamed_from: Path | None = None
        self._workspace.moved.connect(self._on_moved)
        self._workspace.lua_changed.connect(self._on_lua_changed)

    def _on_lua_changed(self) -> None:
        if self._workspace.project.nodes:
            self.after_save([])

    def _on_moved(self, old: Path) -> None:
        self._renamed_from = old

    def choose_folder(self, folder: str) -> None:
        """The user has set `export_on_save` to this, so saving need not ask about it."""
        self._chosen = (self._workspace.folder, folder)
        self._refused.clear()

    def after_save(self, saved: list[Path]) -> None:
        """Also with nothing saved, as another program may have changed what the exports are made from."""
        workspace, former, self._renamed_from = self._workspace, self._renamed_from, None
        folder, out = workspace.folder, workspace.project.export_on_save
        if folder is None:
            return
        if self._on_save is None or self._on_save.library.folder != folder:
            # With no unsaved trees, so that what the game gets is what is on disk.
            self._on_save = exports.ExportOnSave(Library(folder))
        # The project file may have changed on disk since the window last looked.
        if not out and not self._on_save.library.project.export_on_save:
            return
        if self._chosen == (folder, out):
            self._chosen = None
            _allow(folder, [workspace.library.path(out)])
        if not saved and workspace.current is not None and workspace.current.path is not None:
            saved = [workspace.current.path]
        kept = former and exports.export_path(workspace.library, former)
        self._start(self._on_save, saved, lambda result: self._report(result, kept))

    def allow(self, place: Path) -> None:
        """The user has chosen this place for the project's exports."""
        _allow(self._workspace.library.folder, [place])

    def export_all(self, out: str, report: Callable[[exports.Exported], None]) -> None:
        """Every tree and roster as it is in the editor, by the rules of export on save."""
        library = self._workspace.library_snapshot()
        if faults := library.project_problems:
            report(exports.Exported(errors=faults))
            return
        if self._chosen == (self._workspace.folder, out):
            self.allow(library.path(out))
        self._refused.clear()
        library.project = replace(library.project, export_on_save=out)
        self._start(exports.ExportOnSave(library), [], report)

    def _start(
        self, on_save: exports.ExportOnSave, saved: list[Path], report: Callable[[exports.Exported], None]
    ) -> None:
        def then(job: Future[exports.Exported]) -> None:
            self._jobs -= 1
            result = job.result()
            if self._agrees_to(on_save.library.folder, result.unasked):
                self._start(on_save, saved, report)
            else:
                report(result)

        self._jobs += 1
        self._background.run(partial(on_save.run, saved), then)

    def _agrees_to(self, folder: Path, places: list[Path]) -> bool:
        if not (places := [place for place in places if place not in self._refused]):
            return False
        # Before the question, so that a save which ends while it is shown does not ask again.
        self._refused.update(places)
        question = tr(
            "This project exports its trees at each save to a place outside itself:\n{folders}\n\nA game "
            "that loads them from there runs their scripts. Allow it only if you trust whoever wrote them."
        ).format(folders="\n".join(map(str, places)))
        choices = {"refuse": tr("Do not export"), "trust": tr("Trust and export")}
        if self._bench.dialogs.ask(tr("Export outside the project?"), question, choices) != "trust":
            return False
        _allow(folder, places)
        return True

    def _report(self, result: exports.Exported, kept: Path | None) -> None:
        toast = self._bench.toast
        if result.errors or result.unasked:
            outside = tr("{folder} is outside the project. To allow it, choose it in Settings.")
            reason = (
                tr_problems(result.errors[:1]) if result.errors else outside.format(folder=result.unasked[0])
            )
            self._export_complaint = tr("Saved, but not exported: {reason}").format(reason=reason)
            self._bench.notify(self._export_complaint, error=True)
            return
        if toast.text() == self._export_complaint:
            toast.hide()
        parts = []
        if kept and kept.is_file():
            text = tr("Exported under the new name. {file} was kept, as the game may still load it.")
            parts.append(text.format(file=kept.name))
        elif result.files:
            parts.append(tr("Saved, and exported {file}").format(file=_names(result.files)))
        if result.passed_over:
            parts.append(tr("Left out for their errors: {files}").format(files=_names(result.passed_over)))
        if parts:
            self._bench.statusBar().showMessage("  ·  ".join(parts), 12000)

    def wait(self) -> None:
        """Until the exports that saving began are written."""
        while self._jobs:
            self._background.wait()

    def export(self, document: Document, format: str, debug: bool = False) -> None:
        if errors := [problem for problem in self._workspace.check_now(document) if problem.is_error]:
            first = errors[0]
            text = tr("The tree has errors, so nothing was exported.")
            self._bench.dialogs.error(tr("Cannot export"), "\n".join([text, "", tr_problems(errors)]))
            if first.node_id:
                self._reveal(first.file, first.node_id, first.field, first.line)
            return
        home = self._workspace.path_of(document)
        suggested = self._last_exports.get((home, format)) or f"{tree_stem(home)}.{format}"
        file_filter = "Lua (*.lua)" if format == "lua" else "JSON (*.json)"
        chosen = self._bench.dialogs.save_file(tr("Export"), suggested, file_filter)
        path = chosen and completed(
            self._bench.dialogs, chosen, chosen if chosen.suffix else chosen.with_suffix(f".{format}")
        )
        if path is not None:
            outside = exports.export(self._workspace, document, path, format, debug)
            self._last_exports[home, format] = path
            lines = [tr("Exported to {file}").format(file=path)]
            lines += [tr("It embeds {file}, from outside the project.").format(file=each) for each in outside]
            self._bench.notify("\n".join(lines))


def _names(paths: list[Path]) -> str:
    return ", ".join(path.name for path in paths[:4]) + ("…" if paths[4:] else "")


def _allow(folder: Path, places: list[Path]) -> None:
    from treewright.simulation.consent import allow_exports

    for place in places:
        if not place.resolve().is_relative_to(folder.resolve()):
            allow_exports(folder, place)
