"""Writes the data of an export: what aborts, saves and error messages need to know of each node."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator

from treewright.compiler.lua.scripts import GROUP
from treewright.compiler.lua.shared import Shared
from treewright.compiler.plan.expansion import Plan
from treewright.lua.lines import Lines, Origin
from treewright.lua.literals import lua_number, lua_string
from treewright.lua.values import value_source
from treewright.model import Json, Lua, Tree
from treewright.nodes import behaviour_of
from treewright.nodes.use import NodeUse, Risk


def node_rows(plan: Plan, shared: Shared, debug: bool) -> Iterator[Lines]:
    for start in range(0, len(plan.uses), GROUP // 10):
        lines, rows = Lines(), []
        for use in plan.uses[start : start + GROUP // 10]:
            own, shape = _row(plan, use, debug)
            if shape not in shared.shapes:
                shared.shapes[shape] = len(shared.shapes) + 1
                lines.add(f"_y[{len(shared.shapes)}] = _rt.shape({{ {shape} }})")
            rows.append(f"{{ _y[{shared.shapes[shape]}], {{ {own} }} }},")
        lines.open("_rt.describe({")
        for row in rows:
            lines.add(row)
        lines.close("})")
        yield lines


def _row(plan: Plan, use: NodeUse, debug: bool) -> tuple[str, str]:
    """The fields that depend on the node's place, and its shape: those that others are likely to have too."""
    node, parent, user = use.node, use.parent, use.scope.user
    own: list[str] = []
    parts = [f"type = {lua_string(node.type)}"]
    (parts if user else own).append(f"id = {lua_string(node.id)}")
    if node.name:
        (parts if user else own).append(f"name = {lua_string(node.name)}")
    own.append(f"parent = {parent.index if parent else 0}")
    # A release does not depend on what its own file is called.
    parts.append(f"tree = {lua_string(use.scope.key if user or debug else '')}")
    if user:
        parts.append(f"use = true, tree_name = {lua_string(plan.bundle.tree_name(use.scope.key))}")
    slots = (
        ("slot", use.slot),
        ("args", use.args_slot),
        ("params", use.params_slot),
        ("state", use.state_slot),
        ("keep", use.keep_slot),
        ("order" if use.type.builtin else "children_slot", use.extra_slot),
        ("owed", use.owed_slot),
        ("done", use.done_slot),
    )
    own += [f"{name} = {slot}" for name, slot in slots if slot]
    flags = (
        ("borrows", use.borrows),
        ("marks_child", behaviour_of(use.type).marks_child),
        ("final", node.final),
        ("changes_args", use.type.runs_tree and use.args_risk is not Risk.NONE),
        ("every_tick", use.args_slot and use.evaluates_every_tick),
    )
    parts += [f"{name} = true" for name, is_set in flags if is_set]
    if node.weight != 1:
        parts.append(f"weight = {lua_number(node.weight)}")
    if use.args_slot:
        parts.append(f"signature = {_signature(use)}")
        if use.lua_args:
            parts.append(f"lua = {value_source(dict.fromkeys(use.lua_args, True))}")
    if use.params_slot:
        user, main = use.scope.user, plan.bundle.trees[plan.bundle.main]
        signature = _signature(user) if user else zlib.crc32(ascii(default_params(main)).encode())
        parts.append(f"params_signature = {signature}")
    parts += [f"{name} = {value_source(value)}" for name, value in behaviour_of(use.type).row(use).items()]
    return ", ".join(own), ", ".join(parts)


def _signature(use: NodeUse) -> int:
    """Tells a save or a reload whether the arguments have been edited."""
    sources = [(name, use.args[name].source) for name in use.lua_args]
    return zlib.crc32(ascii((value_source(_literals(use)), sources)).encode())


def as_params(plan: Plan, source: str) -> str:
    """Lua for a new table of parameters, which nodes may need to copy."""
    return f"_rt.written({source})" if plan.copies_params else source


def _literals(use: NodeUse) -> dict[str, Json]:
    return {name: value for name, value in sorted(use.args.items()) if not isinstance(value, Lua)}


def argument_tables(plan: Plan) -> Iterator[Lines]:
    """For each node, the one table that all agents only read, or a function that makes an agent's own."""
    for use in plan.uses:
        if not (use.args_slot or use.args_use):
            continue
        lines, literals = Lines(), _literals(use)
        lines.origin = Origin(use.index)
        if use.args_slot:
            source = value_source(literals)
            source = as_params(plan, source) if use.type.runs_tree else source
            lines.add(f"_c[{use.index}] = function() return {source} end")
            if use.args_risk is Risk.PASSED:
                lines.add(f"_c[-{use.index}] = _c[{use.index}]()")
        elif use.args_use:
            read = {name: value for name, value in literals.items() if name in use.args_use.keys}
            lines.add(f"_c[{use.index}] = {value_source(read)}")
        yield lines


def blackboard_defaults(plan: Plan) -> dict[str, Json]:
    """Each key's default from the outermost tree that declares it."""

    def level(key: str) -> int:
        count, user = 0, plan.first_uses[key].scope.user
        while user:
            count, user = count + 1, user.scope.user
        return count

    defaults: dict[str, Json] = {}
    for key in sorted(plan.first_uses, key=level):
        for name, value in plan.bundle.trees[key].blackboard.items():
            defaults.setdefault(name, value)
    return defaults


def default_params(tree: Tree) -> str:
    return value_source(
        {name: spec.default for name, spec in tree.params.items() if not isinstance(spec.default, Lua)}
    )


def line_map(origins: Iterable[tuple[int, Origin]], own_line: int) -> list[str]:
    """Spans of "first line, count, node, field, the script's line", as support/errors.lua reads them."""
    fields: dict[str, int] = {}
    spans: list[list[int]] = []
    for number, (node, field, line) in origins:
        if not (field or line):
            continue
        span = [number, 1, node, fields.setdefault(field, len(fields) + 1) if field else 0, line]
        last = spans[-1] if spans else None
        if (
            last
            and last[0] + last[1] == number
            and last[2:4] == span[2:4]
            and line == (last[4] and last[4] + last[1])
        ):
            last[1] += 1
        else:
            spans.append(span)
    words = [",".join(map(str, span)) for span in spans]
    rows = [" ".join(words[start : start + 6]) for start in range(0, len(words), 6)]
    anchor = f'_rt.find_lines({own_line}, function() error("") end)'
    return [anchor, f"_rt.fields = {value_source(list(fields))}", "_rt.lines = [[", *rows, "]]"]
