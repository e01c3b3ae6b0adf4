"""Writes what every node shares: precondition, arguments, gate, entry, and leaving."""

from __future__ import annotations

from collections.abc import Callable

from treewright.compiler import bound, composites, gates, leaves, machines
from treewright.compiler.emitter import Emitter, Handover
from treewright.compiler.scripts import STOP_CHECK, Gives
from treewright.compiler.step import Risk, Step
from treewright.compiler.takeover import make_way
from treewright.compiler.values import value_source
from treewright.compiler.writer import Origin
from treewright.lua.literals import lua_comment, lua_index
from treewright.nodetypes import Kind

_STEPS: dict[str, Callable[[Emitter, Step], None]] = leaves.STEPS | composites.STEPS | machines.STEPS
_LUA_TYPES = {
    "number": "number",
    "integer": "number",
    "string": "string",
    "key": "string",
    "choice": "string",
}


def comment_on(step: Step) -> str:
    node = step.node
    return lua_comment(f"{node.name} [{node.type} {node.id}]" if node.name else f"[{node.type} {node.id}]")


def write_node(code: Emitter, step: Step, handover: Handover) -> None:
    out = code.out
    out.add(comment_on(step))
    code.copy_params(step)
    if handover.is_admitted:
        _write_admitted(code, step, handover)
        return
    if code.watched:
        out.needs.add("_h")
        out.add(f'_r = _h(_a, "visit", {step.index})')
        out.open('if _r == "success" or _r == "failure" then')
        out.add(f'_rt.abort(_a, {step.index}, {step.index}, "forced")')
        out.turn("else")
    if step.node.precondition.strip():
        _open_precondition(code, step, "precondition", step.node.precondition, code.names(step, inner=False))
        _write_admitted(code, step, handover)
        _close_precondition(code, step, handover)
    elif _declares_locals(step):
        out.open("do")
        _write_admitted(code, step, handover)
        out.close()
    else:
        _write_admitted(code, step, handover)
    if code.watched:
        out.close()
        code.trace("result", step, "_r")


def _declares_locals(step: Step) -> bool:
    return _keeps_mark(step) or bool(step.lua_args) or step.node.type == "parallel"


def _keeps_mark(step: Step) -> bool:
    """Whether its code reads its mark into `_k`."""
    if step.borrows:
        return False
    if step.stateful and (step.children or step.has_exit or step.type.kind is Kind.CONTROL):
        return True
    return _has_entry_work(step)


def _has_entry_work(step: Step) -> bool:
    scripts = step.node.on_enter + step.type.on_enter
    return bool(step.has_gate or step.state_slot or step.node.type == "wait" or scripts.strip())


def _open_precondition(code: Emitter, step: Step, field: str, source: str, names: dict[str, str]) -> None:
    out = code.out
    if code.open_if(step, field, source, names, unless="" if step.node.recheck else code.mark(step)):
        return
    if not step.node.recheck:
        out.add(f"_v = {code.mark(step)}")
        out.open("if not _v then")
    if source:
        code.script(step, field, source, Gives.VALUE, names, explains=True)
    else:
        bound.precondition(code, step)
    if code.watched and source:
        code.trace("precondition", step, "not not _v", *(['"type"'] if field != "precondition" else []))
    if not step.node.recheck:
        out.close()
    out.open("if _v then")


def _close_precondition(code: Emitter, step: Step, handover: Handover) -> None:
    may_be_live = step.stateful and step.node.recheck
    if may_be_live or handover.result != "failure":
        code.out.turn("else")
    if may_be_live:
        abort = f'_rt.abort(_a, {step.index}, {step.index}, "precondition")'
        code.when(handover.may_be_live or code.mark(step), abort)
    if handover.result != "failure":
        code.out.add('_r = "failure"')
    code.out.close()


def _write_admitted(code: Emitter, step: Step, handover: Handover) -> None:
    """Write all that follows the node's own precondition."""
    out, kind = code.out, step.type
    _evaluate_arguments(code, step)
    has_type_precondition = kind.is_bound or bool(kind.precondition.strip())
    if has_type_precondition:
        names = code.names(step)
        if "state" in names:
            names["state"] = f"{code.mark(step)} and {names['state']} or {{}}"
        _open_precondition(
            code, step, "type.precondition", kind.precondition.strip() and kind.precondition, names
        )
    keeps_mark = _keeps_mark(step)
    if keeps_mark:
        out.add(f"local _k = {code.mark(step)}")
    if step.has_gate:
        gates.open_gate(code, step)
    if keeps_mark:
        out.open("if not _k then")
        _enter(code, step)
        out.close()
    elif code.watched:
        out.open(f"if not ({code.mark(step)}) then")
        code.trace("enter", step)
        out.close()
    results = code.possible(step.results)
    if kind.is_bound:
        bound.take_step(code, step)
    elif kind.name in ("selector", "sequence"):
        if composites.line(code, step, handover):
            results -= {"running"}
    elif kind.name in _STEPS:
        _STEPS[kind.name](code, step)
    else:
        leaves.scripted(code, step, handover.result)
    if kind.kind is Kind.CONTROL and not kind.builtin:
        out.add(f"_rt.mend_children(_a, {step.index})")
    _leave(code, step, results, keeps_mark, handover.if_running if "running" in results else ())
    if step.has_gate:
        gates.close_gate(code, step)
    if has_type_precondition:
        _close_precondition(code, step, handover)


def _has_usable_args(code: Emitter, step: Step) -> str:
    """Lua for whether the agent's table is this entry's, or else still as it was written."""
    table = f"_a[{step.args_slot}]"
    if step.args_risk is Risk.NONE:
        return table
    if step.args_risk is Risk.CHANGED:
        return f"({code.mark(step)} and {table})"
    count = sum(value is not None for value in step.args.values()) - len(step.lua_args)
    lua = f", _n[{step.index}].lua" if step.lua_args else ""
    return f"({table} and ({code.mark(step)} or _rt.intact({table}, _c[-{step.index}], {count}{lua})))"


def _evaluate_arguments(code: Emitter, step: Step) -> None:
    out = code.out
    table = f"_a[{step.args_slot}]"
    is_once = bool(step.lua_args and step.args_slot) and not step.evaluates_every_tick
    if is_once:
        out.open(f"if not ({code.mark(step)} and {table}) then")
    if step.args_slot:
        code.when(f"not {_has_usable_args(code, step)}", f"{table} = _c[{step.index}]()")

    def evaluate(name: str) -> None:
        field = f"args.{name}"
        code.script(step, field, step.args[name].source, Gives.VALUE, code.names(step, inner=False))
        if step.type.builtin and name in step.type.args:
            _check_argument(code, step, name)
        if step.node.type == "subtree" and step.params_slot and (levels := step.args[name].source.count("{")):
            code.out.add(f"_rt.wrapper(_v, {levels})")
        code.out.add(f"{lua_index(table, name)} = _v" if step.args_slot else f"local _{name} = _v")

    code.each(step.lua_args, evaluate, "_r")
    if is_once:
        out.close()


def _check_argument(code: Emitter, step: Step, name: str) -> None:
    spec, out = step.type.args[name], code.out
    if spec.default is not None:
        code.when("_v == nil", f"_v = {value_source(spec.default)}")
    if spec.type in _LUA_TYPES:
        choices = f", {value_source(dict.fromkeys(spec.choices, True))}" if spec.choices else ""
        outer, out.origin = out.origin, Origin(step.index, f"args.{name}")
        is_optional = spec.default is None and not spec.required
        code.when("_v ~= nil" if is_optional else "", f'_rt.expect(_v, "{_LUA_TYPES[spec.type]}"{choices})')
        out.origin = outer


def _enter(code: Emitter, step: Step) -> None:
    out, node, kind = code.out, step.node, step.type
    if (node.on_enter + kind.on_enter).strip():
        make_way(code, step)
    elif kind.is_bound:
        make_way(code, step, bound.has_function(code, step, "on_enter"))
    elif node.type == "on_event" and step.args["into"]:
        make_way(code, step, code.arg(step, "into") if "into" in step.lua_args else "")
    if step.state_slot:
        _renew_state(code, step)
    if step.stateful:
        out.add(f"_k = {_first_mark(code, step)}")
        out.add(f"_a[{step.slot}] = _k")
    code.trace("enter", step)
    if step.has_gate:
        gates.on_entry(code, step)
    if node.type == "parallel" and step.children:
        first, last = step.children[0].done_slot, step.children[-1].done_slot
        out.add(f"for _i = {first}, {last} do _a[_i] = false end")
    if node.on_enter.strip():
        code.script(step, "on_enter", node.on_enter)
    if kind.on_enter.strip():
        code.script(step, "type.on_enter", kind.on_enter)
    elif kind.is_bound:
        bound.on_enter(code, step)


def _first_mark(code: Emitter, step: Step) -> str:
    if step.node.type in ("wait", "timeout"):
        return f"{code.now()} + {code.arg(step, 'seconds')}"
    return machines.first_state(code, step) if step.node.type == "state_machine" else "0"


def _renew_state(code: Emitter, step: Step) -> None:
    """Empty the last entry's table if nothing can have kept it; else make a new one."""
    state, use = f"_a[{step.state_slot}]", step.state_use
    assert use is not None
    if step.type.is_bound and step.type.kind is Kind.CONDITION:
        code.out.add(f"{state} = _rt.emptied({state})")
    elif use.escapes or len(use.keys) > 8:
        code.out.add(f"{state} = {{}}")
    else:
        emptying = " ".join(f"{lua_index('_v', key)} = nil" for key in sorted(use.keys))
        code.out.add(f"_v = {state}")
        code.out.add(f"if _v then {emptying} else {state} = {{}} end")


def _leave(
    code: Emitter, step: Step, results: frozenset[str], keeps_mark: bool, if_running: tuple[str, ...]
) -> None:
    out = code.out
    is_marked = step.stateful and not step.borrows
    if is_marked and not keeps_mark:
        mark = "true" if results == {"running"} else '_r == "running"'
        out.add(f"_a[{step.slot}] = {mark}")
    is_marked &= keeps_mark
    if results == {"running"} or not (is_marked or step.has_gate or step.renews_args):
        code.when_running(if_running, is_sure=results == {"running"})
        return
    if "running" in results:
        out.open('if _r ~= "running" then')
    if is_marked:
        composites.abort_leftovers(code, step)
        out.add(f"_a[{step.slot}] = false")
    if step.has_gate:
        gates.on_finish(code, step)
    if step.has_exit:
        only_bound = step.type.is_bound and not step.node.on_exit.strip()
        test = bound.has_function(code, step, "on_exit") if only_bound else ""
        code.when(test, f"_x[{step.index}](_a, _r, _k)")
        out.add(STOP_CHECK)
    elif step.renews_args:
        out.add(f"_a[{step.args_slot}] = false")
    if if_running:
        out.turn("else")
        for statement in if_running:
            out.add(statement)
    if "running" in results:
        out.close()
