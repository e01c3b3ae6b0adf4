"""Writes the steps of the nodes that do the work: scripts, waits, sets and requests."""

from __future__ import annotations

from treewright.compiler.emitter import Emitter
from treewright.compiler.scripts import Gives
from treewright.compiler.step import Step
from treewright.compiler.writer import Origin
from treewright.lua.analysis import analyse
from treewright.lua.script import Role
from treewright.nodetypes import Kind


def children_of(code: Emitter, step: Step) -> str:
    """Lua for a control type's `children`."""
    for child in step.children:
        code.node_function(child)
    return f"_rt.children(_a, {step.index}, {code.table})"


def scripted(code: Emitter, step: Step, result_so_far: str) -> None:
    """An action, a condition, or a project type with scripts."""
    kind, out, names = step.type, code.out, code.names(step)
    holder, prefix = (step.node, "") if kind.builtin else (kind, "type.")
    if kind.kind is not Kind.CONDITION:
        if kind.kind is Kind.CONTROL:
            names["children"] = children_of(code, step)
        script = analyse(holder.update, Role.BLOCK)
        changes_nothing = result_so_far == "success" and script.parsed and not script.returns
        gives = Gives.NOTHING if changes_nothing else Gives.STATUS
        code.script(step, prefix + "update", holder.update, gives, names)
    elif not holder.test.strip():
        # A type with only a precondition holds when that does. A condition with no test is nil.
        out.add('_r = "failure"' if kind.builtin else '_r = "success"')
    elif code.open_if(step, prefix + "test", holder.test, names):
        out.add('_r = "success"')
        out.turn("else")
        out.add('_r = "failure"')
        out.close()
    else:
        code.script(step, prefix + "test", holder.test, Gives.VALUE, names, explains=True)
        out.add('_r = _v and "success" or "failure"')


def _wait(code: Emitter, step: Step) -> None:
    code.out.add(f'_r = {code.now()} + 1e-6 >= _k and "success" or "running"')


def _set(code: Emitter, step: Step) -> None:
    code.out.needs.add("bb")
    code.out.add(f"bb[{code.arg(step, 'key')}] = {code.arg(step, 'value')}")
    code.out.add('_r = "success"')


def _request(code: Emitter, step: Step) -> None:
    out = code.out
    outer, out.origin = out.origin, Origin(step.index, "args.name")
    out.add(f"_a:request({code.arg(step, 'name')}, {code.arg(step, 'data')})")
    out.origin = outer
    out.add('_r = "success"')


STEPS = {"wait": _wait, "set": _set, "request": _request}
