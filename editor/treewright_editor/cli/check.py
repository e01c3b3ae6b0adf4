"""`treewright check`: every error and warning, one a line or as JSON."""

from __future__ import annotations

import argparse
import dataclasses
import json
import sys
from pathlib import Path

from treewright.checks import check_bundles
from treewright.files.sources import Gathered, gather
from treewright.problems import Problem
from treewright.project import PROJECT_FILE
from treewright.simulation.settings_check import awaits_consent, check_settings
from treewright_editor.cli.main import fewer_collections
from treewright_editor.i18n import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help=tr("a tree, or a folder of trees")
    )
    parser.add_argument("--strict", action="store_true", help=tr("exit with 1 on warnings too"))
    parser.add_argument(
        "--trust", action="store_true", help=tr("let a project's own world check its settings")
    )
    parser.add_argument("--json", action="store_true", help=tr("print one JSON object"))


@fewer_collections()
def run(args: argparse.Namespace) -> int:
    sources = gather(args.paths)
    problems = list(dict.fromkeys(sources.problems + check_bundles(tree.bundle for tree in sources.trees)))
    problems += _settings_problems(sources, args.trust)
    errors = sum(problem.is_error for problem in problems)
    counts = {"trees": len(sources.trees), "errors": errors, "warnings": len(problems) - errors}
    if args.json:
        print(json.dumps(counts | {"problems": list(map(dataclasses.asdict, problems))}, indent=2))
    else:
        for problem in problems:
            print(tr(str(problem)))
        # The summary stays out of the lines that tools read.
        sys.stdout.flush()
        print(_summary(counts), file=sys.stderr)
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


def _summary(counts: dict[str, int]) -> str:
    trees = tr(tr("{count} tree") if counts["trees"] == 1 else tr("{count} trees")).format(
        count=counts["trees"]
    )
    if not counts["errors"] and not counts["warnings"]:
        return tr(tr("Checked {trees}: no problems.")).format(trees=trees)
    errors = tr("{count} error" if counts["errors"] == 1 else "{count} errors")
    warnings = tr("{count} warning" if counts["warnings"] == 1 else "{count} warnings")
    return tr(tr("Checked {trees}: {errors}, {warnings}.")).format(
        trees=trees,
        errors=errors.format(count=counts["errors"]),
        warnings=warnings.format(count=counts["warnings"]),
    )
