"""How exporting, loading and ticking grow with the size of a tree."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from lupa import lua54

from treewright.bundle import Bundle
from treewright.exporting import export_bundle
from treewright.model import Node, Tree


def leaf(number: int, **keys: Any) -> Node:
    # No two scripts are alike, so that no cache helps.
    return Node(f"n{number}", "action", update=f"self.n = self.n + {number}", **keys)


def wide(count: int) -> Node:
    children = [leaf(count + i, precondition=f"self.n == -{count + i}") for i in range(count)]
    return Node("root", "selector", children=children)


def deep(count: int) -> Node:
    node = leaf(0)
    for level in range(1, count):
        node = Node(f"s{level}", "sequence", precondition=f"self.n > -{count + level}", children=[node])
    return node


def bushy(count: int) -> Node:
    groups = [range(start + 1, start + 100) for start in range(count, 2 * count, 100)]
    branches = [Node(f"s{group.start}", "sequence", children=[*map(leaf, group)]) for group in groups]
    return Node("root", "sequence", children=branches)


def timed(action: Callable[[], Any], times: int = 1) -> tuple[float, Any]:
    began = time.process_time()
    for _ in range(times):
        result = action()
    return (time.process_time() - began) * 1000 / times, result


def costs(root: Node) -> list[float]:
    exporting, export = timed(partial(export_bundle, Bundle("main", {"main": Tree(root)})))
    lua = lua54.LuaRuntime()
    loading, tree = timed(partial(lua.execute, export.source), 3)
    hundred_ticks = "local agent = (...).new({ n = 0 }) for _ = 1, 100 do agent:tick(0) end"
    return [exporting, loading, timed(partial(lua.execute, hundred_ticks, tree), 5)[0] / 100]


def main() -> None:
    costs(deep(3))
    print("| Tree | Check and export, ms | Load on Lua 5.4, ms | Tick, ms |\n|---|--:|--:|--:|")
    for make, count, unit in ((wide, 5000, "children"), (deep, 200, "levels"), (bushy, 20_000, "nodes")):
        small, large = costs(make(count // 10)), costs(make(count))
        cells = [f"{after:.4g} (×{after / before:.1f})" for before, after in zip(small, large, strict=True)]
        print(f"| {count:,} {unit} (against {count // 10:,}) | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
