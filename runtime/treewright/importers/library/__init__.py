"""Project types, in Lua, that do what other tools' built-in nodes do, and the modules that scripts share.

Each TOML file holds types as `treewright.json` does. `x-children` is the least and the most that a type
can run, with 0 for no most; a control type without it takes one child.
"""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path

from treewright.files import project_from_json
from treewright.nodetypes import NodeType
from treewright.problems import TreeError

_FOLDER = Path(__file__).parent


@cache
def library_types() -> dict[str, NodeType]:
    types = {}
    for path in sorted(_FOLDER.glob("*.toml")):
        for name, data in tomllib.loads(path.read_text(encoding="utf-8")).items():
            data = {key: value.strip() if isinstance(value, str) else value for key, value in data.items()}
            # TOML has no null, which is how an argument is made optional.
            args = {key: {"default": None} | spec for key, spec in data.get("args", {}).items()}
            types[name] = data | {"category": "Imported", "args": args}
    project, problems = project_from_json({"types": types})
    if problems:
        raise TreeError(problems)
    return project.types


@cache
def library_modules() -> dict[str, str]:
    """Each module's source, by its name."""
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob("*.lua"))}
