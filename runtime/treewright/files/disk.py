"""Paths, and writes that are whole or do not happen."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import stat
from collections.abc import Mapping
from pathlib import Path

_DEVICE = re.compile(r"CON(IN\$|OUT\$)?|PRN|AUX|NUL|(COM|LPT)[1-9¹²³]", re.IGNORECASE)


def absolute(path: Path | str) -> Path:
    """Without "..", and without following links: a linked tree belongs to where the link is."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def shown(path: Path) -> str:
    """What messages call a file: its path from the current folder, if it lies below that."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def write_atomic(path: Path | str, data: str | bytes) -> None:
    """Replace the file whole, keeping its permissions and any link to it. Makes missing folders."""
    write_all({Path(path): data})


def write_all(files: Mapping[Path, str | bytes]) -> None:
    """Write every file beside its place first, so that a full disk leaves all the old ones."""
    staged: list[tuple[Path, Path, Path]] = []
    path = Path()
    try:
        for path, data in files.items():
            content = data.encode("utf-8") if isinstance(data, str) else data
            if path.exists() and not path.is_file() and not path.is_dir():
                # A device or a pipe is written to, never replaced.
                path.write_bytes(content)
                continue
            target = Path(os.path.realpath(path))
            draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
            staged.append((path, draft, target))
            _write_draft(draft, target, content)
        for path, draft, target in staged:  # noqa: B007 (the error below names `path`)
            draft.replace(target)
    except BaseException as error:
        for _, draft, _ in staged:
            with contextlib.suppress(OSError):
                draft.unlink()
        if isinstance(error, OSError) and error.errno:
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def _write_draft(draft: Path, target: Path, content: bytes) -> None:
    if target.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    exists = target.exists()
    # Replacing needs only the folder's permission, but version control locks files as read-only.
    if exists and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only")
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    if exists:
        # Some network and FAT volumes have no permissions to set.
        with contextlib.suppress(PermissionError):
            draft.chmod(stat.S_IMODE(target.stat().st_mode))


def is_device_name(name: str) -> bool:
    """Whether Windows keeps this file name for a device, whatever its suffix."""
    return bool(_DEVICE.fullmatch(name.partition(".")[0].strip()))
