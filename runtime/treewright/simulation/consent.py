"""A project's own Python world is ordinary code, so it runs only once the user has agreed."""

from __future__ import annotations

import json
from pathlib import Path

from treewright.files import write_atomic
from treewright.home import user_folder
from treewright.project import Project

_FORMAT = "treewright-trust/1"


def own_world_file(project: Project) -> Path | None:
    """The FILE of a world that is named as "FILE.py:CLASS"."""
    file = project.world.rpartition(":")[0] or project.world
    if project.folder is None or not file.lower().endswith(".py"):
        return None
    return (project.folder / file.replace("\\", "/")).resolve()


def needs_consent(project: Project) -> Path | None:
    """The Python file to ask the user about, if there is one that they have not agreed to."""
    file = own_world_file(project)
    return None if file is None or str(file) in _trusted() else file


def give_consent(project: Project) -> None:
    """Remember that this project's world may run, also after its file is edited."""
    if file := needs_consent(project):
        record = {"format": _FORMAT, "worlds": [*_trusted(), str(file)]}
        write_atomic(user_folder() / "trusted.json", json.dumps(record, indent=2) + "\n")


def _trusted() -> list[str]:
    """Nothing is trusted on the word of a record that is damaged or newer."""
    try:
        record = json.loads((user_folder() / "trusted.json").read_text(encoding="utf-8-sig"))
        return list(record["worlds"]) if record["format"] == _FORMAT else []
    except (OSError, ValueError, LookupError, TypeError):
        return []
