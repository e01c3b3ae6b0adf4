"""One tree in memory: its file, its selection, and its part in the history."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from treewright.files import dump_tree, parse_tree_file, tree_stem
from treewright.files.formats import TREE_FORMAT, savable
from treewright.files.text import decode_text
from treewright.files.trees import require_within_limits
from treewright.files.variants import resolve
from treewright.model import TREE_SUFFIX, Node, Tree, Variant
from treewright.nodetypes import NodeType
from treewright.project import Project
from treewright_editor.document import snapshots
from treewright_editor.document.changes import TOP, Change, Notice
from treewright_editor.document.file import File, Operation, Stored
from treewright_editor.document.indexed_tree import IndexedTree
from treewright_editor.document.undo.history import History, Step
from treewright_editor.document.undo.operations import ReplaceTree
from treewright_editor.i18n import tr


class Document(File, IndexedTree):
    """Read `tree` freely, but change it only through `edits`."""

    def __init__(
        self,
        tree: Tree | None = None,
        path: Path | None = None,
        project: Project | None = None,
        history: History | None = None,
    ) -> None:
        File.__init__(self, path)
        IndexedTree.__init__(self, tree or Tree())
        self.project = project or Project()
        self.untitled_name = tr("Untitled")
        self.history = history or History()
        self.selected_transition: tuple[str, int] | None = None
        self.selection_changed = Notice()
        self._announced_selection: object = (self.selection, self.selected_transition)
        self._snapshot: tuple[int, Tree] | None = None
        # What a variant's file would hold, as of the last finished step.
        self.variant = self.tree.origin.variant if self.tree.origin else None
        # A workspace puts a function here that finds the base.
        self.resolved: Callable[[Variant], Tree] = lambda variant: resolve(Tree(), variant)

    @property
    def title(self) -> str:
        return tree_stem(self.path) if self.path else self.untitled_name

    @property
    def has_own_file(self) -> bool:
        """A tree that was opened from a JSON export must not replace it: the export holds more."""
        return self.path is not None and self.path.name.lower().endswith(TREE_SUFFIX)

    def text(self) -> str:
        return dump_tree(self.variant or self.tree)

    def stand_in(self) -> Tree | Variant:
        """For the library, which tells by a tree's identity that its variants must be resolved again."""
        return self.variant or copy.copy(self.tree)

    def take(self, tree: Tree) -> None:
        """The same variant on a newer base. This is no edit."""
        self.tree, self.variant = tree, tree.origin.variant if tree.origin else None
        self.revision += 1
        self.reindex()

    def contents(self, path: Path) -> bytes:
        require_within_limits(self.tree, path)
        return savable(path, self.text(), TREE_FORMAT)

    def parse(self, stored: Stored) -> Tree:
        return self.tree_from(decode_text(stored.data, stored.path.name), stored.path.name)

    def tree_from(self, text: str, file: str = "") -> Tree:
        held = parse_tree_file(text, file)
        return self.resolved(held) if isinstance(held, Variant) else held

    def replacing(self, stored: Stored) -> list[Operation]:
        return [ReplaceTree(self, self.parse(stored))]

    def snapshot(self) -> Tree:
        """A copy for another thread to read, which later edits leave alone."""
        if self._snapshot is None or self._snapshot[0] != self.revision:
            self._snapshot = self.revision, snapshots.of_tree(self.tree)
        return self._snapshot[1]

    def node_type(self, node_id: str) -> NodeType | None:
        return self.project.node_type(self.nodes[node_id].type)

    def selected_tops(self) -> list[str]:
        return self.topmost(self.selection)

    @property
    def current(self) -> Node | None:
        """The node that was selected last."""
        return next((self.nodes[item] for item in reversed(self.selection) if item in self.nodes), None)

    def select(self, ids: Iterable[str]) -> None:
        self._set_selection(ids, None)

    def select_transition(self, machine_id: str, index: int) -> None:
        self._set_selection([machine_id], (machine_id, index))

    def _set_selection(self, ids: Iterable[str], transition: tuple[str, int] | None) -> None:
        self.selection = self._existing(ids)
        self.selected_transition = transition
        if not self.history.is_recording:
            if (self.selection, transition) != self._announced_selection:
                self.history.seal()
            self._announce_selection()

    def _existing(self, ids: Iterable[str]) -> tuple[str, ...]:
        frames = {frame.id for frame in self.tree.layout.frames}
        return tuple(item for item in dict.fromkeys(ids) if item in self.nodes or item in frames)

    def _announce_selection(self) -> None:
        if (now := (self.selection, self.selected_transition)) != self._announced_selection:
            self._announced_selection = now
            self.selection_changed.emit()

    def step(self, label: str, merge: Hashable | None = None) -> AbstractContextManager[Step]:
        """Groups edits as one undo step. Successive steps with an equal `merge` become one."""
        return self.history.step(self, label, merge)

    def apply(self, operation: Operation) -> None:
        self.history.apply(self, operation)

    def undo(self) -> None:
        self.history.undo()

    def redo(self) -> None:
        self.history.redo()

    def settle(self, change: Change, selection: tuple[str, ...] | None) -> None:
        super().settle(change, selection)
        self.selection = self._existing(self.selection if selection is None else selection)
        if self.selected_transition:
            machine_id, index = self.selected_transition
            if self.selection != (machine_id,) or index >= len(self.nodes[machine_id].transitions):
                self.selected_transition = None
        change.children = {item for item in change.children if item == TOP or item in self.nodes}
        change.fields = {item: names for item, names in change.fields.items() if item in self.nodes}
        change.moved &= self.nodes.keys()
        change.folded &= self.nodes.keys()

    def announce(self, change: Change) -> None:
        if change != Change(change.cause):
            self.changed.emit(change)
        self._announce_selection()
        self.state_changed.emit()
