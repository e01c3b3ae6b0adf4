"""Writes the calls of a type that the game binds through `actions`."""

from __future__ import annotations

from treewright.compiler.lua.emitter import Emitter, args_table
from treewright.compiler.lua.scripts import STOP_CHECK, reason_reporter
from treewright.lua.lines import Origin
from treewright.nodes.code import Gives
from treewright.nodes.scripted import children_of
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind


def has_function(code: Emitter, use: NodeUse, name: str) -> str:
    """Lua for one of the binding's optional functions; false or nil if it has none."""
    table = f"_a[{code.plan.binding_slots[use.type.name] + 1}]"
    return f"{table} and {table}.{name}"


def _fetch(code: Emitter, use: NodeUse, name: str) -> None:
    """Puts that function in `_v`. In two steps, as gopher-lua miscompiles `_v = _a[n] and _a[n].f`."""
    code.out.add(f"_v = _a[{code.plan.binding_slots[use.type.name] + 1}]; _v = _v and _v.{name}")


def _call(code: Emitter, use: NodeUse, field: str, template: str, last: str = "") -> None:
    out = code.out
    out.needs.add("self")
    arguments = ["self", args_table(use), f"_a[{use.state_slot}]", "_a", *filter(None, [last])]
    outer, out.origin = out.origin, Origin(use.index, f"type.{field}")
    out.add(template.replace("...", ", ".join(arguments)))
    out.origin = outer


def _results(code: Emitter, use: NodeUse, function: str, gives: Gives = Gives.VALUE) -> str:
    call = f"{function}(...)"
    return f"{reason_reporter(use.index, gives)}{call})" if code.watched else call


def precondition(code: Emitter, use: NodeUse) -> None:
    out, state = code.out, f"_a[{use.state_slot}]"
    _fetch(code, use, "precondition")
    out.open("if _v then")
    code.when(f"not {code.mark(use)}", f"{state} = _rt.emptied({state})")
    _call(code, use, "precondition", f"_v = {_results(code, use, '_v')}")
    out.add(STOP_CHECK)
    code.trace("precondition", use, "not not _v", '"type"')
    out.turn("else")
    out.add("_v = true")
    out.close()


def on_enter(code: Emitter, use: NodeUse) -> None:
    _fetch(code, use, "on_enter")
    _call(code, use, "on_enter", "if _v then _v(...) end")
    code.out.add(STOP_CHECK)


def take_step(code: Emitter, use: NodeUse) -> None:
    function = f"_a[{code.plan.binding_slots[use.type.name]}]"
    if use.type.kind is Kind.CONDITION:
        _call(code, use, "test", f'_r = {_results(code, use, function)} and "success" or "failure"')
    else:
        children = children_of(code, use) if use.type.kind is Kind.CONTROL else ""
        _call(
            code, use, "update", f"_r = _status({_results(code, use, function, Gives.STATUS)})", last=children
        )
    code.out.add(STOP_CHECK)


def on_exit(code: Emitter, use: NodeUse) -> None:
    _fetch(code, use, "on_exit")
    _call(code, use, "on_exit", "if _v then _v(...) end", last="_e")
