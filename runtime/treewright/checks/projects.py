"""What a project declares: its types, modules, world and drivers."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import partial

from treewright.checks.declarations import check_declaration, check_enums_and_owner
from treewright.checks.names import SCOPED_NAMES, Names, Site
from treewright.checks.node_files import node_file_scripts, node_file_warnings
from treewright.checks.syntax import file_fault, lua_title
from treewright.file_names import find_path
from treewright.files.json.fields import unread_reasons
from treewright.files.usage import type_scripts
from treewright.findings import Finding, placed, warning
from treewright.lua.analysis import analyse
from treewright.lua.literals import is_name
from treewright.lua.script import COMMON_NAMES, Role
from treewright.luas import STAND_IN, is_installed
from treewright.nodes import FIRST_TYPES
from treewright.nodetypes import Kind, NodeType
from treewright.phrases import Phrase
from treewright.problems import Problem, did_you_mean
from treewright.project import PROJECT_FILE, Project
from treewright.worlds.info import installed_worlds, world_info

UNRESOLVED = Phrase(
    "a merge left conflicts here; resolve them in the editor, or with `treewright merge --take`"
)


def check_project(
    project: Project, module_sources: Mapping[str, str] | None = None, file: str = PROJECT_FILE
) -> list[Problem]:
    """The project's own problems, which `check_bundle` gives too."""
    names = Names(project)
    findings = [Finding(*pair) for pair in unread_reasons(project.unread)]
    if project.conflicts:
        findings.append(Finding("conflicts", UNRESOLVED))
    for version in project.lua:
        if not is_installed(version):
            findings.append(
                warning(
                    "lua",
                    Phrase(
                        "lupa has no {version} here, so checks and previews use {other} with its library",
                        other=lua_title(STAND_IN),
                        version=lua_title(version),
                    ),
                )
            )
    for node_type in project.types.values():
        names.learn(type_scripts(node_type))
    names.learn(node_file_scripts(project))
    # Which blackboard a type's script meets is known only in a tree.
    names.keys.made.clear()
    for name, node_type in project.types.items():
        for finding in check_type(node_type, names):
            findings.append(finding._replace(field=f"types.{name}.{finding.field}".rstrip(".")))
    findings += check_enums_and_owner(project)
    findings += _check_module_names(project)
    findings += _check_places(project)
    problems = [*placed(findings, file), *project.from_lua.problems]
    problems += node_file_warnings(project, file, partial(check_type, names=names), names)
    for name, source in (module_sources or {}).items():
        if name not in project.modules:
            continue
        path = file.removesuffix(PROJECT_FILE) + project.modules[name].path
        if fault := file_fault(source, names.versions):
            problems.append(
                Problem(Phrase("Lua syntax: {message}", message=fault.message), file=path, line=fault.line)
            )
        else:
            problems += placed(_check_module(source, project), path)
    return problems


def _check_module(source: str, project: Project) -> Iterator[Finding]:
    script = analyse(source, Role.BLOCK)
    if not script.parsed:
        return
    if not any(each.outcomes for each in script.returns):
        yield warning(
            "", Phrase('the module returns nothing, so scripts see nil; end it with "return" and its table')
        )
    reported = {*project.globals, "_ENV"}
    for use in script.names:
        if use.name in reported:
            continue
        if use.how == "write":
            message = Phrase(
                'this assigns the global "{name}" in the game; declare it "local"', name=use.name
            )
        elif use.name in project.modules:
            message = Phrase(
                '"{name}" is nil here, as only scripts see modules; have the script pass it in', name=use.name
            )
        else:
            continue
        reported.add(use.name)
        yield warning("", message, use.line)


def check_type(node_type: NodeType, names: Names) -> Iterator[Finding]:
    name = node_type.name
    if name.lower() in FIRST_TYPES or not name:
        yield Finding(
            "", Phrase('a type cannot be called "{name}", which is built in; choose another name', name=name)
        )
    step, other = ("test", "update") if node_type.kind is Kind.CONDITION else ("update", "test")
    if getattr(node_type, other).strip():
        yield Finding(
            other,
            Phrase(
                'a type of the kind "{kind}" has no "{other}"; call the script "{step}"',
                kind=node_type.kind,
                other=other,
                step=step,
            ),
        )
    elif (
        node_type.kind is not Kind.ACTION and not node_type.is_bound and not getattr(node_type, step).strip()
    ):
        yield Finding(
            step,
            Phrase(
                'this type needs a "{step}"; or remove all its scripts, for the game to bind it', step=step
            ),
        )
    for argument, spec in node_type.args.items():
        yield from check_declaration(f"args.{argument}", argument, spec, names.project)
    for argument in re.findall(r"\{([^{}]+)\}", node_type.caption) if node_type.args else ():
        if argument not in node_type.args:
            hint = did_you_mean(argument, node_type.args) or Phrase("; declare it, or remove it")
            yield warning(
                "caption",
                Phrase('the caption shows "{argument}", which is not an argument', argument=argument) + hint,
            )
    for field, source in type_scripts(node_type):
        yield from names.check(source, field, Site(node_type=node_type))


def _check_module_names(project: Project) -> Iterator[Finding]:
    for name in project.modules:
        if not is_name(name) or name == "_ENV":
            message = Phrase(
                'scripts could not write "{name}"; use letters, digits and _, and no Lua keyword', name=name
            )
            yield Finding(f"modules.{name}", message)
        elif name in COMMON_NAMES or name in SCOPED_NAMES:
            yield Finding(
                f"modules.{name}",
                Phrase('scripts already have a "{name}"; give the module another name', name=name),
            )


def _check_places(project: Project) -> Iterator[Finding]:
    """These matter only to the preview, so they never block an export."""
    paths = {"stubs": project.stubs} | {f"drivers.{role}": path for role, path in project.drivers.items()}
    if ".py:" in project.world:
        paths["world"] = project.world.rpartition(":")[0]
    elif project.world and world_info(project.world) is None:
        hint = did_you_mean(project.world, installed_worlds()) or Phrase(
            '; install it, or name "FILE.py:CLASS"'
        )
        yield warning("world", Phrase('no world called "{world}" is installed', world=project.world) + hint)
    for field, path in paths.items():
        if path and project.folder and not os.path.exists(find_path(project.folder, path)):  # noqa: PTH110 (never raises)
            yield warning(
                field, Phrase('there is no "{path}"; the path starts at the project\'s folder', path=path)
            )
