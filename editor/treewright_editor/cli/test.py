"""`treewright test`: scenario tests and trials' bounds, with node coverage and JUnit output."""

from __future__ import annotations

import argparse
from contextlib import suppress
from pathlib import Path

from treewright.experiments.bounds import find_bounded_trials, is_trial, run_bounded_trial
from treewright.files import find_trees, write_atomic
from treewright.files.outputs import require_same_kind
from treewright.problems import TreeError
from treewright.project import PROJECT_FILE
from treewright.scenarios import Result, find_scenarios, run_scenarios
from treewright.scenarios.coverage import Coverage, coverage_of
from treewright.scenarios.junit import is_below, junit_xml
from treewright_editor.cli.experiment import INTERRUPTED, add_worker_options
from treewright_editor.i18n import tr


def _percent(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text.removesuffix("%"))) <= 100:
            return value
    raise argparse.ArgumentTypeError(tr('"{text}" is not a percentage from 0 to 100').format(text=text))


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help=tr("a scenario, a trial, or a folder of them"))
    add("--coverage", action="store_true", help=tr("list each tree's nodes that never ran"))
    add(
        "--min-coverage",
        type=_percent,
        default=0,
        metavar="PERCENT",
        help=tr("exit with 1 if fewer nodes ran"),
    )
    add("--junit", type=Path, metavar="FILE", help=tr("also write the results as JUnit XML"))
    add_worker_options(parser)


def run(args: argparse.Namespace) -> int:
    paths = dict.fromkeys(found for path in args.paths for found in _find_tests(path))
    results = run_scenarios([path for path in paths if not is_trial(path)], args.trust, _print_result)
    trials = []
    for path in filter(is_trial, paths):
        result = run_bounded_trial(path, args.trust, args.jobs, args.scheduler)
        if result is None:
            return INTERRUPTED
        _print_result(result)
        trials.append(result)
    folders = list(map(_folder_of_project, args.paths))
    coverage = coverage_of(results, (tree for folder in folders for tree in find_trees(folder)))
    if args.coverage:
        _print_coverage(coverage)
    passed = sum(result.passed for result in results)
    ran, nodes = sum(tree.ran for tree in coverage), sum(tree.nodes for tree in coverage)
    print()
    if trials:
        text = tr("{passed} of {count} trials passed.")
        print(text.format(passed=sum(result.passed for result in trials), count=len(trials)))
    if results or args.min_coverage:
        print(tr("{passed} of {count} scenarios passed.").format(passed=passed, count=len(results)))
        text = tr("They ran {ran} of {nodes} nodes ({other}).")
        print(text.format(ran=ran, nodes=nodes, other=_share(ran, nodes)))
    if is_thin := is_below(coverage, args.min_coverage):
        print(tr("That is below the {min_coverage:g}% asked for.").format(min_coverage=args.min_coverage))
    if args.junit:
        require_same_kind(args.junit, tr("a JUnit report"), lambda old: b"<testsuite" in old)
        write_atomic(args.junit, junit_xml(results + trials, coverage, args.min_coverage))
    return int(is_thin or not all(result.passed for result in results + trials))


def _folder_of_project(path: Path) -> Path:
    return path.parent if path.name == PROJECT_FILE else path


def _find_tests(path: Path) -> list[Path]:
    trials = find_bounded_trials(_folder_of_project(path)) if path.exists() else []
    try:
        return find_scenarios(path) + trials
    except TreeError:
        if not trials:
            raise
        return trials


def _print_result(result: Result) -> None:
    mark = "ok" if result.passed else "FAIL" if result.failures else "ERROR"
    print(f"{mark:<6}{result.name}" + ("" if result.passed else f" ({result.path})"), flush=True)
    for message in result.messages:
        print(f"        {tr(message)}")


def _print_coverage(coverage: list[Coverage]) -> None:
    print()
    for tree in coverage:
        missed = ", ".join(f"{node.label} ({node.id})" for node in tree.missed) if tree.ran else tr("all")
        note = tr("; never ran: {missed}").format(missed=missed) if missed else ""
        print(f"{_share(tree.ran, tree.nodes):>4}  {tree.key}{note}")


def _share(ran: int, nodes: int) -> str:
    return f"{100 * ran // max(nodes, 1)}%"
