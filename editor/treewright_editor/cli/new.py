"""`treewright new`: start a project."""

from __future__ import annotations

import argparse
from pathlib import Path

from treewright.files.starter import create_project
from treewright.worlds.info import installed_worlds
from treewright_editor.i18n import tr


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help=tr("the project's folder; made if it is missing"))
    add("--sample", choices=installed_worlds(), help=tr("start from a copy of this world's sample"))


def run(args: argparse.Namespace) -> int:
    create_project(args.folder, args.sample or "")
    print(tr('Started a project in {folder}. Open it with: treewright "{folder}"').format(folder=args.folder))
    return 0
