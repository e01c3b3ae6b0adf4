"""Files that Treewright generates replace only their own kind, so a slip destroys nobody's work."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from treewright.file_names import refuse_device
from treewright.files.disk import patiently
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError


def old_content(path: Path) -> bytes:
    """What a write to the path would replace, through any link."""
    refuse_device(path)
    return patiently(path.read_bytes) if path.is_file() else b""


def is_blank(content: bytes) -> bool:
    """Some editors save an empty file with a byte order mark or a line end."""
    return not content.strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff")


def refusal(path: Path, noun: str) -> Problem:
    what = (
        Phrase("this leads to {path}, which", path=path.resolve())
        if path.is_symlink()
        else Phrase("this file")
    )
    return Problem(
        Phrase("{what} is not {noun}, so it is not overwritten; choose another place", what=what, noun=noun),
        file=str(path),
    )


def require_same_kind(path: Path, noun: str, is_same_kind: Callable[[bytes], bool]) -> None:
    """Raises TreeError if the file holds anything but what `noun` names."""
    old = old_content(path)
    if not is_blank(old) and not is_same_kind(old):
        raise TreeError(refusal(path, noun))
