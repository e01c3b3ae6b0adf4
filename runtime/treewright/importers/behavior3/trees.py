"""Finds the trees and declarations in a behavior3 file, and follows the ids from node to node."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from treewright.importers.batch import Batch
from treewright.importers.behavior3 import adobe
from treewright.importers.behavior3.interruptions import follow_interruptions
from treewright.importers.behavior3.nodes import BUILT_IN, convert_built_in, is_redefined
from treewright.importers.draft import Draft, require_level
from treewright.importers.editor_only import without_editor_keys, without_editor_settings
from treewright.importers.namesakes import Choice, T, choose_nearest, has_same_defaults
from treewright.importers.sources import Source, in_file
from treewright.importers.values import as_list, as_name, as_number, as_object, as_text, from_text
from treewright.importers.wording import Look
from treewright.model import ArgSpec, Argument, Json, Node
from treewright.nodetypes import Kind, NodeType
from treewright.problems import Problem, TreeError

_KINDS = {"composite": Kind.CONTROL, "decorator": Kind.CONTROL, "condition": Kind.CONDITION}
_PLACEHOLDER = re.compile(r"<([^<>]+)>")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_NODE_KEYS = ("id", "name", "title", "description", "category", "display", "properties", "parameters")
_FARTHEST = 1e6


@dataclass(slots=True)
class _File:
    declared: dict[str, NodeType]
    drafts: dict[str, Draft] = field(default_factory=dict)
    is_adobe: bool = False
    # Whether it may have been written by behavior3js, which never says what wrote it.
    is_bare: bool = False


class Behavior3:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        # Trees exported one by one still name one another by id.
        self._drafts: dict[str, dict[Path, Draft]] = {}
        self._outlines: dict[Draft, object] = {}
        self._declared: dict[str, dict[Path, NodeType]] = {}

    def convert(self, source: Source) -> list[Draft]:
        data: Json = {"custom_nodes": source.data} if isinstance(source.data, list) else source.data
        project = data["data"] if isinstance(data.get("data"), dict) else data
        trees = {"": project} if "nodes" in project else {}
        for index, tree in enumerate(as_list(project.get("trees"), "trees")):
            trees[f"trees.{index}."] = as_object(tree, f"trees.{index}")
        faults: list[Problem] = []
        file = _File(_declarations([project, *trees.values()], faults))
        if faults and trees:
            raise TreeError(faults)
        self._batch.errors += in_file(TreeError(faults), source.path).problems
        file.is_bare = "" in trees and not project.keys() & {"version", "scope"}
        tables = [_node_table(tree, place) for place, tree in trees.items()]
        names = {as_text(node.get("name")) for table in tables for node in table.values()}
        file.is_adobe = adobe.is_used(names - file.declared.keys())
        self._batch.declarations += file.declared.values()
        for name, declaration in file.declared.items() if not trees else ():
            self._declared.setdefault(name, {})[source.path] = declaration
        drafts: list[Draft] = []
        for (place, tree), table in zip(trees.items(), tables, strict=True):
            title = (as_text(tree.get("title")).lstrip("+") or "tree") if len(trees) > 1 else ""
            about = as_text(data.get("description")) if tree is not data and not drafts else ""
            build = partial(self._build, file, tree, table, place, about)
            drafts.append(self._batch.begin(place, source.path, title, build))
            if "id" in tree:
                file.drafts[as_text(tree["id"])] = drafts[-1]
                self._drafts.setdefault(as_text(tree["id"]), {})[source.path] = drafts[-1]
                self._outlines[drafts[-1]] = _outline(tree, table)
        return drafts

    def _build(
        self, file: _File, data: dict[str, Json], table: dict[str, Json], place: str, about: str, draft: Draft
    ) -> None:
        names = {as_text(node.get("name")) for node in table.values()}
        trees = _choices(draft.source, self._drafts, names - file.drafts.keys())
        types = _choices(draft.source, self._declared, names - file.declared.keys())
        file = replace(
            file,
            drafts=file.drafts | {id: each.value for id, each in trees.items()},
            declared=file.declared | {name: each.value for name, each in types.items()},
        )
        tree = draft.tree
        tree.name = as_text(data.get("title"))
        tree.note = "\n".join(filter(None, [about, as_text(data.get("description"))]))
        for name, value in as_object(data.get("properties"), f"{place}properties").items():
            tree.params[name] = ArgSpec(default=draft.data(name, _read(value)))
        _TreeBuilder(draft, file, table, place).build(data)
        if not file.is_adobe:
            follow_interruptions(draft)
        for call in draft.calls:
            if choice := trees.get(draft.origins[call.node.id]):
                is_alike = partial(self._is_alike, choice.value)
                choice.note_doubt(draft, call.node, Look.WHICH_SUBTREE, call.name, is_alike)
        for use in draft.uses:
            if declared := types.get(use.name):
                agrees = partial(has_same_defaults, use.node, declared.value)
                declared.note_doubt(draft, use.node, Look.WHICH_DECLARATION, use.name, agrees)

    def _is_alike(self, one: Draft, other: Draft) -> bool:
        return self._outlines[one] == self._outlines[other]


def _choices(user: Path, defined: dict[str, dict[Path, T]], names: set[str]) -> dict[str, Choice[T]]:
    return {name: each for name in names if (each := choose_nearest(user, defined.get(name, {}).items()))}


def _outline(tree: dict[str, Json], table: dict[str, dict[str, Json]]) -> object:
    """All of a tree that bears on how it runs."""
    keys = ("name", "properties", "parameters", "child", "children")
    nodes = {id: [node.get(key) for key in keys] for id, node in table.items()}
    return tree.get("root"), tree.get("properties"), nodes


def _read(value: Argument) -> Argument:
    """Early editors write numbers as text."""
    return from_text(value) if isinstance(value, str) else value


def _node_table(tree: dict[str, Json], place: str) -> dict[str, dict[str, Json]]:
    nodes = tree.get("nodes")
    if isinstance(nodes, list):
        listed = [as_object(node, f"{place}nodes.{index}") for index, node in enumerate(nodes)]
        nodes = {as_text(node.get("id", index)): node for index, node in enumerate(listed)}
    return {
        id: as_object(node, f"{place}nodes.{id}") for id, node in as_object(nodes, f"{place}nodes").items()
    }


def _declarations(holders: list[dict[str, Json]], faults: list[Problem]) -> dict[str, NodeType]:
    declared = {}
    for holder in holders:
        for index, entry in enumerate(as_list(holder.get("custom_nodes"), "custom_nodes")):
            try:
                made = _declaration(entry, f"custom_nodes.{index}")
                declared[made.name] = made
            except TreeError as error:
                faults += error.problems
    return declared


def _declaration(entry: Json, place: str) -> NodeType:
    data = as_object(entry, place)
    name, title = as_name(data.get("name"), f"{place}.name"), as_text(data.get("title"))
    return NodeType(
        name,
        _KINDS.get(as_text(data.get("category")), Kind.ACTION),
        caption=_PLACEHOLDER.sub(r"{\1}", title) if title != name else "",
        doc=as_text(data.get("description")),
        args={key: ArgSpec("", _read(value)) for key, value in _properties(data, place).items()},
    )


def _properties(data: dict[str, Json], place: str) -> dict[str, Json]:
    early = as_object(data.get("parameters"), f"{place}.parameters")
    return early | as_object(data.get("properties"), f"{place}.properties")


class _TreeBuilder:
    def __init__(self, draft: Draft, file: _File, table: dict[str, dict[str, Json]], place: str) -> None:
        self._draft, self._file, self._table, self._place = draft, file, table, place
        self._reached: set[str] = set()
        self._above: set[str] = set()
        self._is_reversed = False

    def build(self, data: dict[str, Json]) -> None:
        draft, table = self._draft, self._table
        children = {id: self._child_ids(id) for id in table}
        has_places = "display" in data or any("display" in node for node in table.values())
        if not has_places and any(len(each) > 1 for each in children.values()):
            self._is_reversed = self._file.is_bare
            draft.note(None, Look.REVERSED if self._is_reversed else Look.MAYBE_REVERSED)
        if data.get("root") not in (None, ""):
            draft.tree.root = self._node(as_text(data["root"]))
        below = {child for each in children.values() for child in each}
        # The tops of unplugged branches first; what is left after them is on a cycle.
        for id in sorted(table, key=lambda id: id in below):
            if id not in self._reached:
                draft.tree.loose.append(self._node(id))
                draft.note(draft.tree.loose[-1], Look.UNPLUGGED)

    def _child_ids(self, id: str) -> list[str]:
        data = self._table[id]
        ids = [*as_list(data.get("children"), f"{self._place}nodes.{id}.children"), data.get("child")]
        return [as_text(each) for each in ids if each not in (None, "")]

    def _node(self, id: str) -> Node:
        draft = self._draft
        require_level(len(self._above) + 1)
        short = id[:8] if _UUID.fullmatch(id) else id
        if id not in self._table or id in self._above:
            node = draft.constant(draft.node(short, origin="Missing node"), "failure")
            draft.note(node, Look.OWN_ANCESTOR if id in self._above else Look.MISSING_CHILD, child=id)
            return node
        data = self._table[id]
        node = draft.node(short, origin=as_name(data.get("name"), f"{self._place}nodes.{id}.name"))
        display = data.get("display")
        if isinstance(display, dict) and id not in self._reached:
            x, y = as_number(display.get("x")), as_number(display.get("y"))
            if x is not None and y is not None and max(abs(x), abs(y)) < _FARTHEST:
                draft.tree.layout.positions[node.id] = (x, y)
        self._reached.add(id)
        self._above.add(id)
        ids = self._child_ids(id)
        node.children = [self._node(each) for each in (ids[::-1] if self._is_reversed else ids)]
        self._above.remove(id)
        self._convert(node, data, id)
        return node

    def _convert(self, node: Node, data: dict[str, Json], id: str) -> None:
        draft, file, name = self._draft, self._file, data["name"]
        given: dict[str, Argument] = _properties(data, f"{self._place}nodes.{id}")
        declaration = file.declared.get(name)
        title = _PLACEHOLDER.sub(lambda key: as_text(given.get(key[1], key[0])), as_text(data.get("title")))
        node.name = "" if title == name else title
        description = as_text(data.get("description"))
        node.note = "" if declaration and description == declaration.doc else description
        others = {k: v for k, v in data.items() if k not in (*_NODE_KEYS, "child", "children")}
        draft.unused(node, without_editor_keys(others))
        if not declaration:
            given = without_editor_settings(given)
        if file.is_adobe:
            given = {key: adobe.filled(draft, value) for key, value in given.items()}
        if not declaration and (
            name in file.drafts or data.get("category") == "tree" or _UUID.fullmatch(name)
        ):
            node.args = {key: draft.argument(node, key, _read(value)) for key, value in given.items()}
            draft.call(node, node.name or name, file.drafts.get(name))
        elif file.is_adobe:
            siblings = [_properties(self._table.get(each, {}), each) for each in self._child_ids(id)]
            adobe.convert(draft, node, name, title, given, siblings, declaration)
        elif name in BUILT_IN and not declaration and not is_redefined(node, name, given):
            convert_built_in(draft, node, name, given)
        else:
            kind = _KINDS.get(as_text(data.get("category")), Kind.ACTION)
            draft.bind(node, name, given, declaration=declaration, kind=kind, is_textual=True)
            if name in BUILT_IN:
                draft.note(node, Look.REDEFINED, name=name)
