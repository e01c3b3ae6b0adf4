"""What a tick costs, beside the same logic written by hand (benchmarks/by_hand), with 1,000 agents.

python benchmarks/tick.py
"""

from __future__ import annotations

import statistics
from importlib import import_module
from pathlib import Path
from typing import Any

from treewright.bundle import Bundle
from treewright.exporting import export_bundle
from treewright.files import Library
from treewright.model import Node, Tree
from treewright_samples.arena import INFO

HERE = Path(__file__).parent
LUAS = {"5.1": "lua51", "5.4": "lua54", "LuaJIT": "luajit21"}
COUNT = "self.n = self.n + 1"
ROUNDS = 10
# Lua salts its hashes anew at each start, and two keys then collide or do not. A median of the starts
# would jump between those two speeds, so they are averaged.
STARTS = 60


def alone(root: Node) -> Bundle:
    return Bundle("main", {"main": Tree(root)})


def decide() -> Bundle:
    def mode(number: int) -> Node:
        work = [Node(f"a{number}{step}", "action", update=COUNT) for step in range(3)]
        return Node(f"s{number}", "sequence", precondition=f"self.mode == {number}", children=work)

    return alone(Node("root", "selector", children=[mode(number) for number in range(1, 9)]))


def resume() -> Bundle:
    node = Node("work", "action", update=f"{COUNT}\nreturn RUNNING")
    for depth in range(10, 0, -1):
        node = Node(f"s{depth}", "sequence", precondition=f"self.depth >= {depth}", children=[node])
    return alone(node)


def guard() -> Bundle:
    return Library(INFO.sample).bundle(INFO.sample / "guard.bt.json")


def minds(lua_name: str, case: str, source: str | None) -> Any:
    lua = import_module(f"lupa.{lua_name}").LuaRuntime()
    by_hand = lua.execute((HERE / "by_hand" / f"{case}.lua").read_text(encoding="utf-8"))
    return lua.execute(
        (HERE / "tick.lua").read_text(encoding="utf-8"), by_hand, source and lua.execute(source)
    )


def measure(lua_name: str, case: str, sources: list[str | None]) -> list[float]:
    """Nanoseconds a tick for each source, then the release export's bytes an agent and garbage."""
    kinds = [minds(lua_name, case, source) for source in sources]
    # In turns, so that a busy moment of the machine falls on all alike.
    rounds = [[kind.round() * 1e9 for kind in kinds] for _ in range(ROUNDS)]
    if len({kind.work_done() for kind in kinds}) != 1:
        raise SystemExit(f"{case} on {lua_name}: the export did other work than the hand-written code")
    times = [statistics.median(each) for each in zip(*rounds, strict=True)]
    return [*times, kinds[1].bytes_an_agent, abs(kinds[1].garbage())]


def main() -> None:
    print("| Tree | Lua | By hand, ns | Export, ns | Times by hand | Unwatched debug, times release", end=" ")
    print("| Bytes an agent | Garbage, bytes a steady tick |\n|---|---|--:|--:|--:|--:|--:|--:|")
    for make in (decide, resume, guard):
        sources = [None, *(export_bundle(make(), debug).source for debug in (False, True))]
        for title, lua_name in LUAS.items():
            runs = [measure(lua_name, make.__name__, sources) for _ in range(STARTS)]
            hand, release, debug, size, garbage = map(statistics.mean, zip(*runs, strict=True))
            print(
                f"| {make.__name__} | {title} | {hand:.1f} | {release:.1f} | {release / hand:.2f} "
                f"| {debug / release:.2f} | {size:.0f} | {garbage:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
