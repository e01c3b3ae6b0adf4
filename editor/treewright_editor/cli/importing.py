"""`treewright import`: another tool's trees into a project."""

from __future__ import annotations

import argparse
import dataclasses
import json
import sys
from pathlib import Path

from treewright.files.disk import shown
from treewright.importers import Options, Report, import_files
from treewright.importers.values import as_number
from treewright.project import PROJECT_FILE
from treewright_editor.cli.convert import encoding_name

_UNITS = {"s": 1, "ms": 1000}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a file of behavior3, behavior3lua, BehaviorTree.CPP or behaviac, or a folder of them",
    )
    parser.add_argument(
        "-o", "--out", required=True, type=Path, metavar="DIR", help="a new project, or a folder in one"
    )
    parser.add_argument("--force", action="store_true", help="replace trees that exist already")
    parser.add_argument(
        "--time-unit",
        type=_per_second,
        metavar="UNIT",
        help="of behavior3lua's times: s, ms, or how many units make a second",
    )
    parser.add_argument(
        "--encoding", type=encoding_name, metavar="NAME", help="of the files that are not UTF-8, such as gbk"
    )
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")


def _per_second(text: str) -> float:
    number = _UNITS.get(text) or as_number(text)
    if number is None or not 1e-9 <= number <= 1e9:
        raise argparse.ArgumentTypeError(f'"{text}" should be s, ms, or how many units make a second')
    return number


def run(args: argparse.Namespace) -> int:
    report = import_files(
        args.paths, args.out, Options(args.force, args.time_unit, encoding=args.encoding or "")
    )
    if args.json:
        print(json.dumps(dataclasses.asdict(report), indent=2, default=str))
    else:
        _print(report)
    return int(bool(report.errors))


def _print(report: Report) -> None:
    for tree in report.trees:
        print(f"{shown(tree.path)}: {_count(tree.nodes, 'node')} from {shown(tree.source)} ({tree.format})")
        for note in tree.notes:
            print(f"  {note.node_label} ({note.node_id}): " if note.node_id else "  ", note.message, sep="")
    for kind in sorted(set(report.to_bind.values())):
        names = sorted(name for name, each in report.to_bind.items() if each == kind)
        print(f"For the game to bind ({kind}): {', '.join(names)}")
    if report.extends_project:
        print(f"{shown(report.folder / PROJECT_FILE)}: added to, with all that it held kept")
    for name, arguments in report.new_arguments.items():
        print(f"  {name}: gains the {'arguments' if arguments[1:] else 'argument'} {', '.join(arguments)}")
    for path in report.passed_over:
        print(f"{shown(path)}: passed over, as it holds no tree in a known format")
    if report.trees or not report.errors:
        made = f"{_count(len(report.trees), 'tree')} and {_count(len(report.new_types), 'type')}"
        notes = _count(len(report.notes), "note")
        print(f"Imported {made} into {shown(report.folder)}, with {notes} to look at.")
    sys.stdout.flush()
    for error in report.errors:
        print(error, file=sys.stderr)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
