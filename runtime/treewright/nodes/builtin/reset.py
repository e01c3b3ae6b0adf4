"""Opens the limits and cooldowns of a key again."""

from __future__ import annotations

from collections.abc import Sequence

from treewright.model import ArgSpec, Node
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodes.code import Code, Handover
from treewright.nodes.results import (
    SUCCESS,
    Branch,
    Results,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind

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
    if own == true then own = agent.limit_keys and agent.limit_keys[limit.key] end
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
