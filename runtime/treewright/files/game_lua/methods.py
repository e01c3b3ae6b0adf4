"""A node type for each of the owner's methods, and a second for each that answers yes or no."""

from __future__ import annotations

import re
from copy import deepcopy
from dataclasses import replace

from treewright.enums import resolved
from treewright.lua.literals import is_name
from treewright.model import ArgSpec
from treewright.nodes.calls import TIME_STEP, Answer, call, type_name
from treewright.nodes.results import ANY_RESULT
from treewright.nodetypes import Kind, NodeType
from treewright.project import VARIADIC, FromLua, Member, Project
from treewright.worlds.info import declared_owner

# A method that starts so is offered as a condition first.
_QUESTION_WORDS = ("is", "has", "can", "should", "sees", "knows", "needs")


class MethodTypes:
    """Gives the same object for as long as the owner and the enums stay the same."""

    def __init__(self) -> None:
        self._last: tuple[FromLua, object, FromLua] | None = None

    def added_to(self, found: FromLua, project: Project) -> FromLua:
        declared, last = (project.world, project.owner, project.enums), self._last
        if last is None or last[0] is not found or last[1] != declared:
            methods = _method_types(replace(project, from_lua=found))
            last = (found, deepcopy(declared), replace(found, methods=methods) if methods else found)
            self._last = last
        return last[2]


def _method_types(project: Project) -> dict[str, NodeType]:
    owner = declared_owner(project)
    methods = owner.methods.items() if owner else ()
    return {
        each.name: each for name, method in methods if is_name(name) for each in _types(name, method, project)
    }


def _types(name: str, method: Member, project: Project) -> list[NodeType]:
    args = {key: _argument(key, each) for key, each in method.parameters.items() if key != VARIADIC}
    text, words = call(name, args, method.static), _words(name)
    title = " ".join(words).capitalize()
    update = _answer(method, project).value.replace("{call}", text)
    action = NodeType(type_name(name), Kind.ACTION, title, doc=method.doc, args=args, update=update)
    if method.type != "boolean" or method.many:
        return [action]
    asking = type_name(name, asks=True)
    condition = NodeType(asking, Kind.CONDITION, f"{title}?", doc=method.doc, args=args, test=text)
    return [condition, action] if words[0].lower() in _QUESTION_WORDS else [action, condition]


def _words(name: str) -> list[str]:
    return re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+", name) or [name]


def _argument(name: str, parameter: Member) -> ArgSpec:
    if name == TIME_STEP.source and parameter.default is None:
        return replace(parameter.spec, default=TIME_STEP)
    return replace(parameter.spec, required=not parameter.optional and parameter.default is None)


def _answer(method: Member, project: Project) -> Answer:
    if not method.many:
        choices = resolved(method, project).choices
        if choices and all(isinstance(each, str) and each in ANY_RESULT for each in choices):
            return Answer.STATUS
        if method.type == "boolean":
            return Answer.TRUTH
        if method.type in ("any", "string") and not (method.class_name or method.optional):
            return Answer.UNDECLARED
    return Answer.TRUTH if method.optional else Answer.IGNORED
