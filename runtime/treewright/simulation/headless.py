"""A whole run with no window, in a guarded child."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from treewright.engine.bounded_json import to_bounded_json
from treewright.engine.watch import limit
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.problems import ScriptError, TreeError
from treewright.simulation.actors import Failure
from treewright.simulation.guard import report, run_guarded
from treewright.simulation.running import Simulation


@dataclass(slots=True)
class Outcome:
    """How far a run got."""

    steps: int = 0
    seconds: float = 0
    errors: list[Failure] = field(default_factory=list)
    summary: dict[str, Json] = field(default_factory=dict)
    # Why it stopped early, if it did.
    ended: str = ""


def run_headless(
    path: Path, seconds: float, seed: int, on_log: Callable[[float, str], None], trust: bool = False
) -> Outcome:
    """Raises TreeError if the run cannot start."""
    outcome = Outcome()

    def hear(news: Outcome | tuple[float, str]) -> None:
        nonlocal outcome
        if isinstance(news, Outcome):
            outcome = news
        else:
            on_log(*news)

    try:
        return run_guarded(_run, path, seconds, seed, trust, on_report=hear)
    except (ScriptError, TreeError) as error:
        if isinstance(error, TreeError) and not outcome.steps:
            raise
        outcome.ended = str(error)
        return outcome


def _run(path: Path, seconds: float, seed: int, trust: bool) -> Outcome:
    outcome = Outcome()
    # Only a debug export has the `always` rules.
    simulation = Simulation(
        path, seed, debug=True, trust=trust, on_log=lambda text: report((outcome.seconds, text))
    )
    for frame in range(1, simulation.steps_in(seconds) + 1):
        outcome = Outcome(frame, round(frame * simulation.world.step_seconds, 6), simulation.errors)
        # What is known so far must be with the parent before a step that may never end.
        report(outcome)
        simulation.step()
    outcome.errors = simulation.errors
    with limit(Phrase("the world's summary")):
        outcome.summary = to_bounded_json(simulation.world.summary())
    return outcome
