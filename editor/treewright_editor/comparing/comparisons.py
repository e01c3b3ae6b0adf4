"""What each open tree is being compared with, and the marks that this and its conflicts put on the canvas."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from treewright.merging import Difference, conflicts_of, diff_trees
from treewright.merging.git import committed_text
from treewright.merging.versions import Version
from treewright.model import Tree, Variant
from treewright_editor.canvas.paint.marks import marks_of
from treewright_editor.document import Document
from treewright_editor.shell import Shell


@dataclass(slots=True)
class TreeComparison:
    title: str
    old: Tree
    differences: list[Difference] = field(default_factory=list)


def change_marks(differences: Iterable[Difference]) -> dict[str, str]:
    """One mark for each node. "Changed" wins over "moved", which the canvas shows anyway."""
    marks: dict[str, str] = {}
    for difference in differences:
        for node_id in filter(None, (difference.node_id, *difference.below)):
            if marks.get(node_id) != "changed":
                marks[node_id] = difference.kind
    return marks


class Comparisons(QObject):
    changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._by_document: WeakKeyDictionary[Document, TreeComparison] = WeakKeyDictionary()

    @property
    def current(self) -> TreeComparison | None:
        document = self._shell.document
        return self._by_document.get(document) if document else None

    def start_with_head(self) -> None:
        document = self._shell.document
        if document and document.path:
            self._start("HEAD", Version.parse(committed_text(document.path), f"HEAD:{document.path.name}"))

    def start_with_file(self, path: Path) -> None:
        self._start(path.name, Version.read(path))

    def _start(self, title: str, version: Version) -> None:
        if document := self._shell.document:
            version.home = document.path or version.home
            if document.variant and isinstance(version.content, Variant):
                old = document.resolved(version.content)
            else:
                old = version.tree(document.tree)
            self._by_document[document] = TreeComparison(title, old)
            self.refresh()

    def stop(self) -> None:
        if document := self._shell.document:
            self._by_document.pop(document, None)
            self.refresh()

    def refresh(self) -> None:
        if document := self._shell.document:
            marks: dict[str, str] = {}
            if comparison := self.current:
                if document.variant and comparison.old.origin:
                    # Both stand on the base as it is now, so that its edits are not listed as the variant's.
                    comparison.old = document.resolved(comparison.old.origin.variant)
                comparison.differences = diff_trees(comparison.old, document.tree)
                # A removed node has no card here, so its parent's card is marked.
                bereft = (each.before.parent_id for each in comparison.differences if each.kind == "removed")
                marks = dict.fromkeys(bereft, "changed") | change_marks(comparison.differences)
            marks |= {conflict.node_id: "conflict" for conflict in conflicts_of(document.tree.conflicts)}
            marks_of(document).set_changes({key: kind for key, kind in marks.items() if key in document})
        self.changed.emit()
