"""A trial's bounds as a test, which is reported as a scenario is."""

from __future__ import annotations

import threading
import time
from pathlib import Path

from treewright.experiments.knob_edits import trial_library
from treewright.experiments.knobs import Knobs
from treewright.experiments.results import Results
from treewright.experiments.series import run_setup
from treewright.experiments.setups import Setup
from treewright.experiments.sweeps import span_of
from treewright.experiments.trial import Bound, read_trial, trial_name
from treewright.experiments.wording import estimate_words
from treewright.experiments.workers import Workers
from treewright.files import Library, find_trees
from treewright.model import TRIAL_SUFFIX
from treewright.phrases import Phrase
from treewright.problems import ScriptError, TreeError
from treewright.scenarios import Result
from treewright.scenarios.model import FailurePlace

_FAILED_RUNS_SHOWN = 5


def is_trial(path: Path) -> bool:
    return path.name.lower().endswith(TRIAL_SUFFIX)


def find_bounded_trials(folder: Path, *, into_projects: bool = True) -> list[Path]:
    """Also those that cannot be read, so that a slip in the file does not turn its test off."""

    def is_test(path: Path) -> bool:
        try:
            return bool(read_trial(path).bounds)
        except (TreeError, OSError):
            return True

    return list(filter(is_test, find_trees(folder, into_projects=into_projects, suffix=TRIAL_SUFFIX)))


def breach(name: str, bound: Bound, results: Results) -> str:
    """Empty unless the measure's whole interval is outside. Raises TreeError if it has no interval."""
    measure = results.measure(name)
    span = span_of(measure)
    if span is None:
        message = Phrase('only one run has the measure "{name}", so it has no interval to judge', name=name)
        raise TreeError(message)
    if not bound.excludes(*span):
        return ""
    return Phrase(
        "{name} should be {bound}, but was {estimate} in {count} runs",
        name=name,
        bound=bound.words,
        estimate=estimate_words(measure),
        count=measure.count,
    )


def run_bounded_trial(
    path: Path,
    trust: bool = False,
    jobs: int | None = None,
    scheduler: str = "",
    cancel: threading.Event | None = None,
) -> Result | None:
    """On the trial's own runs and seed. None if it was cancelled, also by Ctrl+C."""
    began = time.monotonic()
    result = Result(path, path.name.removesuffix(TRIAL_SUFFIX))
    try:
        trial, library = read_trial(path), Library.for_path(path)
        result.name = trial_name(trial, path)
        if not trial.bounds:
            raise TreeError(Phrase('this trial has no "bounds" to test'))
        Knobs(library, trial, trust).check()
        setup = Setup.of(trial_library(library, trial), trial.seconds, trust=trust)
        with Workers(jobs, scheduler, cancel) as workers:
            results = run_setup(workers, setup, range(trial.seed, trial.seed + trial.runs))
        if results.cancelled:
            return None
        _judge(trial.bounds, results, result)
    except TreeError as error:
        result.errors = list(map(str, error.problems))
    except (ScriptError, OSError) as error:
        result.errors = [str(error)]
    result.seconds = time.monotonic() - began
    return result


def _judge(bounds: dict[str, Bound], results: Results, result: Result) -> None:
    for failure in results.failures[:_FAILED_RUNS_SHOWN]:
        result.errors.append(str(failure))
        result.places[str(failure)] = FailurePlace(0, failure.tree, failure.node)
    if results.failures:
        result.errors.append(failed_runs_words(len(results.failures), results.done))
    for name, bound in bounds.items() if results.runs else ():
        try:
            result.failures += filter(None, [breach(name, bound, results)])
        except TreeError as error:
            result.errors.append(error.problems[0].message)


def failed_runs_words(failed: int, done: int) -> str:
    return Phrase("{failed} of {done} runs failed, and are not counted.", failed=failed, done=done)
