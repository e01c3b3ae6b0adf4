"""Assembles an export: the support code that its trees need, once, then each tree's functions and data."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from treewright.bundle import Bundle
from treewright.compiler.lua import tables
from treewright.compiler.lua.emitter import Emitter
from treewright.compiler.lua.exits import define_exit
from treewright.compiler.lua.lifecycle import write_node
from treewright.compiler.lua.node_files import embed_node_files, note_node_files
from treewright.compiler.lua.patterns import extract_patterns, set_subtrees_apart
from treewright.compiler.lua.rules import define_rules, has_rules
from treewright.compiler.lua.scripts import GROUP, Scripts
from treewright.compiler.lua.shared import Shared
from treewright.compiler.lua.sleep import define_sleep
from treewright.compiler.plan.changes import may_change_params
from treewright.compiler.plan.expansion import Plan, make_plan
from treewright.files.exports import bundle_digest
from treewright.files.formats import SIGNATURE
from treewright.lua.lines import Lines, Origin
from treewright.lua.literals import is_name, lua_comment, lua_string
from treewright.lua.values import UNPACK, value_source
from treewright.nodes import behaviour_of
from treewright.nodes.code import LAST, RETURN
from treewright.nodes.use import Risk
from treewright.nodetypes import Kind

_CORE = ("nodes", "tree")
_DEBUG_ONLY = "-- debug"
# The support code that runs once for a file. The rest runs once for each tree.
_COMMON = (
    "common", "lines", "events", "random", "packing", "bindings", "heap", "seats", "crowd", "sleep",
    "errors", "saving", "agent", "lifecycle",
)  # fmt: skip
# A string, which stays; a comment; or spaces beside a sign.
_SPARE = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|--.*| +(?=[=~<>+*/%{}()#,])|(?<=[=<>+*/%{},]) +"""
)
_TABLES = "_rt, _n, _f, _w, _x, _s, _c"
# Adds trees to a pack, and gives the body of a Lua function that makes something of them.
Writer = Callable[["Pack"], list[str]]


@dataclass(frozen=True, slots=True)
class NodeInfo:
    # The ids of the subtree nodes around it and its own, joined by "/".
    key: str
    id: str
    type: str
    name: str
    # The key of its tree in the bundle.
    tree: str
    # The index of its parent, or 0. A node's index is its place in `Export.nodes`, from 1.
    parent: int


@dataclass(frozen=True, slots=True)
class Export:
    source: str
    nodes: list[NodeInfo]
    # For each line of the source, the index of the node that it belongs to, or 0.
    line_owners: list[int]


class _TreeCode(NamedTuple):
    """One tree's share of a file, before its lines have their numbers."""

    # The texts of the support code that it needs.
    support: list[str]
    pieces: list[Lines]
    ending: Lines
    isolated: set[int]
    node_files: list[str]


class Pack:
    """The trees of one file."""

    def __init__(self, debug: bool) -> None:
        self.debug = debug
        self._plans: list[Plan] = []
        # Lua that comes after the trees, once however often it is asked for.
        self.helpers: dict[str, list[str]] = {}

    def add(self, bundle: Bundle) -> str:
        """Gives the Lua that names the tree."""
        self._plans.append(make_plan(bundle))
        return f"_trees[{len(self._plans)}]"

    def source(self, title: str, ending: Sequence[str]) -> str:
        texts = _write_file(title, self._plans, self.debug, is_lone=False).texts
        return "\n".join([*texts, *(line for each in self.helpers.values() for line in each), *ending, ""])


def compile_bundle(bundle: Bundle, debug: bool = False) -> Export:
    """The bundle must have passed the checks."""
    plan = make_plan(bundle)
    lines = _write_file(bundle.tree_name(bundle.main), [plan], debug, is_lone=True)
    return Export("\n".join(lines.texts) + "\n", _node_infos(plan), [origin.node for origin in lines.origins])


def compile_many(
    bundles: Mapping[str, Bundle], debug: bool = False, others: Mapping[str, Writer] | None = None
) -> str:
    """One file that returns a table of trees, and of any others, by name."""
    pack, texts = Pack(debug), ["return {"]
    bodies = {name: [f"return {pack.add(bundle)}"] for name, bundle in bundles.items()}
    bodies |= {name: write(pack) for name, write in (others or {}).items()}
    for name, body in bodies.items():
        texts += [f"[{lua_string(name)}] = (function()", *body, "end)(),"]
    return pack.source("A pack of trees", [*texts, "}"])


def _node_infos(plan: Plan) -> list[NodeInfo]:
    infos: list[NodeInfo] = []
    for use in plan.uses:
        node, user = use.node, use.scope.user
        key = f"{infos[user.index - 1].key}/{node.id}" if user else node.id
        parent = use.parent.index if use.parent else 0
        infos.append(NodeInfo(key, node.id, node.type, node.label, use.scope.key, parent))
    return infos


@cache
def _support_text(part: str) -> str:
    return (Path(__file__).with_name("support") / f"{part}.lua").read_text(encoding="utf-8")


def support_lines(part: str, debug: bool) -> list[str]:
    return _shipped(_support_text(part), debug)


@cache
def _shipped(text: str, debug: bool) -> list[str]:
    """Support code without its comments and needless spaces. It has no string or comment that spans lines."""
    lines = (line for line in text.splitlines() if debug or not line.endswith(_DEBUG_ONLY))
    return list(filter(None, (_SPARE.sub(lambda match: match["text"] or "", line).strip() for line in lines)))


def _write_file(title: str, plans: Sequence[Plan], debug: bool, is_lone: bool) -> Lines:
    shared = Shared()
    for plan in plans:
        note_node_files(plan, shared)
    set_subtrees_apart(plans)
    trees = [_write_tree(plan, shared, debug) for plan in plans]
    out = Lines()
    out.add_plain([lua_comment(title), SIGNATURE, '-- The support code comes first; search for "The tree."'])
    out.add_plain(_linter_lines(plans))
    starts = _write_isolated(out, shared.isolated)
    optional = _write_support(out, trees, debug)
    if not is_lone:
        out.add("local _trees, _p = {}, {}")
    borrowed = _write_patterns(out, plans, trees)
    for number, tree in enumerate(trees, 1):
        if not is_lone:
            out.add(f"_trees[{number}] = (function()")
        wanted = ", ".join(f"[{optional[text]}] = true" for text in tree.support if text in optional)
        out.add(f"local {_TABLES} = {', '.join('{}' for _ in _TABLES.split())}")
        out.add(f"_support({_TABLES}{f', {{ {wanted} }}' if optional else ''})")
        origins = [
            each
            for place in sorted(tree.isolated)
            for each in enumerate(shared.isolated[place].origins, starts[place])
        ]
        origins += borrowed[number - 1]
        start = len(out.texts)
        _write_grouped(out, tree.pieces)
        out.extend(tree.ending)
        origins += enumerate(out.origins[start:], start + 1)
        out.add_plain([*tables.line_map(origins, len(out.texts) + 1), *tree.node_files, "return _rt.Tree"])
        if not is_lone:
            out.add("end)()")
    return out


def _write_patterns(
    out: Lines, plans: Sequence[Plan], trees: Sequence[_TreeCode]
) -> list[list[tuple[int, Origin]]]:
    """Gives each tree the numbered lines that it uses."""
    borrowed: list[list[tuple[int, Origin]]] = [[] for _ in trees]
    patterns = extract_patterns(plans, [tree.pieces for tree in trees], _TABLES)
    for start in range(0, len(patterns), GROUP):
        out.add("do local function _define()")
        for pattern in patterns[start : start + GROUP]:
            for tree, origins in pattern.origins.items():
                borrowed[tree] += enumerate(origins, len(out.texts) + 1)
            out.add_plain(pattern.texts)
        out.add("end _define() end")
    return borrowed


def _linter_lines(plans: Sequence[Plan]) -> list[str]:
    """Matters of style are nothing to mend in a generated file. luacheck still reports unknown globals."""
    names = sorted({name for plan in plans for name in plan.bundle.project.globals if is_name(name)})
    known = f", globals {' '.join(names)}" if names else ""
    return [f"-- luacheck: ignore 2 3 4 5 6{known}", "---@diagnostic disable"]


def _write_support(out: Lines, trees: Sequence[_TreeCode], debug: bool) -> dict[str, int]:
    """Trees share its bytecode, as each calls one function. Numbers the parts that only some of them need."""
    users = Counter(text for tree in trees for text in tree.support)
    optional = {text: number for number, text in enumerate(users, 1) if users[text] < len(trees)}
    out.add('local SUCCESS, FAILURE, RUNNING = "success", "failure", "running"')
    out.add("local _m, _y, _status, _support = {}, {}, nil, nil")
    # Whether any agent has called stop() in its tick, or was ever carried: cheaper than asking each.
    out.add("local _stopping, _carrying = false, false")
    out.add("do")
    for part in _COMMON:
        out.add_plain(support_lines(part, debug))
    out.add(f"function _support({_TABLES}, _wanted)")
    for text in users:
        lines = _shipped(text, debug)
        out.add_plain([f"if _wanted[{optional[text]}] then", *lines, "end"] if text in optional else lines)
    out.add_plain(
        [
            "end",
            "end",
            "",
            "-- The tree. _a is the agent, _r the last node's result, _v the last script's value, and _k a",
            "-- node's mark: false unless it is live, and then its current child, deadline or count.",
            "-- _carried has the marks of nodes that are live only because a reload or restore left them so.",
        ]
    )
    return optional


def _write_tree(plan: Plan, shared: Shared, debug: bool) -> _TreeCode:
    project, sources = plan.bundle.project, plan.bundle.module_sources
    modules = {
        name: (project.folder, name, it.require, sources.get(name)) for name, it in project.modules.items()
    }
    scripts = Scripts(modules, shared)
    pieces = _write_functions(plan, scripts, debug)
    pieces += [*scripts.functions, *tables.argument_tables(plan), *tables.node_rows(plan, shared, debug)]
    node_files = embed_node_files(plan, scripts)
    ending = _write_settings(plan, scripts, debug)
    support = [_support_text(part) for part in _support_parts(plan, [*pieces, ending], debug)]
    support += filter(None, dict.fromkeys(behaviour_of(use.type).support(use) for use in plan.uses))
    return _TreeCode(support, pieces, ending, scripts.isolated, node_files)


def _support_parts(plan: Plan, pieces: Sequence[Lines], debug: bool) -> list[str]:
    wanted = {
        "arguments": plan.copies_params or any(use.args_risk is Risk.PASSED for use in plan.uses),
        "choosing": any(use.type.builtin and use.extra_slot for use in plan.uses),
        "control": any(use.type.kind is Kind.CONTROL and not use.type.builtin for use in plan.uses),
        # The line map may need it too, when a tree has very many differently named fields.
        "unpack": any(UNPACK in text for piece in pieces for text in piece.texts)
        or len({origin.field for piece in pieces for origin in piece.origins}) > GROUP // 2,
        "node_files": any(use.type.file for use in plan.uses),
        "trace": debug,
        "rules": debug and has_rules(plan),
    }
    return [*_CORE, *(part for part, is_wanted in wanted.items() if is_wanted)]


def _write_isolated(out: Lines, definitions: Sequence[Lines]) -> list[int]:
    """Gives the number of each one's first line."""
    starts: list[int] = []
    if not definitions:
        return starts
    out.add("-- Modules and scripts that must not see this file's own names.")
    out.add("local _o = {")
    for start in range(0, len(definitions), GROUP):
        out.add("(function() return {")
        for definition in definitions[start : start + GROUP]:
            starts.append(len(out.texts) + 1)
            out.extend(definition)
        out.add("} end)(),")
    out.add("}")
    return starts


def _write_grouped(out: Lines, pieces: Sequence[Lines]) -> None:
    """One function may hold only so many constants, so a large tree is defined in several."""
    per_group = GROUP // 10
    is_large = len(pieces) > per_group and sum(len(piece.texts) for piece in pieces) > 10 * GROUP
    for start in range(0, len(pieces), per_group):
        if is_large:
            out.add("do local function _define()")
        for piece in pieces[start : start + per_group]:
            out.extend(piece)
        if is_large:
            out.add("end _define() end")


def _write_functions(plan: Plan, scripts: Scripts, debug: bool) -> list[Lines]:
    plain = Emitter(plan, scripts, write_node, watched=False)
    handlers = _define_handlers(plain)
    _define_root(plain, bool(handlers))
    for use in plan.uses:
        define_exit(plain, use)
    rules = [define_rules(plain)] if debug and has_rules(plan) else []
    # A rule may turn false in any tick, so an agent that has one does not sleep.
    pieces = plain.finish() + (rules or define_sleep(plain))
    if handlers:
        pieces.append(table := Lines())
        table.add(f"_rt.handlers = {value_source(handlers)}")
    if debug:
        watched = Emitter(plan, scripts, write_node, watched=True)
        _define_root(watched, bool(handlers))
        pieces += watched.finish()
    return pieces


def _define_root(code: Emitter, has_handlers: bool) -> None:
    def write() -> None:
        out = code.out
        code.inline(code.plan.uses[0], LAST)
        out.add(RETURN)
        # The tick passes `_carried` when there is any, so that other ticks need not look for it.
        out.needs.discard("_carried")
        starts = (behaviour_of(use.type).before_root(use) for use in code.plan.uses)
        out.first += filter(None, dict.fromkeys(starts))
        # Handlers run before the agent's values are read, as any other function would.
        if has_handlers:
            out.first.append("if _a.seen then _rt.handle(_a, _rt.handlers) end")

    code.define(f"{code.table}[1] = function(_a, _carried)", Origin(), write)


def _define_handlers(code: Emitter) -> dict[str, list[int]]:
    """For each event, the numbers of the functions that handle it, in order."""
    handlers: dict[str, list[int]] = {}

    def write(source: str, origin: Origin, params: str) -> None:
        code.out.add(lua_comment(origin.field))
        code.scripts.run(code.out, source, origin, {"params": params, "data": "_e"})

    for key, root in code.plan.first_uses.items():
        tree = code.plan.bundle.trees[key]
        for event, source in tree.handlers.items():
            if root.parent:
                params = tables.default_params(tree)
            else:
                changes = may_change_params(source, tree, code.plan.bundle.row_tables)
                params = "_rt.own_params(_a.params)" if changes else "_a.params"
            number = code.new_number()
            handlers.setdefault(event, []).append(number)
            writer = partial(write, source, Origin(root.index, f"handlers.{event}"), params)
            code.define(f"_f[{number}] = function(_a, _e)", Origin(), writer, scratch="_v")
    return handlers


def _write_settings(plan: Plan, scripts: Scripts, debug: bool) -> Lines:
    bundle, out = plan.bundle, Lines()
    for name, number in scripts.used_modules.items():
        module = bundle.project.modules[name]
        if module.require:
            value = f"require({lua_string(module.require)})"
        else:
            source = bundle.module_sources[name]
            source = "--" + source if source.startswith("#") else source
            chunk = scripts.isolate("function(...)", source, False, f"modules.{name}")
            value = f"{chunk}({lua_string(name)})"
        if number not in scripts.shared.loaded:
            scripts.shared.loaded.add(number)
            out.add(f"_m[{number}] = {value}")
    types = bundle.project.own_types
    bound = {name: str(types[name].kind) for name in plan.binding_slots if not types[name].file}
    out.add(
        f"_rt.Tree.name, _rt.Tree.bound = {lua_string(bundle.tree_name(bundle.main))}, {value_source(bound)}"
    )
    out.add(f"_rt.slots, _rt.binding_slots = {plan.slots}, {value_source(plan.binding_slots)}")
    out.add(f"function _rt.blackboard() return {value_source(tables.blackboard_defaults(plan))} end")
    if "params" in scripts.used_names:
        params = tables.as_params(plan, tables.default_params(bundle.trees[bundle.main]))
        out.add(f"function _rt.params() return {params} end")
    if "shared" in scripts.used_names:
        out.add("_rt.uses_shared = true")
    root = "_rt.with_rules({}[1], _rt.rules)" if debug and has_rules(plan) else "{}[1]"
    out.add(f"_rt.start({root.format('_f')})")
    if debug:
        out.add(f"_rt.start_watched({root.format('_w')})")
        out.add(f'_rt.Tree.digest = "{bundle_digest(bundle)}"')
    return out
