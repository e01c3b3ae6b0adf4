"""Bringing files that were stored in a code page to UTF-8, once the user has named it."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from treewright.file_names import find_path
from treewright.files.disk import shown
from treewright.files.json.reader import containers
from treewright.files.library import find_trees
from treewright.files.projects import dump_project, parse_project
from treewright.files.text import decode_exactly, decode_text, needs_encoding, read_bytes
from treewright.model import SCENARIO_SUFFIX, TRIAL_SUFFIX
from treewright.phrases import Phrase
from treewright.problems import TreeError
from treewright.project import PROJECT_FILE, Project

_CURE = Phrase("name the encoding that it was saved in")


def is_refused(path: Path) -> bool:
    """Whether the file cannot be read for its encoding. Other faults are for whoever opens it."""
    try:
        return path.is_file() and needs_encoding(read_bytes(path))
    except (OSError, ValueError, TreeError):
        return False


def refused_files(folder: Path, encoding: str = "") -> list[Path]:
    """Those among a project's files. `encoding` is used to read the project file, which names some."""
    paths = [folder / PROJECT_FILE, *find_trees(folder, into_projects=False)]
    paths += find_trees(folder, into_projects=False, suffix=(SCENARIO_SUFFIX, TRIAL_SUFFIX))
    if project := _project(folder, encoding):
        parts = (
            part.values() if isinstance(part, dict) else part for part, _ in containers(project.settings)
        )
        scripts = [each for part in parts for each in part if str(each).endswith((".lua", ".lua.txt"))]
        own = [_file(folder, name) for name in (project.stubs, *scripts) if "\0" not in name]
        # A project may name any file, and must not get one rewritten that lies elsewhere.
        own = [each for each in own if Path(os.path.realpath(each)).is_relative_to(os.path.realpath(folder))]
        modules = {_file(folder, each.path): each.encoding for each in project.modules.values()}
        paths += [each for each in own if each not in modules]
        paths += [each for each, named in modules.items() if not named]
    return list(filter(is_refused, dict.fromkeys(paths)))


def plan_conversion(paths: Collection[Path], encoding: str, folders: Iterable[Path]) -> dict[Path, str]:
    """What to write so that these refused files can be read. Raises TreeError if one does not fit.

    A module of the projects in `folders` stays as it is, since the game may load it too: its project
    gains the encoding instead.
    """
    files = {path: decode_exactly(read_bytes(path), shown(path), encoding, _CURE) for path in paths}
    for folder in folders:
        project_file = folder / PROJECT_FILE
        project = _project(folder, encoding if project_file in paths else "")
        for name, module in project.modules.items() if project else ():
            if project and (path := _file(folder, module.path)) in paths:
                files.pop(path, None)
                project.modules[name] = replace(module, encoding=module.encoding or encoding)
                files[project_file] = dump_project(project)
    return files


def _file(folder: Path, name: str) -> Path:
    return find_path(folder, name)


def _project(folder: Path, encoding: str) -> Project | None:
    with contextlib.suppress(OSError, TreeError):
        data = read_bytes(folder / PROJECT_FILE)
        return parse_project(decode_text(data, encoding=encoding if needs_encoding(data) else ""))[0]
    return None
