"""Faces by content, so that a node is measured only once while it looks the same."""

from __future__ import annotations

from dataclasses import fields, replace
from operator import attrgetter

from treewright.enums import resolved_type
from treewright.model import Node
from treewright.project import Project
from treewright_editor.canvas.layout.faces import Face, face_of

_NOT_SHOWN = ("id", "children", "disabled", "transitions", "extra", "unread")
# `args` and `weight` are compared as text, because 1, 1.0 and true are equal but read differently.
_plain_values = attrgetter(*(f.name for f in fields(Node) if f.name not in (*_NOT_SHOWN, "args", "weight")))


def _look_of_type(project: Project, name: str) -> str:
    """A project's type without its scripts and description, which no card shows."""
    each = resolved_type(project, name)
    if each is None or each.builtin:
        return ""
    return repr(replace(each, doc="", precondition="", on_enter="", update="", test="", on_exit=""))


class FaceCache:
    """One is made for each update of a layout. It takes over the faces that are still used from the last."""

    def __init__(self, project: Project, last: FaceCache | None = None) -> None:
        self._project = project
        self._looks: dict[str, str] = {}
        self._faces: dict[tuple[object, ...], Face] = {}
        self._last_faces = last._faces if last else {}

    def of(self, node: Node) -> Face:
        if node.type not in self._looks:
            self._looks[node.type] = _look_of_type(self._project, node.type)
        key = (self._looks[node.type], _plain_values(node), repr(node.args), repr(node.weight))
        face = self._last_faces.get(key) or self._faces.get(key)
        self._faces[key] = face = face or face_of(node, resolved_type(self._project, node.type))
        return face

    def is_true_to(self, project: Project) -> bool:
        """Whether the types of these faces still look the same."""
        return all(_look_of_type(project, name) == look for name, look in self._looks.items())
