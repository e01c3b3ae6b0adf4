"""`treewright trial`: a trial's measures, alone, along one knob or against a whole roster."""

from __future__ import annotations

import argparse
import re
import sys
from dataclasses import replace
from pathlib import Path

from treewright.experiments.bounds import breach
from treewright.experiments.knob_edits import trial_library
from treewright.experiments.knobs import Knobs
from treewright.experiments.results import Results
from treewright.experiments.series import run_setup
from treewright.experiments.setups import Setup
from treewright.experiments.sweeps import Sweep, sweep_knob, sweep_roster
from treewright.experiments.tables import require_results_file, runs_csv, sweep_csv
from treewright.experiments.trial import Trial, trial_name
from treewright.files import Library, write_atomic
from treewright.model import choice_key
from treewright.phrases import joined
from treewright.problems import TreeError
from treewright_editor.cli import UsageError, experiment
from treewright_editor.cli.trial_report import results_lines, sweep_lines, title
from treewright_editor.i18n import tr


def _assignment(text: str) -> tuple[str, str]:
    knob, equals, value = text.partition("=")
    if not (knob.strip() and equals):
        message = tr('"{text}" should be a knob, "=" and a value, as in boss:enrage_below=0.4')
        raise argparse.ArgumentTypeError(message.format(text=text))
    return knob.strip(), value


def configure(parser: argparse.ArgumentParser) -> None:
    experiment.add_trial_options(parser)
    add = parser.add_argument
    runs = tr("runs, for each value or row (the trial's, or 100)")
    add("--runs", type=experiment.count, metavar="N", help=runs)
    given = tr("give a knob this value, in these runs only")
    add("--set", type=_assignment, action="append", default=[], metavar="KNOB=VALUE", help=given)
    add = parser.add_mutually_exclusive_group().add_argument
    swept = tr("run each value, on the same seeds")
    add("--sweep", type=_assignment, action="append", metavar="KNOB=A,B,C", help=swept)
    add("--roster", metavar="NAME", help=tr("run each row of this roster against the player"))
    add = parser.add_argument
    shown = tr("print only this measure; a roster is sorted by the first")
    add("--measure", action="append", default=[], metavar="NAME", help=shown)
    add("--csv", type=Path, metavar="FILE", help=tr("also write each run, value or row as CSV"))


def run(args: argparse.Namespace) -> int:
    if len(args.sweep or ()) > 1:
        raise UsageError(tr("--sweep takes one knob; give the others a value with --set"))
    library = Library.for_path(args.file)
    trial = _as_asked(experiment.named_trial(args.file), library, args)
    if args.csv:
        require_results_file(args.csv)
    found = _run(trial, library, args)
    faults = _unknown_measures(found, args.measure)
    names = [name for name in args.measure if name in found.names()] or found.names()
    if isinstance(found, Results):
        failures = list(map(str, found.failures))
    else:
        labelled = ((choice_key(it.value), each) for it in found.points for each in it.results.failures)
        failures = [joined(": ", [value, str(each)]) for value, each in labelled]
    if args.json:
        experiment.print_json(found.to_json(), failures, found.cancelled)
    else:
        print(title(trial_name(trial, args.file), trial, found))
        if isinstance(found, Results):
            print(*results_lines(found, names), *_verdicts(trial, found), sep="\n")
        else:
            print(*sweep_lines(found, names, is_roster=args.roster is not None), sep="\n")
    experiment.print_failures(failures, found.done)
    for fault in faults:
        print(tr(fault), file=sys.stderr)
    if args.csv:
        write_atomic(args.csv, runs_csv(found) if isinstance(found, Results) else sweep_csv(found))
    return experiment.INTERRUPTED if found.cancelled else int(bool(failures or faults))


def _as_asked(trial: Trial, library: Library, args: argparse.Namespace) -> Trial:
    knobs = Knobs(library, trial, args.trust)
    knobs.check()
    # By place, as one knob can have several names.
    values = {knobs.find(name).place: (name, value) for name, value in trial.set.items()}
    for name, text in args.set:
        knob = knobs.find(name)
        values[knob.place] = name, knob.parse(text)
    # A roster brings in rows and trees that the trial itself does not use.
    if args.roster is None:
        experiment.warn_of_idle_knobs(knobs, (knobs.find(name) for name, _ in values.values()))
    seed = trial.seed if args.seed is None else args.seed
    return replace(trial, set=dict(values.values()), runs=args.runs or trial.runs, seed=seed)


def _run(trial: Trial, library: Library, args: argparse.Namespace) -> Results | Sweep:
    seeds, line = range(trial.seed, trial.seed + trial.runs), experiment.ProgressLine()

    def show(found: Results | Sweep) -> None:
        line.show(lambda: (found.done, found.planned))

    if args.sweep:
        [(name, texts)] = args.sweep
        knobs = Knobs(library, trial, args.trust)
        knob = knobs.find(name)
        values = [knob.parse(text.strip()) for text in re.split("[,\uff0c]", texts) if text.strip()]
        if not values:
            raise UsageError(tr("--sweep needs values, as in boss:enrage_below=0.2,0.4,0.6"))
        experiment.warn_of_idle_knobs(knobs, [knob])
    with experiment.workers_for(args) as workers:
        if args.sweep:
            return sweep_knob(workers, library, trial, name, values, seeds, args.trust, show)
        if args.roster is not None:
            return sweep_roster(workers, library, trial, args.roster, seeds, args.trust, show)
        setup = Setup.of(trial_library(library, trial), trial.seconds, trust=args.trust)
        return run_setup(workers, setup, seeds, show)


def _unknown_measures(found: Results | Sweep, names: list[str]) -> list[str]:
    """Only the runs tell what a world measures, and a slip must not throw them away."""
    faults = []
    for name in names if found.names() else ():
        try:
            found.measure(name) if isinstance(found, Results) else found.measures(name)
        except TreeError as error:
            faults.append(str(error))
    return faults


def _verdicts(trial: Trial, results: Results) -> list[str]:
    lines = []
    for name, bound in trial.bounds.items() if results.runs else ():
        try:
            why = breach(name, bound, results)
        except TreeError as error:
            lines.append(tr(error.problems[0].message))
            continue
        holds = tr("{name} should be {bound}, and its interval allows that")
        lines.append(tr(why) if why else holds.format(name=name, bound=tr(bound.words)))
    return ["", *lines] if lines else []
