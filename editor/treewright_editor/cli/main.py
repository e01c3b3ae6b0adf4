"""Chooses the command and imports only its module, so that each one starts quickly."""

from __future__ import annotations

import argparse
import gc
import glob
import importlib
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from treewright.phrases import system_reason
from treewright.problems import Problem, ScriptError, TreeError, did_you_mean
from treewright_editor.cli.language import speak_users_language
from treewright_editor.i18n import set_language, tr, translatable

COMMANDS = {
    "new": ("new", translatable("Start a project.")),
    "export": ("export", translatable("Export trees to Lua or JSON.")),
    "check": ("check", translatable("Report the errors and warnings in trees.")),
    "run": ("run", translatable("Run a project's world, or a lone tree, with no window.")),
    "render": ("render", translatable("Draw a tree as PNG or SVG.")),
    "import": ("importing", translatable("Convert another tool's trees into a project.")),
    "convert": ("convert", translatable("Convert files from another encoding to UTF-8.")),
    "match": ("match", translatable("Play soccer teams against each other.")),
    "trial": ("trial", translatable("Run a world from many seeds, and measure it.")),
    "tune": ("tune", translatable("Search for the values that bring a measure to a target.")),
    "test": ("test", translatable("Run scenario tests, and test the bounds of trials.")),
    "explore": ("explore", translatable("Look for bugs in trees, by trying many inputs.")),
    "probe": ("probe", translatable("Write the Lua module that lets the editor attach to a game.")),
    "diff": ("diff", translatable("Compare two trees by node.")),
    "merge": ("merge", translatable("Merge two edits of a tree by node.")),
}


class UsageError(Exception):
    """The command line is wrong in a way that its parser cannot see."""


@contextmanager
def fewer_collections() -> Iterator[None]:
    """Reading a project makes millions of objects and little garbage, so collecting often only costs time."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        # A program with no console, such as pythonw, has None here.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        # A console that cannot show a name must not stop the command.
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def expand_wildcards(words: Sequence[str]) -> list[str]:
    """As a Unix shell does, and those of Windows do not. A word that matches no file stays as it is."""

    def matches(word: str) -> list[str]:
        # Brackets are common in the names of folders, and are no wildcard on Windows.
        return sorted(glob.glob(word.replace("[", "[[]"), recursive=True))  # noqa: PTH207

    return [each for word in words for each in (("*" in word or "?" in word) and matches(word)) or [word]]


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 the input has faults, 2 wrong usage."""
    words = list(sys.argv[1:] if argv is None else argv)
    if os.name == "nt":
        words = expand_wildcards(words)
    _prepare_streams()
    speak_users_language()
    try:
        status = _command(words[0], words[1:]) if words and words[0] in COMMANDS else _editor(words)
        sys.stdout.flush()
        return status
    except (TreeError, ScriptError) as error:
        print(tr(str(error)), file=sys.stderr)
    except BrokenPipeError:
        # Whoever was reading has gone; Python's own last flush must not complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        problem = Problem(system_reason(error), file=str(error.filename or ""))
        print(tr(str(problem)), file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _command(name: str, words: list[str]) -> int:
    module_name, summary = COMMANDS[name]
    module = importlib.import_module(f"treewright_editor.cli.{module_name}")
    parser = argparse.ArgumentParser(prog=f"treewright {name}", description=tr(summary))
    module.configure(parser)
    args = parser.parse_args(words)
    if getattr(args, "json", False):
        set_language("en")
    try:
        return int(module.run(args))
    except UsageError as error:
        parser.error(str(error))


def _editor(words: list[str]) -> int:
    table = "\n".join(f"  {name:<9}{tr(summary)}" for name, (_, summary) in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="treewright",
        usage="treewright [PATH]\n       treewright COMMAND ...",
        description=tr("An editor for game AI. With no command, it opens its window."),
        epilog=tr("commands:\n{table}\n\n`treewright COMMAND --help` tells more.").format(table=table),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("path", nargs="?", type=Path, metavar="PATH", help=tr("a tree or a project to open"))
    parser.add_argument("--version", action="store_true", help=tr("print the version"))
    if words and not words[0].startswith("-") and not Path(words[0]).exists():
        if words[0].isalpha():
            parser.error(
                tr('"{word}" is neither a command nor a file').format(word=words[0])
                + tr(did_you_mean(words[0], COMMANDS))
            )
        raise TreeError(Problem(tr("there is no such file or folder"), file=words[0]))
    args = parser.parse_args(words)
    if args.version:
        from importlib.metadata import version

        print(f"treewright {version('treewright')}")
        return 0
    from treewright_editor.app import launch

    return launch(args.path)
