"""Finds the editor's translatable text, and reads, writes and compiles the translation files."""

from __future__ import annotations

import ast
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import PySide6

import treewright
from treewright.builtin_types import BUILTIN_TYPES, ENDLESS_CAPTIONS
from treewright_editor.translations import CONTEXT, FOLDER, messages

_EDITOR = FOLDER.parent


def _node_type_texts() -> Iterator[str]:
    yield from ENDLESS_CAPTIONS.values()
    for node_type in BUILTIN_TYPES.values():
        yield from (node_type.title, node_type.caption, node_type.category, node_type.doc)
        yield from (spec.doc for spec in node_type.args.values())


def _world_texts() -> Iterator[str]:
    from treewright.simulation import Simulation
    from treewright_samples import arena, soccer
    from treewright_samples.arena import drawing

    for info in (arena.INFO, soccer.INFO):
        yield from (info.title, info.doc)
        yield from (control.label for control in Simulation(info.sample).world.controls())
    yield from (drawing.YOU_STEER, drawing.KEYS_HINT)


def _explanations() -> Iterator[str]:
    from treewright.debugging.wording import TEMPLATES

    yield from TEMPLATES.values()


def _import_reports() -> Iterator[str]:
    from treewright.importers.wording import Look

    yield from map(str, Look)


def _differences() -> Iterator[str]:
    from treewright.merging import wording

    yield from _literals(Path(wording.__file__))


def _problems() -> Iterator[str]:
    runtime = Path(treewright.__file__).parent
    for pattern in (
        "problems.py",
        "checks/*.py",
        "files/json_reader.py",
        "files/library.py",
        "files/disk.py",
        "files/text.py",
    ):
        for source in runtime.glob(pattern):
            yield from messages.clauses(source.read_text(encoding="utf-8"))
    # What fills their slots, and is too short to be told from a name.
    yield from ("fails", "succeeds", "argument", "parameter", "text", "an object", "a list", '{0} or "{1}"')
    # The system's own reasons why a file cannot be used, which it gives in English.
    yield from ("Permission denied", "Read-only file system", "No space left on device")
    yield from ("No such file or directory", "Is a directory", "File name too long")


# Text that the editor shows but that is defined in the layers below it, by area.
_FROM_BELOW = {
    "checks": _problems,
    "nodes": _node_type_texts,
    "worlds": _world_texts,
    "debugger": _explanations,
    "importing": _import_reports,
    "comparing": _differences,
}


def _literals(source: Path) -> Iterator[str]:
    def choices(value: ast.expr) -> Iterator[str]:
        if isinstance(value, ast.Constant) and isinstance(value.value, str):
            yield value.value
        elif isinstance(value, ast.IfExp):
            yield from choices(value.body)
            yield from choices(value.orelse)
        elif isinstance(value, ast.JoinedStr):
            raise ValueError(f"{source}:{value.lineno}: an f-string cannot be translated; use .format")

    text = source.read_text(encoding="utf-8")
    for node in ast.walk(ast.parse(text)) if "i18n" in text else ():
        match node:
            case ast.Call(func=ast.Name(id="tr" | "translatable"), args=[value]):
                yield from choices(value)


def areas() -> list[str]:
    return sorted(
        {path.relative_to(_EDITOR).parts[0].removesuffix(".py") for path in _EDITOR.rglob("*.py")}
        | {*_FROM_BELOW}
    )


def texts(area: str) -> list[str]:
    """An area is a package or module of the editor."""
    sources = [*_EDITOR.glob(f"{area}.py"), *_EDITOR.glob(f"{area}/**/*.py")]
    found = {text for source in sources for text in _literals(source)}
    return sorted(found.union(_FROM_BELOW[area]() if area in _FROM_BELOW else ()) - {""})


def source_file(area: str, language: str) -> Path:
    return FOLDER / f"{area}_{language}.ts"


def read(path: Path) -> dict[str, str]:
    messages = ElementTree.parse(path).iter("message") if path.exists() else ()
    pairs = ((each.findtext("source", ""), each.findtext("translation", "")) for each in messages)
    return {source: translation for source, translation in pairs if translation}


def write(path: Path, language: str, translations: dict[str, str]) -> None:
    """Writes the .ts file, and the .qm file that the editor loads."""
    root = ElementTree.Element("TS", version="2.1", language=language)
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = CONTEXT
    for source, translation in translations.items():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = source
        unfinished = {} if translation else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", unfinished).text = translation
    ElementTree.indent(root)
    head = '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n'
    path.write_text(head + ElementTree.tostring(root, "unicode") + "\n", encoding="utf-8", newline="\n")
    lrelease = Path(PySide6.__file__).parent / ("lrelease.exe" if sys.platform == "win32" else "lrelease")
    subprocess.run([lrelease, "-silent", path, "-qm", path.with_suffix(".qm")], check=True)
