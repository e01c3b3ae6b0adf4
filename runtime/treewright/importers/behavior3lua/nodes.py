"""The built-in nodes of behavior3lua and behavior3-ts that have children or take time."""

from __future__ import annotations

from collections.abc import Callable

from treewright.importers.behavior3lua.leaves import LEAVES, Conversion
from treewright.importers.behavior3lua.site import Behavior3LuaNode
from treewright.importers.draft import lua_source
from treewright.importers.wording import Look
from treewright.model import Argument, Lua
from treewright.nodetypes import Kind

TYPESCRIPT_NODES = {
    "AlwaysFailure", "AlwaysRunning", "JustFailure", "JustSuccess", "Race", "RetryUntilFailure",
    "RetryUntilSuccess", "Switch", "WaitForEvent", "Watchdog",
}  # fmt: skip
# These run their child later, from a callback.
_NO_EQUIVALENT = ("Listen", "ListenTree", "Delay")


def _same(type: str, **args: Argument) -> Conversion:
    return Conversion(lambda site: site.draft.become(site.node, type, **args))


def _forced(status: str, type: str) -> Conversion:
    def convert(site: Behavior3LuaNode) -> None:
        if site.node.children:
            site.draft.become(site.node, type)
        else:
            site.draft.constant(site.node, status)

    return Conversion(convert)


def _switch(site: Behavior3LuaNode) -> None:
    site.draft.become(site.node, "behavior3lua_switch")
    for child in site.node.children:
        if site.draft.origins[child.id] == "Case" and child.type == "imported_if_else":
            child.type = "behavior3lua_case"


def _once(site: Behavior3LuaNode) -> None:
    node = site.node
    node.children = [site.draft.node(f"{node.id}_run", "force_success", "Once", children=node.children)]
    site.draft.become(node, "limit", times=1).name = node.name or "Once"


def _repeat(site: Behavior3LuaNode) -> None:
    site.draft.become(site.node, "behavior3lua_repeat", times=site.count("count", 1))


def _retry(until: str) -> Conversion:
    def convert(site: Behavior3LuaNode) -> None:
        times = site.count("count" if "count" in site.args else "maxLoop", -1)
        site.draft.become(site.node, "behavior3lua_retry", until=until, times=times)

    return Conversion(convert, ("count", "maxLoop"), 1)


def _for_each(site: Behavior3LuaNode) -> None:
    second = {"kept" if site.name == "Filter" else "index": site.output_key(1)}
    if site.name == "Filter" and not second["kept"]:
        second["kept"] = site.draft.memory(site.node)
    items = Lua(site.input(0) or "nil")
    site.draft.become(site.node, "behavior3lua_for_each", list=items, item=site.output_key(0), **second)


def _wait(site: Behavior3LuaNode) -> None:
    time = site.number("time", 0, 0)
    if spread := site.draft.number(site.node, "random", site.amount("random"), 0):
        time = Lua(f"math.max(0, {lua_source(time)} + (random() - 0.5) * {lua_source(spread)})")
    site.draft.become(site.node, "wait", seconds=site.seconds(time))


def _with_args(
    type: str, args: Callable[[Behavior3LuaNode], dict[str, Argument]], *names: str, inputs: int = 0
) -> Conversion:
    return Conversion(lambda site: site.draft.become(site.node, type, **args(site)), names, inputs)


BUILT_IN = LEAVES | {
    "Sequence": _same("sequence"),
    "Selector": _same("selector", reactive=False),
    "Parallel": _same("behavior3lua_parallel"),
    "Race": _same("behavior3lua_race"),
    "IfElse": _same("imported_if_else"),
    "Case": _same("imported_if_else"),
    "Switch": Conversion(_switch),
    "Watchdog": _same("behavior3lua_watchdog"),
    **dict.fromkeys(("Invert", "Inverter", "Not"), _same("invert")),
    "AlwaysSuccess": _forced("success", "force_success"),
    **dict.fromkeys(("AlwaysFail", "AlwaysFailure"), _forced("failure", "force_failure")),
    "AlwaysRunning": _forced("running", "imported_always_running"),
    "Once": Conversion(_once),
    **dict.fromkeys(("Repeat", "Loop"), Conversion(_repeat, ("count",), 1)),
    **dict.fromkeys(("RepeatUntilSuccess", "RetryUntilSuccess"), _retry("success")),
    **dict.fromkeys(("RepeatUntilFailure", "RepeatUntilFail", "RetryUntilFailure"), _retry("failure")),
    **dict.fromkeys(("ForEach", "Filter"), Conversion(_for_each, (), 1, 2)),
    "Wait": Conversion(_wait, ("time", "random"), 1),
    "Timeout": _with_args(
        "timeout", lambda site: {"seconds": site.seconds(site.number("time", 0, 0))}, "time", inputs=1
    ),
    "WaitForCount": _with_args(
        "behavior3lua_wait_ticks", lambda site: {"ticks": site.count("tick", 1)}, "tick"
    ),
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
        unused["output"] = list(filter(None, site.outputs[conversion.outputs :]))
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
