"""Copies of unsaved work, kept outside the project in case the editor is killed."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from treewright.files import dump_tree, parse_project, write_all
from treewright.home import user_folder
from treewright.model import Tree
from treewright.problems import TreeError
from treewright.project import PROJECT_FILE
from treewright_editor.document.document import Document
from treewright_editor.document.file import Difference, File
from treewright_editor.document.storage.project_file import ProjectFile
from treewright_editor.document.undo.operations import ReplaceTree
from treewright_editor.document.workspace import Workspace
from treewright_editor.i18n import tr

FORMAT = "treewright-recovery/1"
_TABS = 12


@dataclass(frozen=True, slots=True)
class Draft:
    """One unsaved file. The paths are empty where there is none."""

    # "tree", "project" or "text"; or "removed" for a tree that the next save would have removed.
    kind: str
    title: str
    path: str
    project: str
    # Of the file that the edits started from, to tell whether it has changed since.
    digest: str
    text: str
    # Where the draft itself is kept.
    file: Path
    # Where that file is, if the tree has been renamed since.
    origin: str = ""
    # The unsaved edits, as JSON: each one's label and names, by an id that tied drafts share.
    edits: str = ""


def _root() -> Path:
    return user_folder() / "recovery"


class Recovery:
    """One window's drafts. The folder's name starts with the id of the process that owns it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folder: Path | None = None
        self._written: dict[str, object] = {}

    def plan(self) -> Callable[[], None]:
        """The work of bringing the drafts up to date, which may be done on another thread."""
        unsaved = {f"{id(file):x}.json": file for file in self._workspace.unsaved()}
        versions = {
            name: (file.path, file.revision, frozenset(file.unsaved)) for name, file in unsaved.items()
        }
        jobs = {
            name: (self._heading(file), _text_as_now(file))
            for name, file in unsaved.items()
            if self._written.get(name) != versions[name]
        }

        def write() -> None:
            write_all(
                {self._file(name): json.dumps(head | {"text": text()}) for name, (head, text) in jobs.items()}
            )
            for name in self._written.keys() - unsaved.keys():
                self._file(name).unlink(missing_ok=True)
            self._written = dict(versions)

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

    def _heading(self, file: File) -> dict[str, str]:
        kind = (
            "tree" if isinstance(file, Document) else "project" if isinstance(file, ProjectFile) else "text"
        )
        return {
            "format": FORMAT,
            "kind": kind if file.exists else "removed",
            "title": file.title,
            "path": str(file.path or ""),
            "project": str(self._workspace.folder or ""),
            # A save of a reload that was undone must still ask, so such a draft matches no file.
            "digest": "" if any(each.is_theirs for each in file.unsaved) else _digest(file),
            "origin": str(file.stored.path) if file.stored and file.stored.path != file.path else "",
            "edits": json.dumps({id(each): [each.label, *each.names] for each in file.unsaved if each.names}),
        }


def _digest(file: File) -> str:
    return hashlib.sha256(file.stored.data).hexdigest() if file.stored else ""


def _text_as_now(file: File) -> Callable[[], str]:
    """Gives the present text later, on another thread. Only a tree is slow enough to be put off."""
    if isinstance(file, Document):
        return partial(dump_tree, file.snapshot())
    return partial(str, file.text())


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
            if drafts := [draft for file in sorted(folder.glob("*.json")) for draft in read_drafts(file)]:
                found[folder] = drafts
            else:
                with contextlib.suppress(OSError):
                    folder.rmdir()
    return found


def read_drafts(file: Path) -> list[Draft]:
    """None from a file that is damaged or from a newer version; it is left where it is."""
    try:
        data = json.loads(file.read_text(encoding="utf-8"))
        if data.pop("format") == FORMAT and all(isinstance(value, str) for value in data.values()):
            # Version 0.1 kept scenarios in the project's draft: each one's saved and new text, by key.
            rewrites = json.loads(data.pop("rewrites", "{}"))
            draft = Draft(**data, file=file)
            drafts = [draft]
            for key, (saved, text) in rewrites.items():
                path, digest = str(Path(draft.project, key)), hashlib.sha256(saved.encode()).hexdigest()
                drafts.append(replace(draft, kind="text", title=key, path=path, digest=digest, text=text))
            return drafts
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        pass
    return []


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

    def finished(self, offered: list[Draft]) -> list[Draft]:
        """The drafts whose files hold nothing that is still to be recovered."""
        waiting = {draft.file for draft in set(offered) - set(self.drafts)}
        return [draft for draft in self.drafts if draft.file not in waiting]


def restore(workspace: Workspace, drafts: list[Draft]) -> Restored:
    """Opens the drafts as unsaved edits. That of a project which is gone or damaged is left out."""
    project = Path(drafts[0].project) if drafts[0].project else None
    if project is not None and project != workspace.folder and (project / PROJECT_FILE).is_file():
        workspace.open_project(project)
    restored, trees = Restored(), list[Document]()
    shared: dict[str, Difference] = {}
    for draft in drafts:
        # Outside the step, as the first file of a workspace with no project settles its folder.
        if draft.kind in ("tree", "removed") and draft.path:
            with contextlib.suppress(OSError, TreeError):
                workspace.document(Path(draft.origin or draft.path))
    with workspace.step(tr("Recover")) as step:
        for draft in drafts:
            if (file := _restore(workspace, draft)) is None:
                continue
            # Only what was tied before is tied now. A draft of version 0.1 does not say, so all of those are.
            own = step.difference if draft.edits == "" else Difference(step.label)
            step.toggles[file] = {own} | {
                shared.setdefault(key, Difference(label, set(names)))
                for key, (label, *names) in json.loads(draft.edits or "{}").items()
            }
            if file.stored and _digest(file) != draft.digest:
                step.toggles[file].add(Difference(step.label, is_theirs=True))
                restored.overtaken.append(draft.title)
            restored.drafts.append(draft)
            trees += [file] if isinstance(file, Document) and file.exists else []
    # A rename may have reached thousands of trees, which need no tabs.
    for place, tree in enumerate(trees):
        if place < _TABS or not tree.has_own_file:
            workspace.show(tree)
    return restored


def _restore(workspace: Workspace, draft: Draft) -> File | None:
    if draft.kind in ("tree", "removed"):
        return _restore_tree(workspace, draft)
    if draft.project != str(workspace.folder) or workspace.library.project_problems:
        return None
    file: File = workspace.project_file
    if draft.kind == "project":
        operations = workspace.project_file.becoming(parse_project(draft.text, folder=workspace.folder)[0])
    else:
        try:
            file = text_file = workspace.text_file(draft.title)
        except (OSError, TreeError):
            return None
        operations = [text_file.becoming(draft.text)]
    for operation in operations:
        workspace.history.apply(file, operation)
    return file


def _restore_tree(workspace: Workspace, draft: Draft) -> Document:
    path = Path(draft.path) if draft.path else None
    document = path and workspace.find(Path(draft.origin or path))
    if not document:
        document = workspace.load(Tree(), path, exists=path is None)
    document.apply(ReplaceTree(document, document.tree_from(draft.text)))
    if path:
        workspace.relocate(document, path, draft.kind != "removed")
    return document
