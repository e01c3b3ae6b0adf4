"""Gives an import the library's types and modules, under names that the project has for nothing else.

What a project holds under a library name may be from an earlier version, or edited. Its trees go on running
that, and the new trees get today's Lua under the next free name.
"""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from treewright.files.text import read_text
from treewright.files.usage import TYPE_SCRIPTS, node_scripts, type_scripts
from treewright.importers.draft import Draft
from treewright.importers.library import library_modules, library_types
from treewright.importers.naming import numbered
from treewright.importers.wording import Look
from treewright.lua.analysis import analyse
from treewright.lua.script import NameUse, role_of
from treewright.model import Lua, Node
from treewright.nodetypes import NodeType
from treewright.problems import TreeError
from treewright.project import Module, Project


class Supply:
    def __init__(self, project: Project, folder: Path, bound: Collection[str]) -> None:
        """`bound` has the types that this import declares for the game."""
        self._project, self._folder = project, folder
        taken = {*project.modules, *project.globals}
        self._module_names = {
            name: _choose(name, taken, partial(self._has_module, source), partial(self._can_write, source))
            for name, source in library_modules().items()
        }
        self._moved = [name for name, chosen in self._module_names.items() if chosen != name]
        # The project's name for each of the library's.
        self._type_names: dict[str, str] = {}
        self.types: dict[str, NodeType] = {}
        taken = {*project.types, *bound}
        for name, original in library_types().items():
            wanted = copy.copy(original)
            for field in TYPE_SCRIPTS:
                setattr(wanted, field, self._renamed(field, getattr(original, field)))
            chosen = _choose(name, taken, partial(self._has_type, wanted), lambda _name: True)
            self._type_names[name] = chosen
            self.types[chosen] = project.types.get(chosen) or replace(wanted, name=chosen)

    def rename_in(self, drafts: Iterable[Draft]) -> None:
        for draft in drafts:
            bound = {use.node.id for use in draft.uses}
            for node in draft.tree.walk():
                self._rename_modules(draft, node)
                chosen = self._type_names.get(node.type, node.type)
                if chosen != node.type and node.id not in bound:
                    draft.note(node, Look.OTHER_TYPE, name=node.type, instead=chosen)
                    node.type = chosen

    def add_modules(
        self, project: Project, drafts: Sequence[Draft], types: Iterable[NodeType]
    ) -> dict[Path, str]:
        """Declares those that these trees and types call, and returns the files to write."""
        scripts = [each for draft in drafts for node in draft.tree.walk() for each in node_scripts(node)]
        scripts += [each for type in types if type.name in self.types for each in type_scripts(type)]
        files = {}
        for name, chosen in self._module_names.items():
            if chosen not in project.modules and any(_uses(*script, [chosen]) for script in scripts):
                module = project.modules[chosen] = _new_module(chosen)
                if not os.path.lexists(path := self._folder / module.path):
                    files[path] = library_modules()[name]
        return files

    def _rename_modules(self, draft: Draft, node: Node) -> None:
        for field, source in list(node_scripts(node)):
            for use in _uses(field, source, self._moved):
                draft.note(None, Look.OTHER_MODULE, name=use.name, instead=self._module_names[use.name])
            if field.startswith("args."):
                node.args[field.removeprefix("args.")] = Lua(self._renamed(field, source))
            else:
                setattr(node, field, self._renamed(field, source))

    def _renamed(self, field: str, source: str) -> str:
        for use in sorted(_uses(field, source, self._moved), key=lambda use: use.start, reverse=True):
            source = source[: use.start] + self._module_names[use.name] + source[use.start + len(use.name) :]
        return source

    def _has_type(self, wanted: NodeType, name: str) -> bool:
        return name in self._project.types and _behaviour(self._project.types[name]) == _behaviour(wanted)

    def _has_module(self, source: str, name: str) -> bool:
        return name in self._project.modules and self._holds(self._project.modules[name], source)

    def _can_write(self, source: str, name: str) -> bool:
        module = _new_module(name)
        return not os.path.lexists(self._folder / module.path) or self._holds(module, source)

    def _holds(self, module: Module, source: str) -> bool:
        try:
            text = module.path and read_text(self._folder / module.path, encoding=module.encoding)
        except (OSError, TreeError):
            return False
        return text.strip() == source.strip()


def _choose(
    name: str, taken: Collection[str], is_same: Callable[[str], bool], is_usable: Callable[[str], bool]
) -> str:
    """The name that the project has the same thing under, or else the first free one."""
    same = filter(is_same, islice(numbered(name), len(taken) + 1))
    return next(same, None) or next(each for each in numbered(name) if each not in taken and is_usable(each))


def _new_module(name: str) -> Module:
    return Module(f"lib/{name}.lua")


def _behaviour(node_type: NodeType) -> object:
    """Leaves out what is only shown, such as the title and the docs."""
    args = {name: replace(spec, doc="", extra={}) for name, spec in node_type.args.items()}
    return node_type.kind, args, {field: source.strip() for field, source in type_scripts(node_type)}


def _uses(field: str, source: str, modules: Collection[str]) -> list[NameUse]:
    if not any(name in source for name in modules):
        return []
    names = analyse(source, role_of(field)).names
    return [use for use in names if use.name in modules and use.how == "member"]
