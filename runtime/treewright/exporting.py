"""Checks trees, compiles them, and writes the files: the one way by which an export reaches the disk."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from treewright.bundle import Bundle
from treewright.checks import check_bundles
from treewright.compiler import Export, compile_bundle, compile_many
from treewright.compiler.export import SIGNATURE
from treewright.files import bundle_to_json, bundles_to_json, dump_json, write_all
from treewright.files.disk import absolute, sweep_drafts
from treewright.files.formats import EXPORT_FORMAT, is_export, require_replaceable
from treewright.files.outputs import is_blank, old_content, refusal
from treewright.files.sources import GatheredTree, gather
from treewright.files.usage import used_trees
from treewright.model import TREE_SUFFIX
from treewright.phrases import Phrase, system_reason
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE, Project

FORMATS = ("lua", "json")

_LUA_HEADER = re.compile(rb"(?m)^[^!-~\n]*" + re.escape(SIGNATURE.encode()) + rb"\s*$")
_LUA_CODE = re.compile(rb"(?m)^[ \t]*(?!--)[!-~].*")
_LUA_ENDINGS = ([b"return _rt.Tree"], [b"end)(),", b"}"])
_JSON_HEADER = re.compile(rb'(?m)^[^ -~\t\n]*\{\s*"format"\s*:\s*"treewright-export/')
_DEBUG_MARK = re.compile(rb"(?m)^\s*_rt\.start_watched\(")


@dataclass(frozen=True, slots=True)
class Exported:
    files: list[Path]
    warnings: list[Problem]
    # The embedded files that lie outside their project.
    outside: list[Path]


@dataclass(frozen=True, slots=True)
class Target:
    """One file to export, and the trees that go into it."""

    path: Path
    sources: list[GatheredTree]
    format: str = "lua"
    debug: bool = False


@dataclass(slots=True)
class Refreshed:
    written: list[Path] = field(default_factory=list)
    # By the export's path: its tree's errors, or why the file cannot be written.
    unsound: dict[Path, list[Problem]] = field(default_factory=dict)
    refused: dict[Path, list[Problem]] = field(default_factory=dict)


def require_sound(bundles: Iterable[Bundle], known: Iterable[Problem] = ()) -> list[Problem]:
    """The warnings. Raises TreeError with the errors, among which are any that are already `known`."""
    problems = list(dict.fromkeys([*known, *check_bundles(bundles)]))
    if errors := [problem for problem in problems if problem.is_error]:
        raise TreeError(errors)
    return problems


def export_bundle(bundle: Bundle, debug: bool = False) -> Export:
    require_sound([bundle])
    return compile_bundle(bundle, debug=debug)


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
    known = list(sources.problems)
    if one_file:
        targets = [Target(out, sources.trees, format, debug)]
    else:
        targets = [Target(out / f"{each.name}.{format}", [each], format, debug) for each in sources.trees]
        if out.exists() and not out.is_dir():
            message = Phrase("this is a file; name a folder, or a file ending in .lua or .json")
            known.append(Problem(message, file=str(out)))
    return export_targets(targets, known)


def export_targets(targets: list[Target], known: Iterable[Problem] = ()) -> Exported:
    """Write all of the files, or raise TreeError and write none."""
    sources = [source for target in targets for source in target.sources]
    refused = [problem for problems in _refusals(targets).values() for problem in problems]
    warnings = require_sound((source.bundle for source in sources), [*known, *refused])
    write_all({target.path: _text_of(target) for target in targets})
    return Exported([target.path for target in targets], warnings, _embedded_from_outside(sources))


def refresh_targets(targets: list[Target], skip: Container[Path] = ()) -> Refreshed:
    """Bring each file up to date by itself, so that one tree's faults hold up no other."""
    result = Refreshed(refused=_refusals(targets, skip))
    texts = {}
    for target in targets:
        path = target.path
        if path in skip or path in result.refused:
            continue
        try:
            require_sound(source.bundle for source in target.sources)
            # A debug export stays one, as the game may be attached to.
            debug = bool(_DEBUG_MARK.search(_ascii_of(path)))
            text = _text_of(replace(target, debug=debug)).encode("utf-8")
            # A game that watches the folder should not reload what has not changed.
            if text != old_content(path):
                texts[path] = text
        except TreeError as error:
            result.unsound[path] = error.problems
    while texts:
        try:
            write_all(texts)
            result.written = list(texts)
            break
        except OSError as error:
            # Try the rest again without a locked file. A fault such as a full disk is that of them all.
            is_locked = isinstance(error, PermissionError) and Path(error.filename).is_file()
            for path in [Path(error.filename)] if is_locked else list(texts):
                result.refused[path] = [Problem(system_reason(error), file=str(error.filename))]
                del texts[path]
    sweep_drafts({target.path.parent for target in targets})
    return result


def _text_of(target: Target) -> str:
    bundles = dict(sorted({source.name: source.bundle for source in target.sources}.items()))
    is_json, debug = target.format == "json", target.debug
    if len(bundles) > 1:
        return dump_json(bundles_to_json(bundles)) if is_json else compile_many(bundles, debug)
    (bundle,) = bundles.values()
    return dump_json(bundle_to_json(bundle)) if is_json else compile_bundle(bundle, debug=debug).source


def _refusals(targets: list[Target], skip: Container[Path] = ()) -> dict[Path, list[Problem]]:
    """Why some of these files must not be written."""
    sources = [source for target in targets for source in target.sources]
    inputs = _inputs(sources)
    clashes = {problem.file: problem for problem in _name_problems(sources)}
    firsts: dict[str, Path] = {}
    found: dict[Path, list[Problem]] = {}
    for target in targets:
        path = target.path
        problems = [clashes[file] for each in target.sources if (file := str(each.path)) in clashes]
        if not problems:
            real = os.path.realpath(path)
            is_source = path.name == PROJECT_FILE or (path.name.endswith(TREE_SUFFIX) and path.exists())
            if (first := firsts.setdefault(real, path)) != path:
                message = Phrase("a link makes this and {first} one file; remove it", first=first)
                problems = [Problem(message, file=str(path))]
            elif real in inputs or is_source:
                message = Phrase(
                    "an export must not overwrite a tree, a module or a project; choose another place"
                )
                problems = [Problem(message, file=str(path))]
            elif path not in skip:
                problems = _content_problems(path)
        if problems:
            found[path] = problems
    return found


def _content_problems(path: Path) -> list[Problem]:
    try:
        if path.is_dir():
            return [Problem(Phrase("this is a folder, so the export cannot take its name"), file=str(path))]
        old = _ascii_of(path)
        if is_blank(old) or _is_lua_export(old):
            return []
        if not _is_json_export(old):
            return [refusal(path, Phrase("an export"))]
        require_replaceable(path, EXPORT_FORMAT)
    except TreeError as error:
        return error.problems
    except OSError as error:
        message = Phrase("cannot be read, so it is not overwritten: {reason}", reason=system_reason(error))
        return [Problem(message, file=str(path))]
    return []


def _is_lua_export(content: bytes) -> bool:
    header = _LUA_HEADER.search(content)
    if header is None or not _LUA_CODE.search(content, 0, header.start()):
        return header is not None
    # The code above the header is a build step's, unless the file only quotes or wraps an export.
    code = [line.strip() for line in _LUA_CODE.findall(content, header.end())]
    return any(code[-len(ending) :] == ending for ending in _LUA_ENDINGS)


def _is_json_export(content: bytes) -> bool:
    try:
        return is_export(json.loads(content))
    except (ValueError, RecursionError):
        return bool(_JSON_HEADER.search(content))


def _ascii_of(path: Path) -> bytes:
    """Without its zeros, the ASCII of a UTF-16 file reads as it does in any other."""
    return old_content(path).replace(b"\0", b"")


def _name_problems(sources: list[GatheredTree]) -> list[Problem]:
    problems = []
    firsts: dict[str, GatheredTree] = {}
    for source in sources:
        # Names that differ only in case are one file on Windows and macOS.
        first = firsts.setdefault(unicodedata.normalize("NFC", source.name).casefold(), source)
        if first is not source:
            message = Phrase(
                'this and {path} would both be exported as "{name}"; rename one of them',
                path=first.path,
                name=source.name,
            )
            problems.append(Problem(message, file=str(source.path)))
        # A JSON export of several trees chooses their names itself.
        name = PureWindowsPath(source.name)
        if name.root or ".." in name.parts or "\0" in source.name or (name.drive and os.name == "nt"):
            message = Phrase('"{name}" cannot be the name of a file', name=source.name)
            problems.append(Problem(message, file=str(source.path)))
    return problems


def _inputs(sources: list[GatheredTree]) -> set[str]:
    """What the exports are made from, which even an empty file or another export may be."""
    inputs = {os.path.realpath(source.path) for source in sources}
    for project in {id(source.bundle.project): source.bundle.project for source in sources}.values():
        files = (project.stubs, *(module.path for module in project.modules.values()))
        inputs |= {str(path) for file in files if (path := _real_path(project, file))}
    return inputs


def _real_path(project: Project, file: str) -> Path | None:
    if project.folder is None or not file or "\0" in file:
        return None
    return Path(os.path.realpath(absolute(project.folder / file.replace("\\", "/"))))


def _embedded_from_outside(sources: list[GatheredTree]) -> list[Path]:
    found = set()
    for bundle in (source.bundle for source in sources):
        if bundle.project.folder is None:
            continue
        top = bundle.project.folder.resolve()
        modules = bundle_to_json(bundle).get("modules", {}) if bundle.module_sources else {}
        files = [*used_trees(bundle), *(bundle.project.modules[name].path for name in modules)]
        paths = (_real_path(bundle.project, file) for file in files)
        found |= {path for path in paths if path and not path.is_relative_to(top)}
    return sorted(found)
