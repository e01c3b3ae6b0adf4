"""`treewright import`: another tool's trees into a project."""

from __future__ import annotations

import argparse
import dataclasses
import json
import sys
from pathlib import Path

from treewright.files.disk import shown
from treewright.importers import Options, Report, import_files
from treewright.importers.grouping import HEADINGS, Repeats, group_notes
from treewright.importers.report import Note
from treewright.importers.values import as_number
from treewright.project import PROJECT_FILE
from treewright_editor.cli.convert import add_encoding
from treewright_editor.i18n import tr

_UNITS = {"s": 1, "ms": 1000}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    kinds = tr("a file of behavior3, behavior3lua, BehaviorTree.CPP or behaviac, or a folder of them")
    add("paths", nargs="+", type=Path, metavar="FILE", help=kinds)
    add("-o", "--out", required=True, type=Path, metavar="DIR", help=tr("a new project, or a folder in one"))
    add("--force", action="store_true", help=tr("replace trees that exist already"))
    units = tr("of behavior3lua's times: s, ms, or how many units make a second")
    add("--time-unit", type=_per_second, metavar="UNIT", help=units)
    add_encoding(parser, required=False)
    add("--json", action="store_true", help=tr("print the report as one JSON object"))


def _per_second(text: str) -> float:
    number = _UNITS.get(text) or as_number(text)
    if number is None or not 1e-9 <= number <= 1e9:
        raise argparse.ArgumentTypeError(
            tr('"{text}" should be s, ms, or how many units make a second').format(text=text)
        )
    return number


def run(args: argparse.Namespace) -> int:
    report = import_files(
        args.paths, args.out, Options(args.force, args.time_unit, translate=tr, encoding=args.encoding or "")
    )
    if args.json:
        print(json.dumps(dataclasses.asdict(report), indent=2, default=str))
    else:
        _print(report)
    return int(bool(report.errors))


def _print(report: Report) -> None:
    _print_notes(report)
    for tree in report.trees:
        nodes = tr("{count} node" if tree.nodes == 1 else "{count} nodes").format(count=tree.nodes)
        made = tr("{nodes} from {source} ({format})")
        print(f"{shown(tree.path)}:", made.format(nodes=nodes, source=shown(tree.source), format=tree.format))
    for kind in sorted(set(report.to_bind.values())):
        names = sorted(name for name, each in report.to_bind.items() if each == kind)
        print(tr("For the game to bind ({kind}): {names}").format(kind=kind, names=", ".join(names)))
    if report.extends_project:
        text = tr("{folder}: added to, with all that it held kept")
        print(text.format(folder=shown(report.folder / PROJECT_FILE)))
    for name, arguments in report.new_arguments.items():
        gain = tr("gains the arguments {names}" if arguments[1:] else "gains the argument {names}")
        print(f"  {name}:", gain.format(names=", ".join(arguments)))
    for path in report.passed_over:
        print(tr("{path}: passed over, as it holds no tree in a known format").format(path=shown(path)))
    if report.trees or not report.errors:
        print(_summary(report))
    if differences := len(report.differences):
        print(tr("Notes on what can behave differently, listed first: {count}.").format(count=differences))
    sys.stdout.flush()
    for error in report.errors:
        print(tr(str(error)), file=sys.stderr)


def _print_notes(report: Report) -> None:
    for kind, groups in group_notes(report).items():
        print(f"{tr(HEADINGS[kind])} ({sum(group.count for group in groups)}):")
        for group in groups:
            _print_repeats(group)
        print()


def _print_repeats(group: Repeats) -> None:
    print(" ", " ".join(group.message.split()) + (f" ({group.count})" if group.count > 1 else ""))
    for path, notes in group.by_tree.items():
        nodes = ", ".join(filter(None, (_place(note, group.detail(note)) for note in notes)))
        print(f"    {shown(path)}: {nodes}" if nodes else f"    {shown(path)}")


def _place(note: Note, detail: str) -> str:
    detail = " ".join(detail.split())
    if not note.node_id:
        return detail
    return (
        f"{note.node_label} ({note.node_id}: {detail})" if detail else f"{note.node_label} ({note.node_id})"
    )


def _summary(report: Report) -> str:
    trees, types, notes = len(report.trees), len(report.new_types), len(report.notes)
    return tr("Imported {trees} and {types} into {folder}, with {notes} to look at.").format(
        trees=tr("{count} tree" if trees == 1 else "{count} trees").format(count=trees),
        types=tr("{count} type" if types == 1 else "{count} types").format(count=types),
        notes=tr("{count} note" if notes == 1 else "{count} notes").format(count=notes),
        folder=shown(report.folder),
    )
