"""One run, inside a guarded child."""

from __future__ import annotations

from functools import lru_cache

from treewright.engine.bounded_json import to_bounded_json
from treewright.engine.watch import limit
from treewright.experiments.results import FailedRun, Run
from treewright.experiments.setups import Setup
from treewright.phrases import Phrase
from treewright.simulation import Failure, Simulation
from treewright.simulation.compiled_trees import CompiledTrees


@lru_cache(maxsize=32)
def _compiled(setup: Setup) -> CompiledTrees:
    return CompiledTrees(setup.library())


def play(setup: Setup, seed: int) -> Run | FailedRun:
    trees = _compiled(setup)
    errors: list[Failure] = []
    simulation = Simulation(
        trees.library, seed, trust=setup.trust, compiled_trees=trees, on_error=errors.append
    )
    finished = False
    for _ in range(simulation.steps_in(setup.seconds)):
        simulation.step()
        with limit(Phrase("a tick")):
            finished = bool(simulation.world.finished())
        if finished or errors:
            break
    with limit(Phrase("the world's summary")):
        summary = to_bounded_json(simulation.world.summary())
    if errors:
        return FailedRun(seed, errors[0].message, errors[0].agent_name, errors[0].file, errors[0].id)
    assert isinstance(summary, dict)
    measures = {name: value for name, value in summary.items() if isinstance(value, int | float)}
    return Run(seed, measures, round(simulation.time, 6), finished)
