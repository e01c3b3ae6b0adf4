"""The JSON export: a tree with all that it needs to run, and nothing that is only for people."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import replace

from treewright.bundle import Bundle
from treewright.enums import enum_values
from treewright.files.formats import EXPORT_FORMAT, require_format
from treewright.files.game_lua.node_files import joined, read_node_file
from treewright.files.json.fields import LINES, NAMES, WRONG, lines_to_json
from treewright.files.json.reader import Repeating
from treewright.files.projects import project_from_json, type_to_json
from treewright.files.specs import spec_to_json
from treewright.files.tree_reader import read_tree_object
from treewright.files.tree_writer import node_fields
from treewright.files.usage import node_scripts, present_nodes, tree_scripts, type_scripts, used_trees
from treewright.model import ANY_STATE, ArgSpec, Json, Node, Tree
from treewright.nodes import present_children
from treewright.nodetypes import Kind
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import FromLua, Project

_PROJECT_KEYS = ("lua", "globals", "enums", "types", "modules")


def bundle_to_json(bundle: Bundle) -> dict[str, Json]:
    """The export of a bundle that passed the checks."""
    return {"format": EXPORT_FORMAT} | _body(bundle)


def bundle_digest(bundle: Bundle) -> str:
    """Tells one version of a tree from another. Layout, notes and the project's Lua versions do not count."""
    body = _body(bundle)
    parts = ["trees", "types", "modules", *(body.keys() & {"node_files"})]
    text = json.dumps([body.get(part) for part in parts], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def bundles_to_json(bundles: Mapping[str, Bundle]) -> dict[str, Json]:
    return {"format": EXPORT_FORMAT, "exports": {name: _body(bundles[name]) for name in sorted(bundles)}}


def _body(bundle: Bundle) -> dict[str, Json]:
    project, keys = bundle.project, used_trees(bundle)
    nodes = [node for key in keys for node in present_nodes(bundle.trees[key].root, project)]
    own = project.own_types
    used = [own[name] for name in sorted({node.type for node in nodes}) if name in own]
    types = [each for each in used if not each.file]
    node_files = {each.file: project.from_lua.sources[each.file] for each in used if each.file}
    scripts = [source for node in nodes for _, source in node_scripts(node)]
    scripts += [source for key in keys for _, source in tree_scripts(bundle.trees[key])]
    scripts += [source for node_type in used for _, source in type_scripts(node_type)]
    scripts += node_files.values()
    declared = [*(each.args for each in used), *(bundle.trees[key].params for key in keys)]
    enums = sorted({spec.enum for specs in declared for spec in specs.values() if spec.enum})
    values = {
        "main": bundle.main,
        "lua": list(project.lua),
        "globals": list(project.globals),
        "modules": _modules(bundle, scripts),
        "enums": {name: list(enum_values(project, name) or ()) for name in enums},
        "types": {
            each.name: type_to_json(replace(each, args=_bare(each.args), extra={}, translations={}))
            for each in types
        },
        "node_files": {
            key: {"types": [it.name for it in used if it.file == key], "source": lines_to_json(source)}
            for key, source in node_files.items()
        },
        "trees": {key: _tree(bundle, key) for key in keys},
    }
    return {key: value for key, value in values.items() if value}


def _bare(specs: dict[str, ArgSpec]) -> dict[str, ArgSpec]:
    return {name: replace(spec, extra={}, translations={}) for name, spec in specs.items()}


def _modules(bundle: Bundle, scripts: list[str]) -> dict[str, Json]:
    """The modules that the scripts name, and those that these name in turn."""
    declared = bundle.project.modules
    used: set[str] = set()
    while scripts and declared:
        for name in declared.keys() & set(re.findall(r"\w+", scripts.pop())) - used:
            used.add(name)
            scripts.append(bundle.module_sources.get(name, ""))
    return {
        name: {"require": module.require}
        if module.require
        else {"path": module.path, "source": lines_to_json(bundle.module_sources[name])}
        for name, module in declared.items()
        if name in used
    }


def _tree(bundle: Bundle, key: str) -> dict[str, Json]:
    tree = bundle.trees[key]
    made: dict[int, dict[str, Json]] = {}
    for node in reversed(list(present_nodes(tree.root, bundle.project))):
        children = present_children(node, bundle.project.own_types)
        states = {ANY_STATE, *(child.id for child in children)} if node.transitions else set()
        transitions = [
            replace(each, extra={}, unread=[])
            for each in node.transitions
            if {each.source, each.target} <= states
        ]
        target = bundle.resolve(key, node.tree) if node.tree else ""
        made[id(node)] = node_fields(replace(node, note="", tree=target, transitions=transitions))
        if node.children:
            made[id(node)]["children"] = [made[id(child)] for child in children]
    values = {
        "name": tree.name,
        "blackboard": tree.blackboard,
        "params": {name: spec_to_json(spec) for name, spec in _bare(tree.params).items()},
        "handlers": {event: lines_to_json(script) for event, script in tree.handlers.items()},
        "always": [lines_to_json(rule) for rule in tree.always if rule.strip()],
        "root": made.get(id(tree.root)),
    }
    return {name: value for name, value in values.items() if value}


def bundle_from_json(data: Json, file: str = "", name: str | None = None) -> Bundle:
    """The export's tree. In an export of several, `name` says which."""
    bundles = bundles_from_json(data, file)
    if name is None and len(bundles) == 1:
        return next(iter(bundles.values()))
    if name not in bundles:
        names = ", ".join(bundles)
        message: str = Phrase("this export holds several trees, and one must be chosen: {names}", names=names)
        if name is not None:
            message = Phrase('this export has no tree "{name}"', name=name) + (
                did_you_mean(name, bundles) or Phrase("; it has {names}", names=names)
            )
        raise TreeError(Problem(message, file=file))
    return bundles[name]


def bundles_from_json(data: Json, file: str = "") -> dict[str, Bundle]:
    """Every tree of an export, by name."""
    require_format(data, EXPORT_FORMAT, file)
    if "exports" not in data:
        bundle = _bundle(data, file, file)
        return {bundle.tree_name(bundle.main): bundle}
    bodies = _table(data["exports"], "exports", file)
    return {name: _bundle(body, file, f"{file}[{name}]") for name, body in bodies.items()}


def _table(value: Json, field: str, file: str) -> dict[str, dict[str, Json]]:
    """Exports are written by a program, so one of the wrong shape is refused rather than patched up."""
    if isinstance(value, Repeating):
        raise TreeError(
            Problem(Phrase('the key "{key}" is given twice', key=value.repeats[0][0]), file=file, field=field)
        )
    if not value or not isinstance(value, dict) or not all(isinstance(v, dict) for v in value.values()):
        message = Phrase(
            '"{field}" should be an object that holds objects; export the tree again', field=field
        )
        raise TreeError(Problem(message, file=file, field=field))
    return value


def _bundle(data: dict[str, Json], file: str, title: str) -> Bundle:
    if isinstance(data, Repeating):
        raise TreeError(Problem(Phrase('the key "{key}" is given twice', key=data.repeats[0][0]), file=file))
    trees = {
        key: read_tree_object(tree, file) for key, tree in _table(data.get("trees"), "trees", file).items()
    }
    main = data.get("main")
    if not isinstance(main, str) or main not in trees:
        raise TreeError(
            Problem(Phrase('"main" should be one of the keys of "trees"'), file=file, field="main")
        )
    declared = {key: value for key, value in data.items() if key in _PROJECT_KEYS}
    sources = {}
    if declared.get("modules"):
        modules: dict[str, Json] = dict(_table(declared["modules"], "modules", file))
        for name, module in modules.items():
            if (source := LINES.take(module.get("source"))) is not WRONG:
                sources[name], modules[name] = source, module.get("path") or f"{name}.lua"
        declared["modules"] = modules
    project, _ = project_from_json(declared, file)
    if "node_files" in data:
        project.from_lua = _node_files(data["node_files"], file)
    for tree in trees.values():
        _mark_emptied(tree, project)
    known = ("format", "$schema", "main", "trees", "node_files", *_PROJECT_KEYS)
    problems = [
        Problem(Phrase('unknown key "{key}"', key=key) + did_you_mean(key, known), file=file, field=key)
        for key in data
        if key not in known and not key.startswith("x-")
    ]
    files = {key: title if key == main else f"{title}[{key}]" for key in trees} if file else {}
    return Bundle(main, trees, project, sources, files=files, problems=problems)


def _node_files(value: Json, file: str) -> FromLua:
    files = []
    for key, entry in _table(value, "node_files", file).items():
        source, names = LINES.take(entry.get("source")), NAMES.take(entry.get("types"))
        if source is WRONG or names is WRONG:
            message = Phrase('a node file needs its "source" and its "types"; export the tree again')
            raise TreeError(Problem(message, file=file, field=f"node_files.{key}"))
        whole = read_node_file(source, key)
        types = {name: each for name, each in whole.types.items() if name in names}
        faults = [each for each in whole.faults if each.type in ("", *names)]
        files.append(replace(whole, types=types, faults=faults))
    return joined(files)


def _mark_emptied(tree: Tree, project: Project) -> None:
    """A control node whose children were all disabled is sound; one that never had any is not."""
    for node in list(tree.walk()):
        node_type = project.node_type(node.type)
        if node_type and node_type.kind is Kind.CONTROL and not node.children:
            node.children.append(Node(f"{node.id}-disabled", "action", disabled=True))
