"""The names that a project and a tree declare, for fields to offer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

from treewright.enums import all_resolved, enum_names, enum_sources, enum_values, resolved
from treewright.file_names import find_path
from treewright.model import ArgSpec, Json, Tree
from treewright.project import DEFAULT_LUA, EnumSource, FromLua, Member, Owner, Project
from treewright.worlds.info import declared_events, declared_owner
from treewright_editor.i18n import tr

# Takes words for its name, its declaration, and what puts the Lua that reads it in place.
MakeParameter: TypeAlias = Callable[[str, ArgSpec, Callable[[str], None]], None]


@dataclass(frozen=True)
class ScriptVocabulary:
    blackboard: dict[str, Json] = field(default_factory=dict)
    params: dict[str, ArgSpec] = field(default_factory=dict)
    args: dict[str, ArgSpec] = field(default_factory=dict)
    # An embedded module's file and its encoding; None for a module of the game's.
    modules: dict[str, tuple[Path, str] | None] = field(default_factory=dict)
    globals: tuple[str, ...] = ()
    events: dict[str, str] = field(default_factory=dict)
    owner: Owner = field(default_factory=Owner)
    lua: tuple[str, ...] = (DEFAULT_LUA,)
    # Each enum's values. `params` and `args` have theirs already.
    enums: dict[str, EnumSource] = field(default_factory=dict)
    # None where there is no tree to declare one in.
    make_parameter: MakeParameter | None = None
    enum_names: dict[str, dict[str, Json]] = field(default_factory=dict)

    def resolved(self, declared: ArgSpec | Member) -> ArgSpec:
        return resolved(declared, Project(from_lua=FromLua(enums=self.enums, enum_names=self.enum_names)))

    def member(self, names: Sequence[str]) -> Member | None:
        """Where these names of fields and methods lead, from the owner."""
        holder = self.holder(names[:-1])
        return holder.fields.get(names[-1]) or holder.methods.get(names[-1])

    def holder(self, names: Sequence[str]) -> Owner:
        """The members of the object that they lead to; none if its class is not known."""
        holder = self.owner
        for name in names:
            member = holder.fields.get(name) or holder.methods.get(name)
            holder = self.owner.classes.get(member.class_name if member and not member.many else "", Owner())
        return holder

    def declaration(self, table: str, name: str) -> ArgSpec | None:
        """Of `self.name`, `params.name` or `args.name`. The owner's name may be dotted."""
        if table == "self":
            return self.resolved(member) if (member := self.member(name.split("."))) else None
        return {"params": self.params, "args": self.args}.get(table, {}).get(name)


def _translated(specs: dict[str, ArgSpec], project: Project) -> dict[str, ArgSpec]:
    """Only their help: a script compares with the choices themselves."""
    return {
        name: replace(spec, doc=spec.translated(tr).doc)
        for name, spec in all_resolved(specs, project).items()
    }


def vocabulary_for(
    project: Project, tree: Tree | None = None, args: dict[str, ArgSpec] | None = None
) -> ScriptVocabulary:
    tree = tree or Tree()
    return ScriptVocabulary(
        dict(tree.blackboard),
        _translated(tree.params, project),
        _translated(args or {}, project),
        {
            name: (find_path(project.folder, module.path), module.encoding)
            if project.folder and module.path
            else None
            for name, module in project.modules.items()
        },
        project.globals,
        dict.fromkeys(tree.handlers, "")
        | {name: tr(doc) for name, doc in (declared_events(project) or {}).items()},
        declared_owner(project) or Owner(),
        project.lua,
        {name: enum_values(project, name) or () for name in enum_sources(project)},
        enum_names={name: enum_names(project, name) for name in project.from_lua.enum_names},
    )
