"""What stands in for the game when Treewright runs its trees: the project's `stubs` file."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from treewright.engine.sandbox import Sandbox
from treewright.file_names import find_path
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import PROJECT_FILE, Project

_PARTS = ("modules", "actions", "owner")


@dataclass(slots=True)
class StandIns:
    """Lua values of one sandbox."""

    # The globals; None for the sandbox's own.
    environment: Any = None
    # By the name that is given to `require`.
    modules: dict[str, Any] = field(default_factory=dict)
    actions: dict[str, Any] = field(default_factory=dict)
    # A table, or a function that makes one: the owner in a dry run.
    owner: Any = None
    project: Project | None = None

    def required_file(self, name: object) -> tuple[str, str] | None:
        """The text and key of the file, in the project's folder, that a node file's `require` means."""
        from treewright.files import read_text

        project = self.project
        if not (project and project.folder and project.from_lua.sources and isinstance(name, str)):
            return None
        is_declared = any(name == each.require for each in project.modules.values())
        if is_declared or not re.fullmatch(r"[\w-]+([./][\w-]+)*", name):
            return None
        folder, stem = project.folder.resolve(), name.replace(".", "/")
        # Where the game's own search starts is not known, so each folder above a node file is tried.
        starts = {start for key in project.from_lua.sources for start in (folder / key).parents}
        for start in sorted(starts, key=lambda each: (each != folder, each)):
            for path in (find_path(start, stem + end).resolve() for end in (".lua", "/init.lua")):
                if path.is_relative_to(folder) and path.is_file():
                    key = path.relative_to(folder).as_posix()
                    return read_text(path, key), key
        return None

    def add_modules(self, modules: Any, project: Project) -> None:
        """Each may also go by the name that scripts know it under."""
        for name, module in modules.items():
            declared = project.modules.get(name)
            self.modules[declared.require if declared and declared.require else name] = module


def run_stubs(sandbox: Sandbox, project: Project, environment: Any = None) -> StandIns:
    from treewright.files import read_text

    stand_ins = StandIns(environment, project=project)
    if not project.stubs or project.folder is None:
        return stand_ins
    path = find_path(project.folder, project.stubs)
    if not path.is_file():
        raise TreeError(
            Problem(Phrase('there is no file "{file}"', file=project.stubs), file=PROJECT_FILE, field="stubs")
        )
    given = sandbox.run(read_text(path), project.stubs, environment=environment)
    if given is None:
        return stand_ins

    def refuse(message: str) -> TreeError:
        return TreeError(Problem(message, file=project.stubs))

    if sandbox.lupa.lua_type(given) != "table":
        raise refuse(Phrase("it should return nothing, or a table of modules, actions and owner"))
    for key, part in given.items():
        if key not in _PARTS:
            hint = did_you_mean(str(key), _PARTS) or Phrase("; the keys are modules, actions and owner")
            raise refuse(Phrase('it returns the unknown key "{key}"', key=key) + hint)
        if sandbox.lupa.lua_type(part) not in ("table", "function" if key == "owner" else "table"):
            raise refuse(Phrase('"{key}" should be a table', key=key))
    stand_ins.add_modules(given["modules"] or {}, project)
    stand_ins.actions = dict((given["actions"] or {}).items())
    stand_ins.owner = given["owner"]
    return stand_ins
