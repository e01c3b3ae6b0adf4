"""Saving and closing, with the questions that keep work from being lost."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from treewright.model import TREE_SUFFIX
from treewright.problems import TreeError
from treewright_editor.document import Document, ties
from treewright_editor.document.project_file import ProjectFile
from treewright_editor.i18n import tr, tr_message

if TYPE_CHECKING:
    from treewright_editor.shell.window import Shell


def tree_filter() -> str:
    return tr("Behaviour trees") + f" (*{TREE_SUFFIX})"


def as_tree_path(path: Path) -> Path:
    if path.name.lower().endswith(TREE_SUFFIX):
        return path
    return path.with_name(path.name.removesuffix(".json").removesuffix(".bt") + TREE_SUFFIX)


def _has_tree_file(document: Document) -> bool:
    """A tree that was opened from a JSON export must not replace it: the export holds more."""
    return document.path is not None and document.path.name.lower().endswith(TREE_SUFFIX)


class Saving:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._workspace = shell.workspace
        self._workspace.overtaken.connect(self._tell_overtaken)

    def _tell_overtaken(self, keys: list[str]) -> None:
        text = tr("Another program has changed these since the rename, so they were left as they are:")
        self._shell.dialogs.error(tr("Cannot save"), "\n".join([text, "", *keys]))

    def save(self) -> bool:
        """Saves the current tree, and what has no tab to be saved from: the project, a rename's trees."""
        current, tabs = self._workspace.current, self._workspace.documents
        others = [target for target in self._workspace.unsaved() if target not in tabs]
        # An unchanged tree is left alone, as its file may be read-only or not in canonical form.
        wanted = current is not None and (current.modified or current.path is None)
        return self._save_with_ties([current, *others] if current and wanted else others)

    def _save_with_ties(self, targets: Sequence[Document | ProjectFile]) -> bool:
        """With the rest of a rename. A tab that has edits of its own too is only named."""
        tied, tabs = ties.tied_to(targets, self._workspace.unsaved()), self._workspace.documents
        left = [each for each in tabs if each in tied and ties.has_own_edits(each)]
        if not self.save_these([*targets, *(each for each in tied if each not in left)]):
            return False
        if left:
            text = tr("A part of this change is still unsaved, among other edits, in {trees}. Use Save all.")
            self._shell.notify(text.format(trees=", ".join(each.title for each in left)), error=True)
        return True

    def save_all(self) -> bool:
        return self.save_these(self._workspace.unsaved())

    def save_as(self, document: Document) -> bool:
        path = self._ask_path(document)
        if path is None or not self._write(document, path):
            return False
        self._shell.exporting.after_save([path])
        return True

    def save_these(self, targets: Sequence[Document | ProjectFile]) -> bool:
        """Stops at the first that fails or is cancelled."""
        saved = []
        for target in targets:
            if isinstance(target, Document) and not _has_tree_file(target):
                path = self._ask_path(target)
            else:
                path = target.path if self._may_overwrite(target) else None
            if path is None or not self._write(target, path):
                break
            saved.append(path)
        self._shell.exporting.after_save(saved)
        return len(saved) == len(targets)

    def _ask_path(self, document: Document) -> Path | None:
        suggested = as_tree_path(document.path or Path(document.title))
        chosen = self._shell.dialogs.save_file(tr("Save tree"), suggested, tree_filter())
        return chosen and self.completed(chosen, as_tree_path(chosen))

    def completed(self, chosen: Path, path: Path) -> Path | None:
        """The file dialog asked about overwriting the name as typed, not the name with its suffix."""
        if path != chosen and path.exists():
            text = tr("{file} already exists.").format(file=path.name)
            if not self._shell.dialogs.ask(tr("Replace the file?"), text, {"replace": tr("Replace")}):
                return None
        return path

    def _may_overwrite(self, target: Document | ProjectFile) -> bool:
        path = target.path
        if path is None or not path.exists() or not self._workspace.disk.has_changed(path):
            return True
        text = tr("{file} was changed by another program since it was opened.").format(file=path.name)
        return bool(self._shell.dialogs.ask(tr("Replace the file?"), text, {"replace": tr("Replace")}))

    def _write(self, target: Document | ProjectFile, path: Path) -> bool:
        try:
            if isinstance(target, Document):
                self._workspace.save(target, path)
                if self._workspace.folder is None:
                    self._shell.recent.add(path)
            else:
                self._workspace.save_project()
        except (OSError, TreeError) as error:
            reason = (
                tr_message(error.strerror) if isinstance(error, OSError) and error.strerror else str(error)
            )
            text = tr("{file} was not saved: {reason}").format(file=path, reason=reason)
            advice = tr("Your edits are still here, and the old file is whole. Try File > Save as.")
            self._shell.dialogs.error(tr("Cannot save"), f"{text}\n\n{advice}")
            return False
        self._shell.statusBar().showMessage(tr("Saved {file}").format(file=path.name), 4000)
        return True

    def may_drop(self, targets: Sequence[Document | ProjectFile]) -> bool:
        """Offers to save them first. False if the user would rather stay, or a save failed."""
        if not targets:
            return True
        names = "\n".join(f"  • {target.title}" for target in targets)
        question = (
            tr("Save the changes to these first?") + f"\n\n{names}"
            if len(targets) > 1
            else tr("Save the changes to {name} first?").format(name=targets[0].title)
        )
        steps = (step for each in targets if isinstance(each, Document) for step in ties.shared_steps(each))
        if torn := next((step for step in steps if not step.changed.issubset(targets)), None):
            warning = tr("“{step}” changed other files too. Without saving, this one will not match them.")
            question += "\n\n" + warning.format(step=torn.label)
        choices = {"save": tr("Save"), "discard": tr("Don't save")}
        answer = self._shell.dialogs.ask(tr("Unsaved changes"), question, choices)
        return answer == "discard" or (answer == "save" and self._save_with_ties(targets))

    def close(self, document: Document) -> None:
        if self.may_drop([document] if document.modified else []):
            self._workspace.close(document)
