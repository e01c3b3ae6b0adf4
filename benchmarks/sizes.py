"""How exporting, loading and ticking grow with the size of a tree."""

from __future__ import annotations

import gc
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from lupa import lua54

from treewright.bundle import Bundle
from treewright.exporting import export_bundle
from treewright.model import Node, Tree
from treewright_editor.cli.main import fewer_collections

TURNS = 5
# No two scripts are alike, so that no cache helps.
NUMBERS = count(100_000)


def leaf(**keys: Any) -> Node:
    number = next(NUMBERS)
    return Node(f"n{number}", "action", update=f"self.n = self.n + {number}", **keys)


def wide(size: int) -> Node:
    children = [leaf(precondition=f"self.n == -{next(NUMBERS)}") for _ in range(size)]
    return Node("root", "selector", children=children)


def deep(size: int) -> Node:
    node = leaf()
    for level in range(1, size):
        node = Node(f"s{level}", "sequence", precondition=f"self.n > -{next(NUMBERS)}", children=[node])
    return node


def bushy(size: int) -> Node:
    branches = [
        Node(f"s{at}", "sequence", children=[leaf() for _ in range(99)]) for at in range(0, size, 100)
    ]
    return Node("root", "sequence", children=branches)


def timed(action: Callable[[], Any], times: int = 1) -> tuple[float, Any]:
    began = time.process_time()
    for _ in range(times):
        result = action()
    return (time.process_time() - began) * 1000 / times, result


def costs(root: Node) -> list[float]:
    gc.collect()
    with fewer_collections():
        exporting, export = timed(partial(export_bundle, Bundle("main", {"main": Tree(root)})))
    # What the caches keep of this tree is no part of the next one's cost.
    gc.freeze()
    lua = lua54.LuaRuntime()
    loading, tree = timed(partial(lua.execute, export.source))
    hundred_ticks = "local agent = (...).new({ n = 0 }) for _ = 1, 100 do agent:tick(0) end"
    return [exporting, loading, timed(partial(lua.execute, hundred_ticks, tree), 5)[0] / 100]


def main() -> None:
    costs(deep(3))
    print("| Tree | Check and export, ms | Load on Lua 5.4, ms | Tick, ms |\n|---|--:|--:|--:|")
    for make, size, unit in ((wide, 5000, "children"), (deep, 200, "levels"), (bushy, 20_000, "nodes")):
        turns = [(costs(make(size // 10)), costs(make(size))) for _ in range(TURNS)]
        small, large = (map(statistics.median, zip(*runs, strict=True)) for runs in zip(*turns, strict=True))
        cells = [f"{after:.4g} (×{after / before:.1f})" for before, after in zip(small, large, strict=True)]
        print(f"| {size:,} {unit} (against {size // 10:,}) | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
