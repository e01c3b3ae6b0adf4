"""What a project may do only once the user has agreed: run its Python world, or export outside itself."""

from __future__ import annotations

import contextlib
import json
import os
from pathlib import Path

from treewright.file_names import find_path
from treewright.files import write_atomic
from treewright.home import user_folder
from treewright.model import Json
from treewright.project import Project

_FORMAT = "treewright-trust/1"


def own_world_file(project: Project) -> Path | None:
    """The FILE of a world that is named as "FILE.py:CLASS"."""
    file = project.world.rpartition(":")[0] or project.world
    if project.folder is None or not file.lower().endswith(".py"):
        return None
    return find_path(project.folder, file).resolve()


def needs_consent(project: Project) -> Path | None:
    """The Python file to ask the user about, if there is one that they have not agreed to."""
    file = own_world_file(project)
    return None if file is None or str(file) in _trusted("worlds") else file


def give_consent(project: Project) -> None:
    """Remember that this project's world may run, also after its file is edited."""
    if file := needs_consent(project):
        _trust("worlds", str(file))


def export_places(folder: Path) -> list[Path]:
    """The places outside the project in this folder where saving may export."""
    pairs = (each for each in _trusted("exports") if isinstance(each, dict))
    return [Path(str(each.get("to"))) for each in pairs if each.get("project") == os.path.realpath(folder)]


def allow_exports(folder: Path, place: Path) -> None:
    """Remember that this project, and no other, may export to the place and below it."""
    _trust("exports", {"project": os.path.realpath(folder), "to": os.path.realpath(place)})


def _trust(key: str, entry: Json) -> None:
    if entry not in (entries := _trusted(key)):
        record = _record() | {key: [*entries, entry]}
        write_atomic(user_folder() / "trusted.json", json.dumps(record, indent=2) + "\n")


def _trusted(key: str) -> list[Json]:
    entries = _record().get(key)
    return entries if isinstance(entries, list) else []


def _record() -> dict[str, Json]:
    """Nothing is trusted on the word of a record that is damaged or newer."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((user_folder() / "trusted.json").read_text(encoding="utf-8-sig"))
        if record["format"] == _FORMAT:
            return dict(record)
    return {"format": _FORMAT, "worlds": []}
