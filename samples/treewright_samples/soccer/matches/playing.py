"""Plays one match in a guarded child process, on this machine or on a cluster's worker."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from treewright.files import dump_project, write_all
from treewright.model import TREE_SUFFIX
from treewright.problems import ScriptError, TreeError
from treewright.project import PROJECT_FILE, Project
from treewright.simulation import Simulation
from treewright.simulation.guard import Ended, Worker
from treewright_samples.soccer.matches.results import MatchFailure, MatchResult
from treewright_samples.soccer.matches.squad import Squad
from treewright_samples.soccer.pitch import TICKS_PER_SECOND
from treewright_samples.soccer.world import Soccer


@dataclass(frozen=True)
class Fixture:
    """What all the matches of a series have in common."""

    # Tells apart series that share a process.
    token: str
    home: Squad
    away: Squad
    seconds: float


def home_is_red(seed: int) -> bool:
    """Sides follow from the seed alone, so that one match of a series can be played again by itself."""
    return seed % 2 == 0


class _Ground:
    """A child process, and a folder with both teams for it to read. It hosts one match at a time."""

    def __init__(self, fixture: Fixture) -> None:
        self.worker = Worker()
        self.in_use = False
        self._temporary = TemporaryDirectory(prefix="treewright-match-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        files = {self.folder / PROJECT_FILE: dump_project(Project(world="soccer", lua=(fixture.home.lua,)))}
        for side, squad in (("home", fixture.home), ("away", fixture.away)):
            files |= {self.folder / side / (tree + TREE_SUFFIX): text for tree, text in squad.exports.items()}
        write_all(files)

    def close(self) -> None:
        self.worker.close()
        self._temporary.cleanup()


_lock = threading.Lock()
_grounds: dict[str, list[_Ground]] = {}
_finished: set[str] = set()


def play(fixture: Fixture, seed: int) -> MatchResult | MatchFailure:
    """Play a match. The child is kept for the series' next one, until `finish`."""
    with _lock:
        if fixture.token in _finished:
            return MatchFailure("the series was cancelled", seed)
        grounds = _grounds.setdefault(fixture.token, [])
        if all(ground.in_use for ground in grounds):
            grounds.append(_Ground(fixture))
        ground = next(ground for ground in grounds if not ground.in_use)
        ground.in_use = True
    try:
        outcome: MatchResult | MatchFailure = ground.worker.call(_play_here, ground.folder, fixture, seed)
        return outcome
    except ScriptError as error:
        agent, file = (error.agent_name, error.file) if isinstance(error, Ended) else ("", "")
        return _failure(fixture, seed, str(error), agent, file, error.node_id)
    except TreeError as error:
        return MatchFailure(str(error), seed)
    finally:
        ground.in_use = False
        # `finish` may have come just before the call, which then started a new child.
        if fixture.token in _finished:
            ground.worker.close()


def finish(token: str) -> None:
    """End a series' children in this process, even in mid-match."""
    with _lock:
        _finished.add(token)
        grounds = _grounds.pop(token, [])
    for ground in grounds:
        ground.close()


def _failure(fixture: Fixture, seed: int, message: str, agent: str, tree: str, node: str) -> MatchFailure:
    if not agent:
        return MatchFailure(message, seed, tree=tree, node=node)
    at_home = agent.startswith("Red") == home_is_red(seed)
    side, squad = ("home", fixture.home) if at_home else ("away", fixture.away)
    return MatchFailure(message, seed, squad.name, side, agent, tree, node)


def _play_here(folder: Path, fixture: Fixture, seed: int) -> MatchResult | MatchFailure:
    red, blue = ("home", "away") if home_is_red(seed) else ("away", "home")
    simulation = Simulation(folder, seed=seed, settings={"red": red, "blue": blue})
    for _ in range(round(fixture.seconds * TICKS_PER_SECOND)):
        simulation.step()
        if simulation.errors:
            error = simulation.errors[0]
            return _failure(fixture, seed, error.message, error.agent_name, error.file, error.id)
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
