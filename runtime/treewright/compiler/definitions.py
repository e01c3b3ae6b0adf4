"""Describes exports in LuaLS annotations, so that a programmer's editor can complete and check their use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from treewright.bundle import Bundle
from treewright.compiler.roster import RosterData
from treewright.enums import enum_sources, enum_values
from treewright.lua.literals import is_name, lua_comment
from treewright.model import TREE_SUFFIX, ArgSpec, Argument, Json, Tree
from treewright.nodetypes import Kind, NodeType, show_argument
from treewright.project import Project

DEFINITIONS_FILE = "treewright.d.lua"
HEADER = "---@meta\n-- Definitions written by Treewright. Export them again, instead of editing this file.\n"
_TYPES = {"key": "string", "choice": "any"}
_TYPES_OF_VALUES = {bool: "boolean", int: "number", float: "number", str: "string"}
# A text with one of these is not read back as it was written, or changes the meaning of its line.
_UNQUOTABLE = re.compile(r"""["\\]|^['`]""")
_SCOPES = ("public", "protected", "private", "package")


def compile_definitions(trees: Mapping[str, Bundle], rosters: Iterable[RosterData]) -> str:
    """`trees` are by the names of their exports. They may have errors."""
    out = _Definitions()
    for name, bundle in sorted(trees.items()):
        out.tree(name, bundle)
    for roster in rosters:
        out.roster(roster)
    common = (Path(__file__).with_name("support") / "definitions.lua").read_text(encoding="utf-8")
    return "\n".join([HEADER, common, *out.blocks])


class _Definitions:
    def __init__(self) -> None:
        self.blocks: list[str] = []
        self._taken: set[str] = set()
        # The names given so far, by the folder of the project and the name or key there.
        self._enums: dict[tuple[Path | None, str], str] = {}
        self._bindings: dict[tuple[Path | None, str], str] = {}
        self._trees: dict[tuple[Path | None, str], tuple[str, str]] = {}

    def _name(self, group: str, text: str) -> str:
        stem = ".".join([group, *(re.sub(r"\W", "_", part) or "_" for part in text.split("/"))])
        name, number = stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name)
        return name

    def _class(self, name: str, fields: Iterable[str], parent: str = "", doc: str = "") -> str:
        head = [f"---{_doc(doc)}"] if _doc(doc) else []
        head.append(f"---@class {name}" + (f": {parent}" if parent else ""))
        self.blocks.append("\n".join([*head, *filter(None, fields), ""]))
        return name

    def _declare_enums(self, project: Project) -> None:
        for enum in enum_sources(project):
            if (project.folder, enum) not in self._enums:
                name = self._enums[project.folder, enum] = self._name("enums", enum)
                self.blocks.append(f"---@alias {name} {_union(enum_values(project, enum) or ())}\n")

    def _spec(self, name: str, spec: ArgSpec, project: Project, is_optional: bool) -> str:
        kind = _TYPES.get(spec.type, spec.type if spec.type.isalpha() else "any")
        if spec.enum or spec.choices:
            kind = self._enums.get((project.folder, spec.enum)) or _union(spec.choices)
        if spec.many:
            kind = f"({kind})[]" if "|" in kind else f"{kind}[]"
        return _field(name, kind, _with_default(spec.doc, spec.default), is_optional)

    def tree(self, export: str, bundle: Bundle) -> str:
        project, main = bundle.project, bundle.trees[bundle.main]
        self._declare_enums(project)
        name = self._name("trees", export)
        trees, bound = _reached(bundle)

        def part(title: str, fields: Iterable[str], parent: str = "") -> str:
            return self._class(self._name(name, title), fields, parent)

        params = part("Params", [self._spec(key, spec, project, True) for key, spec in main.params.items()])
        defaults = {key: value for tree in reversed(trees) for key, value in tree.blackboard.items()}
        keys = [(key, _type_of(value), _with_default("", value)) for key, value in defaults.items()]
        # Scripts may make keys of their own.
        board = part("Blackboard", [*(_field(*key) for key in keys), "---@field [any] any"])
        given = part("Keys", [_field(*key, is_optional=True) for key in keys])
        agent = part("Agent", [_field("bb", board)], "treewright.Agent")
        actions = part(
            "Actions", [_field(each.name, self._binding(each, project), each.doc) for each in bound]
        )
        options = part(
            "Options",
            [
                _field("params", params, "Values in place of the tree's defaults.", True),
                _field("blackboard", given, "Values in place of the blackboard's defaults.", True),
                _field("actions", actions, "The node types that the game binds.", not bound),
            ],
            "treewright.Options",
        )
        new = f"fun(owner: {_owner(project)}, options{'' if bound else '?'}: {options}): {agent}"
        self._trees.setdefault((project.folder, bundle.main), (name, params))
        return self._class(name, [_field("new", new)], "treewright.Tree", main.note or main.name)

    def _binding(self, kind: NodeType, project: Project) -> str:
        if (project.folder, kind.name) in self._bindings:
            return self._bindings[project.folder, kind.name]
        name = self._name("bindings", kind.name)
        fields = [
            self._spec(key, spec, project, spec.default is None and not spec.required)
            for key, spec in kind.args.items()
        ]
        args = self._class(self._name(name, "Args"), fields or ["---@field [string] any"])
        given = f"self: {_owner(project)}, args: {args}, state: table, agent: treewright.Agent"
        children = ", children: treewright.Children" if kind.kind is Kind.CONTROL else ""
        step = self._name(name, "Step")
        self.blocks.append(f"---@alias {step} fun({given}{children}): ...\n")
        functions = {
            "precondition": f"fun({given}): ...",
            "on_enter": f"fun({given})",
            **dict.fromkeys(("behavior", "behaviour", "update", "test"), step),
            "on_exit": f'fun({given}, status: "success"|"failure"|"aborted")',
        }
        self._class(name, [_field(key, each, "", True) for key, each in functions.items()], doc=kind.doc)
        self._bindings[project.folder, kind.name] = f"{step}|{name}"
        return f"{step}|{name}"

    def roster(self, roster: RosterData) -> None:
        name = self._name("rosters", roster.name)
        rows = {}
        for key, bundle in sorted(roster.bundles.items()):
            stem = key.removesuffix(TREE_SUFFIX)
            if (bundle.project.folder, key) not in self._trees:
                self.tree(stem, bundle)
            tree, params = self._trees[bundle.project.folder, key]
            rows[key] = self._class(
                self._name(name, stem), [_field("params", params), _field("tree", tree)], tree
            )
        # Numbered rows can be thousands, and are looked up by a variable, so only named ones are listed.
        fields = [
            _field(row, rows[key]) for row, key, _ in roster.rows if isinstance(row, str) and key in rows
        ]
        any_row = "|".join(rows.values()) or "treewright.Tree"
        self._class(name, [*fields, f"---@field [integer|string] {any_row}"])


def _reached(bundle: Bundle) -> tuple[list[Tree], list[NodeType]]:
    """The trees that run, outermost first, and the types in them that the game must bind."""
    keys, bound = [bundle.main], {}
    for key in keys:
        nodes = [root] if (root := bundle.trees[key].root) else []
        for node in nodes:
            if node.disabled or (kind := bundle.project.node_type(node.type)) is None:
                continue
            nodes += node.children
            if kind.is_bound and not kind.file:
                bound[kind.name] = kind
            elif kind.runs_tree and (used := bundle.resolve(key, node.tree)) in bundle.trees.keys() - keys:
                keys.append(used)
    return [bundle.trees[key] for key in keys], [bound[name] for name in sorted(bound)]


def _owner(project: Project) -> str:
    name = project.owner.class_name if project.owner else ""
    return name if re.fullmatch(r"\w[\w.-]*", name) else "any"


def _field(name: str, kind: str, doc: str = "", is_optional: bool = False) -> str:
    """Empty for a name that annotations cannot spell."""
    key = name if is_name(name) else f"[{_literal(name)}]"
    if key == "[string]":
        return ""
    scope = "public " if name in _SCOPES else ""
    return f"---@field {scope}{key}{'?' if is_optional else ''} {kind}" + (_doc(doc) and f" #{_doc(doc)}")


def _doc(text: str) -> str:
    """On one line after a space. It can start no annotation, nor a fence that would hide those below."""
    line = lua_comment(" ".join(text.split())).removeprefix("--")
    return re.sub(r"^ (?=[@|`~])", r" \\", line)


def _with_default(doc: str, default: Argument) -> str:
    return f"{doc} Default: {show_argument(default)}" if isinstance(default, int | float | str) else doc


def _type_of(value: Json) -> str:
    # `false` often stands for "no target yet".
    return "any" if value is False else _TYPES_OF_VALUES.get(type(value), "any")


def _literal(value: Json) -> str:
    if isinstance(value, str):
        return f'"{value}"' if value.isprintable() and not _UNQUOTABLE.search(value) else "string"
    if isinstance(value, int):
        return str(value).lower()
    return _type_of(value)


def _union(values: Iterable[Json]) -> str:
    return "|".join(dict.fromkeys(map(_literal, values))) or "any"
