"""Runs scenario files in a guarded child, so that one which never ends stops no other."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from treewright.files import find_trees
from treewright.model import SCENARIO_SUFFIX
from treewright.phrases import Phrase
from treewright.problems import Problem, ScriptError, TreeError
from treewright.project import PROJECT_FILE
from treewright.scenarios.model import FailurePlace
from treewright.scenarios.reading import read_scenario
from treewright.simulation.guard import Worker


@dataclass(slots=True)
class Result:
    path: Path
    name: str
    # What the tree did wrong; and why the scenario could not be played to its end.
    failures: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    # The ids of the nodes that ran, by their file.
    covered: dict[Path, set[str]] = field(default_factory=dict)
    seconds: float = 0
    # By message, for those that have one.
    places: dict[str, FailurePlace] = field(default_factory=dict)

    @property
    def messages(self) -> list[str]:
        return self.failures + self.errors

    @property
    def passed(self) -> bool:
        return not self.messages


def find_scenarios(path: Path) -> list[Path]:
    """The file itself, or those at any depth in a folder. Raises TreeError if there is none."""
    if not path.exists():
        raise TreeError(Problem(Phrase("there is no such file or folder"), file=str(path)))
    if path.is_file() and path.name != PROJECT_FILE:
        return [path]
    found = find_trees(path if path.is_dir() else path.parent, suffix=SCENARIO_SUFFIX)
    if not found:
        message = Phrase("there are no scenarios here; their names end in {suffix}", suffix=SCENARIO_SUFFIX)
        raise TreeError(Problem(message, file=str(path)))
    return found


def run_scenarios(
    paths: Iterable[Path],
    trust: bool = False,
    on_result: Callable[[Result], None] | None = None,
    worker: Worker | None = None,
) -> list[Result]:
    """`trust` lets a project's own Python world run without the user's earlier agreement.

    Another thread can end the scenario that is running by closing `worker`.
    """
    results = []
    with worker or Worker() as guarded:
        for path in map(Path, paths):
            began = time.monotonic()
            result = Result(path, path.name.removesuffix(SCENARIO_SUFFIX))
            try:
                result.name = read_scenario(path).name or result.name
                result.failures, result.covered, result.places = guarded.call(_play, path, trust)
            except TreeError as error:
                result.errors = list(map(str, error.problems))
                result.places = {str(each): _place_of(each, path) for each in error.problems}
            except (ScriptError, OSError) as error:
                result.errors = str(error).splitlines()
            result.seconds = time.monotonic() - began
            results.append(result)
            if on_result:
                on_result(result)
    return results


def _place_of(problem: Problem, scenario: Path) -> FailurePlace:
    if problem.file not in ("", str(scenario), scenario.name):
        return FailurePlace(0, problem.file, problem.node_id, problem.field, problem.line)
    step = re.match(r"steps\.(\d+)", problem.field)
    return FailurePlace(int(step[1]) if step else 0)


def _play(path: Path, trust: bool) -> tuple[list[str], dict[Path, set[str]], dict[str, FailurePlace]]:
    from treewright.scenarios.playing import Play

    play = Play(read_scenario(path), path, trust)
    return play.failures(), play.covered, play.places
