"""`treewright convert`: files that were stored in a code page, to UTF-8."""

from __future__ import annotations

import argparse
from pathlib import Path

from treewright.files import find_project, write_all
from treewright.files.converting import is_refused, plan_conversion, refused_files
from treewright.files.disk import absolute, shown
from treewright.files.library import find_trees
from treewright.files.text import is_encoding, read_text
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE
from treewright_editor.i18n import tr


def _encoding_name(text: str) -> str:
    if not is_encoding(text):
        raise argparse.ArgumentTypeError(
            tr('"{text}" is no known encoding; try gbk, big5, cp932 or cp1252').format(text=text)
        )
    return text


def add_encoding(parser: argparse.ArgumentParser, required: bool) -> None:
    about = tr("of the files that are not UTF-8, such as gbk")
    parser.add_argument("--encoding", required=required, type=_encoding_name, metavar="NAME", help=about)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help=tr("files, projects or folders"))
    add_encoding(parser, required=True)
    add("--dry-run", action="store_true", help=tr("print the lines that are not ASCII, and change nothing"))


def run(args: argparse.Namespace) -> int:
    refused: dict[Path, None] = {}
    folders: set[Path] = set()
    for path in map(absolute, args.paths):
        if not path.exists():
            raise TreeError(Problem(tr("there is no such file or folder"), file=shown(path)))
        folders.update(filter(None, [find_project(path)]))
        if path.is_dir():
            for folder in (path, *(each.parent for each in find_trees(path, suffix=PROJECT_FILE))):
                folders.add(folder)
                refused |= dict.fromkeys(refused_files(folder, args.encoding))
        elif is_refused(path):
            refused[path] = None
    files = plan_conversion(refused, args.encoding, folders)
    if args.dry_run:
        for path in refused:
            for number, line in enumerate(read_text(path, encoding=args.encoding).split("\n"), 1):
                if not line.isascii():
                    print(f"{shown(path)}:{number}: {line.strip()}")
        print(tr("Files to convert: {count}").format(count=len(refused)))
        return 0
    write_all(files)
    kept = tr("a module, whose encoding {file} now names").format(file=PROJECT_FILE)
    for path in refused:
        print(f"{shown(path)}:", tr("now UTF-8") if path in files else kept)
    print(tr("Files converted: {count}").format(count=len(refused)))
    return 0
