"""One tree in memory: its nodes by id, and its selection."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from treewright.files import dump_tree, parse_tree, tree_stem
from treewright.files.formats import TREE_FORMAT, savable
from treewright.files.text import decode_text
from treewright.files.trees import require_within_limits
from treewright.model import TREE_SUFFIX, Frame, Node, Tree
from treewright.nodetypes import NodeType
from treewright.project import Project
from treewright_editor.document import snapshots
from treewright_editor.document.changes import TOP, Change, Notice
from treewright_editor.document.file import File, Operation, Stored
from treewright_editor.document.undo.history import History, Step
from treewright_editor.document.undo.operations import ReplaceTree
from treewright_editor.i18n import tr


class Document(File):
    """Read `tree` freely, but change it only through `edits`."""

    def __init__(
        self,
        tree: Tree | None = None,
        path: Path | None = None,
        project: Project | None = None,
        history: History | None = None,
    ) -> None:
        super().__init__(path)
        self.tree = tree or Tree()
        self.project = project or Project()
        self.untitled_name = tr("Untitled")
        self.history = history or History()
        self.selected_transition: tuple[str, int] | None = None
        self.selection_changed = Notice()
        self.nodes: dict[str, Node] = {}
        self.parents: dict[str, Node] = {}
        self._announced_selection: object = (self.selection, self.selected_transition)
        self._selected_tops: tuple[object, list[str]] = (None, [])
        self._snapshot: tuple[int, Tree] | None = None
        self.reindex()

    @property
    def title(self) -> str:
        return tree_stem(self.path) if self.path else self.untitled_name

    @property
    def has_own_file(self) -> bool:
        """A tree that was opened from a JSON export must not replace it: the export holds more."""
        return self.path is not None and self.path.name.lower().endswith(TREE_SUFFIX)

    def text(self) -> str:
        return dump_tree(self.tree)

    def contents(self, path: Path) -> bytes:
        require_within_limits(self.tree, path)
        return savable(path, self.text(), TREE_FORMAT)

    def parse(self, stored: Stored) -> Tree:
        return parse_tree(decode_text(stored.data, stored.path.name), stored.path.name)[0]

    def replacing(self, stored: Stored) -> list[Operation]:
        return [ReplaceTree(self, self.parse(stored))]

    def snapshot(self) -> Tree:
        """A copy for another thread to read, which later edits leave alone."""
        if self._snapshot is None or self._snapshot[0] != self.revision:
            self._snapshot = self.revision, snapshots.of_tree(self.tree)
        return self._snapshot[1]

    def __contains__(self, node_id: object) -> bool:
        return node_id in self.nodes

    def __len__(self) -> int:
        return len(self.nodes)

    def __bool__(self) -> bool:
        return True

    def node(self, node_id: str) -> Node:
        return self.nodes[node_id]

    def get(self, node_id: str) -> Node | None:
        return self.nodes.get(node_id)

    def parent(self, node_id: str) -> Node | None:
        return self.parents.get(node_id)

    def ancestors(self, node_id: str) -> Iterator[Node]:
        """Nearest first."""
        while (parent := self.parents.get(node_id)) is not None:
            yield parent
            node_id = parent.id

    def tops(self) -> list[Node]:
        """The root, if there is one, and the detached branches."""
        return [top for top in (self.tree.root, *self.tree.loose) if top is not None]

    def top(self, node_id: str) -> Node:
        return [self.nodes[node_id], *self.ancestors(node_id)][-1]

    def index(self, node_id: str) -> int:
        """The node's place among its siblings, or among `tops`."""
        parent = self.parents.get(node_id)
        siblings = parent.children if parent else self.tops()
        return next(place for place, node in enumerate(siblings) if node.id == node_id)

    def is_loose(self, node_id: str) -> bool:
        return self.top(node_id) is not self.tree.root

    def node_type(self, node_id: str) -> NodeType | None:
        return self.project.node_type(self.nodes[node_id].type)

    def frame(self, frame_id: str) -> Frame | None:
        return next((frame for frame in self.tree.layout.frames if frame.id == frame_id), None)

    def topmost(self, ids: Iterable[str]) -> list[str]:
        """Those of the nodes that are below none of the others, in run order."""
        chosen = self.nodes.keys() & ids
        if len(chosen) < 2:
            return list(chosen)
        # The ways to a large share of the nodes take longer to find than the whole tree takes to walk.
        on_the_way = self.nodes if len(chosen) > len(self.nodes) / 4 else self._ancestors_of_all(chosen)
        found = []
        pending = self.tops()[::-1]
        while pending:
            node = pending.pop()
            if node.id in chosen:
                found.append(node.id)
            elif node.id in on_the_way:
                pending.extend(reversed(node.children))
        return found

    def selected_tops(self) -> list[str]:
        """`topmost` of the selection, which every command asks for after every edit."""
        if self.history.is_recording:
            return self.topmost(self.selection)
        if self._selected_tops[0] != (now := (self.revision, self.selection)):
            self._selected_tops = now, self.topmost(self.selection)
        return list(self._selected_tops[1])

    def _ancestors_of_all(self, ids: Iterable[str]) -> set[str]:
        found: set[str] = set()
        for node_id in ids:
            while (parent := self.parents.get(node_id)) is not None and parent.id not in found:
                node_id = parent.id
                found.add(node_id)
        return found

    def reindex(self) -> None:
        self.nodes = {node.id: node for node in self.tree.walk()}
        self.parents = {child.id: node for node in self.nodes.values() for child in node.children}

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
        chosen = dict.fromkeys(ids)
        for item in set(chosen).difference(self.nodes, [frame.id for frame in self.tree.layout.frames]):
            del chosen[item]
        return tuple(chosen)

    def _announce_selection(self) -> None:
        if (now := (self.selection, self.selected_transition)) != self._announced_selection:
            self._announced_selection = now
            self.selection_changed.emit()

    def step(self, label: str, merge: Hashable | None = None) -> AbstractContextManager[Step]:
        """Groups edits as one undo step. Successive steps with an equal `merge` become one."""
        return self.history.step(self, label, merge)

    def amend(self, edit: Callable[[], object]) -> None:
        """Makes the edits of `edit` a part of the last step."""
        with self.history.step(self, tr("Arrange"), amend=True):
            edit()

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
        for item in set(change.fields).difference(self.nodes):
            del change.fields[item]
        change.moved -= change.moved.difference(self.nodes)
        change.folded &= self.nodes.keys()

    def announce(self, change: Change) -> None:
        if change != Change(change.cause):
            self.changed.emit(change)
        self._announce_selection()
        self.state_changed.emit()
