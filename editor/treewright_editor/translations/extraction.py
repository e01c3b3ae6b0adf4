"""Finds every text that needs a translation."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from pathlib import Path

import treewright
import treewright_editor
import treewright_samples
from treewright.debugging.wording import TEMPLATES
from treewright.importers.wording import Look
from treewright.nodes import BUILTIN_TYPES
from treewright.simulation import Simulation
from treewright_editor.translations.argument_labels import builtin_label, spelled_out
from treewright_samples import arena, soccer

# Why a file cannot be used, which the system says in English.
_SYSTEM_REASONS = (
    "File name too long",
    "Is a directory",
    "No space left on device",
    "No such file or directory",
    "Not a directory",
    "Permission denied",
    "Read-only file system",
)
_ARGPARSE = (
    "usage: ",
    "options",
    "positional arguments",
    "show this help message and exit",
    "%(prog)s: error: %(message)s\n",
    "argument %(argument_name)s: %(message)s",
    "expected one argument",
    "invalid %(type)s value: %(value)r",
    "invalid choice: %(value)r (choose from %(choices)s)",
    "not allowed with argument %s",
    "the following arguments are required: %s",
    "unrecognized arguments: %s",
)


def texts() -> dict[str, str]:
    """Each text, with a place where it stands."""
    tables = {
        "the system": _SYSTEM_REASONS,
        "argparse": _ARGPARSE,
        "node types": _node_type_texts(),
        "sample worlds": _world_texts(),
        "why a node ran": TEMPLATES.values(),
        "notes of an import": map(str, Look),
    }
    found = {text: place for place, table in tables.items() for text in table}
    for package in (treewright_editor, treewright_samples, treewright):
        folder = Path(package.__path__[0])
        for source in sorted(folder.rglob("*.py")):
            found |= dict.fromkeys(marked_texts(source), source.relative_to(folder.parent).as_posix())
    return {text: place for text, place in found.items() if text}


def marked_texts(source: Path) -> Iterator[str]:
    """Babel's own extractor would run the two halves of `tr("a" if x else "b")` together."""

    def literals(value: ast.expr) -> Iterator[str]:
        match value:
            case ast.Constant(value=str(text)):
                yield text
            case ast.IfExp(body=first, orelse=second):
                yield from (*literals(first), *literals(second))
            case ast.JoinedStr():
                raise ValueError(f"{source}:{value.lineno}: an f-string cannot be translated; use a template")

    for node in ast.walk(ast.parse(source.read_bytes())):
        match node:
            case ast.Call(func=ast.Name(id="tr" | "translatable" | "Phrase"), args=[value]):
                yield from literals(value)


def _node_type_texts() -> Iterator[str]:
    for node_type in BUILTIN_TYPES.values():
        yield from (node_type.title, *node_type.captions, node_type.category, node_type.doc)
        yield from (spec.doc for spec in node_type.args.values())
        yield from (choice for spec in node_type.args.values() for choice in spec.choices)
        yield from map(builtin_label, node_type.args)


def _world_texts() -> Iterator[str]:
    for info in (arena.INFO, soccer.INFO):
        yield from (info.title, info.doc, *info.events.values())
        yield from (member.doc for _, member in (info.owner.declarations() if info.owner else ()))
        for name, spec in info.declared_settings.items():
            yield from map(spelled_out, (name, *getattr(spec, "columns", ())))
        yield from (control.label for control in Simulation(info.sample).world.controls())
