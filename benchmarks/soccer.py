"""How fast soccer plays with no window, and what a frame of the preview costs the world."""

import json
import time

from tables import parser_with_all, print_table

from treewright.experiments.workers import cores
from treewright.files import Library
from treewright.simulation import Simulation
from treewright_samples.soccer import INFO, drawing
from treewright_samples.soccer.matches.series import play_series
from treewright_samples.soccer.matches.squad import read_squad
from treewright_samples.soccer.pitch import MATCH_SECONDS

LIBRARY = Library(INFO.sample)
FRAMES = 1200


def start(team: str, seed: int = 0, debug: bool = False) -> Simulation:
    settings = {"red": f"teams/{team}", "blue": f"teams/{team}"}
    return Simulation(LIBRARY, seed=seed, settings=settings, debug=debug)


def one_core(matches: int) -> None:
    rows = [{"Match": "Real time", "Seconds": f"{MATCH_SECONDS}", "Times real time": "1"}]
    for team in ("classic", "states", "marking"):
        start(team)
        began = time.process_time()
        for seed in range(matches):
            start(team, seed).run(MATCH_SECONDS)
        each = (time.process_time() - began) / matches
        speed = MATCH_SECONDS / each
        rows.append(
            {"Match": f"{team} against itself", "Seconds": f"{each:.2f}", "Times real time": f"{speed:.0f}"}
        )
    print_table(rows)


def frames() -> None:
    print("\n| The world's part of a frame (step, draw, encode) | ms | Share of 1/60 s |\n|---|--:|--:|")
    for title, overlays in (("No overlays", []), ("All overlays", [each.name for each in drawing.OVERLAYS])):
        simulation = start("marking", debug=True)
        began = time.process_time()
        for _ in range(FRAMES):
            simulation.step()
            json.dumps(simulation.draw(overlays).shapes)
        each = (time.process_time() - began) / FRAMES
        print(f"| {title} | {each * 1000:.2f} | {each * 60:.0%} |")


def all_cores(matches: int) -> None:
    print(f"\n| `treewright match`, {matches} matches | Seconds | Matches a minute |\n|---|--:|--:|")
    squad = read_squad(INFO.sample / "teams" / "classic")
    for jobs in sorted({1, cores()}):
        began = time.perf_counter()
        played = len(play_series(squad, squad, matches, jobs=jobs).results)
        seconds = time.perf_counter() - began
        print(f"| {jobs} at a time | {seconds:.1f} | {played * 60 / seconds:.0f} |")


if __name__ == "__main__":
    parser = parser_with_all(__doc__)
    parser.add_argument("--matches", type=int, default=3, help="for each row (3)")
    options = parser.parse_args()
    one_core(options.matches)
    if options.all:
        frames()
        all_cores(options.matches * cores())
