"""Runs its child for each item of a list. It keeps a copy of the list, and its mark counts the items done."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from treewright.findings import Finding
from treewright.lua.lines import Origin
from treewright.model import ArgSpec, Lua, Node
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodes.code import Code, Handover
from treewright.nodes.results import (
    Branch,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind
from treewright.phrases import Phrase

_SUPPORT = """\
function _rt.items(list)
  local items = {}
  if type(list) ~= "table" and type(list) ~= "userdata" then
    if list then error("expected a list, not " .. show(list), 2) end
    return items
  end
  for position = 1, #list do items[#items + 1] = list[position] end
  return items
end
"""


@built_in(
    345, "for_each", Kind.DECORATOR, "For each", "For each {into} in {list}",
    "Runs its child for each item of a list, with the item in a blackboard key.",
    args={
        "list": ArgSpec("any", required=True, doc="The items, such as the Lua expression bb.enemies."),
        "into": ArgSpec("key", "item", doc="The blackboard key that receives each item."),
        "stop_on": ArgSpec(
            "choice", "failure", choices=("failure", "success", "never"),
            doc="The child's result that ends it early, with that result.",
        ),
    },
    added_later=True,
)  # fmt: skip
class ForEach(Behaviour):
    has_memory = hands_on_args = blames_child = True
    words = {
        "no_child": "{node} finished at once because its list was empty",
        "ended_above": "{node} did not run because the list of {other} was empty",
        "child_success": "{node} succeeded after {other} succeeded for the last item that it tried",
        "child_failure": "{node} finished after {other} failed for the last item that it tried",
    }

    def keeps(self, use: NodeUse) -> bool:
        return True

    def has_exit(self, use: NodeUse) -> bool:
        return True

    def support(self, use: NodeUse) -> str:
        return _SUPPORT

    def write_entry(self, code: Code, use: NodeUse) -> None:
        out = code.out
        outer, out.origin = out.origin, Origin(use.index, "args.list")
        out.add(f"_a[{use.keep_slot}] = _rt.items({code.arg(use, 'list')})")
        out.origin = outer

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        out, items, stop_on = code.out, f"_a[{use.keep_slot}]", code.arg(use, "stop_on")
        out.needs.add("bb")
        out.add("_r = false")
        out.open(f"while {items} and _k < #{items} do")
        out.add(f"bb[{code.arg(use, 'into')}] = {items}[_k + 1]")
        code.child(use.children[0])
        code.when(f'_r == "running" or _r == {stop_on}', "break")
        out.add("_r, _k = false, _k + 1")
        out.add(f"_a[{use.slot}] = _k")
        out.close()
        out.add(f'_r = _r or {stop_on} == "success" and "failure" or "success"')

    def write_exit(self, code: Code, use: NodeUse) -> None:
        code.out.add(f"_a[{use.keep_slot}] = false")

    def check(self, node: Node) -> Iterator[Finding]:
        if node.args.get("list") is not None and not isinstance(node.args["list"], list | Lua):
            message = Phrase(
                '"list" should be a list, or a Lua expression that gives one, such as bb.enemies'
            )
            yield Finding("args.list", message)
        if node.args.get("into") == "":
            yield Finding("args.into", Phrase('"{name}" is empty; type a name', name="into"))

    def surely_tried(self, children: Sequence[Branch]) -> Sequence[Branch]:
        return ()
