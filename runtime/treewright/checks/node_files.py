"""The faults of node files. Each is an error only for the trees that it reaches, so the rest still export."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from treewright.bundle import Bundle
from treewright.checks.names import Names
from treewright.checks.syntax import file_fault
from treewright.files.game_lua.node_files import read_node_file, twice
from treewright.files.usage import present_nodes, used_trees
from treewright.findings import Finding, placed
from treewright.lua.analysis import analyse
from treewright.lua.script import STATUS_NAMES, Role
from treewright.nodetypes import NodeType
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity
from treewright.project import PROJECT_FILE, Fault, Project

TypeCheck = Callable[[NodeType], Iterable[Finding]]


def node_file_warnings(project: Project, file: str, check_type: TypeCheck, names: Names) -> list[Problem]:
    """`file` is what messages call the project's file."""
    faults = list(_faults(project, project.from_lua.sources, check_type))
    for key, source in sorted(project.from_lua.sources.items()):
        if not file_fault(source, names.versions):
            faults += _function_doubts(source, key, names)
    return [replace(_named(each.problem, file), severity=Severity.WARNING) for each in faults]


def node_file_errors(bundle: Bundle, check_type: TypeCheck) -> list[Problem]:
    project, found = bundle.project, bundle.project.from_lua
    if not (found.sources or found.faults):
        return []
    used = {it.type for key in used_trees(bundle) for it in present_nodes(bundle.trees[key].root, project)}
    files = {found.types[name].file for name in used & found.types.keys()}
    # A type that is unknown may be in a file that cannot be read.
    has_unknown = not all(map(project.node_type, used))
    file = bundle.files.get(PROJECT_FILE, PROJECT_FILE)
    return [
        _named(problem, file)
        for name, problem in _faults(project, found.sources if has_unknown else files, check_type)
        if problem.is_error and (name in used if name else has_unknown or problem.file in files)
    ]


def node_file_scripts(project: Project) -> Iterator[tuple[str, str]]:
    """For `Names.learn`. Helpers count too, since they may be given the owner and write to it."""
    for key, source in project.from_lua.sources.items():
        for function in read_node_file(source, key).functions:
            # A `bb` there is the file's own.
            yield "on_enter", f"local bb, send; {function.as_script()}"


def _function_doubts(source: str, key: str, names: Names) -> Iterator[Fault]:
    file = read_node_file(source, key)
    uses = analyse(file.source, Role.BLOCK).names
    provided = {*STATUS_NAMES, *(use.name for use in uses if use.how == "write")}
    for function, users in file.functions.items():
        above, length = function.line - 1, function.body.count("\n") + 1
        free = {(it.name, it.line - above) for it in uses if 0 < it.line - above <= length}
        free = {(name, line) for name, line in free if name not in provided}
        found = [
            names.function_doubts(function.as_script(), file.types[name], free)
            for name in users
            if name in file.types
        ]
        # Types that share a function may each declare only the arguments that they need of it.
        for message, line in sorted(dict.fromkeys(found[0] if found else ()), key=lambda doubt: doubt[1]):
            if all((message, line) in others for others in found[1:]):
                yield Fault(users[0], Problem(message, Severity.WARNING, key, line=above + line))


def _named(problem: Problem, project_file: str) -> Problem:
    folder = project_file.removesuffix(PROJECT_FILE) if project_file.endswith(PROJECT_FILE) else ""
    return replace(problem, file=folder + problem.file)


def _faults(project: Project, keys: Iterable[str], check_type: TypeCheck) -> Iterator[Fault]:
    found, broken = project.from_lua, set()
    versions = tuple(project.lua)
    for key in sorted(keys):
        if fault := file_fault(found.sources[key], versions):
            broken.add(key)
            message = Phrase("Lua syntax: {message}", message=fault.message)
            yield Fault("", Problem(message, file=key, line=fault.line))
            continue
        yield from _global_writes(found.sources[key], key, project)
        for name, each in found.types.items():
            if each.file != key:
                continue
            if name in project.types:
                yield Fault(name, Problem(twice(name, PROJECT_FILE), file=key, line=each.line))
            for problem in placed(check_type(each), key):
                yield Fault(name, replace(problem, field="", line=each.line))
    yield from (each for each in found.faults if each.problem.file not in broken)


def _global_writes(source: str, key: str, project: Project) -> Iterator[Fault]:
    known = {*project.globals, *read_node_file(source, key).globals, "_ENV"}
    for use in analyse(source, Role.BLOCK).names:
        if use.how == "write" and use.name not in known:
            known.add(use.name)
            message = Phrase(
                'this assigns the global "{name}" in the game; declare it "local"', name=use.name
            )
            yield Fault("", Problem(message, Severity.WARNING, key, line=use.line))
