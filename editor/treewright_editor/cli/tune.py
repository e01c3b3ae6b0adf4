"""`treewright tune`: searches for knob values that bring a measure to a target."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from typing import TypeVar

from treewright.experiments.knob_edits import knob_files, write_knobs
from treewright.experiments.knobs import Knobs
from treewright.experiments.trial import read_trial, trial_name
from treewright.experiments.tuning import (
    DEFAULT_RUNS,
    Progress,
    Tuning,
    least_runs,
    parse_target,
    parse_vary,
    range_of,
    tune,
)
from treewright.experiments.wording import aligned
from treewright.files import Library
from treewright.model import choice_key
from treewright.problems import TreeError
from treewright_editor.cli import UsageError, experiment
from treewright_editor.cli.trial_report import measure_cell
from treewright_editor.i18n import tr

T = TypeVar("T")


def _option(parse: Callable[[str], T]) -> Callable[[str], T]:
    def read(text: str) -> T:
        try:
            return parse(text)
        except TreeError as error:
            raise argparse.ArgumentTypeError(tr(error.problems[0].message)) from None

    return read


def configure(parser: argparse.ArgumentParser) -> None:
    experiment.add_trial_options(parser)
    add = parser.add_argument
    add(
        "--vary",
        type=_option(parse_vary),
        action="extend",
        nargs="+",
        required=True,
        metavar="KNOB=LOW:HIGH",
        help=tr("a knob to change; without limits, within its declared range"),
    )
    aim = tr("a measure, and a number, max or min")
    add("--target", type=_option(parse_target), required=True, metavar="NAME=VALUE", help=aim)
    runs = tr("runs in all, with the comparison ({runs})").format(runs=DEFAULT_RUNS)
    add("--runs", type=experiment.count, default=DEFAULT_RUNS, metavar="N", help=runs)
    add("--apply", action="store_true", help=tr("write the values to the project, if they are confirmed"))


def run(args: argparse.Namespace) -> int:
    if args.runs < (least := least_runs(len(args.vary))):
        raise UsageError(tr("tuning these knobs takes at least {least} runs").format(least=least))
    trial, library = experiment.named_trial(args.file), Library.for_path(args.file)
    knobs = Knobs(library, trial, args.trust)
    ranges = [range_of(knobs.find(name), low, high) for name, low, high in args.vary]
    experiment.warn_of_idle_knobs(knobs, (knobs.find(each.knob) for each in ranges))
    if args.apply:
        # What cannot be written is refused before the search, not after it.
        knob_files(library, trial, args.file, {each.knob: each.low for each in ranges})
    seed, line = trial.seed if args.seed is None else args.seed, experiment.ProgressLine()

    def show(progress: Progress) -> None:
        line.show(lambda: (progress.done, progress.total))

    with experiment.workers_for(args) as workers:
        tuning = tune(workers, library, trial, ranges, args.target, args.runs, seed, args.trust, show)
    failures = list(map(str, tuning.failures))
    if args.json:
        experiment.print_json(tuning.to_json(), failures, tuning.cancelled)
    else:
        print(*_lines(trial_name(trial, args.file), tuning), sep="\n")
    experiment.print_failures(failures, tuning.runs)
    if args.apply:
        _apply(tuning, args)
    return experiment.INTERRUPTED if tuning.cancelled else int(bool(failures))


def _lines(name: str, tuning: Tuning) -> list[str]:
    rows = [["", tr("before"), tr("after")]]
    for knob, value in tuning.values.items():
        rows.append(
            [knob, "-" if tuning.start[knob] is None else choice_key(tuning.start[knob]), choice_key(value)]
        )
    sides = (tuning.before, tuning.before_results), (tuning.after, tuning.after_results)
    rows.append([tuning.target.measure, *(measure_cell(*side) for side in sides)])
    title = tr("{name}: {runs} runs").format(name=name, runs=tuning.runs)
    if not tuning.cancelled:
        text = tr("{name}: {runs} runs, compared on seeds {first} to {last}, with 95% intervals")
        title = text.format(name=name, runs=tuning.runs, first=tuning.seeds[0], last=tuning.seeds[-1])
    return [title, "", *aligned(rows), "", tr(tuning.verdict)]


def _apply(tuning: Tuning, args: argparse.Namespace) -> None:
    if not tuning.confirmed:
        print(tr("No file was changed, as the values are not confirmed."), file=sys.stderr)
        return
    # Read again, so that edits made during the search are kept.
    for path in write_knobs(Library.for_path(args.file), read_trial(args.file), args.file, tuning.values):
        print(tr("Changed {path}").format(path=path), file=sys.stderr)
