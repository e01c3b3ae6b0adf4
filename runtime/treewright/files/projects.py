"""Reading and writing `treewright.json`."""

from __future__ import annotations

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from treewright.files.comments import place_comments
from treewright.files.disk import absolute
from treewright.files.enums import enum_to_json, read_enums
from treewright.files.formats import PROJECT_FORMAT, require_format, save_text
from treewright.files.json.fields import (
    LINES,
    LIST,
    NAMES,
    OBJECT,
    TEXT,
    WRONG,
    Fields,
    Shape,
    lines_to_json,
    listing,
    object_or_names,
    one_of,
    put_back,
    unread_reasons,
)
from treewright.files.json.reader import parse_with_comments
from treewright.files.json.writer import dump_json
from treewright.files.owners import owner_to_json, read_owner
from treewright.files.specs import read_specs, spec_to_json
from treewright.files.text import is_encoding, read_text
from treewright.files.translations import TYPE_WORDS, read_translations, translations_to_json
from treewright.files.tree_reader import SCRIPT_ALIASES
from treewright.model import Json
from treewright.nodetypes import Kind, NodeType
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError
from treewright.project import (
    DEFAULT_LUA,
    LUA_VERSIONS,
    PROJECT_FILE,
    Module,
    Project,
    RosterSpec,
)

TYPE_KINDS = ("action", "condition", "control")


def _take_versions(value: Json) -> Any:
    given = value if isinstance(value, list) else [value]
    versions = [str(version).lower().removeprefix("lua").strip() for version in given]
    return tuple(dict.fromkeys(versions)) if versions and set(versions) <= set(LUA_VERSIONS) else WRONG


PROJECT_SHAPES = {
    "format": TEXT,
    "name": TEXT,
    "note": LINES,
    "lua": Shape(Phrase("{choices}, or a list of those", choices=listing(LUA_VERSIONS)), _take_versions),
    "globals": NAMES,
    "modules": OBJECT,
    "nodes": NAMES,
    "annotations": NAMES,
    "stubs": TEXT,
    "owner": OBJECT,
    "events": object_or_names(""),
    "enums": OBJECT,
    "types": OBJECT,
    "rosters": OBJECT,
    "world": TEXT,
    "drivers": OBJECT,
    "settings": OBJECT,
    "presets": OBJECT,
    "export_on_save": TEXT,
    "conflicts": LIST,
    "$schema": TEXT,
}
TYPE_SHAPES = {
    "kind": one_of(TYPE_KINDS),
    "title": TEXT,
    "caption": TEXT,
    "category": TEXT,
    "icon": TEXT,
    "doc": LINES,
    "translations": OBJECT,
    "args": OBJECT,
    "precondition": LINES,
    "on_enter": LINES,
    "update": LINES,
    "test": LINES,
    "on_exit": LINES,
}
_PARAMETERS = Shape(
    Phrase("a parameter's name, or a list of them"),
    lambda value: (
        value
        if isinstance(value, str) or (isinstance(value, list) and all(isinstance(it, str) for it in value))
        else WRONG
    ),
)
ROSTER_SHAPES = {
    "file": TEXT,
    "sheet": TEXT,
    "id": TEXT,
    "tree": TEXT,
    "parent": TEXT,
    "columns": OBJECT,
    "first_row": Shape(
        Phrase("a row's number, from 1"), lambda value: value if type(value) is int and value > 0 else WRONG
    ),
    "encoding": Shape(
        Phrase("an encoding, such as gbk, big5, cp932 or cp1252"),
        lambda value: value if isinstance(value, str) and is_encoding(value) else WRONG,
    ),
}


def find_project(path: Path | str) -> Path | None:
    """The folder of the nearest project at or above the path."""
    start = absolute(path)
    # Unlike Path.is_file, this does not raise for a folder that may not be read.
    return next((each for each in (start, *start.parents) if os.path.isfile(each / PROJECT_FILE)), None)  # noqa: PTH113


def read_project(folder: Path | str) -> tuple[Project, list[Problem]]:
    path = Path(folder) / PROJECT_FILE
    return parse_project(read_text(path), str(path), Path(folder))


def parse_project(text: str, file: str = "", folder: Path | None = None) -> tuple[Project, list[Problem]]:
    data, comments = parse_with_comments(text, file)
    remarks = place_comments(data, "project", comments)
    project, problems = project_from_json(data, file, folder)
    project.note = "\n".join(filter(None, [project.note, *remarks]))
    return project, problems


def project_from_json(
    data: Json, file: str = "", folder: Path | None = None
) -> tuple[Project, list[Problem]]:
    require_format(data, PROJECT_FORMAT, file)
    project = Project(folder)
    fields = Fields(project.unread, file)
    for key, value in fields.read(data, _shapes_for(data), project.extra).items():
        if key == "modules":
            project.modules = _read_modules(fields, value)
        elif key == "enums":
            project.enums = read_enums(fields, value)
        elif key == "rosters":
            project.rosters = _read_rosters(fields, value)
        elif key == "types":
            project.types = read_types(fields, value)
        elif key == "owner":
            project.owner = read_owner(fields, value)
        elif key in ("events", "drivers", "settings"):
            setattr(project, key, fields.table(value, (key,), {"events": LINES, "drivers": TEXT}.get(key)))
        elif key == "presets":
            project.presets = fields.table(value, (key,), OBJECT)
        elif key == "$schema":
            project.extra[key] = value
        elif key != "format":
            setattr(project, key, value)
    return project, [
        Problem(reason, file=file, field=field) for field, reason in unread_reasons(project.unread)
    ]


def _shapes_for(data: dict[str, Json]) -> dict[str, Shape]:
    if "luau" not in str(data.get("lua")).lower():
        return PROJECT_SHAPES
    wanted = Phrase('"5.1" for a game on Luau, which runs exports for Lua 5.1')
    return PROJECT_SHAPES | {"lua": Shape(wanted, _take_versions)}


def _read_modules(fields: Fields, data: dict[str, Json]) -> dict[str, Module]:
    modules = {}
    for name, value in fields.named(data, ("modules",)):
        given = {"path": value} if isinstance(value, str) else value
        if not (
            type(given) is dict
            and given.keys() in ({"require"}, {"path"}, {"path", "encoding"})
            and all(each and isinstance(each, str) for each in given.values())
        ):
            forms = '{"path": "FILE", "encoding": "NAME"} or {"require": "NAME"}'
            reason = Phrase('"{name}" should be the path of a Lua file, or {forms}', name=name, forms=forms)
            fields.keep(("modules", name), value, reason)
        elif not is_encoding(given.get("encoding", "utf-8")):
            reason = Phrase(
                '"{given}" is no known encoding; try gbk, big5, cp932 or cp1252', given=given["encoding"]
            )
            fields.keep(("modules", name), value, reason)
        else:
            modules[name] = Module(**given)
    return modules


def _read_rosters(fields: Fields, data: dict[str, Json]) -> dict[str, RosterSpec]:
    rosters = {}
    for name, value in fields.named(data, ("rosters",)):
        place = ("rosters", name)
        if not (isinstance(value, dict) and value.get("file") and isinstance(value["file"], str)):
            fields.keep(place, value, Phrase('the roster "{name}" needs the "file" of its table', name=name))
            continue
        values = fields.read(value, ROSTER_SHAPES, None, place)
        values["columns"] = fields.table(values.get("columns", {}), (*place, "columns"), _PARAMETERS)
        rosters[name] = RosterSpec(**values)
    return rosters


def read_types(fields: Fields, data: dict[str, Json]) -> dict[str, NodeType]:
    types = {}
    for name, value in fields.named(data, ("types",)):
        place = ("types", name)
        if not isinstance(value, dict) or value.get("kind") not in TYPE_KINDS:
            reason = Phrase(
                'the type "{name}" needs a "kind": {choices}', name=name, choices=listing(TYPE_KINDS)
            )
            fields.keep(place, value, reason)
            continue
        extra: dict[str, Json] = {}
        values = fields.read(value, TYPE_SHAPES, extra, place, SCRIPT_ALIASES)
        values["kind"] = Kind(values["kind"])
        values["args"] = read_specs(fields, values.get("args", {}), (*place, "args"))
        values["translations"] = read_translations(fields, values.get("translations", {}), TYPE_WORDS, place)
        types[name] = NodeType(name, extra=extra, **values)
    return types


def project_to_json(project: Project) -> dict[str, Json]:
    values = {
        "name": project.name,
        "note": lines_to_json(project.note),
        "lua": [] if project.lua == (DEFAULT_LUA,) else list(project.lua),
        "globals": list(project.globals),
        "modules": {name: _module_to_json(each) for name, each in project.modules.items()},
        "stubs": project.stubs,
        "nodes": list(project.nodes),
        "annotations": list(project.annotations),
        "owner": project.owner and owner_to_json(project.owner),
        "events": project.events and {name: lines_to_json(doc) for name, doc in project.events.items()},
        "enums": {name: enum_to_json(source) for name, source in project.enums.items()},
        "types": {name: type_to_json(node_type) for name, node_type in project.types.items()},
        "rosters": {name: _roster_to_json(each) for name, each in project.rosters.items()},
        "world": project.world,
        "drivers": dict(project.drivers),
        "settings": dict(project.settings),
        "presets": dict(project.presets),
        "export_on_save": project.export_on_save,
        "conflicts": list(project.conflicts),
    }
    # An empty declaration still says "check these".
    kept = {k: v for k, v in values.items() if v or (k in ("owner", "events") and v is not None)}
    return put_back({"format": PROJECT_FORMAT} | project.extra | kept, project.unread)


def _module_to_json(module: Module) -> Json:
    if module.path and module.encoding:
        return {"path": module.path, "encoding": module.encoding}
    return module.path or {"require": module.require}


def _roster_to_json(roster: RosterSpec) -> dict[str, Json]:
    plain = asdict(RosterSpec(""))
    return {key: value for key, value in asdict(roster).items() if value != plain[key]}


def type_to_json(node_type: NodeType) -> dict[str, Json]:
    data: dict[str, Json] = {}
    for key, shape in TYPE_SHAPES.items():
        if value := getattr(node_type, key):
            if key == "args":
                data[key] = {name: spec_to_json(spec) for name, spec in value.items()}
            elif key == "translations":
                data[key] = translations_to_json(value)
            else:
                data[key] = lines_to_json(value) if shape is LINES else str(value)
    return data | node_type.extra


def dump_project(project: Project) -> str:
    return dump_json(project_to_json(project))


def save_project(project: Project, folder: Path | str | None = None) -> None:
    """Write `treewright.json` into the folder, which is the project's own unless given."""
    if (place := folder or project.folder) is None:
        raise TreeError(Phrase("this tree belongs to no project; start one with `treewright new`"))
    save_text(Path(place) / PROJECT_FILE, dump_project(project), PROJECT_FORMAT)
