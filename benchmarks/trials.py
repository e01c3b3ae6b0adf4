"""How long a trial takes: the player against the arena's boss, beside a new process for each fight."""

import argparse
import statistics
import time

from tables import print_table

from treewright.experiments.results import Run
from treewright.experiments.series import run_setup
from treewright.experiments.setups import Setup
from treewright.experiments.workers import Workers, cores
from treewright.files import Library
from treewright.worlds.matchups import Matchup
from treewright_samples.arena import INFO

LONGEST_FIGHT = 120
BASELINE_SHARE = 10


def boss_fight() -> Setup:
    library = Library(INFO.sample)
    settings = INFO.matchups.settings(library.project, Matchup({"player": 1}, {"boss": 1}))
    return Setup.of(library, LONGEST_FIGHT, settings)


def measure(title: str, setup: Setup, batches: list[range], jobs: int) -> dict[str, str]:
    """Each batch of seeds starts its own workers."""
    runs: list[Run] = []
    began = time.perf_counter()
    for seeds in batches:
        with Workers(jobs) as workers:
            results = run_setup(workers, setup, seeds)
        if results.failures or results.cancelled:
            raise SystemExit(str(results.failures[0]) if results.failures else "cancelled")
        runs += results.runs
    seconds = time.perf_counter() - began
    return {
        "Fights run": title,
        "Fights": str(len(runs)),
        "Seconds": f"{seconds:.1f}",
        "Seconds a fight": f"{seconds / len(runs):.3f}",
        "Mean fight, simulated s": f"{statistics.mean(run.seconds for run in runs):.1f}",
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=200)
    fights, setup = parser.parse_args().fights, boss_fight()
    singly = [range(seed, seed + 1) for seed in range(0, fights, BASELINE_SHARE)]
    rows = [measure("Each in a new process, 1 at a time", setup, singly, 1)]
    for jobs in sorted({1, cores()}):
        rows.append(measure(f"As a trial, {jobs} at a time", setup, [range(fights)], jobs))
    print_table(rows)
