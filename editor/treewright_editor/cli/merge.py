"""`treewright merge`: merges by node, sets itself up as git's driver, and takes one side of conflicts."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from treewright.files.text import read_bytes
from treewright.merging import Outdated, Side, conflicts_of, git, resolve_project, resolve_tree
from treewright.merging.versions import Version, merge_versions, save_version
from treewright.merging.wording import Words
from treewright.model import Tree, Variant
from treewright.problems import Problem, TreeError
from treewright.project import Project
from treewright_editor.cli import UsageError
from treewright_editor.i18n import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "\n       ".join(
        f"%(prog)s {form}"
        for form in ("BASE OURS THEIRS [-o OUT]", "--setup [DIR]", "--take ours|theirs FILE")
    )
    parser.add_argument("paths", nargs="*", type=Path, metavar="FILE", help=tr("trees, or project files"))
    parser.add_argument("-o", "--out", type=Path, help=tr("where the result goes; over OURS unless given"))
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--setup", action="store_true", help=tr("make a git repository merge by node"))
    modes.add_argument(
        "--take", choices=[side.value for side in Side], help=tr("settle all of a file's conflicts")
    )
    modes.add_argument(
        "--git",
        metavar="NAME",
        help=tr("for git: the file's real name; one that cannot be read is merged by lines"),
    )


def run(args: argparse.Namespace) -> int:
    paths: list[Path] = args.paths
    if args.out and (args.setup or args.git):
        raise UsageError(tr("-o does not go with --setup or --git"))
    if args.setup:
        if len(paths) > 1:
            raise UsageError(tr("--setup takes one folder"))
        attributes = git.set_up_driver(paths[0] if paths else Path())
        text = tr("Git now merges trees by node here. Commit {attributes}, and run this once in every clone.")
        print(text.format(attributes=attributes))
        return 0
    if args.take:
        if len(paths) != 1:
            raise UsageError(tr("--take takes one file"))
        return _take(paths[0], Side(args.take), args.out or paths[0])
    if len(paths) != 3:
        raise UsageError(tr("name three files: BASE OURS THEIRS"))
    return _merge(paths, args.out or paths[1], args.git or "")


def _merge(paths: list[Path], out: Path, git_name: str) -> int:
    def read(path: Path, role: str) -> Version:
        if not git_name:
            return Version.read(path)
        name = f"{git_name} ({role})"
        return Version.parse(git.stored_text(read_bytes(path, name), name, Path()), name, Path(git_name))

    try:
        merged = merge_versions(*map(read, paths, ("base", "ours", "theirs")))
        save_version(merged, out)
    except TreeError as error:
        if not git_name:
            raise
        # Giving up would leave only our side in the working file, where it is easily committed.
        print(tr(str(error)), file=sys.stderr)
        print(tr("{git_name}: merged by lines instead").format(git_name=git_name), file=sys.stderr)
        return int(not git.merge_by_lines(*paths))
    _report(merged, git_name or str(out))
    return int(bool(merged.conflicts))


def _report(merged: Tree | Variant | Project, file: str) -> None:
    labels = {node.id: node.label for node in merged.walk()} if isinstance(merged, Tree) else {}
    for conflict in conflicts_of(merged.conflicts):
        node = conflict.node_id and f"{labels.get(conflict.node_id, 'node')} ({conflict.node_id})"
        print(": ".join(filter(None, [file, node, tr("conflict"), Words(tr=tr).conflict(conflict)])))
    if merged.conflicts:
        text = tr('Both sides are kept in the file. Resolve the conflicts with: treewright "{file}"')
        print(text.format(file=file))


def _take(path: Path, side: Side, out: Path) -> int:
    version = Version.read(path)
    content = version.tree() if isinstance(version.content, Variant) else version.content
    if content is None:
        raise TreeError(Problem(tr("the file is empty"), file=str(path)))
    choices = dict.fromkeys(range(len(content.conflicts)), side)
    try:
        resolved = (
            resolve_tree(content, choices) if isinstance(content, Tree) else resolve_project(content, choices)
        )
    except Outdated as error:
        raise TreeError(Problem(error.problems[0].message, file=str(path), field="conflicts")) from None
    if choices or out != path:
        save_version(resolved, out)
    print(tr("Conflicts settled in {out}: {count}").format(out=out, count=len(choices)))
    return 0
