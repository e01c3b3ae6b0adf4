"""Faces by content, so that a node which was copied, reloaded or changed back is not measured again."""

from __future__ import annotations

from dataclasses import fields, replace
from operator import attrgetter

from treewright.model import Node
from treewright.project import Project
from treewright_editor.canvas.faces import Face, face_of
from treewright_editor.document import Document

_NOT_SHOWN = ("id", "children", "transitions", "extra", "unread")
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
        self._faces: dict[tuple[object, ...], Face] = {}

    def of(self, node: Node) -> Face:
        key = (node.type, _plain_values(node), repr(node.args) if node.args else "", repr(node.weight))
        face = self._faces.get(key)
        if face is None:
            if len(self._faces) > 2 * len(self._document) + _SPARE:
                self._faces.clear()
            face = self._faces[key] = face_of(node, self._document.project.node_type(node.type))
        return face

    def follow_types(self) -> set[str]:
        """The names of the types that look different since the last call. Their faces are forgotten."""
        old, new = self._looks, _looks(self._document.project)
        changed = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
        self._looks = new
        if changed:
            self._faces = {key: face for key, face in self._faces.items() if key[0] not in changed}
        return changed
