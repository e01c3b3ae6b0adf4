"""Faces by content, so that a node which was copied, reloaded or changed back is not measured again."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import fields, replace
from operator import attrgetter

from treewright.model import Node
from treewright.project import Project
from treewright_editor.canvas.layout.faces import Face, face_of
from treewright_editor.document import Document

_NOT_SHOWN = ("id", "children", "disabled", "transitions", "extra", "unread")
# `args` and `weight` are compared as text, because 1, 1.0 and true are equal but read differently.
_plain_values = attrgetter(*(f.name for f in fields(Node) if f.name not in (*_NOT_SHOWN, "args", "weight")))
_SPARE = 1000


def _looks(project: Project) -> dict[str, str]:
    """Each type without its scripts and description, which no card shows."""
    return {
        name: repr(replace(each, doc="", precondition="", on_enter="", update="", test="", on_exit=""))
        for name, each in project.types.items()
    }


class FaceCache:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._looks = _looks(document.project)
        self._made = 0
        # By type, then by all else that a face shows.
        self._faces: dict[str, dict[tuple[object, ...], Face]] = defaultdict(dict)

    def of(self, node: Node) -> Face:
        key = _plain_values(node)
        if node.args or node.weight != 1:
            key += (repr(node.args), repr(node.weight))
        faces = self._faces[node.type]
        face = faces.get(key)
        if face is None:
            self._made += 1
            if self._made > 2 * len(self._document) + _SPARE:
                self._made = 0
                self._faces.clear()
            face = faces[key] = face_of(node, self._document.project.node_type(node.type))
        return face

    def follow_types(self) -> set[str]:
        """The names of the types that look different since the last call. Their faces are forgotten."""
        old, new = self._looks, _looks(self._document.project)
        changed = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
        self._looks = new
        for name in changed:
            self._faces.pop(name, None)
        return changed
