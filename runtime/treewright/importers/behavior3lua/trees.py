"""Finds a behavior3lua tree's workspace, declarations and subtrees, and walks its nodes."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from treewright.files.disk import absolute
from treewright.importers.batch import Batch
from treewright.importers.behavior3lua.config import Declaration, read_config
from treewright.importers.behavior3lua.faults import Faults, changed_constants
from treewright.importers.behavior3lua.nodes import BUILT_IN, TYPESCRIPT_NODES, convert_node
from treewright.importers.behavior3lua.site import Behavior3LuaNode
from treewright.importers.draft import Draft, require_level
from treewright.importers.editor_only import without_editor_keys
from treewright.importers.namesakes import HEIGHT, Choice, choose_file, choose_nearest, note_file_doubt
from treewright.importers.node_lists import find_declarations
from treewright.importers.sources import CONFIG_FILES, Format, Source, files_in, find_file, in_file
from treewright.importers.values import as_boolean, as_list, as_name, as_object, as_text
from treewright.importers.wording import Look
from treewright.model import Json, Node
from treewright.nodetypes import Kind
from treewright.problems import TreeError

_OVERRIDDEN = ("desc", "args", "input", "output", "disabled")
_TREE_KEYS = (
    "version", "name", "desc", "root", "export", "firstid", "import", "vars", "variables", "overrides",
    "$override",
)  # fmt: skip
_NODE_KEYS = ("id", "$id", "uuid", "name", "children", "debug", "path", *_OVERRIDDEN)

Overrides = dict[str, dict[str, Json]]


@dataclass(slots=True)
class _Workspace:
    # Where a subtree's path starts, if a workspace file marks that; and where else it may, the nearest first.
    marked: list[Path]
    above: list[Path]
    declared: dict[str, Choice[Declaration]] = field(default_factory=dict)


class Behavior3Lua:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._workspaces: dict[Path, _Workspace] = {}
        self._configs: dict[Path, dict[str, Declaration]] = {}
        self._ids: dict[Path, set[str]] = {}

    def convert(self, source: Source) -> list[Draft]:
        if isinstance(source.data, list):
            self._config(source)
            return []
        if "root" in source.data:
            return [self._begin(source, {}, "")]
        if workdir := as_text(source.data.get("workdir")):
            return self._early_workspace(source, workdir)
        files = as_list(source.data.get("files"), "files")
        listed = (each.get("path") if isinstance(each, dict) else each for each in files)
        trees = (self._tree(find_file(source.path.parent, as_text(path))) for path in listed)
        self._workspace(source.path.parent)
        return [self._begin(tree, {}, "") for tree in trees if tree]

    def _early_workspace(self, source: Source, workdir: str) -> list[Draft]:
        """It names a folder of trees, often by a path on its author's machine."""
        parts = workdir.replace("\\", "/").strip("/").split("/")
        tails = ("/".join(parts[start:]) for start in range(len(parts)))
        folders = (absolute(source.path.parent / tail) for tail in tails)
        near = (each for each in folders if each.is_relative_to(source.path.parent.parent))
        folder = next((each for each in near if files_in(each, "")), None)
        trees = map(self._tree, sorted(folder.rglob("*.json")) if folder else [])
        return [self._begin(tree, {}, "") for tree in trees if tree]

    def _config(self, source: Source) -> dict[str, Declaration]:
        if source.path not in self._configs:
            entries = source.data if isinstance(source.data, list) else find_declarations(source.data)
            declared, faults = read_config(entries)
            self._configs[source.path] = declared
            self._batch.errors += in_file(TreeError(faults), source.path).problems
            self._batch.declarations += [
                it.node_type for name, it in declared.items() if name not in BUILT_IN
            ]
        return self._configs[source.path]

    def _workspace(self, folder: Path) -> _Workspace:
        if folder not in self._workspaces:
            above = [folder, *folder.parents][:HEIGHT]
            marked = [each for each in above if files_in(each, ".b3-workspace")]
            workspace = self._workspaces[folder] = _Workspace(marked[:1], above)
            configs = next(filter(None, map(self._configs_in, above)), None) or self._named_configs(folder)
            for name in {name: None for config in configs.values() for name in config}:
                found = [(path, config[name]) for path, config in configs.items() if name in config]
                workspace.declared[name] = Choice(*found[0], found[1:])
        return self._workspaces[folder]

    def _configs_in(self, folder: Path) -> dict[Path, dict[str, Declaration]]:
        """A config that cannot be read is empty, so that another workspace's does not stand in for it."""
        follow = partial(self._batch.follow, format=Format.BEHAVIOR3LUA)
        workspaces = list(filter(None, map(follow, files_in(folder, ".b3-workspace"))))
        references = [each.data.get("nodeConf") for each in workspaces if isinstance(each.data, dict)]
        referred = [find_file(folder, each) for each in references if isinstance(each, str)]
        paths = list(filter(None, referred)) or files_in(folder, *CONFIG_FILES)
        configs = {path: self._config(source) if (source := follow(path)) else {} for path in paths}
        return configs | {each.path: declared for each in workspaces if (declared := self._config(each))}

    def _named_configs(self, folder: Path) -> dict[Path, dict[str, Declaration]]:
        """The nearest of the batch's, and then those that are about as near."""
        named = [
            it for it in self._batch.named if it.format is Format.BEHAVIOR3LUA and isinstance(it.data, list)
        ]
        choice = choose_nearest(folder / "tree", [(each.path, self._config(each)) for each in named])
        return dict([(choice.path, choice.value), *choice.rivals]) if choice else {}

    def _tree(self, path: Path | None) -> Source | None:
        source = self._batch.follow(path, Format.BEHAVIOR3LUA)
        return source if source and isinstance(source.data, dict) and "root" in source.data else None

    def _choose_subtree(self, user: Source, reference: str) -> Choice[Path] | None:
        workspace = self._workspace(user.path.parent)
        return choose_file(reference, workspace.marked, workspace.above)

    def _subtree(self, user: Source, reference: str) -> Source | None:
        choice = self._choose_subtree(user, reference)
        return self._tree(choice.path if choice else None)

    def _stable_ids(self, source: Source) -> set[str]:
        """Those of a tree's nodes, and of all its subtrees' nodes."""
        if source.path not in self._ids:
            ids = self._ids[source.path] = set()
            for data in _walk(source.data["root"]):
                ids.add(_stable_id(data))
                if data.get("path") and (inner := self._subtree(source, as_text(data["path"]))):
                    ids |= self._stable_ids(inner)
        return self._ids[source.path]

    def _begin(self, source: Source, overrides: Overrides, user: str) -> Draft:
        """A subtree whose nodes the caller overrides gets a copy of its own."""
        overrides = {id: each for id, each in overrides.items() if id and id in self._stable_ids(source)}
        build = partial(self._build, source, overrides, user)
        title = f"+{user}" if overrides else ""
        return self._batch.begin(json.dumps(overrides, sort_keys=True), source.path, title, build)

    def _build(self, source: Source, outer: Overrides, user: str, draft: Draft) -> None:
        data, tree = source.data, draft.tree
        tree.name, tree.note = as_text(data.get("name")), as_text(data.get("desc"))
        if outer:
            draft.note(None, Look.OVERRIDDEN, name=source.path.name, user=user)
        others = [key for key in data if key not in _TREE_KEYS and data[key] not in (None, "", [], {})]
        kept = {key: draft.data(key, data[key]) for key in others}
        kept |= {"export": False} if data.get("export") is False else {}
        tree.extra |= {"x-behavior3lua": kept} if kept else {}
        self._declare_variables(source, draft, set())
        key = "overrides" if "overrides" in data else "$override"
        handed_on = {id: as_object(each, f"{key}.{id}") for id, each in as_object(data.get(key), key).items()}
        for stable, changes in outer.items():
            handed_on[stable] = _overridden(handed_on.get(stable, {}), changes, key)
        choices = self._workspace(source.path.parent).declared
        declared = {name: each.value for name, each in choices.items()}
        names = {as_text(node.get("name")) for node in _walk(data["root"])}
        is_typescript = bool(TYPESCRIPT_NODES & (names | declared.keys()))
        made: dict[int, Node] = {}

        def convert(value: Json, place: str, level: int) -> Node:
            require_level(level)
            item = as_object(value, place)
            item = _overridden(item, outer.get(_stable_id(item), {}), place)
            path = as_text(item.get("path"))
            name = as_name(item.get("name") or path or None, f"{place}.name")
            node = draft.node(_stable_id(item) or f"n{as_text(item.get('id'))}", origin=name)
            made[id(value)] = node
            node.disabled = bool(as_boolean(item.get("disabled")))
            _describe(node, as_text(item.get("desc")))
            unused = {key: it for key, it in without_editor_keys(item).items() if key not in _NODE_KEYS}
            draft.unused(node, unused | ({"debug": True} if item.get("debug") else {}))
            for index, child in enumerate(as_list(item.get("children"), f"{place}.children")):
                node.children.append(convert(child, f"{place}.children.{index}", level + 1))
            # A built file has the subtree pasted in already.
            if path and not node.children:
                inner = self._subtree(source, path)
                if choice := self._choose_subtree(source, path):
                    note_file_doubt(choice, draft, node, path)
                target = self._begin(inner, handed_on, user if outer else source.path.stem) if inner else None
                return draft.call(node, path.removesuffix(".json"), target)
            per_second = self._batch.options.per_second
            convert_node(
                Behavior3LuaNode(
                    draft, node, name, item, place, declared.get(name), is_typescript, per_second
                )
            )
            return node

        tree.root = convert(data["root"], "root", 1)
        for use in draft.uses:
            if chosen := choices.get(use.name):
                agrees = partial(chosen.value.agrees_on, use.node)
                chosen.note_doubt(draft, use.node, Look.WHICH_DECLARATION, use.name, agrees)
        if not is_typescript:
            # Only a parent leaves out a disabled node.
            draft.unused(tree.root, {"disabled": tree.root.disabled or None})
            tree.root.disabled = False
            self._note_faults(source, draft, made, handed_on)

    def _note_faults(self, source: Source, draft: Draft, made: dict[int, Node], overrides: Overrides) -> None:
        """`made` has the nodes by the `id()` of their data."""
        declared = self._workspace(source.path.parent).declared
        faults = Faults(
            lambda item: _overridden(item, overrides.get(_stable_id(item), {}), "overrides"),
            lambda path: inner.data["root"] if (inner := self._subtree(source, path)) else None,
            {name for name, each in declared.items() if each.value.node_type.kind is Kind.CONDITION},
        )
        for item, look in faults.find(source.data["root"]):
            # One with no type yet is the project's own.
            if made[id(item)].type:
                draft.note(made[id(item)], look)
        for item, name in changed_constants(list(_walk(source.data["root"]))):
            draft.note(made[id(item)], Look.CHANGED_CONSTANT, name=name)

    def _declare_variables(self, source: Source, draft: Draft, seen: set[Path]) -> None:
        seen.add(source.path)
        variables = as_object(source.data.get("variables"), "variables")
        for entry in as_list(variables.get("locals", source.data.get("vars")), "variables"):
            if name := as_text(entry.get("name") if isinstance(entry, dict) else entry):
                draft.variables[name] = None
                if isinstance(entry, dict) and entry.get("desc") and source.path == draft.source:
                    draft.tree.note = f"{draft.tree.note}\n{name}: {as_text(entry['desc'])}".lstrip("\n")
        for path in as_list(variables.get("imports", source.data.get("import")), "imports"):
            if (other := self._subtree(source, as_text(path))) and other.path not in seen:
                self._declare_variables(other, draft, seen)


def _describe(node: Node, description: str) -> None:
    """That editor shows a description on the card, so a short one serves as the name."""
    node.note = description
    if len(description) <= 40 and "\n" not in description:
        node.name, node.note = description, ""


def _stable_id(data: dict[str, Json]) -> str:
    return as_text(data.get("uuid") or data.get("$id"))


def _overridden(data: dict[str, Json], changes: dict[str, Json], place: str) -> dict[str, Json]:
    merged = data | {key: changes[key] for key in _OVERRIDDEN if key in changes}
    if "args" in changes:
        merged["args"] = as_object(data.get("args"), f"{place}.args") | as_object(
            changes["args"], "overrides"
        )
    return merged


def _walk(root: Json) -> Iterator[dict[str, Json]]:
    pending = [root]
    while pending:
        if isinstance(data := pending.pop(), dict):
            yield data
            pending += data["children"] if isinstance(data.get("children"), list) else []
