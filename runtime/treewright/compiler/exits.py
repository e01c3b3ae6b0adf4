"""Writes the function that runs when a node is left, whether it finished or was aborted."""

from __future__ import annotations

from treewright.compiler import bound, gates
from treewright.compiler.emitter import Emitter
from treewright.compiler.lifecycle import comment_on
from treewright.compiler.step import Step
from treewright.compiler.writer import Origin


def define_exit(code: Emitter, step: Step) -> None:
    if not (step.has_exit or (step.renews_args and step.stateful)):
        return
    node, kind = step.node, step.type
    origin = Origin(step.index)

    def run(field: str, source: str) -> None:
        # A stop() is noticed by the caller, once every part of the exit has run.
        names = code.names(step) | {"status": "_e"}
        code.scripts.run(code.out, source, Origin(step.index, field), names, may_halt=False)

    def write() -> None:
        out = code.out
        out.add(comment_on(step))
        if step.has_gate:
            gates.on_exit(code, step)
        if node.type == "state_machine" and step.keep_slot:
            out.add(f'_a[{step.keep_slot}] = _e == "aborted" and _k')
        if step.owed_slot:
            out.add(f"_a[{step.owed_slot}] = _e")
        if kind.is_bound:
            bound.on_exit(code, step)
        elif kind.on_exit.strip():
            run("type.on_exit", kind.on_exit)
        if step.owed_slot:
            out.add(f"_a[{step.owed_slot}] = false")
            out.add(f"_x[-{step.index}](_a, _e)")
        elif node.on_exit.strip():
            run("on_exit", node.on_exit)
        if step.renews_args:
            out.add(f"_a[{step.args_slot}] = false")

    code.define(f"_x[{step.index}] = function(_a, _e, _k)", origin, write, scratch="_v")
    if step.owed_slot:
        head = f"_x[-{step.index}] = function(_a, _e)"
        code.define(head, origin, lambda: run("on_exit", node.on_exit), scratch="_v")
