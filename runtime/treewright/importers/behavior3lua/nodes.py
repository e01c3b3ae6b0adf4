"""The built-in nodes of behavior3lua and behavior3-ts that have children or take time."""

from __future__ import annotations

import math
from collections.abc import Callable

from treewright.importers.behavior3lua.leaves import LEAVES, Conversion
from treewright.importers.behavior3lua.site import Behavior3LuaNode
from treewright.importers.draft import Draft, lua_source
from treewright.importers.wording import Look
from treewright.model import Argument, Lua, Node
from treewright.nodetypes import Kind

TYPESCRIPT_NODES = {
    "AlwaysFailure", "AlwaysRunning", "JustFailure", "JustSuccess", "Race", "RetryUntilFailure",
    "RetryUntilSuccess", "Switch", "WaitForEvent", "Watchdog",
}  # fmt: skip
RETRIES = {
    **dict.fromkeys(("RepeatUntilSuccess", "RetryUntilSuccess"), "success"),
    **dict.fromkeys(("RepeatUntilFailure", "RepeatUntilFail", "RetryUntilFailure"), "failure"),
}
# These run their child later, from a callback.
_NO_EQUIVALENT = ("Listen", "ListenTree", "Delay")
# Seconds: less than any tick, and more than the slack with which times compare.
_INSTANT = "0.00001"


def _same(type: str, **args: Argument) -> Conversion:
    return Conversion(lambda site: site.draft.become(site.node, type, **args))


def _fixed_if_empty(status: str, type: str, **args: Argument) -> Conversion:
    """A node that has a result of its own when it has no child to run."""

    def convert(site: Behavior3LuaNode) -> None:
        if not _become_fixed(site.draft, site.node, status):
            site.draft.become(site.node, type, **args)

    return Conversion(convert)


def _become_fixed(draft: Draft, node: Node, status: str) -> bool:
    if not node.children:
        draft.constant(node, status)
    elif status == "running" or not all(child.disabled for child in node.children):
        return False
    # Unlike other types, these two can hold children that are all disabled.
    elif status == "success":
        draft.become(node, "sequence")
    else:
        draft.become(node, "selector", reactive=False)
    return True


def _switch(site: Behavior3LuaNode) -> None:
    site.draft.become(site.node, "behavior3lua_switch")
    for child in site.node.children:
        if site.draft.origins[child.id] == "Case" and child.type == "imported_if_else":
            child.type = "behavior3lua_case"


def _once(site: Behavior3LuaNode) -> None:
    node = site.node
    run = site.draft.node(f"{node.id}_run", "force_success", "Once", children=node.children)
    _become_fixed(site.draft, run, "success")
    node.children = [run]
    site.draft.become(node, "limit", times=1).name = node.name or "Once"


def _repeat(site: Behavior3LuaNode) -> None:
    times = site.count("count")
    if times is None and site.is_typescript:
        times = Lua("math.huge")
    site.draft.become(site.node, "behavior3lua_loop", times=times, times_from=site.input_key(0))


def _retry(until: str) -> Conversion:
    def convert(site: Behavior3LuaNode) -> None:
        times = site.count("count" if "count" in site.args else "maxLoop")
        site.draft.become(
            site.node, "behavior3lua_until", until=until, times=times, times_from=site.input_key(0)
        )

    return Conversion(convert, ("count", "maxLoop"), 1)


def _for_each(site: Behavior3LuaNode) -> None:
    keys = {"list": site.input_key(0), "item": site.output_key(0), "index": site.output_key(1)}
    site.draft.become(site.node, "behavior3lua_each", **keys)


def _filter(site: Behavior3LuaNode) -> None:
    keys = {"list": site.input_key(0), "item": site.output_key(0), "kept": site.output_key(1)}
    site.draft.become(site.node, "behavior3lua_filter", **keys, needs_one=site.is_typescript or None)


def _wait(site: Behavior3LuaNode) -> None:
    time = site.number("time", 0, 0)
    spread = site.draft.number(site.node, "random", site.amount("random"), 0)
    is_positive = isinstance(time, int | float) and not isinstance(spread, Lua) and time > abs(spread) / 2
    if spread:
        time = Lua(f"({lua_source(time)} + (random() - 0.5) * {lua_source(spread)})")
    # The clock is first looked at in the tick after the entry, so even a wait of 0 takes a tick.
    if is_positive:
        site.draft.become(site.node, "wait", seconds=site.seconds(time))
    elif isinstance(time, Lua):
        seconds = Lua(f"math.max({_INSTANT}, {lua_source(site.seconds(time))})")
        site.draft.become(site.node, "wait", seconds=seconds)
    else:
        site.draft.become(site.node, "behavior3lua_wait_ticks", ticks=1)


def _wait_for_count(site: Behavior3LuaNode) -> None:
    ticks = site.count("tick") or 1
    ticks = (
        max(1, math.ceil(ticks))
        if isinstance(ticks, int | float)
        else Lua(f"math.max(1, {lua_source(ticks)})")
    )
    site.draft.become(site.node, "behavior3lua_wait_ticks", ticks=ticks)


def _with_args(
    type: str, args: Callable[[Behavior3LuaNode], dict[str, Argument]], *names: str, inputs: int = 0
) -> Conversion:
    return Conversion(lambda site: site.draft.become(site.node, type, **args(site)), names, inputs)


BUILT_IN = LEAVES | {
    "Sequence": _fixed_if_empty("success", "sequence"),
    "Selector": _fixed_if_empty("failure", "selector", reactive=False),
    "Parallel": _fixed_if_empty("success", "behavior3lua_parallel"),
    "Race": _same("behavior3lua_race"),
    "IfElse": _same("imported_if_else"),
    "Case": _same("imported_if_else"),
    "Switch": Conversion(_switch),
    "Watchdog": _same("behavior3lua_watchdog"),
    **dict.fromkeys(("Invert", "Inverter", "Not"), _same("invert")),
    "AlwaysSuccess": _fixed_if_empty("success", "force_success"),
    **dict.fromkeys(("AlwaysFail", "AlwaysFailure"), _fixed_if_empty("failure", "force_failure")),
    "AlwaysRunning": _fixed_if_empty("running", "imported_always_running"),
    "Once": Conversion(_once),
    **dict.fromkeys(("Repeat", "Loop"), Conversion(_repeat, ("count",), 1)),
    **{name: _retry(until) for name, until in RETRIES.items()},
    "ForEach": Conversion(_for_each, (), 1, 2),
    "Filter": Conversion(_filter, (), 1, 2),
    "Wait": Conversion(_wait, ("time", "random"), 1),
    "Timeout": _with_args(
        "timeout", lambda site: {"seconds": site.seconds(site.number("time", 0, 0))}, "time", inputs=1
    ),
    "WaitForCount": Conversion(_wait_for_count, ("tick",)),
    "Assert": _with_args(
        "behavior3lua_assert",
        lambda site: {"message": site.draft.argument(site.node, "message", site.arg("message"))},
        "message",
    ),
}


def convert_node(site: Behavior3LuaNode) -> None:
    conversion = BUILT_IN.get(site.name)
    if conversion and not _is_redefined(site, conversion):
        conversion.convert(site)
        unused = {name: value for name, value in site.args.items() if name not in conversion.args}
        unused["input"] = list(filter(None, site.inputs[conversion.inputs :]))
        site.node.on_exit = site.cleared(conversion.outputs)
        site.draft.unused(site.node, unused)
        return
    _bind(site)
    if conversion or site.name in _NO_EQUIVALENT:
        site.draft.note(site.node, Look.REDEFINED if conversion else Look.NO_EQUIVALENT, name=site.name)


def _is_redefined(site: Behavior3LuaNode, conversion: Conversion) -> bool:
    """Projects edit the built-ins. The editor also leaves stale settings behind, which are not declared."""
    if site.name in LEAVES or site.name in ("Wait", "WaitForCount"):
        if site.node.children:
            return True
    elif site.declaration and site.declaration.node_type.kind is not Kind.CONTROL and not site.node.children:
        return True
    strange = {name for name in site.args if name not in conversion.args}
    strange |= {f"input{n}" for n, name in enumerate(site.inputs, 1) if name and n > conversion.inputs}
    strange |= {f"output{n}" for n, name in enumerate(site.outputs, 1) if name and n > conversion.outputs}
    if site.declaration:
        return bool(strange & site.declaration.node_type.args.keys()) or not conversion.fits(site)
    return bool(strange and not site.node.children) or not conversion.fits(site)


def _bind(site: Behavior3LuaNode) -> None:
    draft, declaration = site.draft, site.declaration
    args: dict[str, Argument] = dict(site.args)
    for name in declaration.expressions & args.keys() if declaration else ():
        args[name] = Lua(site.expression(name)) if args[name] != "" else None
    args |= {f"input{n}": Lua(draft.value_of(name)) for n, name in enumerate(site.inputs, 1) if name}
    args |= {f"output{n}": draft.key_of(name) for n, name in enumerate(site.outputs, 1) if name}
    node_type = declaration.node_type if declaration else None
    draft.bind(site.node, site.name, args, declaration=node_type, is_textual=True)
