"""What many trees cost in a game's memory: as one pack, and as a lone export each."""

from __future__ import annotations

import random
from collections.abc import Iterator
from importlib import import_module
from itertools import count

from treewright.bundle import Bundle
from treewright.compiler import compile_bundle, compile_many
from treewright.compiler.roster import RosterData, compile_roster
from treewright.exporting import require_sound
from treewright.model import Json, Node, Tree

TREES, NODES, SUBTREE_NODES, ROWS = 200, 25, 100, 5000
LUAS = {"5.1": "lua51", "5.4": "lua54", "LuaJIT": "luajit21"}
# Each tree has been used: it has had an agent, which was ticked, saved and stopped.
MEASURE = """
local function held() collectgarbage() collectgarbage() return collectgarbage("count") end
local sources, kept = { ... }, {}
if jit then jit.off() end
local before = held()
for place, source in ipairs(sources) do kept[place] = (loadstring or load)(source, "=trees")() end
for _, loaded in ipairs(kept) do
  for _, Tree in pairs(loaded.new and { loaded } or loaded) do
    local agent = Tree.new({ hp = 50, n = 0 })
    agent:tick(0.1) agent:save() agent:stop()
  end
end
return held() - before
"""
TICK = """
local loaded, agents, best = (loadstring or load)(...)(), {}, math.huge
local Tree = loaded.tree1 or loaded
for place = 1, 200 do agents[place] = Tree.new({ hp = math.huge, n = 0 }) end
for _ = 1, 15 do
  local began = os.clock()
  for _ = 1, 50 do for place = 1, #agents do agents[place]:tick(0.1) end end
  best = math.min(best, os.clock() - began)
end
return best / 50 / #agents * 1e6
"""


def branches(size: int, numbers: Iterator[int]) -> list[Node]:
    """Sequences of a test and some steps, of `size` nodes in all. No two names or scripts are alike."""
    dice, made = random.Random(next(numbers)), []

    def node(kind: str, **keys: Json) -> Node:
        number = next(numbers)
        return Node(f"n{number}", kind, name=f"Step {number}", **keys)  # type: ignore[arg-type]

    while size:
        length = size if size < 8 else dice.randint(3, 5)
        branch = node("sequence")
        branch.children = [node("condition", test=f"self.hp < {next(numbers)}")]
        branch.children += [
            node("wait", args={"seconds": dice.randint(1, 9)})
            if dice.random() < 0.4
            else node("action", update=f"self.n = self.n + {next(numbers)}")
            for _ in range(length - 2)
        ]
        made.append(branch)
        size -= length
    return made


def bundles(subtree_nodes: int) -> dict[str, Bundle]:
    numbers, made = count(1), {}
    common = Tree(Node("common", "selector", children=branches(max(subtree_nodes - 1, 0), numbers)))
    for number in range(TREES):
        children = branches(NODES - 1 - bool(subtree_nodes), numbers)
        trees = {"main": Tree(Node("root", "selector", children=children), name=f"Tree {number}")}
        if subtree_nodes:
            children.insert(number % len(children), Node("use", "subtree", tree="common"))
            trees["common"] = common
        made[f"tree{number}"] = Bundle("main", trees)
    require_sound(made.values())
    return made


def kilobytes(sources: list[str]) -> list[float]:
    """Of the files, then of each Lua's memory."""
    runtimes = (import_module(f"lupa.{name}").LuaRuntime() for name in LUAS.values())
    return [sum(map(len, sources)) / 1024, *(lua.execute(MEASURE, *sources) for lua in runtimes)]


def microseconds(source: str) -> list[float]:
    """Of a tick in which every branch is tried."""
    return [import_module(f"lupa.{name}").LuaRuntime().execute(TICK, source) for name in LUAS.values()]


def report(title: str, sizes: list[float], unit: float = 1024) -> None:
    print(f"| {title} | {' | '.join(f'{size / unit:.2f}' for size in sizes)} |", flush=True)


def main() -> None:
    print(f"| {TREES} trees of {NODES} nodes, MB | Files | {' | '.join(LUAS)} |\n|---|--:|--:|--:|--:|")
    for size, title in ((0, ""), (SUBTREE_NODES, f", all using one subtree of {SUBTREE_NODES} nodes")):
        trees = bundles(size)
        report(f"A lone export each{title}", kilobytes([compile_bundle(it).source for it in trees.values()]))
        report(f"One pack{title}", kilobytes([compile_many(trees)]))
    print(f"\n| A tick of a tree with that subtree, µs | {' | '.join(LUAS)} |\n|---|--:|--:|--:|")
    sources = {"Alone": compile_bundle(trees["tree1"]).source, "In the pack": compile_many(trees)}
    turns = [{title: microseconds(source) for title, source in sources.items()} for _ in range(3)]
    for title in sources:
        report(title, [min(each) for each in zip(*(turn[title] for turn in turns), strict=True)], 1)
    tree = {"main": bundles(0)["tree0"]}
    rows = [(row, "main", {f"p{at}": row + at for at in range(10)}) for row in range(1, ROWS + 2)]
    few, many = (kilobytes([compile_roster(RosterData("r", tree, part))]) for part in (rows[:1], rows))
    each = [round((more - less) * 1024 / ROWS) for less, more in zip(few, many, strict=True)]
    listed = ", ".join(map(str, each))
    print(f"\nBytes for a roster's row of 10 numbers, in the file and in each Lua's memory: {listed}.")


if __name__ == "__main__":
    main()
