"""The names that a project and a tree declare, for fields to offer."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from treewright.model import ArgSpec, Json, Tree
from treewright.project import DEFAULT_LUA, Owner, Project
from treewright.worlds.info import declared_events, declared_owner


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


def vocabulary_for(
    project: Project, tree: Tree | None = None, args: dict[str, ArgSpec] | None = None
) -> ScriptVocabulary:
    tree = tree or Tree()
    return ScriptVocabulary(
        dict(tree.blackboard),
        dict(tree.params),
        dict(args or {}),
        {
            name: (project.folder / module.path, module.encoding) if project.folder and module.path else None
            for name, module in project.modules.items()
        },
        project.globals,
        dict.fromkeys(tree.handlers, "") | (declared_events(project) or {}),
        declared_owner(project) or Owner(),
        project.lua,
    )
