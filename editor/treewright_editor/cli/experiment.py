"""The options and reports that the commands which make many runs share."""

from __future__ import annotations

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from treewright.experiments.bounds import failed_runs_words
from treewright.experiments.knobs import Knob, Knobs
from treewright.experiments.series import MOST_RUNS
from treewright.experiments.trial import Trial, read_trial
from treewright.experiments.workers import Workers
from treewright.files import find_trees
from treewright.model import TRIAL_SUFFIX, Json
from treewright.problems import Problem, Severity, TreeError
from treewright_editor.cli.status import status_line
from treewright_editor.i18n import tr

INTERRUPTED = 130
_FAILURES_SHOWN = 20
_TRIALS_SHOWN = 10
_PROGRESS_SECONDS = 0.1


def count(text: str) -> int:
    with suppress(ValueError):
        if 1 <= (value := int(text)) <= MOST_RUNS:
            return value
    message = tr('"{text}" is not a whole number from 1 to {most}')
    raise argparse.ArgumentTypeError(message.format(text=text, most=MOST_RUNS))


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--trust", action="store_true", help=tr("let the project's own Python world run, this once"))
    add("--jobs", type=count, metavar="N", help=tr("a trial's runs at a time (one for each core)"))
    add("--scheduler", default="", metavar="ADDRESS", help=tr("run trials on this Dask cluster"))


def add_trial_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help=tr("a trial: NAME.trial.json"))
    add("--seed", type=int, metavar="N", help=tr("the first run's seed (the trial's, or 0)"))
    add("--json", action="store_true", help=tr("print one JSON object"))
    add_worker_options(parser)


def named_trial(path: Path) -> Trial:
    """Raises TreeError. Given a folder, it says which trials are there."""
    if not path.is_dir():
        return read_trial(path)
    found = [f"\n  {each}" for each in find_trees(path, suffix=TRIAL_SUFFIX)]
    if found:
        message = tr("this is a folder; name one of its trials:") + "".join(found[:_TRIALS_SHOWN])
        message += f"\n  … ({len(found)})" if found[_TRIALS_SHOWN:] else ""
    else:
        message = tr("this folder has no trial (NAME.trial.json); save one from Run > Trials in the editor")
    raise TreeError(Problem(message, file=str(path)))


@contextmanager
def workers_for(args: argparse.Namespace) -> Iterator[Workers]:
    try:
        with Workers(args.jobs, args.scheduler) as workers:
            yield workers
    finally:
        status_line("")


class ProgressLine:
    def __init__(self) -> None:
        self._shown = 0.0

    def show(self, counts: Callable[[], tuple[int, int]]) -> None:
        """`counts` gives the runs done and planned. It is asked seldom, as it may go through a roster."""
        if (now := time.monotonic()) - self._shown >= _PROGRESS_SECONDS:
            self._shown = now
            done, planned = counts()
            text = tr("Ran {done} of {planned}. Ctrl+C stops and reports.")
            status_line(text.format(done=done, planned=planned))


def warn_of_idle_knobs(knobs: Knobs, chosen: Iterable[Knob]) -> None:
    for knob in chosen:
        if why := knobs.why_no_effect(knob):
            print(tr(str(Problem(why, Severity.WARNING))), file=sys.stderr)


def print_json(record: dict[str, Json], failures: Sequence[str], cancelled: bool) -> None:
    notes = {"failures": failures, "cancelled": cancelled}
    print(json.dumps(record | {key: note for key, note in notes.items() if note}, indent=2))


def print_failures(failures: Sequence[str], done: int) -> None:
    sys.stdout.flush()
    for failure in failures[:_FAILURES_SHOWN]:
        print(f"{tr('error')}: {tr(failure)}", file=sys.stderr)
    if failures:
        print(tr(failed_runs_words(len(failures), done)), file=sys.stderr)
