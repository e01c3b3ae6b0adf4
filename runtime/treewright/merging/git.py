"""What Treewright asks of git."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from treewright.files import write_atomic
from treewright.files.text import decode_text, is_encoding, needs_encoding
from treewright.model import TREE_SUFFIX
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE

ATTRIBUTES = (f"*{TREE_SUFFIX} merge=treewright", f"{PROJECT_FILE} merge=treewright")
_OWN_DRIVER = re.compile(r"""((?:'[^']*'|"'")+|[\w@%+=:,./-]+) -P -(c 'import |m )treewright_editor\b""")
_MOVED = "Treewright has moved, so git merges by lines. Open the project in the editor to mend this."


def _run(folder: Path, *words: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            ["git", "-C", str(folder), *words],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            check=False,
            # On Windows, keeps a console from flashing over the editor.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except FileNotFoundError:
        raise TreeError("git is not installed, or is not on the PATH") from None


def _output(folder: Path, *words: str, about: Path) -> bytes:
    done = _run(folder, *words)
    if done.returncode:
        complaint = done.stderr.decode("utf-8", "replace").strip().removeprefix("fatal: ")
        raise TreeError(Problem(f"git: {complaint}", file=str(about)))
    return done.stdout


def committed_text(path: Path, revision: str = "HEAD") -> str:
    """The file as it is in that commit; empty if it is not in it."""
    folder = path.absolute().parent
    _output(folder, "rev-parse", "--git-dir", about=path)
    found = _run(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    if found.returncode:
        raise TreeError(Problem(f'git has no commit "{revision}"', file=str(path)))
    name = f"{found.stdout.decode().strip()}:./{path.name}"
    if _run(folder, "rev-parse", "--verify", "--quiet", name).returncode:
        return ""
    return stored_text(
        _output(folder, "cat-file", "blob", name, about=path), f"{revision}:{path.name}", folder
    )


def stored_text(data: bytes, file: str, folder: Path) -> str:
    """Old commits cannot be converted, so the repository's settings may name their encoding."""
    named = ""
    if needs_encoding(data):
        named = _run(folder, "config", "treewright.encoding").stdout.decode("utf-8", "replace").strip()
    cure = Phrase("name the encoding of old commits with `git config treewright.encoding NAME`")
    return decode_text(data, file, named if is_encoding(named) else "", cure)


def _configure_driver(top: Path) -> None:
    # This very Python, as git clients often have another PATH. -P keeps the repository's files off its own.
    python = shlex.quote(Path(sys.executable).as_posix()).replace("%", "%%")
    # A driver that cannot start would leave only our side in the file, where it is easily committed.
    by_lines = "git merge-file -L ours -L base -L theirs %A %O %B"
    fallback = f"{python} -P -c 'import treewright_editor' || {{ echo '{_MOVED}' >&2; exec {by_lines}; }}"
    settings = {
        "name": "Treewright's merge by node",
        "driver": f"{fallback}; {python} -P -m treewright_editor merge --git=%P %O %A %B",
    }
    for key, value in settings.items():
        _output(top, "config", "--local", f"merge.treewright.{key}", value, about=top)


def follow_installation(folder: Path) -> bool:
    """Points the clone's driver at this installation if the one that it names is gone. Says if it did."""
    # Without a clone git is not asked: macOS would offer to install it.
    top = next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), None)
    if top is None:
        return False
    driver = os.fsdecode(_run(top, "config", "--local", "merge.treewright.driver").stdout)
    # A driver that the user wrote is theirs.
    named = _OWN_DRIVER.match(driver)
    if named is None or Path(shlex.split(named[1])[0].replace("%%", "%")).exists():
        return False
    _configure_driver(top)
    return True


def set_up_driver(folder: Path) -> Path:
    """Makes the repository around the folder merge by node. Returns its `.gitattributes`."""
    top = Path(os.fsdecode(_output(folder, "rev-parse", "--show-toplevel", about=folder).rstrip(b"\r\n")))
    _configure_driver(top)
    path = top / ".gitattributes"
    old = path.read_bytes() if path.exists() else b""
    present = [line.split() for line in old.splitlines()]
    if missing := [line.encode() for line in ATTRIBUTES if line.encode().split() not in present]:
        newline = b"\r\n" if b"\r\n" in old else b"\n"
        start = old if not old or old.endswith(b"\n") else old + newline
        write_atomic(path, start + newline.join(missing) + newline)
    return path


def merge_by_lines(base: Path, ours: Path, theirs: Path) -> bool:
    """Git's own merge, into `ours`, with its markers around any conflicts. True if there are none."""
    labels = ("-L", "ours", "-L", "base", "-L", "theirs")
    return not _run(Path(), "merge-file", *labels, "--", str(ours), str(base), str(theirs)).returncode
