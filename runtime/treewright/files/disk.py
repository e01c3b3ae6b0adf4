"""Paths, and writes that are whole or do not happen."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import socket
import stat
import time
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from treewright.file_names import absolute_text, find_path, folded, new_path_fault
from treewright.phrases import Phrase, system_reason

T = TypeVar("T")
# A draft's name says which machine and process write it, so that a killed one's can be told.
_MACHINE = f"{zlib.crc32(socket.gethostname().encode()):08x}"
_DRAFT = re.compile(r"\..{1,40}\.(?:(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,9})-)?[0-9a-f]{8}\.tmp")
_LONGEST_WRITE_SECONDS = 3600
_WRITERS = 16
# A virus scanner, an indexer or a game that reloads a file lets go of it in this time: 2.5 s in all.
_PAUSES = (0.01, 0.04, 0.15, 0.3, 0.5, 0.5, 0.5, 0.5)
_HELD = Phrase("Another program has the file open, or access to it is denied. Close it there and try again")


class PartlyWritten(OSError):
    """A write failed, and some of the files that it had replaced could not be put back."""


def absolute(path: Path | str) -> Path:
    """Without "..", and without following links: a linked tree belongs to where the link is."""
    return Path(absolute_text(path))


def shown(path: Path) -> str:
    """What messages call a file: its path from the current folder, if it lies below that."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def write_atomic(path: Path | str, data: str | bytes) -> None:
    """Replace the file whole, keeping its permissions and any link to it. Makes missing folders."""
    write_all({Path(path): data})


def patiently(action: Callable[[], T]) -> T:
    """Does something to a file, and tries again for a while if another program holds it open."""
    pauses = iter(_PAUSES)
    while True:
        try:
            return action()
        except OSError as error:
            # Windows does not tell this from a lack of rights. Its shares say "busy" to other systems.
            if error.errno != (errno.EACCES if os.name == "nt" else errno.EBUSY):
                raise
            if (pause := next(pauses, None)) is None:
                raise PermissionError(errno.EACCES, _HELD, error.filename) from error
            time.sleep(pause)


def move(old: Path, new: Path) -> None:
    with _blaming(old):
        if folded(str(old)) != folded(str(new)):
            patiently(partial(old.rename, new))
            return
        # Some volumes, and Wine, do nothing when only the letter case changes.
        between = patiently(partial(old.rename, old.with_name(f"{os.urandom(4).hex()}-{old.name}")))
        try:
            patiently(partial(between.rename, new))
        except OSError:
            between.rename(old)
            raise


def take_spelling(folder: Path, name: str) -> None:
    """Where letter case is ignored, a file that is replaced keeps its old spelling. Give it `name`'s."""
    found, wanted = find_path(folder, name), Path(name)
    if wanted.is_absolute() or ".." in wanted.parts:
        return
    for old, part in zip((found, *found.parents), reversed(wanted.parts), strict=False):
        with contextlib.suppress(OSError):
            if old.name != part and old.samefile(new := old.with_name(part)):
                move(old, new)


def write_all(files: Mapping[Path, str | bytes], remove: Collection[Path] = ()) -> None:
    """Write and remove all of the files or none: each is drafted beside its place before any is replaced."""
    staged: list[tuple[Path, Path, Path, bytes]] = []
    for path in files:
        if fault := new_path_fault(path):
            raise OSError(errno.EINVAL, fault, str(path))
    for path, data in files.items():
        content = data.encode("utf-8") if isinstance(data, str) else data
        with _blaming(path):
            if path.exists() and not path.is_file() and not path.is_dir():
                # A device or a pipe is written to, never replaced.
                path.write_bytes(content)
            else:
                target = Path(os.path.realpath(path))
                staged.append((path, _draft_of(target), target, content))
    sweep_drafts({target.parent for _, _, target, _ in staged})
    set_aside = {path: _draft_of(path) for path in remove}
    undoing: dict[Path, Callable[[], None]] = {}
    try:
        _write_drafts(staged)
        for path, aside in set_aside.items():
            move(path, aside)
            undoing[path] = partial(move, aside, path)
        for path, draft, target, _ in staged:
            with _blaming(path):
                old = patiently(target.read_bytes) if target.exists() else None
                patiently(partial(draft.replace, target))
                undoing[path] = partial(_put_back, target, old)
    except BaseException as error:
        for _, draft, _, _ in staged:
            _remove(draft)
        _undo(undoing, error)
        raise
    for aside in set_aside.values():
        _remove(aside)


def _write_drafts(staged: list[tuple[Path, Path, Path, bytes]]) -> None:
    # Most of a write is the wait for the disk, and the waits can overlap.
    pool = ThreadPoolExecutor(_WRITERS)
    try:
        jobs = [
            (path, pool.submit(_write_draft, draft, target, data)) for path, draft, target, data in staged
        ]
        for path, job in jobs:
            with _blaming(path):
                job.result()
    finally:
        pool.shutdown(cancel_futures=True)
    # Waiting now, and not halfway, keeps a game that reloads the folder from seeing a mixture.
    for path, _, target, _ in staged if len(staged) > 1 else ():
        with _blaming(path), contextlib.suppress(FileNotFoundError):
            # This changes nothing, but fails as replacing a file that is held open would.
            patiently(partial(os.rename, target, target))


def _undo(undoing: dict[Path, Callable[[], None]], cause: BaseException) -> None:
    left = []
    for path, undo in reversed(undoing.items()):
        try:
            undo()
        except OSError:
            left.append(shown(path))
    if left and isinstance(cause, OSError):
        message = Phrase(
            "{reason}. These were already changed, and could not be put back: {files}",
            reason=system_reason(cause),
            files=", ".join(left),
        )
        raise PartlyWritten(cause.errno, message, cause.filename) from cause


def sweep_drafts(folders: Iterable[Path]) -> None:
    """Remove the drafts that killed writes left in these folders."""
    for folder in folders:
        with contextlib.suppress(OSError):
            for name in os.listdir(folder):  # noqa: PTH208 (a Path for each of thousands is slow)
                if (match := _DRAFT.fullmatch(name)) and _is_abandoned(folder / name, match):
                    _remove(folder / name)


def _is_abandoned(draft: Path, name: re.Match[str]) -> bool:
    try:
        # On Windows this signal is Ctrl+C, not a question.
        if name["machine"] == _MACHINE and os.name == "posix":
            with contextlib.suppress(PermissionError):
                os.kill(int(name["process"]), 0)
        return time.time() - draft.lstat().st_mtime > _LONGEST_WRITE_SECONDS
    except (ProcessLookupError, FileNotFoundError):
        return True


@contextlib.contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """An error names the file that was asked for, not its draft."""
    try:
        yield
    except OSError as error:
        if error.errno:
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def _draft_of(target: Path) -> Path:
    return target.parent / f".{target.name[:40]}.{_MACHINE}-{os.getpid()}-{os.urandom(4).hex()}.tmp"


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def _put_back(target: Path, old: bytes | None) -> None:
    if old is None:
        patiently(partial(target.unlink, missing_ok=True))
        return
    draft = _draft_of(target)
    try:
        _write_draft(draft, target, old)
        patiently(partial(draft.replace, target))
    finally:
        _remove(draft)


def _write_draft(draft: Path, target: Path, content: bytes) -> None:
    if target.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    exists = target.exists()
    # Replacing needs only the folder's permission, but version control locks files as read-only.
    if exists and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, Phrase("The file is read-only"))
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    if exists:
        # Some network and FAT volumes have no permissions to set.
        with contextlib.suppress(PermissionError):
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
