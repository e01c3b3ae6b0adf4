"""Writes the calls of a type that the game binds through `actions`."""

from __future__ import annotations

from treewright.compiler.emitter import Emitter, args_table
from treewright.compiler.leaves import children_of
from treewright.compiler.scripts import STOP_CHECK
from treewright.compiler.step import Step
from treewright.compiler.writer import Origin
from treewright.nodetypes import Kind


def has_function(code: Emitter, step: Step, name: str) -> str:
    """Lua for one of the binding's optional functions; false or nil if it has none."""
    table = f"_a[{code.plan.binding_slots[step.type.name] + 1}]"
    return f"{table} and {table}.{name}"


def _call(code: Emitter, step: Step, field: str, template: str, last: str = "") -> None:
    out = code.out
    out.needs.add("self")
    arguments = ["self", args_table(step), f"_a[{step.state_slot}]", "_a", *filter(None, [last])]
    outer, out.origin = out.origin, Origin(step.index, f"type.{field}")
    out.add(template.replace("...", ", ".join(arguments)))
    out.origin = outer


def precondition(code: Emitter, step: Step) -> None:
    out, state = code.out, f"_a[{step.state_slot}]"
    out.add(f"_v = {has_function(code, step, 'precondition')}")
    out.open("if _v then")
    code.when(f"not {code.mark(step)}", f"{state} = _rt.emptied({state})")
    _call(code, step, "precondition", "_v = _v(...)")
    out.add(STOP_CHECK)
    code.trace("precondition", step, "not not _v", '"type"')
    out.turn("else")
    out.add("_v = true")
    out.close()


def on_enter(code: Emitter, step: Step) -> None:
    code.out.add(f"_v = {has_function(code, step, 'on_enter')}")
    _call(code, step, "on_enter", "if _v then _v(...) end")
    code.out.add(STOP_CHECK)


def take_step(code: Emitter, step: Step) -> None:
    function = f"_a[{code.plan.binding_slots[step.type.name]}]"
    if step.type.kind is Kind.CONDITION:
        _call(code, step, "test", f'_r = {function}(...) and "success" or "failure"')
    else:
        children = children_of(code, step) if step.type.kind is Kind.CONTROL else ""
        _call(code, step, "update", f"_r = _status({function}(...))", last=children)
    code.out.add(STOP_CHECK)


def on_exit(code: Emitter, step: Step) -> None:
    code.out.add(f"_v = {has_function(code, step, 'on_exit')}")
    _call(code, step, "on_exit", "if _v then _v(...) end", last="_e")
