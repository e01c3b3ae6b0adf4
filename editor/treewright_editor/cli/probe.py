"""`treewright probe`: writes the Lua module that lets the editor attach to a game."""

from __future__ import annotations

import argparse
from pathlib import Path

from treewright.attach import PROBE_FILE, probe_source
from treewright.files import write_atomic
from treewright.files.outputs import require_same_kind
from treewright_editor.i18n import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, default=Path(), metavar="OUT",
        help=tr('a .lua file, or the folder that gets {file} (this one)').format(file=PROBE_FILE),
    )  # fmt: skip


def run(args: argparse.Namespace) -> int:
    path = args.output if args.output.suffix.lower() == ".lua" else args.output / PROBE_FILE
    header = probe_source().partition(". ")[0].encode()
    require_same_kind(path, tr("the probe"), lambda old: header in old)
    write_atomic(path, probe_source())
    print(path)
    return 0
