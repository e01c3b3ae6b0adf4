"""Renames and their like, made in the workspace as one undo step."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from treewright import refactoring
from treewright.files import read_text
from treewright.files.json_reader import parse_json
from treewright.files.library import find_trees
from treewright.model import SCENARIO_SUFFIX, TREE_SUFFIX
from treewright.problems import TreeError
from treewright.refactoring import PROJECT, TREE, Changes, Hit, NameTaken, Sources, leftovers
from treewright.refactoring.sources import strings
from treewright_editor.document import Document, Refused, Workspace, edits
from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


def read_sources(workspace: Workspace) -> tuple[Sources, list[str]]:
    """Every tree as it now is, saved or not; and the keys of those that cannot be read."""
    trees = {workspace.key(document): document.tree for document in workspace.loaded}
    unreadable = []
    for path in workspace.tree_paths():
        if (key := workspace.key(path)) not in trees:
            try:
                trees[key] = workspace.tree(path)
            except (TreeError, OSError):
                unreadable.append(key)
    sources = Sources(dict(sorted(trees.items())), workspace.project)
    library, modules = workspace.library, workspace.project.modules.values()
    encodings = {library.key(library.path(each.path)): each.encoding for each in modules if each.path}
    for texts, keys in (
        (sources.scenarios, _scenario_keys(workspace)),
        (sources.code, _code_keys(workspace)),
    ):
        for key in keys:
            held = workspace.texts.get(key)
            try:
                if held and held.unsaved:
                    texts[key] = held.content
                else:
                    texts[key] = read_text(library.path(key), encoding=encodings.get(key, ""))
                if texts is sources.scenarios:
                    parse_json(texts[key])
            except (TreeError, OSError):
                unreadable.append(key)
    return sources, unreadable


def _scenario_keys(workspace: Workspace) -> list[str]:
    if workspace.folder is None:
        return []
    return list(map(workspace.key, find_trees(workspace.folder, into_projects=False, suffix=SCENARIO_SUFFIX)))


def _code_keys(workspace: Workspace) -> list[str]:
    project = workspace.project
    named = [*(module.path for module in project.modules.values()), project.stubs]
    named += [project.world.rpartition(":")[0], *(text for _, text in strings(project.settings, ()))]
    paths = [workspace.library.path(each) for each in named if each.endswith((".lua", ".lua.txt", ".py"))]
    return [workspace.key(path) for path in dict.fromkeys(paths) if os.path.isfile(path)]  # noqa: PTH113 (never raises)


def apply_changes(workspace: Workspace, changes: Changes, label: str, names: Iterable[str]) -> None:
    """`names` are those that the changes take away or bring in."""
    with workspace.step(label) as step:
        step.difference.names.update(names)
        for key, (_, text) in changes.texts.items():
            scenario = workspace.text_file(key)
            workspace.history.apply(scenario, scenario.becoming(text))
        for file, holders in changes.files.items():
            if file == PROJECT:
                with workspace.edit_project(label) as project:
                    for name, value in holders[TREE].items():
                        setattr(project, name, value)
                continue
            document = workspace.document(workspace.library.path(file))
            for name, value in holders.get(TREE, {}).items():
                edits.set_tree_field(document, name, value)
            ids = changes.ids.get(file, {})
            values = ((document.node(ids[at]), *each) for at in ids for each in holders[at].items())
            edits.set_fields(document, values, label)


class Refactor:
    def __init__(
        self, shell: Shell, show_uses: Callable[[str, Callable[[Sources], list[Hit]]], None]
    ) -> None:
        self._shell = shell
        self._workspace = shell.workspace
        self._show_uses = show_uses

    @property
    def _document(self) -> Document:
        if self._shell.document is None:
            raise Refused(tr("Open a tree first."))
        return self._shell.document

    def _list_uses(self, name: str, find: Callable[[Sources], list[Hit]]) -> None:
        self._show_uses(tr("Uses of {name}").format(name=name), find)

    def find_key(self, key: str) -> None:
        self._list_uses(f"bb.{key}", lambda sources: refactoring.uses_of_key(sources, key))

    def find_type(self, name: str) -> None:
        self._list_uses(name, lambda sources: refactoring.uses_of_type(sources, name))

    def find_tree(self, file: str) -> None:
        self._list_uses(file, lambda sources: refactoring.uses_of_tree(sources, file))

    def find_parameter(self, name: str) -> None:
        file = self._workspace.key(self._document)

        def find(sources: Sources) -> list[Hit]:
            return refactoring.uses_of_parameter(sources, file, name) if file in sources.trees else []

        self._list_uses(f"params.{name}", find)

    def keys_in_use(self) -> list[str]:
        """The blackboard keys that the current tree's scripts and arguments name."""
        file = self._workspace.key(self._document)
        return refactoring.keys_used(Sources({file: self._document.tree}, self._workspace.project), file)

    def rename_key(self, old: str, new: str) -> None:
        sources, unreadable = self._read_sources()
        sharing = refactoring.trees_sharing(sources, self._workspace.key(self._document), old)
        others = [file for file in sources.trees if file not in sharing]
        # A key that only this tree declares, and nothing here uses, is just being given its first name.
        is_new = len(sharing) == 1 and not refactoring.is_key_used_twice(sources, old, sharing)
        strangers = [] if is_new else refactoring.trees_using_key(sources, old, others)
        scope: str | None = "sharing"
        if strangers:
            question = tr(
                "Trees that do not share this tree's blackboard also have a key “{key}”: {trees}. "
                "Rename theirs too?"
            ).format(key=old, trees=", ".join(strangers[:5]) + (", …" if strangers[5:] else ""))
            choices = {"all": tr("Rename in every tree"), "sharing": tr("Leave theirs")}
            scope = self._shell.dialogs.ask(tr("Rename key"), question, choices)
        if scope is not None:
            within = sharing if scope == "sharing" else None
            self._apply(
                tr("Rename key"),
                (old, new),
                lambda: refactoring.rename_key(sources, old, new, within),
                unreadable,
            )
            if not is_new:
                self._list_leftovers(old, lambda after: leftovers.of_key(after, old, within), sources)

    def rename_parameter(self, old: str, new: str) -> None:
        file = self._workspace.key(self._document)
        self._run(
            tr("Rename parameter"),
            (old, new),
            lambda sources: refactoring.rename_parameter(sources, file, old, new),
        )
        self._list_leftovers(old, lambda after: leftovers.of_parameter(after, file, old))

    def rename_argument(self, type_name: str, old: str, new: str) -> None:
        self._run(
            tr("Rename argument"),
            (old, new),
            lambda sources: refactoring.rename_argument(sources, type_name, old, new),
        )
        if self._workspace.project.types[type_name].is_bound:
            self._list_leftovers(old, lambda after: leftovers.of_member(after, old))

    def rename_type(self, old: str, new: str) -> None:
        is_bound = self._workspace.project.types[old].is_bound
        count = self._run(
            tr("Rename type"),
            (old, new),
            lambda sources: refactoring.rename_type(sources, old, _type_name(new)),
        )
        if is_bound and count > 1:
            self._shell.notify(tr("Renamed. The game and the stubs must now bind “{name}”.").format(name=new))
        if is_bound:
            self._list_leftovers(old, lambda after: leftovers.of_bound_type(after, old))

    def ask_rename_type(self, old: str) -> None:
        new = (self._shell.dialogs.text(tr("Rename type"), tr("New name:"), old) or "").strip()
        if new and new != old:
            self.rename_type(old, new)

    def rename_tree(self, old: Path, new: Path) -> None:
        keys = self._workspace.key(old), self._workspace.key(new)
        sources, unreadable = self._read_sources()
        with self._workspace.step(tr("Rename tree")):
            changes = self._change(tr("Rename tree"), (), lambda: refactoring.rename_tree(sources, *keys))
            self._workspace.move_tree(old, new)
        self._tell(changes, unreadable)
        self._list_leftovers(keys[0], lambda after: leftovers.of_tree(after, keys[0]))

    def ask_rename_tree(self) -> None:
        path = self._document.path
        assert path is not None
        name = (
            self._shell.dialogs.text(tr("Rename tree"), tr("New name:"), self._document.title) or ""
        ).strip()
        if name and name != self._document.title:
            self.rename_tree(path, path.parent / (name.removesuffix(TREE_SUFFIX) + TREE_SUFFIX))

    def make_type(self) -> str | None:
        """Turns the selected action or condition into a type of the project, and gives its name."""
        document = self._document
        node = document.current
        assert node is not None
        suggested = re.sub(r"\W+", "_", node.name.lower()).strip("_")
        name = (
            self._shell.dialogs.text(tr("Make a type"), tr("The new type's name:"), suggested) or ""
        ).strip()
        if not name:
            return None
        file = self._workspace.key(document)
        sources = Sources({file: document.tree}, self._workspace.project)
        self._apply(
            tr("Make a type"),
            (name,),
            lambda: refactoring.make_type(sources, file, node.id, _type_name(name)),
            [],
        )
        return name

    def _list_leftovers(
        self, old: str, find: Callable[[Sources], list[Hit]], before: Sources | None = None
    ) -> None:
        after = read_sources(self._workspace)[0]
        if before:
            after.take_suspects(before)
        if hits := find(after):
            self._show_uses(tr("May still mean {name}").format(name=old), find)
            text = tr("Renamed. Places that may still mean “{name}”, and need your eye: {count}. See Search.")
            self._shell.notify(text.format(name=old, count=len(hits)), error=True)

    def _read_sources(self) -> tuple[Sources, list[str]]:
        # What another program changed a moment ago must be renamed too.
        self._shell.watching.look()
        return read_sources(self._workspace)

    def _run(self, label: str, names: Iterable[str], plan: Callable[[Sources], Changes]) -> int:
        sources, unreadable = self._read_sources()
        return self._apply(label, names, lambda: plan(sources), unreadable)

    def _apply(
        self, label: str, names: Iterable[str], plan: Callable[[], Changes], unreadable: list[str]
    ) -> int:
        changes = self._change(label, names, plan)
        self._tell(changes, unreadable)
        return len(changes)

    def _change(self, label: str, names: Iterable[str], plan: Callable[[], Changes]) -> Changes:
        try:
            changes = plan()
        except NameTaken as taken:
            reason = tr("“{name}” is already used in {file}.").format(name=taken.name, file=taken.file)
            raise Refused(reason) from taken
        apply_changes(self._workspace, changes, label, names)
        return changes

    def _tell(self, changes: Changes, unreadable: list[str]) -> None:
        if unreadable:
            text = tr("These could not be read, and were left as they are: {files}")
            self._shell.notify(text.format(files=", ".join(unreadable)), error=True)
        elif (count := len(changes.files) + len(changes.texts)) > 1:
            self._shell.notify(tr("Updated {count} files.").format(count=count))


def _type_name(name: str) -> str:
    if name.startswith("x-"):
        raise Refused(tr("A type's name cannot start with “x-”."))
    return name
