"""Writes what every node shares: precondition, arguments, gate, entry, and leaving."""

from __future__ import annotations

from treewright.compiler.lua import bound
from treewright.compiler.lua.emitter import Emitter
from treewright.compiler.lua.scripts import STOP_CHECK
from treewright.compiler.plan.steady import is_rechecked, steady_path
from treewright.lua.lines import Origin
from treewright.lua.literals import lua_comment, lua_index
from treewright.lua.values import value_source
from treewright.nodes import behaviour_of
from treewright.nodes.code import NOTHING_KNOWN, RETURN, Gives, Handover
from treewright.nodes.use import NodeUse, Risk
from treewright.nodetypes import Kind

_LUA_TYPES = {
    "number": "number",
    "integer": "number",
    "string": "string",
    "key": "string",
    "choice": "string",
}


def comment_on(use: NodeUse) -> str:
    node = use.node
    return lua_comment(f"{node.name} [{node.type} {node.id}]" if node.name else f"[{node.type} {node.id}]")


def write_node(code: Emitter, use: NodeUse, handover: Handover) -> None:
    def is_plain(each: NodeUse) -> bool:
        return code.plain_test(each.node.precondition, code.names(each, inner=False)) is not None

    code.out.add(comment_on(use))
    if_running = (RETURN,) if handover.is_last else handover.if_running
    may_skip = if_running[-1:] == (RETURN,) and not (code.watched or use in code.on_shortcut)
    if may_skip and (path := steady_path(use, code.levels_left(), is_plain)):
        code.out.open("do")
        _write_shortcut(code, path, if_running)
        _write_in_full(code, use, handover)
        code.out.close()
    else:
        _write_in_full(code, use, handover)


def _write_shortcut(code: Emitter, path: list[NodeUse], if_running: tuple[str, ...]) -> None:
    """A live leaf tells where every node above it stands, so their marks are neither read nor stored.

    If the leaf does not keep running, the full code takes over. So that no script runs twice, `_known` has
    the number of the node whose precondition failed, or else the leaf's result.
    """
    out, leaf, outer = code.out, path[-1], code.out.origin
    code.on_shortcut.update(path)
    out.add("local _known")
    out.open(f"if {code.mark(leaf)} then")
    guarded = [use for use in path if is_rechecked(use)]
    for use in guarded:
        keyword, names = "if" if use is guarded[0] else "elseif", code.names(use, inner=False)
        code.open_if(use, "precondition", use.node.precondition, names, keyword, "not ({})")
        out.add(f"_known = {use.index}")
    if guarded:
        out.turn("else")
    out.origin = Origin(leaf.index)
    _evaluate_arguments(code, leaf)
    if behaviour_of(leaf.type).has_memory:
        out.add(f"local _k = {code.mark(leaf)}")
    behaviour_of(leaf.type).write_step(code, leaf, NOTHING_KNOWN)
    out.origin = outer
    code.when_running(if_running, is_sure=leaf.results == {"running"})
    if leaf.results != {"running"}:
        out.add("_known = _r")
    if guarded:
        out.close()
    out.close()


def _write_in_full(code: Emitter, use: NodeUse, handover: Handover) -> None:
    out = code.out
    code.copy_params(use)
    if handover.is_admitted:
        _write_admitted(code, use, handover)
        return
    if code.watched:
        out.needs.add("_h")
        out.add(f'_r = _h(_a, "visit", {use.index})')
        out.open('if _r == "success" or _r == "failure" then')
        out.add(f'_rt.abort(_a, {use.index}, {use.index}, "forced")')
        out.turn("else")
    if use.node.precondition.strip():
        _open_precondition(code, use, "precondition", use.node.precondition, code.names(use, inner=False))
        _write_admitted(code, use, handover)
        _close_precondition(code, use, handover)
    elif _declares_locals(use):
        out.open("do")
        _write_admitted(code, use, handover)
        out.close()
    else:
        _write_admitted(code, use, handover)
    if code.watched:
        out.close()
        code.trace("result", use, "_r")


def _declares_locals(use: NodeUse) -> bool:
    return _keeps_mark(use) or bool(use.lua_args)


def _keeps_mark(use: NodeUse) -> bool:
    """Whether its code reads its mark into `_k`."""
    if use.borrows:
        return False
    if use.stateful and (use.children or use.has_exit or use.type.kind is Kind.CONTROL):
        return True
    return _has_entry_work(use)


def _has_entry_work(use: NodeUse) -> bool:
    scripts = use.node.on_enter + use.type.on_enter
    return bool(use.has_gate or use.state_slot or behaviour_of(use.type).has_memory or scripts.strip())


def _open_precondition(code: Emitter, use: NodeUse, field: str, source: str, names: dict[str, str]) -> None:
    out = code.out
    if not use.node.recheck:
        form = code.mark(use) + " or {}"
    elif use in code.on_shortcut:
        form = f"_known ~= {use.index} and (_known or {{}})"
    else:
        form = "{}"
    if code.open_if(use, field, source, names, form=form):
        return
    if not use.node.recheck:
        out.add(f"_v = {code.mark(use)}")
        out.open("if not _v then")
    if source:
        code.script(use, field, source, Gives.VALUE, names, explains=True)
    else:
        bound.precondition(code, use)
    if code.watched and source:
        code.trace("precondition", use, "not not _v", *(['"type"'] if field != "precondition" else []))
    if not use.node.recheck:
        out.close()
    out.open("if _v then")


def _close_precondition(code: Emitter, use: NodeUse, handover: Handover) -> None:
    may_be_live = use.stateful and use.node.recheck
    if may_be_live or handover.result != "failure":
        code.out.turn("else")
    if may_be_live:
        abort = f'_rt.abort(_a, {use.index}, {use.index}, "precondition")'
        code.when(handover.may_be_live or code.mark(use), abort)
    if handover.result != "failure":
        code.out.add('_r = "failure"')
    code.out.close()


def _write_admitted(code: Emitter, use: NodeUse, handover: Handover) -> None:
    """Write all that follows the node's own precondition."""
    out, kind, behaviour = code.out, use.type, behaviour_of(use.type)
    _evaluate_arguments(code, use)
    has_type_precondition = kind.is_bound or bool(kind.precondition.strip())
    if has_type_precondition:
        names = code.names(use)
        if "state" in names:
            names["state"] = f"{code.mark(use)} and {names['state']} or {{}}"
        _open_precondition(
            code, use, "type.precondition", kind.precondition.strip() and kind.precondition, names
        )
    keeps_mark = _keeps_mark(use)
    if keeps_mark:
        out.add(f"local _k = {code.mark(use)}")
    if use.has_gate:
        is_open, why_closed = behaviour.open_gate(code, use)
        out.open(f"if _k or {is_open} then")
    if keeps_mark:
        out.open("if not _k then")
        _enter(code, use)
        out.close()
    elif code.watched:
        out.open(f"if not ({code.mark(use)}) then")
        code.trace("enter", use)
        out.close()
    results = code.possible(use.results)
    if kind.is_bound:
        bound.take_step(code, use)
    elif use in code.on_shortcut and not use.children and results != {"running"}:
        out.open("if _known then")
        out.add("_r = _known")
        out.turn("else")
        behaviour.write_step(code, use, handover)
        out.close()
    else:
        behaviour.write_step(code, use, handover)
    if behaviour.returns_if_running(code, use, handover):
        results -= {"running"}
    if kind.kind is Kind.CONTROL and not kind.builtin:
        out.add(f"_rt.mend_children(_a, {use.index})")
    _leave(code, use, results, keeps_mark, handover.if_running if "running" in results else ())
    if use.has_gate:
        out.turn("else")
        code.trace("gate", use, why_closed)
        out.add('_r = "failure"')
        out.close()
    if has_type_precondition:
        _close_precondition(code, use, handover)


def _has_usable_args(code: Emitter, use: NodeUse) -> str:
    """Lua for whether the agent's table is this entry's, or else still as it was written."""
    table = f"_a[{use.args_slot}]"
    if use.args_risk is Risk.NONE:
        return table
    if use.args_risk is Risk.CHANGED:
        return f"({code.mark(use)} and {table})"
    count = sum(value is not None for value in use.args.values()) - len(use.lua_args)
    lua = f", _n[{use.index}].lua" if use.lua_args else ""
    return f"({table} and ({code.mark(use)} or _rt.intact({table}, _c[-{use.index}], {count}{lua})))"


def _evaluate_arguments(code: Emitter, use: NodeUse) -> None:
    out = code.out
    table = f"_a[{use.args_slot}]"
    is_once = bool(use.lua_args and use.args_slot) and not use.evaluates_every_tick
    if is_once:
        out.open(f"if not ({code.mark(use)} and {table}) then")
    if use.args_slot:
        code.when(f"not {_has_usable_args(code, use)}", f"{table} = _c[{use.index}]()")

    def evaluate(name: str) -> None:
        field = f"args.{name}"
        code.script(use, field, use.args[name].source, Gives.VALUE, code.names(use, inner=False))
        if use.type.builtin and name in use.type.args:
            _check_argument(code, use, name)
        if use.type.runs_tree and use.params_slot and (levels := use.args[name].source.count("{")):
            code.out.add(f"_rt.wrapper(_v, {levels})")
        code.out.add(f"{lua_index(table, name)} = _v" if use.args_slot else f"local _{name} = _v")

    code.each(use.lua_args, evaluate, "_r")
    if is_once:
        out.close()


def _check_argument(code: Emitter, use: NodeUse, name: str) -> None:
    spec, out = use.type.args[name], code.out
    if spec.default is not None:
        code.when("_v == nil", f"_v = {value_source(spec.default)}")
    if spec.type in _LUA_TYPES:
        choices = f", {value_source(dict.fromkeys(spec.choices, True))}" if spec.choices else ""
        outer, out.origin = out.origin, Origin(use.index, f"args.{name}")
        is_optional = spec.default is None and not spec.required
        code.when("_v ~= nil" if is_optional else "", f'_rt.expect(_v, "{_LUA_TYPES[spec.type]}"{choices})')
        out.origin = outer


def _enter(code: Emitter, use: NodeUse) -> None:
    out, node, kind, behaviour = code.out, use.node, use.type, behaviour_of(use.type)
    if (node.on_enter + kind.on_enter).strip():
        code.make_way(use)
    elif kind.is_bound:
        code.make_way(use, bound.has_function(code, use, "on_enter"))
    else:
        behaviour.write_takeover(code, use)
    if use.state_slot:
        _renew_state(code, use)
    if use.stateful:
        out.add(f"_k = {behaviour.first_mark(code, use)}")
        out.add(f"_a[{use.slot}] = _k")
    code.trace("enter", use)
    behaviour.write_entry(code, use)
    if node.on_enter.strip():
        code.script(use, "on_enter", node.on_enter)
    if kind.on_enter.strip():
        code.script(use, "type.on_enter", kind.on_enter)
    elif kind.is_bound:
        bound.on_enter(code, use)


def _renew_state(code: Emitter, use: NodeUse) -> None:
    """Empty the last entry's table if nothing can have kept it; else make a new one."""
    state, access = f"_a[{use.state_slot}]", use.state_use
    assert access is not None
    if use.type.is_bound and use.type.kind is Kind.CONDITION:
        code.out.add(f"{state} = _rt.emptied({state})")
    elif access.escapes or len(access.keys) > 8:
        code.out.add(f"{state} = {{}}")
    else:
        emptying = " ".join(f"{lua_index('_v', key)} = nil" for key in sorted(access.keys))
        code.out.add(f"_v = {state}")
        code.out.add(f"if _v then {emptying} else {state} = {{}} end")


def _leave(
    code: Emitter, use: NodeUse, results: frozenset[str], keeps_mark: bool, if_running: tuple[str, ...]
) -> None:
    out = code.out
    is_marked = use.stateful and not use.borrows
    if is_marked and not keeps_mark:
        mark = "true" if results == {"running"} else '_r == "running"'
        out.add(f"_a[{use.slot}] = {mark}")
    is_marked &= keeps_mark
    if results == {"running"} or not (is_marked or use.has_gate or use.renews_args):
        code.when_running(if_running, is_sure=results == {"running"})
        return
    if "running" in results:
        out.open('if _r ~= "running" then')
    if is_marked:
        behaviour_of(use.type).abort_leftovers(code, use)
        out.add(f"_a[{use.slot}] = false")
    if use.has_gate:
        behaviour_of(use.type).write_finish(code, use)
    if use.has_exit:
        only_bound = use.type.is_bound and not use.node.on_exit.strip()
        test = bound.has_function(code, use, "on_exit") if only_bound else ""
        code.when(test, f"_x[{use.index}](_a, _r, _k)")
        out.add(STOP_CHECK)
    elif use.renews_args:
        out.add(f"_a[{use.args_slot}] = false")
    if if_running:
        out.turn("else")
        for statement in if_running:
            out.add(statement)
    if "running" in results:
        out.close()
