"""Writes the function that runs when a node is left, whether it finished or was aborted."""

from __future__ import annotations

from treewright.compiler.lua import bound
from treewright.compiler.lua.emitter import Emitter
from treewright.compiler.lua.lifecycle import comment_on
from treewright.lua.lines import Origin
from treewright.nodes import behaviour_of
from treewright.nodes.use import NodeUse


def define_exit(code: Emitter, use: NodeUse) -> None:
    if not (use.has_exit or (use.renews_args and use.stateful)):
        return
    node, kind = use.node, use.type
    origin = Origin(use.index)

    def run(field: str, source: str) -> None:
        # A stop() is noticed by the caller, once every part of the exit has run.
        names = code.names(use) | {"status": "_e"}
        code.scripts.run(code.out, source, Origin(use.index, field), names, may_halt=False)

    def write() -> None:
        out = code.out
        out.add(comment_on(use))
        behaviour_of(kind).write_exit(code, use)
        if use.owed_slot:
            out.add(f"_a[{use.owed_slot}] = _e")
        if kind.is_bound:
            bound.on_exit(code, use)
        elif kind.on_exit.strip():
            run("type.on_exit", kind.on_exit)
        if use.owed_slot:
            out.add(f"_a[{use.owed_slot}] = false")
            out.add(f"_x[-{use.index}](_a, _e)")
        elif node.on_exit.strip():
            run("on_exit", node.on_exit)
        if use.renews_args:
            out.add(f"_a[{use.args_slot}] = false")

    code.define(f"_x[{use.index}] = function(_a, _e, _k)", origin, write, scratch="_v")
    if use.owed_slot:
        head = f"_x[-{use.index}] = function(_a, _e)"
        code.define(head, origin, lambda: run("on_exit", node.on_exit), scratch="_v")
