"""What is wrong with trial files, found without running them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from treewright.experiments.knob_edits import trial_library
from treewright.experiments.knobs import Knobs
from treewright.experiments.trial import Trial, parse_trial, read_trial
from treewright.files import Library, find_trees
from treewright.model import TRIAL_SUFFIX
from treewright.phrases import Phrase, system_reason
from treewright.problems import Problem, Severity, TreeError, did_you_mean
from treewright.project import PROJECT_FILE
from treewright.simulation.settings_check import CheckedSettings, inspect_settings


def is_trial(path: Path) -> bool:
    return path.name.lower().endswith(TRIAL_SUFFIX)


def check_trials(paths: Iterable[Path], trust: bool = False) -> list[Problem]:
    """Of those that are trials, and of the trials in those that are folders or project files."""
    problems = []
    found: list[Path] = []
    for path in paths:
        top = path.parent if path.name == PROJECT_FILE else path
        found += find_trees(top, suffix=TRIAL_SUFFIX) if top.is_dir() else [path] * is_trial(path)
    for path in dict.fromkeys(found):
        library = Library.for_path(path, full_names=True)
        problems += check_trial_file(library, path, str(path), trust=trust)
    return problems


def check_trial_file(
    library: Library,
    path: Path,
    name: str,
    text: str | None = None,
    trust: bool = False,
    usual: CheckedSettings | None = None,
) -> list[Problem]:
    """`name` is what its problems call it, and `text` stands in for what is on disk."""
    try:
        trial = read_trial(path) if text is None else parse_trial(text)
        faults = check_trial(library, trial, trust, usual)
    except TreeError as error:
        faults = error.problems
    except OSError as error:
        faults = [Problem(Phrase("cannot be read: {reason}", reason=system_reason(error)))]
    return [replace(each, file=name) if each.file in ("", str(path)) else each for each in faults]


def check_trial(
    library: Library, trial: Trial, trust: bool = False, usual: CheckedSettings | None = None
) -> list[Problem]:
    """The trial's own problems have no file. Only a run can tell whether a bound's measure exists.

    `usual` is what the world says of the project's own settings, if it has been asked already.
    """
    if library.project_problems:
        return library.project_problems
    if not library.project.world:
        return [
            Problem(
                Phrase('a trial needs a {file} with a "world", in its folder or above', file=PROJECT_FILE)
            )
        ]
    problems = []
    for role, tree in trial.drivers.items():
        if not library.path(tree).is_file():
            hint = did_you_mean(tree, map(library.key, library.tree_paths()))
            message = Phrase('there is no tree "{tree}"{hint}', tree=tree, hint=hint)
            problems.append(Problem(message, field=f"drivers.{role}"))
    usual = usual or inspect_settings(library.project, trust, library)
    knobs = Knobs(library, trial, trust, usual.declared)
    try:
        knobs.check()
        staged = trial_library(library, trial)
    except TreeError as error:
        return problems + error.problems
    if staged.project.settings != library.project.settings:
        found = inspect_settings(staged.project, trust, staged).problems
        problems += [replace(each, file="") for each in found if each not in usual.problems]
    reasons = {name: knobs.why_no_effect(knobs.find(name)) for name in trial.set}
    return problems + [
        Problem(why, Severity.WARNING, field=f"set.{name}") for name, why in reasons.items() if why
    ]
