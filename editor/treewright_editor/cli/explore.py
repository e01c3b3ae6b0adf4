"""`treewright explore`: drives trees with no world, and reports the bugs that show."""

from __future__ import annotations

import argparse
import dataclasses
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from treewright.exploring.explorer import DEFAULT_RUNS
from treewright.exploring.finding import Finding
from treewright.exploring.guarded import Hunt, Report
from treewright.exploring.reporting import save_scenarios
from treewright.files import Library, write_atomic
from treewright.files.disk import absolute
from treewright.files.outputs import require_same_kind
from treewright.model import Json
from treewright.phrases import system_reason
from treewright.problems import Problem, TreeError
from treewright.rosters.sources import gather_with_rosters
from treewright.scenarios import Result
from treewright.scenarios.junit import junit_xml
from treewright_editor.cli import UsageError
from treewright_editor.cli.experiment import INTERRUPTED, ProgressLine, count
from treewright_editor.cli.status import status_line
from treewright_editor.i18n import tr


@dataclass(slots=True)
class _Project:
    """What was asked of one project, or one folder of lone trees, and what came of it."""

    library: Library
    trees: list[Path] = field(default_factory=list)
    rosters: list[str] = field(default_factory=list)
    report: Report = field(default_factory=Report)
    # By each finding's identity.
    scenarios: dict[object, Path] = field(default_factory=dict)

    def file(self, key: str) -> str:
        return self.library.name(self.library.path(key))

    def named(self, problems: list[Problem]) -> list[Problem]:
        """With paths from the working directory."""
        return [dataclasses.replace(each, file=each.file and self.file(each.file)) for each in problems]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help=tr("a tree, a roster's table, or a folder"))
    runs = tr("runs for each tree ({count})").format(count=DEFAULT_RUNS)
    add("--runs", type=count, default=DEFAULT_RUNS, metavar="N", help=runs)
    add("--seed", type=int, default=0, metavar="N", help=tr("the same seed gives the same findings (0)"))
    add("-o", "--output", type=Path, metavar="DIR", help=tr("write a scenario for each error and false rule"))
    add("--json", action="store_true", help=tr("print one JSON object"))
    add("--junit", type=Path, metavar="FILE", help=tr("also write the results as JUnit XML"))
    add("--jobs", type=count, metavar="N", help=tr("trees at a time (one for each core)"))


def run(args: argparse.Namespace) -> int:
    if args.output and args.output.is_file():
        raise UsageError(tr('-o takes a folder, and "{path}" is a file').format(path=args.output))
    if args.junit:
        require_same_kind(args.junit, tr("a JUnit report"), lambda old: b"<testsuite" in old)
    projects, problems = _gather(args.paths)
    cancelled = False
    for project in projects:
        project.report = report = _hunt(project, args)
        problems += [each for each in project.named(report.problems) if each not in problems]
        if args.output:
            _save_scenarios(project, args.output, problems)
        if cancelled := report.cancelled:
            break
    if args.json:
        print(json.dumps(_to_json(projects, problems, cancelled), indent=2))
    else:
        _print(projects, problems, cancelled)
    if cancelled:
        return INTERRUPTED
    if args.junit:
        write_atomic(args.junit, junit_xml(list(_cases(projects, problems)), name="explore"))
    return int(any(it.is_error for it in problems) or any(it.report.fails for it in projects))


def _gather(paths: list[Path]) -> tuple[list[_Project], list[Problem]]:
    sources, rosters = gather_with_rosters(paths)
    problems = sources.problems
    projects: dict[Path, _Project] = {}

    def project_at(path: Path) -> _Project:
        library = Library.for_path(path, full_names=True)
        # Lone trees go with those of a folder above, which may use them.
        above = (it for it in library.folder.parents if it in projects and not library.in_project)
        return projects.setdefault(next(above, library.folder), _Project(library))

    for tree in sorted(sources.trees, key=lambda tree: len(absolute(tree.path).parts)):
        project_at(tree.path).trees.append(tree.path)
    for roster in (each.roster for each in rosters):
        # The table itself may lie outside its project.
        folders = [bundle.project.folder for bundle in roster.bundles.values() if bundle.project.folder]
        if folders:
            project_at(folders[0]).rosters.append(roster.name)
        else:
            problems += [each for each in roster.problems if each.is_error]
    return list(projects.values()), problems


def _hunt(project: _Project, args: argparse.Namespace) -> Report:
    line = ProgressLine()
    try:
        hunt = Hunt(Library(project.library.folder), project.trees, project.rosters, args.runs, args.seed)
        return hunt.run(on_progress=lambda *counts: line.show(lambda: counts), jobs=args.jobs)
    except TreeError as error:
        return Report(problems=error.problems)
    finally:
        status_line("")


def _save_scenarios(project: _Project, folder: Path, problems: list[Problem]) -> None:
    """A folder that cannot be written to must not lose the findings."""
    try:
        project.scenarios |= save_scenarios(project.report.findings, project.library, folder).items()
    except TreeError as error:
        problems += error.problems
    except OSError as error:
        problems.append(Problem(system_reason(error), file=str(error.filename or folder)))


def _record(project: _Project, finding: Finding) -> dict[str, Json]:
    scenario = project.scenarios.get(finding.identity)
    return {
        "kind": finding.kind.value,
        "tree": finding.tree,
        "id": finding.node_id,
        "message": finding.message,
        "scenario": scenario and str(scenario),
        "file": project.file(finding.tree),
        "field": finding.field,
        "line": finding.line,
        "row": finding.row,
        "guessed": bool(finding.guess),
        "key": finding.key,
    }


def _to_json(projects: list[_Project], problems: list[Problem], cancelled: bool) -> dict[str, Json]:
    stale = [problem for each in projects for problem in each.named(each.report.stale)]
    return {
        "findings": [_record(each, finding) for each in projects for finding in each.report.findings],
        "dismissed": [
            _record(each, finding) | {"reason": finding.dismissed}
            for each in projects
            for finding in each.report.dismissed
        ],
        "problems": list(map(dataclasses.asdict, problems + stale)),
        "runs": {each.file(key): made for each in projects for key, made in each.report.runs.items()},
        "cancelled": cancelled,
    }


def _line(project: _Project, finding: Finding, message: str) -> str:
    script = f"{finding.field}:{finding.line}" if finding.field and finding.line else finding.field
    return ": ".join(
        filter(None, [project.file(finding.tree), finding.node_id, script, finding.kind, message])
    )


def _print(projects: list[_Project], problems: list[Problem], cancelled: bool) -> None:
    for project in projects:
        for finding in project.report.findings:
            print(_line(project, finding, tr(finding.message)))
            if scenario := project.scenarios.get(finding.identity):
                print("    " + tr("scenario: {path}").format(path=scenario))
    sys.stdout.flush()
    for problem in problems + [problem for each in projects for problem in each.named(each.report.stale)]:
        print(tr(str(problem)), file=sys.stderr)
    reports = [each.report for each in projects]
    made = [runs for report in reports for runs in report.runs.values() if runs]
    summary = tr(
        "Trees explored: {trees}. Runs: {runs:,}. Findings: {found}. Dismissed: {dismissed}."
    ).format(
        trees=len(made),
        runs=sum(made),
        found=sum(len(report.findings) for report in reports),
        dismissed=sum(len(report.dismissed) for report in reports),
    )
    print(f"{summary} {tr('Stopped early.')}" if cancelled else summary, file=sys.stderr)


def _cases(projects: list[_Project], problems: list[Problem]) -> Iterator[Result]:
    """One for each tree that was run, and for each other file that has a fault."""
    failures: dict[str, list[str]] = {}
    errors: dict[str, list[str]] = defaultdict(list)
    for project in projects:
        failures |= {project.file(key): [] for key, made in project.report.runs.items() if made}
        for finding in (each for each in project.report.findings if each.kind.fails):
            lines = failures.setdefault(project.file(finding.explored or finding.tree), [])
            lines.append(_line(project, finding, finding.message))
    for problem in (each for each in problems if each.is_error):
        errors[problem.file].append(str(problem))
    for file in failures | errors:
        yield Result(Path(file), Path(file).as_posix(), failures.get(file, []), errors.get(file, []))
