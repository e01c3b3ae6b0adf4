"""How the arena scales: the sample's dungeon repeated side by side, each copy with its own intruder.

python benchmarks/arena.py          1,000 and 10,000 monsters
python benchmarks/arena.py --hour   memory over a simulated hour with 1,000 (about 15 minutes)
"""

from __future__ import annotations

import gc
import math
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from multiprocessing import get_context
from typing import Any

import psutil
from tables import parser_with_all, print_table

from treewright.files import Library
from treewright.simulation import Simulation
from treewright_samples.arena import INFO

STEP_BUDGET_MS = 1000 / 30
STEPS_A_TURN = 30
DETAILS = ("Start, s", "Skills used", "Longest path queue")


@dataclass
class Figures:
    steps_ms: list[float]
    start_seconds: float
    megabytes: float
    skills: int
    most_waiting: int
    # The longest time for which the queue for paths was never empty.
    queue_seconds: float


def dungeons(monsters: int) -> dict[str, Any]:
    """Settings for this many monsters at the sample's density. Doors join the copies into one map."""
    sample = Library(INFO.sample).project.settings
    rows = [list(row) for row in sample["map"]]
    width, height = len(rows[0]), len(rows)
    rows[5][0] = rows[5][-1] = rows[0][11] = rows[-1][11] = "."
    cast = [spawn for spawn in sample["spawns"] if "tree" in spawn]
    copies = math.ceil(monsters / (len(cast) - 1))
    across = math.ceil(math.sqrt(copies))
    spawns, packs, regions, left = [], [], {}, monsters
    for copy in range(copies):
        corner = copy % across * width, copy // across * height
        for spawn in cast:
            if spawn["name"] != sample["player"] and (left := left - 1) < 0:
                continue
            names = {key: f"{spawn[key]} {copy}" for key in ("name", "leader") if key in spawn}
            route = [moved(point, corner) for point in spawn.get("route", [])]
            spawns.append(
                spawn | names | {"at": moved(spawn["at"], corner), "route": route, "narrate": False}
            )
        packs += [pack | {"at": moved(pack["at"], corner)} for pack in sample["packs"]]
        for name, region in sample["regions"].items():
            regions[f"{name} {copy}"] = region | {"at": moved(region["at"], corner)}
    whole = ["".join(row) * across for row in rows] * math.ceil(copies / across)
    return {"map": whole, "spawns": spawns, "packs": packs, "regions": regions, "player": ""}


def stampede(monsters: int) -> dict[str, Any]:
    """Spawns that all set off at once, each for the home of one half the map away."""
    spawns = dungeons(monsters)["spawns"]
    return {
        "spawns": [
            spawn | {"tree": "player", "route": [spawns[number - len(spawns) // 2]["at"]]}
            for number, spawn in enumerate(spawns)
        ]
    }


def moved(point: list[float], by: tuple[int, int]) -> list[float]:
    return [point[0] + by[0], point[1] + by[1]]


def megabytes() -> float:
    return psutil.Process().memory_info().rss / 2**20


def start(settings: dict[str, Any], lua: str) -> Simulation:
    sim = Simulation(INFO.sample, 1, settings=settings, lua=lua)
    # As the preview does. Otherwise Python's rare full collection walks the whole map in one step.
    gc.freeze()
    return sim


def measure(monsters: int, seconds: float, lua: str, settings: dict[str, Any]) -> Iterator[Figures | None]:
    """Pauses after each turn. Every step counts, the first too, in which the whole crowd asks for paths."""
    began = time.process_time()
    sim = start(dungeons(monsters) | settings, lua)
    start_seconds, steps, waiting = time.process_time() - began, [], 0
    emptied_at = queued = 0.0
    for _ in range(sim.steps_in(seconds)):
        began = time.process_time()
        sim.step()
        steps.append((time.process_time() - began) * 1000)
        backlog = sim.world.movement.planner.backlog
        emptied_at = emptied_at if backlog else sim.time
        waiting, queued = max(waiting, backlog), max(queued, sim.time - emptied_at)
        if len(steps) % STEPS_A_TURN == 0:
            yield None
    if sim.errors:
        raise SystemExit(sim.errors[0].message)
    yield Figures(steps, start_seconds, megabytes(), sim.world.summary()["skills_used"], waiting, queued)


def begin(*case: Any) -> None:
    global _turns
    _turns = measure(*case)


def take_turn() -> Figures | None:
    return next(_turns)


def measure_in_turns(cases: list[tuple[Any, ...]]) -> list[Figures]:
    """Each in a process of its own, and in turns, so that a busy moment of the machine falls on all alike."""
    with ExitStack() as stack:
        processes = [
            stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"), begin, case)) for case in cases
        ]
        while True:
            if all(results := [process.submit(take_turn).result() for process in processes]):
                return results


def scaling(seconds: float, lua: str, everything: bool) -> None:
    cases = {
        "1,000": (1000, {}),
        "10,000": (10_000, {}),
        "1,000 crossing the map at once": (1000, stampede(1000)),
        "The same with no search budget": (1000, stampede(1000) | {"search_budget": 1e9}),
    }
    rows = []
    results = measure_in_turns([(monsters, seconds, lua, settings) for monsters, settings in cases.values()])
    for title, figures in zip(cases, results, strict=True):
        mean = statistics.mean(figures.steps_ms)
        rows.append(
            {
                "Monsters": title,
                "Mean step, ms": f"{mean:.2f}",
                "Worst step, ms": f"{max(figures.steps_ms):.1f}",
                "Share of real time": f"{mean / STEP_BUDGET_MS:.0%}",
                "Start, s": f"{figures.start_seconds:.1f}",
                "Memory, MB": f"{figures.megabytes:.0f}",
                "Skills used": f"{figures.skills:,}",
                "Longest path queue": f"{figures.most_waiting:,}",
                "Path queue cleared in, s": f"{figures.queue_seconds:.1f}",
            }
        )
    print_table(rows, () if everything else DETAILS)


def hour(lua: str) -> None:
    print(f"Memory over a simulated hour, with 1,000 monsters on Lua {lua}:\n")
    print("| Minute | Process, MB | Worst step since, ms | Skills used |\n|---|---|---|---|")
    sim = start(dungeons(1000), lua)
    for minute in range(5, 61, 5):
        worst = 0.0
        for _ in range(sim.steps_in(300)):
            began = time.process_time()
            sim.step()
            worst = max(worst, time.process_time() - began)
        print(
            f"| {minute} | {megabytes():.1f} | {worst * 1000:.1f} | {sim.world.summary()['skills_used']:,} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = parser_with_all(__doc__)
    parser.add_argument("--hour", action="store_true", help="follow memory over a simulated hour")
    parser.add_argument("--seconds", type=float, default=20, help="simulated time for each size")
    parser.add_argument("--lua", default="5.4")
    options = parser.parse_args()
    if options.hour:
        hour(options.lua)
    else:
        scaling(options.seconds, options.lua, options.all)
