"""Exporting from the window: on request, and after each save."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from treewright.files import Library, tree_stem
from treewright_editor.document import Document, exports
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.shell.background import Background

if TYPE_CHECKING:
    from treewright_editor.shell.window import Shell


class Exporting:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._workspace = shell.workspace
        self._background = Background(shell)
        self._disk_library = Library(self._workspace.library.folder)
        self._last_exports: dict[tuple[Path, str], Path] = {}
        self._export_complaint = ""
        self._workspace.moved.connect(self._on_moved)

    def _on_moved(self, old: Path, new: Path, saved: list[Path]) -> None:
        self.after_save([new, *saved], former=old)

    def after_save(self, saved: list[Path], former: Path | None = None) -> None:
        if saved and self._workspace.folder and self._workspace.project.export_on_save:
            if self._disk_library.folder != self._workspace.folder:
                self._disk_library = Library(self._workspace.folder)
            library = self._disk_library
            stale = former and exports.export_path(self._workspace.library, former)
            self._background.run(lambda: exports.export_saved(library, saved), partial(self._exported, stale))

    def _exported(self, stale: Path | None, job: Future[exports.Exported]) -> None:
        result, toast = job.result(), self._shell.toast
        if result.errors:
            reason = tr_problems(result.errors[:1])
            self._export_complaint = tr("Saved, but not exported: {reason}").format(reason=reason)
            self._shell.notify(self._export_complaint, error=True)
            return
        if toast.text() == self._export_complaint:
            toast.hide()
        if stale and stale.is_file():
            text = tr("Exported under the new name. {file} was kept, as the game may still load it.")
            self._shell.statusBar().showMessage(text.format(file=stale.name), 12000)
        elif result.files:
            names = ", ".join(path.name for path in result.files[:4]) + ("…" if result.files[4:] else "")
            self._shell.statusBar().showMessage(tr("Saved, and exported {file}").format(file=names), 6000)

    def wait(self) -> None:
        """Until the exports that saving began are written."""
        self._background.wait()

    def export(self, document: Document, format: str, debug: bool = False) -> None:
        if errors := [problem for problem in self._workspace.check_now(document) if problem.is_error]:
            first = errors[0]
            text = tr("The tree has errors, so nothing was exported.")
            self._shell.dialogs.error(tr("Cannot export"), "\n".join([text, "", tr_problems(errors)]))
            if first.node_id:
                self._shell.reveal(first.file, first.node_id, first.field, first.line)
            return
        home = self._workspace.path_of(document)
        suggested = self._last_exports.get((home, format)) or f"{tree_stem(home)}.{format}"
        file_filter = "Lua (*.lua)" if format == "lua" else "JSON (*.json)"
        chosen = self._shell.dialogs.save_file(tr("Export"), suggested, file_filter)
        path = chosen and self._shell.saving.completed(
            chosen, chosen if chosen.suffix else chosen.with_suffix(f".{format}")
        )
        if path is not None:
            self._workspace.export(document, path, format, debug)
            self._last_exports[home, format] = path
            self._shell.notify(tr("Exported to {file}").format(file=path))
