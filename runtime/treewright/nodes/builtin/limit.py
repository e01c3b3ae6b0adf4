"""A gate that closes after a number of uses."""

from __future__ import annotations

from treewright.model import ArgSpec, Json, Lua
from treewright.nodes.behaviour import built_in
from treewright.nodes.code import Code
from treewright.nodes.counting import FROM, CountingGate
from treewright.nodes.quiet import AWAKE, FOR_EVER, Quiet
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind


@built_in(
    370, "limit", Kind.DECORATOR, "Limit", "At most {times} times",
    "Fails without running its child once it has been used often enough in the agent's life.",
    args={
        "times": ArgSpec("integer", required=True, minimum=1, doc="How many uses are allowed."),
        "from": FROM,
        "key": ArgSpec("string", doc="A reset with this key opens it again. Each limit keeps its own count."),
    },
    details={"key": "Key {key}"},
)  # fmt: skip
class Limit(CountingGate):
    added_args = ("key",)
    words = {
        "closed": "{node} did not run because it has reached its limit of {gate}",
        "closed_above": "{node} did not run because {other} has reached its limit of {gate}",
    }

    def row(self, use: NodeUse) -> dict[str, Json]:
        """True stands for a key from Lua, which `agent.limit_keys` has from the last use."""
        key = use.args.get("key")
        return {"limit_key": isinstance(key, Lua) or key} if key else {}

    def open_gate(self, code: Code, use: NodeUse) -> tuple[str, str]:
        count = f"_a[{use.keep_slot}] or 0"
        return f"({count}) < {code.arg(use, 'times')}", count

    def closed_until(self, quiet: Quiet, use: NodeUse) -> str:
        return quiet.either(f"(_a[{use.keep_slot}] or 0) < {quiet.arg(use, 'times')}", AWAKE, FOR_EVER)

    def count(self, code: Code, use: NodeUse) -> str:
        statement = f"_a[{use.keep_slot}] = (_a[{use.keep_slot}] or 0) + 1"
        if "key" in use.lua_args:
            statement += " _a.limit_keys = _a.limit_keys or {}"
            statement += f" _a.limit_keys[_n[{use.index}].key] = {code.arg(use, 'key')}"
        return statement
