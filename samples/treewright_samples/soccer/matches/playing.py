"""Plays one match, in a guarded child."""

from __future__ import annotations

from pathlib import Path

from treewright.experiments.results import FailedRun
from treewright.files import dump_project
from treewright.model import TREE_SUFFIX
from treewright.project import PROJECT_FILE, Project
from treewright.simulation import Simulation
from treewright_samples.soccer.matches.results import MatchResult
from treewright_samples.soccer.matches.squad import Squad
from treewright_samples.soccer.pitch import TICKS_PER_SECOND
from treewright_samples.soccer.world import Soccer


def home_is_red(seed: int) -> bool:
    """Sides follow from the seed alone, so that one match of a series can be played again by itself."""
    return seed % 2 == 0


def team_files(home: Squad, away: Squad) -> dict[str, bytes]:
    """A project with both teams."""
    files = {PROJECT_FILE: dump_project(Project(world="soccer", lua=(home.lua,)))}
    for side, squad in (("home", home), ("away", away)):
        files |= {f"{side}/{tree}{TREE_SUFFIX}": text for tree, text in squad.exports.items()}
    return {name: text.encode() for name, text in files.items()}


def play(folder: Path, seconds: float, seed: int) -> MatchResult | FailedRun:
    red, blue = ("home", "away") if home_is_red(seed) else ("away", "home")
    simulation = Simulation(folder, seed=seed, settings={"red": red, "blue": blue})
    for _ in range(round(seconds * TICKS_PER_SECOND)):
        simulation.step()
        if simulation.errors:
            error = simulation.errors[0]
            return FailedRun(seed, error.message, error.agent_name, error.file, error.id)
    assert isinstance(simulation.world, Soccer)
    sheet = simulation.world.game.sheet
    tallies = {red: sheet.tallies["Red"], blue: sheet.tallies["Blue"]}
    return MatchResult(
        seed,
        home_is_red(seed),
        tallies["home"],
        tallies["away"],
        sheet.longest_rest / TICKS_PER_SECOND,
        sheet.ticks_off_pitch,
        sheet.forced_kick_offs,
    )
