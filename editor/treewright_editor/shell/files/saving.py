"""Saving and closing, with the questions that keep work from being lost."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from treewright.files.disk import PartlyWritten
from treewright.model import TREE_SUFFIX
from treewright.problems import TreeError
from treewright_editor.document import Document
from treewright_editor.document.file import File
from treewright_editor.document.storage import writing
from treewright_editor.document.storage.writing import Clash
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.shell.files.exporting import Exporting
from treewright_editor.shell.files.questions import completed, listed, tied_note
from treewright_editor.shell.files.watching import Watching
from treewright_editor.shell.workbench import Workbench
from treewright_editor.widgets.input import ReadingInput


def tree_filter() -> str:
    return tr("Behaviour trees") + f" (*{TREE_SUFFIX})"


def as_tree_path(path: Path) -> Path:
    if path.name.lower().endswith(TREE_SUFFIX):
        return path
    return path.with_name(path.name.removesuffix(".json").removesuffix(".bt") + TREE_SUFFIX)


class Saving:
    def __init__(self, bench: Workbench, watching: Watching, exporting: Exporting) -> None:
        self._watching = watching
        self._exporting = exporting
        self._bench = bench
        self._workspace = bench.workspace
        # Each asks about unsaved work that is in no file of the workspace, and says whether it may go.
        self.other_questions: list[Callable[[], bool]] = []

    def save(self) -> bool:
        """Saves the file in front, the project, and all that must be saved with them."""
        current = self._workspace.front
        if current is None:
            return self.save_all()
        # An unchanged tree is left alone, as its file may be read-only or not in canonical form.
        return self.save_these([current] if current.modified or current.path is None else [])

    def save_all(self) -> bool:
        return self.save_these(self._workspace.unsaved())

    def save_as(self, document: Document) -> bool:
        path = self._ask_path(document)
        if path is None:
            return False
        if document.has_own_file and len(self._workspace.discarded_with([document])) > 1:
            text = tr("{file} holds part of a change to other files, so it is saved under its old name too.")
            text = text.format(file=document.title)
            if not (
                self._bench.dialogs.ask(tr("Save tree"), text, {"save": tr("Save")})
                and self.save_these([document])
            ):
                return False
        return self._write([path], lambda: self._workspace.save_as(document, path))

    def save_these(self, wanted: Sequence[File]) -> bool:
        """With all that is tied to them. False if that fails or is cancelled."""
        workspace = self._workspace
        for file in wanted:
            if isinstance(file, Document) and not file.has_own_file and not self.save_as(file):
                return False
        self._watching.look(asking=False)
        self._watching.finish_renames()
        files = [file for file in workspace.saved_with(wanted) if file.modified]
        clashes = writing.clashes(files)
        removed = [file for file, clash in clashes.items() if clash is Clash.REMOVED]
        changed = [file for file, clash in clashes.items() if clash is Clash.CHANGED]
        if changed and (answer := self._ask_about_changed(changed)) != "replace":
            merges = (self._watching.merge(file, file.stored.read_again()) for file in changed if file.stored)
            return answer == "merge" and all(merges) and self.save_these(wanted)
        answer = self._ask_about_removed(removed) if removed else "write"
        if answer is None:
            return False
        if answer == "leave":
            files = [file for file in files if clashes.get(file) is not Clash.REMOVED]
            for file in removed:
                if file not in (*workspace.shown, workspace.project_file):
                    workspace.forget(file)
        paths = [file.path for file in files if file.path and file.exists]
        return self._write(paths, lambda: workspace.write(files, overruled=clashes))

    def _ask_about_changed(self, files: Sequence[File]) -> str | None:
        text = tr("Another program has changed these. Replacing them takes its changes away.")
        choices = {"merge": tr("Keep both")} if all(map(self._watching.can_merge, files)) else {}
        choices["replace"] = tr("Replace")
        return self._bench.dialogs.ask(tr("Replace the file?"), f"{text}\n\n{listed(files)}", choices)

    def _ask_about_removed(self, files: Sequence[File]) -> str | None:
        text = tr("Another program has removed these.")
        choices = {"leave": tr("Leave removed"), "write": tr("Write again")}
        return self._bench.dialogs.ask(tr("File removed"), f"{text}\n\n{listed(files)}", choices)

    def _ask_path(self, document: Document) -> Path | None:
        suggested = as_tree_path(document.path or Path(document.title))
        chosen = self._bench.dialogs.save_file(tr("Save tree"), suggested, tree_filter())
        return chosen and completed(self._bench.dialogs, chosen, as_tree_path(chosen))

    def _write(self, paths: list[Path], write: Callable[[], None]) -> bool:
        try:
            write()
        except (OSError, TreeError) as error:
            if isinstance(error, OSError) and error.strerror:
                reason = ": ".join(map(str, filter(None, [error.filename, tr(error.strerror)])))
            else:
                reason = tr_problems(error.problems) if isinstance(error, TreeError) else str(error)
            text = tr("Nothing was saved. {reason}").format(reason=reason)
            advice = tr("Your edits are still here, and the old files are whole.")
            is_partial = isinstance(error, PartlyWritten)
            self._bench.dialogs.error(tr("Cannot save"), reason if is_partial else f"{text}\n\n{advice}")
            return False
        if self._workspace.folder is None:
            for path in paths:
                self._bench.recent.add(path)
        if paths:
            text = tr("Saved {count} files") if paths[1:] else tr("Saved {file}")
            self._bench.statusBar().showMessage(text.format(count=len(paths), file=paths[0].name), 4000)
        self._exporting.after_save(paths)
        self._tell_of_refused_text()
        return True

    def _refusals(self, text: str) -> list[str]:
        fields = [field for field in self._bench.findChildren(ReadingInput) if field.refusal]
        return [text.format(text=field.refused_text, cause=field.refusal) for field in fields]

    def _tell_of_refused_text(self) -> None:
        if lines := self._refusals(tr("“{text}” was not saved. {cause}")):
            self._bench.notify("\n".join(lines), error=True)

    def may_drop_all(self) -> bool:
        """Before the window or its project closes. Refused text is in no file, so it has its own question."""
        lines = self._refusals(tr("“{text}” was not applied. {cause}"))
        choices = {"discard": tr("Discard the text")}
        if lines and not self._bench.dialogs.ask(tr("Text not applied"), "\n".join(lines), choices):
            return False
        return all(ask() for ask in self.other_questions) and self.may_drop(self._workspace.unsaved())

    def may_drop(self, files: Sequence[File]) -> bool:
        """Offers to save them first. False if the user would rather stay, or a save failed."""
        if not files:
            return True
        question = (
            tr("Save the changes to these first?") + f"\n\n{listed(files)}"
            if len(files) > 1
            else tr("Save the changes to {name} first?").format(name=files[0].title)
        )
        choices = {"save": tr("Save"), "discard": tr("Don't save")}
        answer = self._bench.dialogs.ask(
            tr("Unsaved changes"), question + tied_note(self._workspace, files), choices
        )
        return answer == "discard" or (answer == "save" and self.save_these(files))

    def close(self, file: File) -> None:
        if self.may_drop([file] if file.modified else []):
            self._workspace.close(file)
