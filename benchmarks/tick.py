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

from tables import parser_with_all, print_table

from treewright.bundle import Bundle
from treewright.exporting import export_bundle
from treewright.files import Library
from treewright.lua.literals import lua_string
from treewright.model import Node, Tree
from treewright_samples.arena import INFO

HERE = Path(__file__).parent
PROGRAMS = ("lua5.1", "lua5.4", "luajit")
SERVE = """local answers = loadfile({})(dofile({}), dofile({}))
for name in io.lines() do print(("%.17g"):format(answers[name]())) io.stdout:flush() end"""
EMBEDDED = {"5.1": "lua51", "5.4": "lua54", "LuaJIT": "luajit21"}
COUNT = "self.n = self.n + 1"
DETAILS = ("Unwatched debug, times release",)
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
    node = Node("work", "action", update=f"{COUNT}\nreturn self.done and SUCCESS or RUNNING")
    for depth in range(10, 0, -1):
        steps = [node, Node(f"then{depth}", "action", update=COUNT)]
        node = Node(f"s{depth}", "sequence", precondition=f"self.depth >= {depth}", children=steps)
    return alone(node)


def guard() -> Bundle:
    return Library(INFO.sample).bundle(INFO.sample / "guard.bt.json")


class Program:
    """What tick.lua gives, from a Lua program in a process of its own."""

    def __init__(self, name: str, files: list[Path]) -> None:
        command = [name, "-e", SERVE.format(*(lua_string(str(each)) for each in files))]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, name: str) -> float:
        print(name, file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())

    def close(self) -> None:
        self._process.communicate()


class Embedded:
    """The same from one of lupa's Luas, which are what the preview and the Python API run."""

    def __init__(self, name: str, files: list[Path]) -> None:
        lua = import_module(f"lupa.{name}").LuaRuntime()
        timer, *parts = (each.read_text(encoding="utf-8") for each in files)
        self._answers = lua.execute(timer, *map(lua.execute, parts))

    def ask(self, name: str) -> float:
        return self._answers[name]()

    def close(self) -> None:
        self._answers = None


def measure(start: Callable[[list[Path]], Program | Embedded], case: str, exports: list[Path]) -> list[float]:
    """Nanoseconds a tick by hand and for each export, then the release's bytes an agent and garbage."""
    kinds = [start([HERE / "tick.lua", HERE / "by_hand" / f"{case}.lua", export]) for export in exports]
    # In turns, so that a busy moment of the machine falls on all alike.
    rounds = [[kind.ask("round") * 1e9 for kind in kinds] for _ in range(ROUNDS)]
    if len({kind.ask("work_done") for kind in kinds}) != 1:
        raise SystemExit(f"{case}: the export did other work than the hand-written code")
    memory = [kinds[1].ask("bytes_an_agent"), abs(kinds[1].ask("garbage"))]
    for kind in kinds:
        kind.close()
    return [*map(statistics.median, zip(*rounds, strict=True)), *memory]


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
        for title, start in luas.items():
            runs = [measure(start, make.__name__, exports) for _ in range(STARTS)]
            hand, release, debug, size, garbage = map(statistics.mean, zip(*runs, strict=True))
            rows.append(
                {
                    "Tree": make.__name__,
                    "Lua": title,
                    "By hand, ns": f"{hand:.1f}",
                    "Export, ns": f"{release:.1f}",
                    "Times by hand": f"{release / hand:.2f}",
                    "Unwatched debug, times release": f"{debug / release:.2f}",
                    "Bytes an agent": f"{size:.0f}",
                    "Garbage, bytes a steady tick": f"{garbage:.1f}",
                }
            )
    print_table(rows, () if everything else DETAILS, labels=2)


if __name__ == "__main__":
    options = parser_with_all(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), options.all)
