"""Chooses each tree's file: the sources' folders are mirrored, and names are safe on every system."""

from __future__ import annotations

import itertools
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from treewright.file_names import folded, is_device_name
from treewright.importers.draft import Draft
from treewright.model import TREE_SUFFIX

_LONGEST_BYTES = 150


def name_files(drafts: Sequence[Draft], folders: Sequence[Path], prefix: str) -> None:
    """`folders` are those that the user named. `prefix` leads from the project to the output folder."""
    sources = {draft.source for draft in drafts}
    try:
        top: Path | None = Path(os.path.commonpath([*folders, *(source.parent for source in sources)]))
    except ValueError:  # none, or on several drives
        top = None
    taken: set[str] = set()
    for draft in drafts:
        parts = list(draft.source.parent.relative_to(top).parts) if top else []
        stem = draft.source.stem.removesuffix(".bt")
        if draft.title.startswith("+"):
            parts.append(stem + draft.title)
        else:
            parts += [stem] if not draft.title or len(sources) > 1 else []
            parts += [draft.title] if draft.title else []
        wanted = prefix + "/".join(map(_safe, parts))
        name = next(each for each in numbered(wanted) if folded(each) not in taken)
        taken.add(folded(name))
        draft.key = name + TREE_SUFFIX


def numbered(name: str) -> Iterator[str]:
    """The name, and then those to try if it is taken."""
    return itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))


def _safe(name: str) -> str:
    name = "".join(each if each.isprintable() else "_" for each in re.sub(r'[<>:"/\\|?*]', "_", name))
    # An ASCII locale cannot name a file in Chinese.
    encoding = sys.getfilesystemencoding()
    name = name.encode(encoding, "backslashreplace").decode(encoding).replace("\\", "")
    name = name.encode()[:_LONGEST_BYTES].decode(errors="ignore").strip(" .") or "tree"
    return f"_{name}" if is_device_name(name) else name
