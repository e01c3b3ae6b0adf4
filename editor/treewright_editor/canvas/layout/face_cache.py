"""Faces by content, so that a node is measured only once while it looks the same."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields, replace
from operator import attrgetter

from treewright.enums import resolved_type
from treewright.model import Node, Tree
from treewright.project import Project
from treewright_editor.canvas.layout.faces import Conditions, Face, face_of
from treewright_editor.scripting.wording import Wording, sibling_wordings
from treewright_editor.widgets.vocabulary import ScriptVocabulary, vocabulary_for

_NOT_SHOWN = ("id", "children", "disabled", "transitions", "extra", "unread")
# `args` and `weight` are compared as text, because 1, 1.0 and true are equal but read differently.
_plain_values = attrgetter(*(f.name for f in fields(Node) if f.name not in (*_NOT_SHOWN, "args", "weight")))
_NO_CONDITIONS = Conditions()


def _look_of_type(project: Project, name: str) -> str:
    """A project's type without its scripts and description, which no card shows."""
    each = resolved_type(project, name)
    if each is None or each.builtin:
        return ""
    return repr(replace(each, doc="", precondition="", on_enter="", update="", test="", on_exit=""))


class FaceCache:
    """One is made for each update of a layout. It takes over the faces that are still used from the last."""

    def __init__(self, project: Project, last: FaceCache | None = None, tree: Tree | None = None) -> None:
        self._project, self._tree = project, tree
        self._looks: dict[str, str] = {}
        self._faces: dict[tuple[object, ...], Face] = {}
        self._last_faces = last._faces if last else {}
        # The words of a condition depend on the project only where its enums' values have names.
        self._has_names = bool(project.from_lua.enum_names)
        self._vocabulary = vocabulary_for(project, tree) if self._has_names else ScriptVocabulary()
        self._wordings: dict[tuple[str, ...], tuple[Wording | None, ...]] = {}
        self._last_wordings = last._wordings if last and not (last._has_names or self._has_names) else {}

    def of(self, node: Node) -> Face:
        return self.of_siblings([node])[0]

    def of_siblings(self, nodes: Sequence[Node]) -> list[Face]:
        """Where their conditions must be shortened, each keeps what the others lack."""
        if not any(node.precondition or node.test or node.transitions for node in nodes):
            return [self._face(node, _NO_CONDITIONS) for node in nodes]
        preconditions = self._worded([node.precondition for node in nodes])
        tests = self._worded([node.test for node in nodes])
        return [
            self._face(
                node, Conditions(precondition, test, self._worded([it.when for it in node.transitions]))
            )
            for node, precondition, test in zip(nodes, preconditions, tests, strict=True)
        ]

    def _worded(self, sources: Sequence[str]) -> tuple[Wording | None, ...]:
        if not any(sources):
            return (None,) * len(sources)
        key = tuple(sources)
        known = self._last_wordings.get(key) or self._wordings.get(key)
        self._wordings[key] = known = known or sibling_wordings(key, self._vocabulary)
        return known

    def _face(self, node: Node, conditions: Conditions) -> Face:
        if node.type not in self._looks:
            self._looks[node.type] = _look_of_type(self._project, node.type)
        key = (self._looks[node.type], _plain_values(node), repr(node.args), repr(node.weight), conditions)
        face = self._last_faces.get(key) or self._faces.get(key)
        self._faces[key] = face = face or face_of(node, resolved_type(self._project, node.type), conditions)
        return face

    def is_true_to(self, project: Project) -> bool:
        """Whether the types of these faces, and the names in their conditions, are still the same."""
        if self._has_names or project.from_lua.enum_names:
            vocabulary = vocabulary_for(project, self._tree)
            if any(sibling_wordings(key, vocabulary) != it for key, it in self._wordings.items()):
                return False
        return all(_look_of_type(project, name) == look for name, look in self._looks.items())
