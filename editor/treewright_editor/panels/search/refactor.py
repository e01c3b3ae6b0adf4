"""Renames and their like, made in the workspace as one undo step."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from treewright import refactoring
from treewright.refactoring import Changes, Hit, Sources, declarations, enums, leftovers
from treewright.refactoring.replaying import Plan, Rename
from treewright.refactoring.settings import rename_record
from treewright.worlds.declared import Declared
from treewright_editor.document import Document, Refused
from treewright_editor.document.renames import apply_changes, read_sources, refusing_taken_names
from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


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
        is_new = len(sharing) == 1 and len(refactoring.uses_of_key(sources, old, sharing)) < 2
        strangers = [] if is_new else refactoring.trees_using_key(sources, old, others)
        scope: str | None = "sharing"
        if strangers:
            question = tr(
                "Trees that do not share this tree's blackboard also have a key “{key}”: {trees}. "
                "Rename theirs too?"
            ).format(key=old, trees=", ".join(strangers[:5]) + (", …" if strangers[5:] else ""))
            choices = {"all": tr("Rename in every tree"), "sharing": tr("Leave theirs")}
            scope = self._shell.dialogs.ask(tr("Rename key"), question, choices)
        if scope is None:
            return
        file = self._workspace.key(self._document)

        def plan(sources: Sources, old: str, new: str) -> Changes:
            within = refactoring.trees_sharing(sources, file, old) if scope == "sharing" else None
            return refactoring.rename_key(sources, old, new, within)

        after = self._rename(tr("Rename key"), plan, old, new, (sources, unreadable))
        if not is_new:
            within = sharing if scope == "sharing" else None
            self._list_leftovers(old, lambda sources: leftovers.of_key(sources, old, within), after)

    def rename_parameter(self, old: str, new: str) -> None:
        file = self._workspace.key(self._document)
        declared = self._shell.world_check.declared
        after = self._rename(
            tr("Rename parameter"),
            lambda sources, old, new: refactoring.rename_parameter(sources, file, old, new, declared),
            old,
            new,
        )
        self._list_leftovers(old, lambda sources: leftovers.of_parameter(sources, file, old), after)

    def rename_argument(self, type_name: str, old: str, new: str) -> None:
        after = self._rename(
            tr("Rename argument"),
            lambda sources, *names: refactoring.rename_argument(sources, type_name, *names),
            old,
            new,
        )
        if self._workspace.project.types[type_name].is_bound:
            self._list_leftovers(old, lambda sources: leftovers.of_member(sources, old), after)

    def rename_type(self, old: str, new: str) -> None:
        after = self._rename(tr("Rename type"), refactoring.rename_type, old, _type_name(new))
        if self._workspace.project.types[new].is_bound:
            if refactoring.uses_of_type(after, new):
                self._shell.notify(
                    tr("Renamed. The game and the stubs must now bind “{name}”.").format(name=new)
                )
            self._list_leftovers(old, lambda sources: leftovers.of_bound_type(sources, old), after)

    def rename_event(self, old: str, new: str) -> None:
        after = self._rename(tr("Rename event"), refactoring.rename_event, old, new)
        if refactoring.is_event_used(after, new):
            text = tr("Renamed. If the game or the world sends or hears “{old}”, it must now use “{new}”.")
            self._shell.notify(text.format(old=old, new=new))
        self._list_leftovers(old, lambda sources: leftovers.of_event(sources, old), after)

    def rename_enum(self, old: str, new: str) -> None:
        self._rename(tr("Rename enum"), enums.rename_enum, old, new)

    def rename_enum_value(self, enum: str, old: str, new: str) -> None:
        after = self._rename(tr("Rename value"), partial(enums.rename_enum_value, enum), old, new)
        self._list_leftovers(str(old), lambda sources: leftovers.of_enum_value(sources, str(old)), after)

    def rename_setting(self, declared: Declared, table: str, old: str, new: str) -> None:
        """Renames a record in a table of the world's settings."""
        after = self._rename(tr("Rename value"), partial(rename_record, declared, table), old, new)
        self._list_leftovers(old, lambda sources: leftovers.of_enum_value(sources, old), after)

    def rename_module(self, old: str, new: str) -> None:
        after = self._rename(tr("Rename module"), declarations.rename_module, old, new)
        self._list_leftovers(old, lambda sources: leftovers.of_module(sources, old), after)

    def rename_owner_member(self, table: str, old: str, new: str) -> None:
        after = self._rename(tr("Rename member"), partial(declarations.rename_owner_member, table), old, new)
        self._list_leftovers(old, lambda sources: leftovers.of_owner_member(sources, old), after)

    def ask_rename_type(self, old: str) -> None:
        new = (self._shell.dialogs.text(tr("Rename type"), tr("New name:"), old) or "").strip()
        if new and new != old:
            self.rename_type(old, new)

    def rename_tree(self, old: Path, new: Path) -> None:
        keys = self._workspace.key(old), self._workspace.key(new)
        move = partial(self._workspace.move_tree, old, new)
        after = self._rename(tr("Rename tree"), refactoring.rename_tree, *keys, then=move)
        self._list_leftovers(keys[0], lambda sources: leftovers.of_tree(sources, keys[0]), after)

    def ask_rename_tree(self) -> None:
        path = self._document.path
        assert path is not None
        new = self._shell.opening.ask_tree_path(tr("Rename tree"), self._document.title, path.parent, path)
        if new and str(new) != str(path):
            self.rename_tree(path, new)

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
        with refusing_taken_names():
            changes = refactoring.make_type(sources, file, node.id, _type_name(name))
        apply_changes(self._workspace, changes, tr("Make a type"), [name])
        return name

    def _list_leftovers(self, old: str, find: Callable[[Sources], list[Hit]], after: Sources) -> None:
        if hits := find(after):
            self._show_uses(tr("May still mean {name}").format(name=old), find)
            text = tr("Renamed. Places that may still mean “{name}”, and need your eye: {count}. See Search.")
            self._shell.notify(text.format(name=old, count=len(hits)), error=True)

    def _read_sources(self) -> tuple[Sources, list[str]]:
        # What another program changed a moment ago must be renamed too.
        self._shell.watching.look()
        return read_sources(self._workspace)

    def _rename(
        self,
        label: str,
        plan: Plan,
        old: str,
        new: str,
        read: tuple[Sources, list[str]] | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> Sources:
        """Gives the project as it is afterwards. `then` is done in the same step."""
        workspace = self._workspace
        before, unreadable = read or self._read_sources()
        with refusing_taken_names():
            changes = plan(before, old, new)
        with workspace.step(label) as step:
            apply_changes(workspace, changes, label, (old, new))
            then()
        after = read_sources(workspace)[0]
        workspace.renames[step.difference] = Rename(label, plan, old, new, before, after)
        self._tell(changes, unreadable)
        return after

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
