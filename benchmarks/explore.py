"""How soon the explorer finds a fault, beside a blind search that builds on no earlier run."""

import json
import statistics
import tempfile
import time
from pathlib import Path

from tables import print_table

from treewright.exploring.driver import Driver
from treewright.exploring.explorer import DEFAULT_RUNS, explore
from treewright.exploring.runs import Run
from treewright.exploring.search import Search
from treewright.files import Library
from treewright_samples import arena, soccer

SEEDS = range(5)
EVENTS = ["seen", "lost", "hit", "noise", "called", "healed"]
PROJECT = {
    "format": "treewright-project/1",
    "owner": {"fields": {"hp": {"type": "integer", "minimum": 0, "maximum": 100_000}}},
    "events": dict.fromkeys(EVENTS, ""),
}


def action(script: str) -> dict:
    return {"id": "strike", "type": "action", "update": script}


WIND_UP = [{"id": "wind", "type": "wait", "args": {"seconds": 20}}, action("bb.hit = bb.target.name")]
FAULTS = {
    "Two values in 100,000": {"root": action("assert(self.hp <= 61803 or self.hp >= 61806)")},
    "Two events and a wait of 20 s": {
        "root": {
            "id": "root", "type": "on_event", "args": {"event": "seen"},
            "children": [{"id": "attack", "type": "sequence", "children": WIND_UP}],
        },
        "handlers": dict.fromkeys(EVENTS, "bb.hp = self.hp")
        | {"seen": "bb.target = { name = 'hero' }", "lost": "bb.target = nil"},
    },
    "Six events in one order": {
        "root": action("assert(bb.at < 6)"),
        "blackboard": {"at": 0},
        "handlers": {name: f"bb.at = bb.at == {at} and {at + 1} or 0" for at, name in enumerate(EVENTS)},
    },
}  # fmt: skip


def branch(number: int) -> dict:
    strike = action(f"bb.last = {number} return event('{EVENTS[number % 6]}') and SUCCESS or RUNNING")
    wait = {"id": f"wait{number}", "type": "wait", "args": {"seconds": number}}
    return {
        "id": f"branch{number}", "type": "sequence", "precondition": f"self.hp < {number * 10_000}",
        "children": [wait, strike | {"id": f"strike{number}"}],
    }  # fmt: skip


BRANCHES = {"root": {"id": "root", "type": "selector", "children": [branch(n) for n in range(1, 9)]}}


class BlindSearch(Search):
    def _choose(self) -> Run:
        run = Run((), self._next_cast())
        for _ in range(4):
            run = self.extended(run)
        return run


def runs_needed(kind: type[Search], path: Path) -> str:
    counts = []
    for seed in SEEDS:
        search = kind(Driver(Library.for_path(path), path), seed)
        if any(search.next().faults for _ in range(DEFAULT_RUNS)):
            counts.append(search.made)
    return f"{len(counts)} of {len(SEEDS)}" + (f", in {statistics.median(counts):.0f} runs" if counts else "")


def written(folder: Path, tree: dict) -> Path:
    path = folder / "branches.bt.json"
    (folder / "treewright.json").write_text(json.dumps(PROJECT))
    path.write_text(json.dumps({"format": "treewright/1", **tree}))
    return path


def planted(folder: Path, title: str, tree: dict) -> dict[str, str]:
    path = written(folder, tree)
    return {
        "Fault": title,
        "Found": runs_needed(Search, path),
        "Found blindly": runs_needed(BlindSearch, path),
    }


def timed(path: Path) -> dict[str, str]:
    began = time.process_time()
    explore(Library.for_path(path), path)
    seconds = time.process_time() - began
    nodes = len(Driver(Library.for_path(path), path).nodes)
    return {"Tree": path.name, "Nodes": str(nodes), "Seconds": f"{seconds:.1f}"}


if __name__ == "__main__":
    trees = [Path(arena.INFO.sample, f"{name}.bt.json") for name in ("guard", "boss", "hunter")]
    trees += [Path(soccer.INFO.sample, f"teams/classic/{name}.bt.json") for name in ("keeper", "player")]
    with tempfile.TemporaryDirectory() as scratch:
        print_table([timed(path) for path in [written(Path(scratch), BRANCHES), *trees]])
        print()
        print_table([planted(Path(scratch), title, tree) for title, tree in FAULTS.items()])
