"""Opens the limits and cooldowns of a key again."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from treewright.findings import Finding, warning
from treewright.model import ArgSpec, Node
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodes.code import Code, Handover
from treewright.nodes.counting import CountingGate
from treewright.nodes.results import (
    SUCCESS,
    Branch,
    Results,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind
from treewright.phrases import Phrase
from treewright.problems import did_you_mean

_SUPPORT = """\
function _rt.reset(agent, key)
  if agent.cooldowns then agent.cooldowns[key] = nil end
  if not _rt.keyed_limits then
    _rt.keyed_limits = {}
    for index = 1, #nodes do
      if nodes[index].limit_key then table.insert(_rt.keyed_limits, nodes[index]) end
    end
  end
  for position = 1, #_rt.keyed_limits do
    local limit = _rt.keyed_limits[position]
    local own = limit.limit_key
    if own == true then own = agent.limit_keys and agent.limit_keys[limit.key] or nil end
    if own == key then agent[limit.keep] = false end
  end
end
"""


@built_in(
    250, "reset", Kind.ACTION, "Reset", "Reset {key}",
    "Opens the agent's limits and cooldowns that have this key again, and succeeds.",
    args={"key": ArgSpec("string", required=True, doc="The key of the limits and cooldowns to open.")},
    added_later=True,
)  # fmt: skip
class Reset(Behaviour):
    words = {"success": "{node} opened the limits and cooldowns of its key again"}

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        return SUCCESS

    def support(self, use: NodeUse) -> str:
        return _SUPPORT

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        code.out.add(f"_rt.reset(_a, {code.arg(use, 'key')})")
        code.out.add('_r = "success"')

    def check_among(
        self, own: Sequence[Node], every: Mapping[Behaviour, Sequence[Node]]
    ) -> Iterator[tuple[Node, Finding]]:
        """Only a near miss is doubted, as the gates may be in a tree that runs this one."""
        gates = (node for each, nodes in every.items() if isinstance(each, CountingGate) for node in nodes)
        keys = {key for gate in gates if isinstance(key := gate.args.get("key"), str)}
        for node in own:
            key = node.args.get("key")
            if isinstance(key, str) and key not in keys and (hint := did_you_mean(key, sorted(keys))):
                message = Phrase('no limit or cooldown here has the key "{key}"', key=key)
                yield node, warning("args.key", message + hint)
