"""Writes cooldown, limit and on_event: the nodes that may refuse entry."""

from __future__ import annotations

from treewright.compiler.emitter import Emitter
from treewright.compiler.step import Step


def _deadline(code: Emitter, step: Step) -> str:
    own = f"_a[{step.keep_slot}]"
    if not step.args["key"]:
        return own
    key = code.arg(step, "key")
    shared = f"_a.cooldowns and _a.cooldowns[{key}]"
    return f"{key} and {shared} or not {key} and {own}" if "key" in step.lua_args else shared


def open_gate(code: Emitter, step: Step) -> None:
    if step.node.type == "cooldown":
        code.out.add(f"_v = {_deadline(code, step)}")
        is_open = f"not _v or {code.now()} + 1e-6 >= _v"
    elif step.node.type == "limit":
        is_open = f"(_a[{step.keep_slot}] or 0) < {code.arg(step, 'times')}"
    else:
        is_open = f"_a.seen and _a.seen[{code.arg(step, 'event')}] ~= nil"
    code.out.open(f"if _k or {is_open} then")


def close_gate(code: Emitter, step: Step) -> None:
    code.out.turn("else")
    if code.watched:
        details = {"cooldown": f"_v - {code.now()}", "limit": f"_a[{step.keep_slot}] or 0"}
        code.trace("gate", step, details.get(step.node.type) or code.arg(step, "event"))
    code.out.add('_r = "failure"')
    code.out.close()


def on_entry(code: Emitter, step: Step) -> None:
    if step.node.type != "on_event":
        _count(code, step, "enter")
    elif step.args["into"]:
        code.out.needs.add("bb")
        into = code.arg(step, "into")
        store = f"bb[{into}] = _a.seen[{code.arg(step, 'event')}]"
        code.when(into if "into" in step.lua_args else "", store)


def on_finish(code: Emitter, step: Step) -> None:
    _count(code, step, "success", '_r == "success"')


def on_exit(code: Emitter, step: Step) -> None:
    # A reload may have dropped arguments that were not yet evaluated again.
    _count(code, step, "exit", f"_a[{step.args_slot}]" if step.lua_args else "")


def _count(code: Emitter, step: Step, moment: str, only_if: str = "") -> None:
    """Start the cooldown or count the use, if this is the moment that the node counts from."""
    if not step.may_be("from", moment):
        return
    keep = f"_a[{step.keep_slot}]"
    if step.node.type == "limit":
        statement = f"{keep} = ({keep} or 0) + 1"
    else:
        deadline, key = f"{code.now()} + {code.arg(step, 'seconds')}", code.arg(step, "key")
        own, shared = f"{keep} = {deadline}", f"_rt.cool(_a, {key}, {deadline})"
        statement = shared if step.args["key"] else own
        if "key" in step.lua_args:
            statement = f"if {key} then {shared} else {own} end"
    chosen = f'{code.arg(step, "from")} == "{moment}"' if "from" in step.lua_args else ""
    code.when(" and ".join(filter(None, (only_if, chosen))), statement)
