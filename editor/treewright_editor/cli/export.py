"""`treewright export`: trees to Lua or JSON."""

from __future__ import annotations

import argparse
import sys
import time
from pathlib import Path

from treewright.exporting import FORMATS, export_paths, file_format
from treewright_editor.cli.main import UsageError, fewer_collections
from treewright_editor.cli.status import status_line
from treewright_editor.i18n import tr

_QUIET_SECONDS = 0.5


class _Progress:
    """Says nothing during a short run."""

    def __init__(self) -> None:
        self._start, self._shown = time.monotonic(), ""

    def show(self, done: int, total: int) -> None:
        if time.monotonic() - self._start >= _QUIET_SECONDS:
            self._set(tr("Exporting… {percent}%").format(percent=100 * done // total))

    def clear(self) -> None:
        self._set("")

    def _set(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            status_line(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help=tr("a tree, or a folder of trees"))
    add("-o", "--out", required=True, type=Path, help=tr("a folder, or one file that ends in .lua or .json"))
    add("--debug", action="store_true", help=tr("include what the debugger needs"))
    add("--definitions", action="store_true", help=tr("also describe the exports for a Lua language server"))
    add("--format", choices=FORMATS, help=tr("for a folder OUT; lua unless given"))


@fewer_collections()
def run(args: argparse.Namespace) -> int:
    if args.format and file_format(args.out) not in (None, args.format):
        raise UsageError(tr("--format {format} does not fit {out}").format(format=args.format, out=args.out))
    if args.definitions and (file_format(args.out) or args.format) == "json":
        raise UsageError(tr("--definitions describes only Lua exports"))
    progress = _Progress()
    try:
        exported = export_paths(
            args.paths, args.out, args.debug, args.format, args.definitions, progress.show
        )
    finally:
        progress.clear()
    for problem in exported.warnings:
        print(tr(str(problem)), file=sys.stderr)
    for path in exported.outside:
        print(tr("Embedded {path}, which is outside the project").format(path=path), file=sys.stderr)
    files = exported.files
    print(
        tr("Wrote {files}").format(files=", ".join(map(str, files)))
        if len(files) == 1 or file_format(args.out)
        else tr("Wrote {count} files to {out}").format(count=len(files), out=args.out)
    )
    return 0
