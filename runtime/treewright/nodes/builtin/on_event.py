"""A gate that an event opens. One that remembers keeps the latest event of each name that it may want."""

from __future__ import annotations

from treewright.model import ArgSpec, Json, Node
from treewright.nodes.behaviour import built_in
from treewright.nodes.code import Code
from treewright.nodes.quiet import AWAKE, FOR_EVER, Quiet
from treewright.nodes.use import NodeUse
from treewright.nodes.wrapper import Wrapper
from treewright.nodetypes import Kind

_SUPPORT = """\
function _rt.remember_events(agent)
  if not _rt.listeners then
    _rt.listeners = {}
    for index = 1, #nodes do
      if nodes[index].remembers then table.insert(_rt.listeners, nodes[index]) end
    end
  end
  for position = 1, #_rt.listeners do
    local node = _rt.listeners[position]
    for name, data in next, agent.seen, nil do
      if node.remembers == true or node.remembers == name then
        agent[node.keep] = agent[node.keep] or {}
        agent[node.keep][name] = { at = agent.now, data = data }
      end
    end
  end
end

function _rt.recalls(agent, slot, name, seconds)
  local heard = agent[slot] and agent[slot][name]
  return heard and agent.now <= heard.at + seconds + 1e-6
end
"""


@built_in(
    380, "on_event", Kind.DECORATOR, "On event", "On {event}",
    "Starts its child only in a tick that has the event or, with Remember, up to that many seconds later.",
    args={
        "event": ArgSpec("string", required=True, doc="The event that opens it."),
        "into": ArgSpec("key", doc="A blackboard key that receives the event's data."),
        "remember": ArgSpec("number", 0, minimum=0, doc="Seconds for which a missed event still opens it."),
    },
    event_arg="event", details={"remember": "Remembers {remember} s"},
)  # fmt: skip
class OnEvent(Wrapper):
    has_gate = True
    added_args = ("remember",)
    words = {
        "closed": "{node} did not run because this tick had no event {gate}",
        "closed_above": "{node} did not run because {other} waits for the event {gate}",
        "forgotten": "{node} did not run because it remembers no event {gate} that it has yet to answer",
    }

    def keeps(self, use: NodeUse) -> bool:
        return bool(use.args.get("remember"))

    def row(self, use: NodeUse) -> dict[str, Json]:
        """True stands for every event, as a name from Lua is not known until the node is reached."""
        return {"remembers": "event" in use.lua_args or use.args["event"]} if use.keep_slot else {}

    def support(self, use: NodeUse) -> str:
        return _SUPPORT if use.keep_slot else ""

    def before_root(self, use: NodeUse) -> str:
        return "if _a.seen then _rt.remember_events(_a) end" if use.keep_slot else ""

    def open_gate(self, code: Code, use: NodeUse) -> tuple[str, str]:
        event = code.arg(use, "event")
        if use.keep_slot:
            return f"_rt.recalls(_a, {use.keep_slot}, {event}, {code.arg(use, 'remember')})", event
        return f"_a.seen and _a.seen[{event}] ~= nil", event

    def write_takeover(self, code: Code, use: NodeUse) -> None:
        if use.args["into"]:
            code.make_way(use, code.arg(use, "into") if "into" in use.lua_args else "")

    def write_entry(self, code: Code, use: NodeUse) -> None:
        event, into = code.arg(use, "event"), code.arg(use, "into")
        heard = f"_a[{use.keep_slot}][{event}]"
        if use.args["into"]:
            code.out.needs.add("bb")
            data = f"{heard}.data" if use.keep_slot else f"_a.seen[{event}]"
            code.when(into if "into" in use.lua_args else "", f"bb[{into}] = {data}")
        if use.keep_slot:
            code.out.add(f"{heard} = nil")

    def fails_until(self, quiet: Quiet, use: NodeUse) -> str:
        if not use.keep_slot:
            return FOR_EVER
        recalls = f"_rt.recalls(_a, {use.keep_slot}, {quiet.arg(use, 'event')}, {quiet.arg(use, 'remember')})"
        return quiet.either(recalls, AWAKE, FOR_EVER)

    def situation(self, node: Node, situation: str) -> str:
        return "forgotten" if situation == "closed" and node.args.get("remember") else situation
