"""Names and paths that mean the same on Windows, macOS and Linux."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from treewright.phrases import Phrase

_DEVICE = re.compile(r"CON(IN\$|OUT\$)?|PRN|AUX|NUL|(COM|LPT)[1-9¹²³]", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\0-\x1f]')
_LONGEST_BYTES = 255


def folded(name: str) -> str:
    """Names that fold alike are one file on Windows or macOS."""
    return unicodedata.normalize("NFC", name).casefold()


def matching(name: str, names: Iterable[str]) -> str:
    """The one of `names` that differs from `name` at most in letter case; else `name`."""
    wanted = folded(name)
    alike = [each for each in names if folded(each) == wanted]
    return name if name in alike else min(alike, default=name)


def is_device_name(name: str) -> bool:
    """Whether Windows keeps this file name for a device, whatever its suffix."""
    return bool(_DEVICE.fullmatch(name.partition(".")[0].strip()))


def name_fault(name: str) -> str:
    """Why some system cannot give a file or folder this name; empty if all can."""
    if is_device_name(name):
        reason = Phrase("Windows keeps that name for a device")
    elif found := _FORBIDDEN.search(name):
        mark = found[0] if found[0].isprintable() else repr(found[0])[1:-1]
        reason = Phrase("Windows allows no {mark} in a name", mark=mark)
    elif name.endswith((".", " ")):
        reason = Phrase("Windows drops a dot or a space at the end of a name")
    elif len(name.encode("utf-8", "replace")) > _LONGEST_BYTES:
        reason = Phrase("it is too long")
    else:
        return ""
    return Phrase('"{name}" cannot be the name of a file: {reason}', name=name, reason=reason)


def new_path_fault(path: Path) -> str:
    """The `name_fault` of a file or folder that writing to the path would make. What exists may stay."""
    for each in (path, *path.parents):
        fault = name_fault(each.name) if each.name not in ("", "..") else ""
        # To Windows a device exists in every folder, so only a listing tells.
        if fault and each.name not in _names_in(str(each.parent)):
            return fault
    return ""


def refuse_device(path: Path) -> None:
    """Before Windows 11, opening `aux.bt.json` opens a serial port, and waits for ever."""
    if os.name == "nt" and is_device_name(path.name) and os.path.abspath(path).startswith("\\\\.\\"):  # noqa: PTH100
        raise OSError(errno.EINVAL, name_fault(path.name), str(path))


def absolute_text(path: Path | str) -> str:
    """As `abspath`, which on Windows would take the folder and the suffix from a device's name."""
    parent, name = os.path.split(path)
    if os.name == "nt" and is_device_name(name):
        return os.path.join(absolute_text(parent), name)  # noqa: PTH118
    return os.path.abspath(path)  # noqa: PTH100


def relative(path: Path | str, start: Path | str) -> str:
    """With "/", and following no link. There is no way to another drive, so that path stays whole."""
    with contextlib.suppress(ValueError):
        path = os.path.relpath(path, start)
    return Path(path).as_posix()


def find_path(folder: Path, written: str) -> Path:
    """What a path in a project's file leads to, spelt as on the disk: letter case matters on no system."""
    start, written = absolute_text(folder), written.replace("\\", "/")
    return Path(_as_on_disk(absolute_text(os.path.join(start, written)), start))  # noqa: PTH118


def _as_on_disk(path: str, start: str) -> str:
    """As text, because this is asked for each of a project's thousands of references."""
    parent, name = os.path.split(path)
    if not name or (start + os.sep).startswith(path + os.sep):
        return path
    parent = _as_on_disk(parent, start)
    inside = parent.rstrip(os.sep) + os.sep
    if not os.path.lexists(inside + name):
        name = matching(name, _names_in(parent))
    elif name != name.swapcase() and os.path.lexists(inside + name.swapcase()):
        # This volume opens the file under any spelling.
        with contextlib.suppress(OSError):
            if name not in _known_names(parent, os.stat(parent).st_mtime_ns):  # noqa: PTH116
                name = matching(name, _names_in(parent))
    return inside + name


def _names_in(folder: str) -> list[str]:
    with contextlib.suppress(OSError, ValueError):
        return os.listdir(folder)  # noqa: PTH208
    return []


@lru_cache(maxsize=256)
def _known_names(folder: str, _changed_at: int) -> frozenset[str]:
    return frozenset(_names_in(folder))
