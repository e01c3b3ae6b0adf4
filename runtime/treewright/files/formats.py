"""The `format` key: which kind of file this is, and whether this version may touch it."""

from __future__ import annotations

import re
from pathlib import Path

from treewright import limits
from treewright.file_names import refuse_device
from treewright.files.disk import patiently, write_atomic
from treewright.files.text import TOO_BIG, read_text
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError

TREE_FORMAT = "treewright/1"
PROJECT_FORMAT = "treewright-project/1"
# Every Lua export has this line, by which a reader can tell it from other Lua.
SIGNATURE = "-- Exported by Treewright. Change the tree and export it again, instead of editing this file."
EXPORT_FORMAT = "treewright-export/1"
TRIAL_FORMAT = "treewright-trial/1"
SCENARIO_FORMAT = "treewright-scenario/1"
_NOUNS = {
    TREE_FORMAT: Phrase("a tree"),
    PROJECT_FORMAT: Phrase("a project file"),
    EXPORT_FORMAT: Phrase("a JSON export"),
    TRIAL_FORMAT: Phrase("a trial"),
    SCENARIO_FORMAT: Phrase("a scenario"),
}


def is_export(data: Json) -> bool:
    return isinstance(data, dict) and str(data.get("format")).startswith("treewright-export/")


def require_format(data: Json, wanted: str, file: str) -> None:
    """Refuse all but an object of the wanted format. One that names no format is taken at its word."""
    if not isinstance(data, dict):
        message = Phrase(
            'this is not {kind}; it should start with {{"format": "{wanted}"',
            kind=_NOUNS[wanted],
            wanted=wanted,
        )
        raise TreeError(Problem(message, file=file))
    found = data.get("format", wanted)
    if found == wanted:
        return
    if _is_newer(found):
        message = Phrase(
            'the format "{found}" is newer than this Treewright reads; update Treewright', found=found
        )
    elif isinstance(found, str) and found in _NOUNS:
        message = Phrase("this is {kind}, not {other}", kind=_NOUNS[found], other=_NOUNS[wanted])
    else:
        message = Phrase(
            'this is not {kind}: its "format" should be "{wanted}"', kind=_NOUNS[wanted], wanted=wanted
        )
    raise TreeError(Problem(message, file=file, field="format"))


def _is_newer(found: Json) -> bool:
    match = re.fullmatch(r"treewright(?:-project|-export|-trial)?/(\d{1,9}(?:\.\d+)?)", str(found))
    return match is not None and float(match[1]) > 1


def require_replaceable(path: Path, wanted: str) -> None:
    """Refuse to write over a newer format, or over another kind of Treewright file."""
    refuse_device(path)
    if not path.is_file():
        return
    try:
        # The key is ASCII, whichever code page the rest is in.
        text = patiently(lambda: read_text(path, encoding="latin-1"))
    except TreeError:
        return
    # A search, not a parse: a newer format may be more than this parser understands.
    match = re.search(r'"format"\s*:\s*"(treewright[-\w]*/[\d.]+)"', text)
    found = match[1] if match else wanted
    if _is_newer(found):
        message = Phrase(
            'the file has the newer format "{found}" and is not overwritten; use another name', found=found
        )
    elif found != wanted and found in _NOUNS:
        message = Phrase(
            "the file is {kind} and is not overwritten with {other}; use another name",
            kind=_NOUNS[found],
            other=_NOUNS[wanted],
        )
    else:
        return
    raise TreeError(Problem(message, file=str(path)))


def savable(path: Path, text: str, wanted: str) -> bytes:
    """The text as a file. Raises TreeError if it could not be opened again, or must not replace `path`."""
    data = text.encode("utf-8")
    if len(data) > limits.FILE_BYTES:
        raise TreeError(Problem(Phrase("not saved: {reason}", reason=TOO_BIG), file=str(path)))
    require_replaceable(path, wanted)
    return data


def save_text(path: Path, text: str, wanted: str) -> None:
    write_atomic(path, savable(path, text, wanted))
