"""Remembers what each export was made from, so that an unchanged one is neither checked nor compiled again.

A record says only that these inputs gave these bytes and these problems. That stays true whatever happens
to the files, so a record that is old, lost or written by another process at the same time does no harm.
"""

from __future__ import annotations

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path

from treewright.bundle import Bundle
from treewright.checks import check_project
from treewright.checks.bundles import check_trees
from treewright.files import write_all
from treewright.files.outputs import old_content
from treewright.fingerprints import Fingerprints, code_fingerprint, digest
from treewright.home import user_folder
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity
from treewright.project import Project

_KEPT_SECONDS = 30 * 24 * 3600


class ExportCache:
    """For one run. The user's folder has a file of records for each folder that is exported to."""

    def __init__(self, outputs: Iterable[Path]) -> None:
        self.fingerprints = Fingerprints()
        self._code = code_fingerprint()
        self._records = {folder: self._load(folder) for folder in {path.parent for path in outputs}}
        self._changed: set[Path] = set()
        # By the fingerprint of a bundle.
        self._problems: dict[str, list[Json]] = {
            bundle: problems
            for records in self._records.values()
            for record in records.values()
            for bundle, problems in record["problems"].items()
        }
        self._project_problems: dict[tuple[str, ...], list[Problem]] = {}

    def check_project(self, project: Project, module_sources: dict[str, str], file: str) -> list[Problem]:
        """Once in each run, and never stored, as it also looks at the disk."""
        key = (file, *map(self.fingerprints.of, [project, *module_sources.values()]))
        if key not in self._project_problems:
            self._project_problems[key] = check_project(project, module_sources, file)
        return self._project_problems[key]

    def check_trees(self, bundle: Bundle) -> list[Problem]:
        key = self.fingerprints.of(bundle)
        if key not in self._problems:
            self._problems[key] = [_problem_to_json(each) for each in check_trees(bundle)]
        return [_problem_from_json(each) for each in self._problems[key]]

    def new_content(
        self, path: Path, inputs: str, bundles: Iterable[Bundle], compile: Callable[[], str]
    ) -> bytes | None:
        """What to write to the file; None if it holds that already. `inputs` is a fingerprint."""
        records, old = self._records[path.parent], old_content(path)
        record = records.get(path.name)
        if record and (record["inputs"], record["output"]) == (inputs, digest(old)):
            return None
        new = compile().encode("utf-8")
        keys = map(self.fingerprints.of, bundles)
        problems = {key: self._problems[key] for key in keys if key in self._problems}
        records[path.name] = {"inputs": inputs, "output": digest(new), "problems": problems}
        self._changed.add(path.parent)
        return None if new == old else new

    def save(self) -> None:
        """After the exports are written. Forgets those that are gone, and folders that are long idle."""
        if not self._changed:
            return
        with contextlib.suppress(OSError):
            files = {}
            for folder in self._changed:
                kept = {name: it for name, it in self._records[folder].items() if (folder / name).is_file()}
                body = json.dumps(kept).encode()
                files[_file_for(folder)] = self._seal(body) + b"\n" + body
            write_all(files)
            for file in _cache_folder().iterdir():
                if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                    file.unlink()

    def _load(self, folder: Path) -> dict[str, Json]:
        try:
            seal, _, body = old_content(_file_for(folder)).partition(b"\n")
        except OSError:
            return {}
        return dict(json.loads(body)) if seal == self._seal(body) else {}

    def _seal(self, body: bytes) -> bytes:
        """Fits only records that are undamaged, and were made by this very code."""
        return digest(self._code.encode() + body).encode()


def _cache_folder() -> Path:
    return user_folder() / "export-cache"


def _file_for(folder: Path) -> Path:
    return _cache_folder() / digest(os.fsencode(folder.absolute()))[:32]


def _problem_to_json(problem: Problem) -> Json:
    return {each.name: _phrase_to_json(getattr(problem, each.name)) for each in fields(problem)}


def _problem_from_json(data: Json) -> Problem:
    values = {name: _phrase_from_json(value) for name, value in data.items()}
    values["severity"] = Severity(values["severity"])
    return Problem(**values)


def _phrase_to_json(value: object) -> Json:
    """With its template, by which it is translated and told from other messages."""
    if not isinstance(value, Phrase):
        return value
    return [value.template, {name: _phrase_to_json(each) for name, each in value.arguments.items()}]


def _phrase_from_json(data: Json) -> Json:
    if not isinstance(data, list):
        return data
    return Phrase(data[0], **{name: _phrase_from_json(each) for name, each in data[1].items()})
