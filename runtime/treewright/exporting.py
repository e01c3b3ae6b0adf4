"""Checks trees, compiles them, and writes the files: the one way by which an export reaches the disk."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PureWindowsPath

from treewright.bundle import Bundle
from treewright.checks import check_bundles
from treewright.compiler import Export, compile_bundle, compile_many
from treewright.compiler.definitions import DEFINITIONS_FILE, HEADER, compile_definitions
from treewright.compiler.roster import ENDING, RosterData, compile_roster, roster_lines
from treewright.export_cache import ExportCache
from treewright.file_names import find_path, folded, name_fault, new_path_fault
from treewright.files import Library, bundle_to_json, bundles_to_json, dump_json, write_all
from treewright.files.disk import sweep_drafts, take_spelling
from treewright.files.formats import EXPORT_FORMAT, SIGNATURE, is_export, require_replaceable
from treewright.files.outputs import is_blank, old_content, refusal
from treewright.files.sources import GatheredTree
from treewright.files.usage import used_trees
from treewright.fingerprints import fingerprint
from treewright.model import TREE_SUFFIX
from treewright.phrases import Phrase, system_reason
from treewright.problems import Problem, Severity, TreeError
from treewright.project import PROJECT_FILE, Project
from treewright.rosters import Roster, load_rosters
from treewright.rosters.sources import GatheredRoster, gather_with_rosters

FORMATS = ("lua", "json")
# The format of a target that describes its trees and rosters, and holds none of their code.
DEFINITIONS = "definitions"
# Is told how many steps are done, and how many there are.
Progress = Callable[[int, int], None]

_LUA_HEADER = re.compile(rb"(?m)^[^!-~\n]*" + re.escape(SIGNATURE.encode()) + rb"\s*$")
_LUA_CODE = re.compile(rb"(?m)^[ \t]*(?!--)[!-~].*")
_LUA_ENDINGS = ([b"return _rt.Tree"], [b"end)(),", b"}"], [ENDING.encode()])
_JSON_HEADER = re.compile(rb'(?m)^[^ -~\t\n]*\{\s*"format"\s*:\s*"treewright-export/')
_DEFINITIONS_HEADER = re.compile(rb"[^!-~]*" + rb"\s+".join(map(re.escape, HEADER.encode().split())))
_DEBUG_MARK = re.compile(rb"(?m)^\s*_rt\.start_watched\(")


@dataclass(frozen=True, slots=True)
class Exported:
    # Also those that were up to date, and so were not touched.
    files: list[Path]
    warnings: list[Problem]
    # The embedded files that lie outside their project.
    outside: list[Path]


@dataclass(frozen=True, slots=True)
class Target:
    """One file to export, and the trees and rosters that go into it."""

    path: Path
    sources: list[GatheredTree]
    format: str = "lua"
    debug: bool = False
    rosters: list[GatheredRoster] = field(default_factory=list)

    @property
    def parts(self) -> list[GatheredTree | GatheredRoster]:
        return [*self.sources, *self.rosters]

    @property
    def bundles(self) -> list[Bundle]:
        in_rosters = (bundle for each in self.rosters for bundle in each.roster.bundles.values())
        return [*(source.bundle for source in self.sources), *in_rosters]

    @property
    def roster_problems(self) -> list[Problem]:
        return [problem for each in self.rosters for problem in each.roster.problems]


@dataclass(slots=True)
class Refreshed:
    written: list[Path] = field(default_factory=list)
    # By the export's path: its tree's errors, or why the file cannot be written.
    unsound: dict[Path, list[Problem]] = field(default_factory=dict)
    refused: dict[Path, list[Problem]] = field(default_factory=dict)


def require_sound(
    bundles: Iterable[Bundle], known: Iterable[Problem] = (), cache: ExportCache | None = None
) -> list[Problem]:
    """The warnings. Raises TreeError with the errors, among which are any that are already `known`."""
    found = (
        check_bundles(bundles, cache.check_project, cache.check_trees) if cache else check_bundles(bundles)
    )
    problems = list(dict.fromkeys([*known, *found]))
    if errors := [problem for problem in problems if problem.is_error]:
        raise TreeError(errors)
    return problems


def export_bundle(bundle: Bundle, debug: bool = False) -> Export:
    require_sound([bundle])
    return compile_bundle(bundle, debug=debug)


def export_roster(roster: Roster, debug: bool = False) -> str:
    require_sound(roster.bundles.values(), roster.problems)
    return compile_roster(_data_of(roster), debug)


def _data_of(roster: Roster) -> RosterData:
    return RosterData(
        roster.name, roster.bundles, [(row.id, row.tree, row.params) for row in roster.rows.values()]
    )


def roster_targets(library: Library, folder: Path, debug: bool = False) -> list[Target]:
    """A file in the folder for each of the project's rosters."""
    return [_roster_target(GatheredRoster(each.name, each), folder, debug) for each in load_rosters(library)]


def _roster_target(roster: GatheredRoster, folder: Path, debug: bool) -> Target:
    return Target(folder / f"{roster.name}.lua", [], "lua", debug, [roster])


def definitions_target(targets: list[Target], folder: Path) -> Target:
    """The file in the folder that describes these exports to a programmer's editor."""
    sources = [source for target in targets for source in target.sources]
    rosters = [roster for target in targets for roster in target.rosters]
    return Target(folder / DEFINITIONS_FILE, sources, DEFINITIONS, False, rosters)


def file_format(out: Path) -> str | None:
    """The format of an OUT that names one file; None if it is a folder."""
    suffix = out.suffix.lower().removeprefix(".")
    return suffix if suffix in FORMATS and not out.is_dir() else None


def export_paths(
    paths: Iterable[Path | str],
    out: Path | str,
    debug: bool = False,
    format: str | None = None,
    definitions: bool = False,
    progress: Progress = lambda done, total: None,
) -> Exported:
    """Export trees and folders into the folder `out`, or into one file if it ends in .lua or .json."""
    out = Path(out)
    sources, rosters = gather_with_rosters(paths)
    one_file = file_format(out)
    format = one_file or format or "lua"
    known = list(sources.problems)
    if format != "lua":
        message = Phrase("a roster is exported only as Lua")
        severity = Severity.WARNING if sources.trees else Severity.ERROR
        known += [Problem(message, severity, each.roster.file) for each in rosters]
        rosters = []
    if one_file:
        targets = [Target(out, sources.trees, format, debug, rosters)]
    else:
        targets = [Target(out / f"{each.name}.{format}", [each], format, debug) for each in sources.trees]
        targets += [_roster_target(each, out, debug) for each in rosters]
        if not name_fault(out.name) and out.exists() and not out.is_dir():
            message = Phrase("this is a file; name a folder, or a file ending in .lua or .json")
            known.append(Problem(message, file=str(out)))
    if definitions:
        targets.append(definitions_target(targets, out.parent if one_file else out))
    return export_targets(targets, known, progress)


def export_targets(
    targets: list[Target], known: Iterable[Problem] = (), progress: Progress = lambda done, total: None
) -> Exported:
    """Write all of the files that are out of date, or raise TreeError and write none."""
    bundles = [bundle for target in targets if target.format != DEFINITIONS for bundle in target.bundles]
    known = [*known, *(problem for target in targets for problem in target.roster_problems)]
    refused = [problem for problems in _refusals(targets).values() for problem in problems]
    cache, steps = ExportCache(target.path for target in targets), len(bundles) + len(targets)

    def counted() -> Iterator[Bundle]:
        for done, bundle in enumerate(bundles):
            progress(done, steps)
            yield bundle

    warnings = require_sound(counted(), [*known, *refused], cache)
    texts = {}
    for done, target in enumerate(targets, len(bundles) + 1):
        if text := _new_content(target, cache):
            texts[target.path] = text
        progress(done, steps)
    write_all(texts)
    _tidy_up(targets)
    cache.save()
    return Exported([target.path for target in targets], warnings, _embedded_from_outside(targets))


def refresh_targets(targets: list[Target]) -> Refreshed:
    """One tree's faults hold up no other. The sound ones are then written together, all or none."""
    result = Refreshed(refused=_refusals(targets))
    cache, texts = ExportCache(target.path for target in targets), {}
    for target in targets:
        path = target.path
        if path in result.refused:
            continue
        try:
            if target.format != DEFINITIONS:
                require_sound(target.bundles, target.roster_problems, cache)
            # A debug export stays one, as the game may be attached to.
            debug = bool(_DEBUG_MARK.search(_ascii_of(path)))
            if text := _new_content(replace(target, debug=debug), cache):
                texts[path] = text
        except TreeError as error:
            result.unsound[path] = error.problems
    try:
        write_all(texts)
        result.written = list(texts)
    except OSError as error:
        problem = Problem(system_reason(error), file=str(error.filename))
        result.refused |= {path: [problem] for path in texts}
    _tidy_up(targets)
    cache.save()
    return result


def _tidy_up(targets: list[Target]) -> None:
    sweep_drafts({target.path.parent for target in targets})
    for target in targets:
        # After `boss` has become `Boss`, the game asks for Boss.lua, also where letter case matters.
        if len(target.parts) == 1 and target.path.as_posix().endswith(
            name := f"{target.parts[0].name}.{target.format}"
        ):
            take_spelling(target.path.parents[name.count("/")], name)


def _new_content(target: Target, cache: ExportCache) -> bytes | None:
    """None if the file is right as it is: a game that watches the folder should not reload it."""
    of = cache.fingerprints.of
    trees = [(each.name, of(each.bundle)) for each in target.sources]
    rosters = [
        (each.name, _data_of(each.roster)._replace(bundles=cache.fingerprints.each_of(each.roster.bundles)))
        for each in target.rosters
    ]
    inputs = fingerprint((target.format, target.debug, trees, rosters))
    return cache.new_content(target.path, inputs, target.bundles, partial(_text_of, target))


def _text_of(target: Target) -> str:
    bundles = dict(sorted({source.name: source.bundle for source in target.sources}.items()))
    is_json, debug = target.format == "json", target.debug
    if target.format == DEFINITIONS:
        return compile_definitions(bundles, [_data_of(each.roster) for each in target.rosters])
    if len(target.rosters) == 1 and not bundles:
        return compile_roster(_data_of(target.rosters[0].roster), debug)
    if target.rosters:
        rosters = {each.name: partial(roster_lines, _data_of(each.roster)) for each in target.rosters}
        return compile_many(bundles, debug, rosters)
    if len(bundles) > 1:
        return dump_json(bundles_to_json(bundles)) if is_json else compile_many(bundles, debug)
    (bundle,) = bundles.values()
    return dump_json(bundle_to_json(bundle)) if is_json else compile_bundle(bundle, debug=debug).source


def _refusals(targets: list[Target]) -> dict[Path, list[Problem]]:
    """Why some of these files must not be written."""
    sources = [source for target in targets for source in target.parts]
    inputs = _inputs(targets)
    clashes = {problem.file: problem for problem in _name_problems(sources)}
    firsts: dict[str, Path] = {}
    found: dict[Path, list[Problem]] = {}
    for target in targets:
        path = target.path
        parts = [] if target.format == DEFINITIONS else target.parts
        problems = [clashes[file] for each in parts if (file := str(each.path)) in clashes]
        if target.format == DEFINITIONS and path in firsts.values():
            problems = [
                Problem(Phrase("an export has the name of the definitions; rename it"), file=str(path))
            ]
        # Also if the file is there: the game's folder has to be checked out on Windows too.
        if not problems and (fault := name_fault(path.name) or new_path_fault(path)):
            problems = [Problem(fault, file=str(path))]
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
            else:
                problems = _content_problems(path, target.format)
        if problems:
            found[path] = problems
    return found


def _content_problems(path: Path, format: str) -> list[Problem]:
    try:
        if path.is_dir():
            return [Problem(Phrase("this is a folder, so the export cannot take its name"), file=str(path))]
        old = _ascii_of(path)
        if format == DEFINITIONS and not is_blank(old):
            is_own = _DEFINITIONS_HEADER.match(old)
            return [] if is_own else [refusal(path, Phrase("a definitions file of Treewright's"))]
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


def _name_problems(sources: list[GatheredTree | GatheredRoster]) -> list[Problem]:
    problems = []
    firsts: dict[str, GatheredTree | GatheredRoster] = {}
    for source in sources:
        # Names that differ only in case are one file on Windows and macOS.
        first = firsts.setdefault(folded(source.name), source)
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


def _inputs(targets: list[Target]) -> set[str]:
    """What the exports are made from, which even an empty file or another export may be."""
    inputs = {os.path.realpath(source.path) for target in targets for source in target.parts}
    projects = (bundle.project for target in targets for bundle in target.bundles)
    for project in {id(project): project for project in projects}.values():
        files = (
            project.stubs,
            *project.from_lua.sources,
            *(module.path for module in project.modules.values()),
        )
        inputs |= {str(path) for file in files if (path := _real_path(project, file))}
    return inputs


def _real_path(project: Project, file: str) -> Path | None:
    if project.folder is None or not file or "\0" in file:
        return None
    return Path(os.path.realpath(find_path(project.folder, file)))


def _embedded_from_outside(targets: list[Target]) -> list[Path]:
    found = set()
    tables = {
        id(bundle): each.roster.spec.file
        for target in targets
        for each in target.rosters
        for bundle in each.roster.bundles.values()
    }
    for bundle in (bundle for target in targets for bundle in target.bundles):
        if bundle.project.folder is None:
            continue
        top = bundle.project.folder.resolve()
        # Finding the modules that a tree uses is slow, and matters only if one lies outside.
        places = (_real_path(bundle.project, each.path) for each in bundle.project.modules.values())
        has_outside = any(place and not place.is_relative_to(top) for place in places)
        modules = bundle_to_json(bundle).get("modules", {}) if has_outside else {}
        files = [
            tables.get(id(bundle), ""),
            *used_trees(bundle),
            *(bundle.project.modules[name].path for name in modules),
        ]
        paths = (_real_path(bundle.project, file) for file in files)
        found |= {path for path in paths if path and not path.is_relative_to(top)}
    return sorted(found)
