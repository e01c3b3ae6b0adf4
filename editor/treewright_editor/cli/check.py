"""`treewright check`: every error and warning, one a line or as JSON."""

from __future__ import annotations

import argparse
import dataclasses
import json
import sys
from pathlib import Path

from treewright.checks import check_bundles
from treewright.experiments.trial_check import check_trials, is_trial
from treewright.files.sources import Gathered
from treewright.problems import Problem
from treewright.project import PROJECT_FILE
from treewright.rosters.sources import gather_with_rosters
from treewright.simulation.settings_check import awaits_consent, check_settings
from treewright_editor.cli.main import fewer_collections
from treewright_editor.i18n import tr


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help=tr("a tree or a trial, or a folder of them"))
    add("--strict", action="store_true", help=tr("exit with 1 on warnings too"))
    add("--trust", action="store_true", help=tr("let a project's own world check its settings"))
    add("--json", action="store_true", help=tr("print one JSON object"))


@fewer_collections()
def run(args: argparse.Namespace) -> int:
    sources, rosters = gather_with_rosters(path for path in args.paths if not is_trial(path))
    bundles = [tree.bundle for tree in sources.trees]
    bundles += [bundle for each in rosters for bundle in each.roster.bundles.values()]
    in_rosters = [problem for each in rosters for problem in each.roster.problems]
    problems = list(dict.fromkeys(sources.problems + check_bundles(bundles) + in_rosters))
    problems += _settings_problems(sources, args.trust)
    problems += [each for each in check_trials(args.paths, args.trust) if each not in problems]
    errors = sum(problem.is_error for problem in problems)
    counts = {"trees": len(sources.trees), "errors": errors, "warnings": len(problems) - errors}
    if args.json:
        print(json.dumps(counts | {"problems": list(map(dataclasses.asdict, problems))}, indent=2))
    else:
        for problem in problems:
            print(tr(str(problem)))
        # The summary stays out of the lines that tools read.
        sys.stdout.flush()
        print(_summary(**counts), file=sys.stderr)
    return int(bool(problems if args.strict else errors))


def _settings_problems(sources: Gathered, trust: bool) -> list[Problem]:
    problems = []
    for bundle in {tree.bundle.project.folder: tree.bundle for tree in sources.trees}.values():
        project, file = bundle.project, bundle.files.get(PROJECT_FILE, PROJECT_FILE)
        if project.settings and not trust and awaits_consent(project):
            note = tr(
                "the settings were not checked, as the world is Python code; if you trust it, give --trust"
            )
            print(f"{file}: {note}", file=sys.stderr)
        problems += [dataclasses.replace(each, file=file) for each in check_settings(project, trust)]
    return problems


def _summary(trees: int, errors: int, warnings: int) -> str:
    checked = tr("{count} tree" if trees == 1 else "{count} trees").format(count=trees)
    if not errors and not warnings:
        return tr("Checked {trees}: no problems.").format(trees=checked)
    return tr("Checked {trees}: {errors}, {warnings}.").format(
        trees=checked,
        errors=tr("{count} error" if errors == 1 else "{count} errors").format(count=errors),
        warnings=tr("{count} warning" if warnings == 1 else "{count} warnings").format(count=warnings),
    )
