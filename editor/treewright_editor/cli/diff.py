"""`treewright diff`: what was added, removed, moved and changed."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from treewright.merging import Difference
from treewright.merging.differences import NodePosition
from treewright.merging.git import committed_text
from treewright.merging.values import ABSENT
from treewright.merging.versions import Version, diff_versions
from treewright.merging.wording import Words, changed_lines, is_long
from treewright.model import Json
from treewright_editor.cli import UsageError
from treewright_editor.i18n import tr


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("old", type=Path, metavar="A", help=tr("a tree or a project file; the older one"))
    add("new", type=Path, nargs="?", metavar="B", help=tr("without it, A is compared with git's HEAD"))
    add("--revision", metavar="COMMIT", help=tr("compare A with this commit instead of HEAD"))
    add("--json", action="store_true", help=tr("print one JSON object"))


def run(args: argparse.Namespace) -> int:
    if args.new and args.revision:
        raise UsageError(tr("--revision goes with one file"))
    new = Version.read(args.new or args.old)
    revision = args.revision or "HEAD"
    if args.new:
        old = Version.read(args.old)
    else:
        old = Version.parse(committed_text(args.old, revision), f"{revision}:{args.old.name}", args.old)
    found = [(tree, each) for tree, differences in diff_versions(old, new).items() for each in differences]
    # What could not be read may hide a change.
    problems = old.problems + new.problems
    if args.json:
        differences = [_to_json(tree, difference) for tree, difference in found]
        print(json.dumps({"differences": differences, "problems": list(map(str, problems))}, indent=2))
    else:
        for tree, difference in found:
            node = difference.node_id and f"{difference.label} ({difference.node_id})"
            print(": ".join(filter(None, [tree, node, Words(tr=tr).difference(difference)])))
            for line in changed_lines(difference) if is_long(difference) else ():
                print(f"    {line}")
        for problem in problems:
            print(tr(str(problem)))
    return int(bool(found or problems))


def _to_json(tree: str, difference: Difference) -> dict[str, Json]:
    data: dict[str, Json] = {
        "kind": difference.kind,
        "tree": tree,
        "node_id": difference.node_id,
        "node_label": difference.label,
        "field": ".".join(difference.field),
        "text": Words().difference(difference),
        "below": difference.below,
    }
    for key, value in (("before", difference.before), ("after", difference.after)):
        if isinstance(value, NodePosition):
            data[key] = (
                {"top": value.top.value} if value.top else {"parent": value.parent_id, "number": value.number}
            )
        elif value is not ABSENT:
            data[key] = value
    return data
