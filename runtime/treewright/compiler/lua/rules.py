"""Writes the trees' `always` rules, which only a debug export has."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from treewright.compiler.lua.emitter import Emitter
from treewright.compiler.plan.expansion import Plan
from treewright.files.usage import rule_scripts
from treewright.lua.analysis import analyse
from treewright.lua.lines import Lines, Origin
from treewright.lua.literals import lua_string
from treewright.lua.script import Role
from treewright.lua.values import value_source
from treewright.model import Lua
from treewright.nodes.code import Gives
from treewright.nodes.use import NodeUse, TableUse


class _Site(NamedTuple):
    """Where a rule is tested: its tree's root, the Lua for its `params`, and for when it applies."""

    root: NodeUse
    params: str
    only_if: str = ""


def has_rules(plan: Plan) -> bool:
    return any(any(rule_scripts(plan.bundle.trees[key])) for key in plan.first_uses)


def define_rules(code: Emitter) -> Lines:
    """Defines a function for each rule, and gives the list of them that support/rules.lua goes through."""

    def write(source: str, field: str, site: _Site) -> None:
        if site.only_if:
            code.out.add(f"if not {site.only_if} then return true end")
        origin = Origin(site.root.index, field)
        code.scripts.run(code.out, source, origin, {"params": site.params}, Gives.VALUE)
        code.out.add("return _v")

    table = Lines()
    table.open("_rt.rules = {")
    for key, root in code.plan.first_uses.items():
        for field, source in rule_scripts(code.plan.bundle.trees[key]):
            for place, site in enumerate(_sites(code.plan, root, source)):
                name = f"_f[{code.new_number()}]"
                code.define(f"{name} = function(_a)", Origin(), partial(write, source, field, site), "_v")
                # The key outlasts a reload, so a rule that stays false is not reported at every edit.
                texts = {"key": f"{key} {place} {source}", "field": field, "text": source.strip()}
                fields = ", ".join(f"{each} = {lua_string(text)}" for each, text in texts.items())
                table.add(f"{{ test = {name}, root = {site.root.index}, {fields} }},")
    table.close("}")
    return table


def _sites(plan: Plan, first: NodeUse, source: str) -> Iterator[_Site]:
    """Once, unless the parameters that a subtree's rule reads vary: then for each use, while it runs."""
    if first.parent is None:
        yield _Site(first, "_a.params")
        return
    access = TableUse.add(None, analyse(source, Role.VALUE), "params") or TableUse()
    users = [use for use in plan.uses if use.type.runs_tree and use.children[0].scope.key == first.scope.key]
    read = [
        {name: value for name, value in sorted(user.args.items()) if access.escapes or name in access.keys}
        for user in users
    ]
    plain = [
        "" if any(isinstance(value, Lua) for value in each.values()) else value_source(each) for each in read
    ]
    if len(set(plain)) == 1 and plain[0]:
        yield _Site(first, plain[0])
        return
    for user, params in zip(users, plain, strict=True):
        if user.slot and params:
            yield _Site(user.children[0], params, f"_a[{user.slot}]")
        elif user.slot:
            given = f"_a[{user.args_slot}]"
            yield _Site(user.children[0], given, f"(_a[{user.slot}] and {given})")
