"""Copies of unsaved work, kept outside the project in case the editor is killed."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from treewright.files import dump_project, dump_tree, parse_project, parse_tree, write_atomic
from treewright.home import user_folder
from treewright.problems import TreeError
from treewright.project import PROJECT_FILE
from treewright_editor.document import edits, snapshots
from treewright_editor.document.document import Document
from treewright_editor.document.project_file import ProjectFile, SetText
from treewright_editor.document.workspace import Workspace
from treewright_editor.i18n import tr

FORMAT = "treewright-recovery/1"


@dataclass(frozen=True, slots=True)
class Draft:
    """One unsaved tree or project file. The paths are empty where there is none."""

    kind: str
    title: str
    path: str
    project: str
    # Of the file that the edits started from, to tell whether it has changed since.
    digest: str
    text: str
    # Where the draft itself is kept.
    file: Path
    # A project's unsaved scenarios, as JSON: each one's text as it was saved and as it now is, by key.
    rewrites: str = "{}"


def _root() -> Path:
    return user_folder() / "recovery"


class Recovery:
    """One window's drafts. The folder's name starts with the id of the process that owns it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folder: Path | None = None
        self._written: dict[str, object] = {}
        self._notes: dict[Document, snapshots.Notes] = {}

    def plan(self) -> Callable[[], None]:
        """The work of bringing the drafts up to date, which may be done on another thread."""
        self._notes = {each: self._notes[each] for each in self._workspace.loaded if each in self._notes}
        unsaved = {_name(target): (target, self._version(target)) for target in self._workspace.unsaved()}
        jobs = [
            (name, version, self._heading(target), self._text_as_now(target))
            for name, (target, version) in unsaved.items()
            if self._written.get(name) != version
        ]

        def write() -> None:
            for name in self._written.keys() - unsaved.keys():
                self._file(name).unlink(missing_ok=True)
                del self._written[name]
            for name, version, heading, text in jobs:
                write_atomic(self._file(name), json.dumps(heading | {"text": text()}))
                self._written[name] = version

        return write

    def clear(self) -> None:
        if self._folder is not None:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._folder, self._written = None, {}

    def _file(self, name: str) -> Path:
        if self._folder is None:
            _root().mkdir(parents=True, exist_ok=True)
            self._folder = Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=_root()))
        return self._folder / name

    @staticmethod
    def _version(target: Document | ProjectFile) -> object:
        if isinstance(target, Document):
            return target.path, target.revision
        return target.path, dump_project(target.project), target.rewrites.copy()

    def _text_as_now(self, target: Document | ProjectFile) -> Callable[[], str]:
        """A large tree takes longer to write than the user leaves between two edits."""
        if isinstance(target, Document):
            if target not in self._notes:
                self._notes[target] = snapshots.Notes(target)
            tree = self._notes[target].snapshot()
            return lambda: dump_tree(tree())
        text = dump_project(target.project)
        return lambda: text

    def _heading(self, target: Document | ProjectFile) -> dict[str, str]:
        heading = {
            "format": FORMAT,
            "kind": "tree" if isinstance(target, Document) else "project",
            "title": target.title,
            "path": str(target.path or ""),
            "project": str(self._workspace.folder or ""),
            "digest": (target.path and self._workspace.disk.known_digest(target.path)) or "",
        }
        if isinstance(target, ProjectFile) and target.rewrites:
            heading["rewrites"] = json.dumps(target.rewrites)
        return heading


def _name(target: Document | ProjectFile) -> str:
    return f"{id(target):x}.json"


def _is_owned(folder: Path) -> bool:
    import psutil

    try:
        owner = psutil.Process(int(folder.name.partition("-")[0]))
        # A process that started after the drafts were last written only has the same number.
        return owner.status() != psutil.STATUS_ZOMBIE and owner.create_time() < folder.stat().st_mtime + 2
    except (ValueError, OSError, psutil.Error):
        return False


def abandoned() -> dict[Path, list[Draft]]:
    """The drafts that editors which are no longer running left, by folder."""
    found = {}
    for folder in sorted(_root().glob("*-*")):
        if not _is_owned(folder):
            if drafts := [draft for file in sorted(folder.glob("*.json")) if (draft := read_draft(file))]:
                found[folder] = drafts
            else:
                with contextlib.suppress(OSError):
                    folder.rmdir()
    return found


def read_draft(file: Path) -> Draft | None:
    """None for a file that is damaged or from a newer version; it is left where it is."""
    try:
        data = json.loads(file.read_text(encoding="utf-8"))
        if data.pop("format") == FORMAT and all(isinstance(value, str) for value in data.values()):
            return Draft(**data, file=file)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        pass
    return None


def discard(drafts: list[Draft]) -> None:
    for draft in drafts:
        with contextlib.suppress(OSError):
            draft.file.unlink()
            draft.file.parent.rmdir()


@dataclass(slots=True)
class Restored:
    drafts: list[Draft] = field(default_factory=list)
    # The titles of those whose files have changed since.
    overtaken: list[str] = field(default_factory=list)


def restore(workspace: Workspace, drafts: list[Draft]) -> Restored:
    """Opens the drafts as unsaved edits. That of a project which is gone or damaged is left out."""
    project = Path(drafts[0].project) if drafts[0].project else None
    if project is not None and project != workspace.folder and (project / PROJECT_FILE).is_file():
        workspace.open_project(project)
    restored = Restored()
    for draft in sorted(drafts, key=lambda each: each.kind == "project"):
        if draft.kind == "tree":
            _restore_tree(workspace, draft)
        elif project is None or project != workspace.folder or workspace.library.project_problems:
            continue
        else:
            recovered, _ = parse_project(draft.text, folder=project)
            with workspace.step(tr("Recover")):
                for operation in workspace.project_file.differences(recovered):
                    workspace.journal.apply(workspace.project_file, operation)
                for key, texts in json.loads(draft.rewrites).items():
                    workspace.journal.apply(
                        workspace.project_file, SetText(workspace.project_file, key, *texts)
                    )
        restored.drafts.append(draft)
        if draft.path and workspace.disk.known_digest(Path(draft.path)) not in (None, draft.digest):
            restored.overtaken.append(draft.title)
    return restored


def _restore_tree(workspace: Workspace, draft: Draft) -> None:
    tree, _ = parse_tree(draft.text)
    try:
        document = workspace.document(Path(draft.path)) if draft.path else None
    except (OSError, TreeError):
        document = None
    if document is None:
        document = workspace.load(tree, Path(draft.path) if draft.path else None)
        document.history.mark_unsaved()
    else:
        edits.replace_tree(document, tree, tr("Recover"))
    workspace.show(document)
