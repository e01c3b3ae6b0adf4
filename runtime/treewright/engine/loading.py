"""From a file to a tree that can make agents."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from treewright.engine.agent import LoadedTree, choose_tree
from treewright.engine.sandbox import Sandbox
from treewright.engine.stand_ins import StandIns, run_stubs
from treewright.engine.watch import SETUP_SECONDS, limit
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError
from treewright.project import Project


def load(
    path: str | os.PathLike[str],
    *,
    name: str = "",
    lua: str | None = None,
    debug: bool = False,
    globals: Mapping[str, Any] | None = None,
    modules: Mapping[str, Any] | None = None,
    stubs: bool = False,
) -> LoadedTree:
    """Read a tree, a JSON export or a Lua export into a sandbox of its own. Raises TreeError.

    `globals` and `modules` supply the game's own, and `stubs` runs the project's stubs file first.
    """
    from treewright.files import Library, read_text

    path = Path(path)
    if not path.is_file():
        raise TreeError(Problem(Phrase("there is no such file"), file=str(path)))
    line_owners: Sequence[int] = ()
    if path.suffix.lower() == ".lua":
        source, project = read_text(path), Project()
    else:
        from treewright.exporting import export_bundle

        with limit(Phrase("compiling {name}", name=path.name), SETUP_SECONDS):
            bundle = choose_tree(Library.for_path(path).bundles(path), name, str(path))
            export = export_bundle(bundle, debug=debug)
        source, project, line_owners = export.source, bundle.project, export.line_owners
    sandbox, stand_ins = _prepare(project, lua, globals, modules, stubs)
    return LoadedTree(source, sandbox, stand_ins, file=str(path), member=name, line_owners=line_owners)


def load_roster(
    project: str | os.PathLike[str],
    name: str,
    *,
    lua: str | None = None,
    debug: bool = False,
    globals: Mapping[str, Any] | None = None,
    modules: Mapping[str, Any] | None = None,
    stubs: bool = False,
) -> dict[int | str, LoadedTree]:
    """The rows, by id, of a roster of the project in this folder. They share a sandbox. Raises TreeError."""
    from treewright import rosters
    from treewright.exporting import export_roster
    from treewright.files import Library

    library = Library.for_path(Path(project))
    roster = rosters.load_roster(library, name)
    source = export_roster(roster, debug)
    if not roster.rows:
        return {}
    sandbox, stand_ins = _prepare(library.project, lua, globals, modules, stubs)
    first = LoadedTree(source, sandbox, stand_ins, file=roster.file, member=str(next(iter(roster.rows))))
    return {id: first.sibling(id) for id in roster.rows}


def _prepare(
    project: Project,
    lua: str | None,
    globals: Mapping[str, Any] | None,
    modules: Mapping[str, Any] | None,
    stubs: bool,
) -> tuple[Sandbox, StandIns]:
    sandbox = Sandbox(lua or project.lua[0])
    stand_ins = run_stubs(sandbox, project) if stubs else StandIns(project=project)
    for key, value in (globals or {}).items():
        sandbox.globals[key] = sandbox.bridge.to_lua(value)
    stand_ins.add_modules({key: sandbox.bridge.to_lua(it) for key, it in (modules or {}).items()}, project)
    return sandbox, stand_ins
