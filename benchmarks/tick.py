"""What a tick costs, beside the same logic written by hand (benchmarks/by_hand), with 1,000 agents.

python benchmarks/tick.py
"""

from __future__ import annotations

import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tables import parser_with_all, print_table

from treewright.bundle import Bundle
from treewright.exporting import export_bundle
from treewright.files import Library
from treewright.lua.literals import lua_string
from treewright.model import Node, Tree
from treewright_samples.arena import INFO

HERE = Path(__file__).parent
PROGRAMS = ("lua5.1", "lua5.4", "luajit")
SERVE = """local answers = loadfile({})(dofile({}), dofile({}), {})
for name in io.lines() do print(("%.17g"):format(answers[name]())) io.stdout:flush() end"""
EMBEDDED = {"5.1": "lua51", "5.4": "lua54", "LuaJIT": "luajit21"}
COUNT = "self.n = self.n + 1"
DEBUG_COST = "Unwatched debug, times release"
ROUNDS = 10
# Lua salts its hashes anew at each start, and two keys then collide or do not. A median of the starts
# would jump between those two speeds, so they are averaged.
STARTS = 30


class Minds(NamedTuple):
    """One way to run a case: tick.lua's arguments."""

    by_hand: Path
    export: Path
    is_crowd: bool = False


def alone(root: Node) -> Bundle:
    return Bundle("main", {"main": Tree(root)})


def decide() -> Bundle:
    def mode(number: int) -> Node:
        work = [Node(f"a{number}{step}", "action", update=COUNT) for step in range(3)]
        return Node(f"s{number}", "sequence", precondition=f"self.mode == {number}", children=work)

    return alone(Node("root", "selector", children=[mode(number) for number in range(1, 9)]))


def resume() -> Bundle:
    node = Node("work", "action", update=f"{COUNT}\nreturn self.done and SUCCESS or RUNNING")
    for depth in range(10, 0, -1):
        steps = [node, Node(f"then{depth}", "action", update=COUNT)]
        node = Node(f"s{depth}", "sequence", precondition=f"self.depth >= {depth}", children=steps)
    return alone(node)


def guard() -> Bundle:
    return Library(INFO.sample).bundle(INFO.sample / "guard.bt.json")


class Program:
    """What tick.lua gives, from a Lua program in a process of its own."""

    def __init__(self, name: str, minds: Minds) -> None:
        files = (lua_string(str(each)) for each in (HERE / "tick.lua", minds.by_hand, minds.export))
        command = [name, "-e", SERVE.format(*files, str(minds.is_crowd).lower())]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, name: str) -> float:
        print(name, file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())

    def close(self) -> None:
        self._process.communicate()


class Embedded:
    """The same from one of lupa's Luas, which are what the preview and the Python API run."""

    def __init__(self, name: str, minds: Minds) -> None:
        files = HERE / "tick.lua", minds.by_hand, minds.export
        lua = import_module(f"lupa.{name}").LuaRuntime()
        timer, *parts = (each.read_text(encoding="utf-8") for each in files)
        self._answers = lua.execute(timer, *map(lua.execute, parts), minds.is_crowd)

    def ask(self, name: str) -> float:
        return self._answers[name]()

    def close(self) -> None:
        self._answers = None


def time_ticks(start: Callable[[Minds], Program | Embedded], ways: list[Minds]) -> list[float]:
    """Nanoseconds a tick in each way."""
    kinds = [start(minds) for minds in ways]
    # In turns, so that a busy moment of the machine falls on all alike.
    rounds = [[kind.ask("round") * 1e9 for kind in kinds] for _ in range(ROUNDS)]
    if len({kind.ask("work_done") for kind in kinds}) != 1:
        raise SystemExit(f"{ways[0].by_hand.stem}: the export did other work than the hand-written code")
    for kind in kinds:
        kind.close()
    return [*map(statistics.median, zip(*rounds, strict=True))]


def weigh(kind: Program | Embedded) -> tuple[float, float]:
    """Bytes an agent, and bytes of garbage a steady tick."""
    for _ in range(ROUNDS):
        kind.ask("round")
    memory = kind.ask("bytes_an_agent"), abs(kind.ask("garbage"))
    kind.close()
    return memory


def main(folder: Path, everything: bool) -> None:
    luas = {f"`{name}`": partial(Program, name) for name in PROGRAMS if shutil.which(name)}
    if everything or not luas:
        luas |= {f"lupa's {title}": partial(Embedded, name) for title, name in EMBEDDED.items()}
    exports = [folder / f"{name}.lua" for name in ("none", "release", "debug")]
    rows = []
    for make in (decide, resume, guard):
        sources = ["return false", *(export_bundle(make(), debug).source for debug in (False, True))]
        for path, source in zip(exports, sources, strict=True):
            path.write_text(source, encoding="utf-8")
        by_hand = HERE / "by_hand" / f"{make.__name__}.lua"
        plain, lone, debug = (Minds(by_hand, export) for export in exports)
        crowd = lone._replace(is_crowd=True)
        ways = [plain, crowd, lone, *([debug] if everything else [])]
        for title, start in luas.items():
            runs = [time_ticks(start, ways) for _ in range(STARTS)]
            hand, in_crowd, by_itself, *unwatched = map(statistics.mean, zip(*runs, strict=True))
            (size, garbage), (_, crowd_garbage) = weigh(start(lone)), weigh(start(crowd))
            detail = {DEBUG_COST: f"{unwatched[0] / by_itself:.2f}"} if everything else {}
            rows.append(
                {
                    "Tree": make.__name__,
                    "Lua": title,
                    "By hand, ns": f"{hand:.1f}",
                    "In a crowd, ns": f"{in_crowd:.1f}",
                    "Crowd, times by hand": f"{in_crowd / hand:.2f}",
                    "Alone, ns": f"{by_itself:.1f}",
                    "Alone, times by hand": f"{by_itself / hand:.2f}",
                    **detail,
                    "Bytes an agent": f"{size:.0f}",
                    "Garbage, bytes a steady tick": f"{max(garbage, crowd_garbage):.1f}",
                }
            )
    print_table(rows, labels=2)


if __name__ == "__main__":
    options = parser_with_all(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), options.all)
