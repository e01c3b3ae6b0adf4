"""A gate that closes for a time. Its deadline is in its own slot, or under its key in `agent.cooldowns`."""

from __future__ import annotations

from treewright.model import ArgSpec
from treewright.nodes.behaviour import built_in
from treewright.nodes.code import Code
from treewright.nodes.counting import FROM, CountingGate
from treewright.nodes.quiet import AWAKE, Quiet
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind

_SUPPORT = """\
function _rt.cool(agent, key, deadline)
  local deadlines = agent.cooldowns or {}
  agent.cooldowns = deadlines
  if not deadlines[key] or deadline > deadlines[key] then deadlines[key] = deadline end
end
"""


@built_in(
    360, "cooldown", Kind.DECORATOR, "Cooldown", "Cool down for {seconds} s",
    "Fails without running its child until some time has passed since the last use.",
    args={
        "seconds": ArgSpec("number", required=True, minimum=0, doc="How long it stays closed."),
        "from": FROM,
        "key": ArgSpec("string", doc="An agent's cooldowns with the same key share one deadline."),
    },
    counts_down=True,
)  # fmt: skip
class Cooldown(CountingGate):
    words = {
        "closed": "{node} did not run because it had {gate} s left to cool down",
        "closed_above": "{node} did not run because {other} had {gate} s left to cool down",
    }

    def support(self, use: NodeUse) -> str:
        return _SUPPORT if use.args["key"] else ""

    def open_gate(self, code: Code, use: NodeUse) -> tuple[str, str]:
        own, key = f"_a[{use.keep_slot}]", code.arg(use, "key")
        # Each ends in an `or`, since gopher-lua miscompiles an `and` that is assigned to a local.
        deadline = f"_a.cooldowns and _a.cooldowns[{key}] or nil" if use.args["key"] else own
        if "key" in use.lua_args:
            deadline = f"not {key} and {own} or {key} and {deadline}"
        code.out.add(f"_v = {deadline}")
        return f"not _v or {code.now()} + 1e-6 >= _v", f"_v - {code.now()}"

    def closed_until(self, quiet: Quiet, use: NodeUse) -> str:
        shared = f"_a.cooldowns and _a.cooldowns[{quiet.arg(use, 'key')}]"
        return f"({shared if use.args['key'] else f'_a[{use.keep_slot}]'} or {AWAKE})"

    def count(self, code: Code, use: NodeUse) -> str:
        deadline, key = f"{code.now()} + {code.arg(use, 'seconds')}", code.arg(use, "key")
        own, shared = f"_a[{use.keep_slot}] = {deadline}", f"_rt.cool(_a, {key}, {deadline})"
        if "key" in use.lua_args:
            return f"if {key} then {shared} else {own} end"
        return shared if use.args["key"] else own
