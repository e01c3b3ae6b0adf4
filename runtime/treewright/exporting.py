"""Checks trees, compiles them, and writes all of the files or none."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from treewright.bundle import Bundle
from treewright.checks import check_bundles
from treewright.compiler import Export, compile_bundle, compile_many
from treewright.files import bundle_to_json, bundles_to_json, dump_json, write_all
from treewright.files.formats import EXPORT_FORMAT, require_replaceable
from treewright.files.sources import Source, gather
from treewright.model import TREE_SUFFIX
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE

FORMATS = ("lua", "json")


@dataclass(frozen=True, slots=True)
class Exported:
    files: list[Path]
    warnings: list[Problem]


def require_sound(bundles: Iterable[Bundle], known: Iterable[Problem] = ()) -> list[Problem]:
    """The warnings. Raises TreeError with the errors, among which are any that are already `known`."""
    problems = list(dict.fromkeys([*known, *check_bundles(bundles)]))
    if errors := [problem for problem in problems if problem.is_error]:
        raise TreeError(errors)
    return problems


def export_bundle(bundle: Bundle, debug: bool = False) -> Export:
    require_sound([bundle])
    return compile_bundle(bundle, debug=debug)


def export_text(bundles: Mapping[str, Bundle], format: str = "lua", debug: bool = False) -> str:
    """The text of one file that holds this tree, or these trees by name."""
    require_sound(bundles.values())
    return _text(bundles, format, debug)


def _text(bundles: Mapping[str, Bundle], format: str, debug: bool) -> str:
    if len(bundles) > 1:
        in_order = dict(sorted(bundles.items()))
        return dump_json(bundles_to_json(in_order)) if format == "json" else compile_many(in_order, debug)
    (bundle,) = bundles.values()
    return (
        dump_json(bundle_to_json(bundle)) if format == "json" else compile_bundle(bundle, debug=debug).source
    )


def file_format(out: Path) -> str | None:
    """The format of an OUT that names one file; None if it is a folder."""
    suffix = out.suffix.lower().removeprefix(".")
    return suffix if suffix in FORMATS and not out.is_dir() else None


def export_paths(
    paths: Iterable[Path | str], out: Path | str, debug: bool = False, format: str | None = None
) -> Exported:
    """Export trees and folders into the folder `out`, or into one file if it ends in .lua or .json."""
    out = Path(out)
    sources = gather(paths)
    one_file = file_format(out)
    format = one_file or format or "lua"
    plan: dict[Path, dict[str, Bundle]] = {}
    for source in sources.trees:
        plan.setdefault(out if one_file else out / f"{source.name}.{format}", {})[source.name] = source.bundle
    known = sources.problems + _name_problems(sources.trees) + _overwrites(plan, sources.trees)
    if not one_file and out.exists() and not out.is_dir():
        known.append(
            Problem("this is a file; name a folder, or a file ending in .lua or .json", file=str(out))
        )
    warnings = require_sound((source.bundle for source in sources.trees), known)
    for path in plan if format == "json" else ():
        require_replaceable(path, EXPORT_FORMAT)
    write_all({path: _text(bundles, format, debug) for path, bundles in plan.items()})
    return Exported(list(plan), warnings)


def _name_problems(sources: list[Source]) -> list[Problem]:
    problems = []
    firsts: dict[str, Source] = {}
    for source in sources:
        # Names that differ only in case are one file on Windows and macOS.
        first = firsts.setdefault(unicodedata.normalize("NFC", source.name).casefold(), source)
        if first is not source:
            message = f'this and {first.path} would both be exported as "{source.name}"; rename one of them'
            problems.append(Problem(message, file=str(source.path)))
        # A JSON export of several trees chooses their names itself.
        name = PureWindowsPath(source.name)
        if name.root or ".." in name.parts or "\0" in source.name or (name.drive and os.name == "nt"):
            problems.append(Problem(f'"{source.name}" cannot be the name of a file', file=str(source.path)))
    return problems


def _overwrites(targets: Iterable[Path], sources: list[Source]) -> list[Problem]:
    """An export must never land on something that it was made from."""
    inputs = {source.path for source in sources}
    for project in {id(source.bundle.project): source.bundle.project for source in sources}.values():
        if project.folder:
            files = (project.stubs, *(module.path for module in project.modules.values()))
            inputs |= {
                project.folder / file.replace("\\", "/") for file in files if file and "\0" not in file
            }
    real = set(map(os.path.realpath, inputs))
    return [
        Problem(
            "an export must not overwrite a tree, a module or a project; choose another place", file=str(path)
        )
        for path in targets
        if path.name == PROJECT_FILE
        or (path.exists() and (os.path.realpath(path) in real or path.name.endswith(TREE_SUFFIX)))
    ]
