"""Which files must be saved or discarded together, so that the project never holds half of a change."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from treewright_editor.document.file import Difference, File


def saved_with(files: Iterable[File], unsaved: Sequence[File]) -> list[File]:
    return _tied(files, unsaved, kept=_in_memory, replaced=_on_disk)


def discarded_with(files: Iterable[File], unsaved: Sequence[File]) -> list[File]:
    return _tied(files, unsaved, kept=_on_disk, replaced=_in_memory)


def shared_labels(files: Sequence[File]) -> list[str]:
    """The names of the changes that tie these files."""
    differences = [each for file in files for each in file.unsaved]
    holders = _holders(files)
    return sorted({each.label for each in differences if each.names or len(holders[each]) > 1})


def _in_memory(file: File) -> str:
    return file.text() if file.exists else ""


def _on_disk(file: File) -> str:
    return file.stored.data.decode("utf-8", "replace") if file.stored else ""


def _links(file: File) -> set[object]:
    """Two files are tied by a difference that both have, and by a path that passes from one to the other."""
    return {*file.unsaved, *filter(None, [file.path, file.stored and file.stored.path])}


def _holders(files: Iterable[File]) -> dict[object, list[File]]:
    holders = defaultdict(list)
    for file in files:
        for link in _links(file):
            holders[link].append(file)
    return holders


def _mention(names: set[str]) -> re.Pattern[str]:
    spellings = {json.dumps(name, ensure_ascii=escaped)[1:-1] for name in names for escaped in (False, True)}
    return re.compile("|".join(rf"(?<!\w){re.escape(each)}(?!\w)" for each in spellings), re.ASCII)


def _tied(
    files: Iterable[File],
    unsaved: Sequence[File],
    kept: Callable[[File], str],
    replaced: Callable[[File], str],
) -> list[File]:
    """The files, and those of `unsaved` that cannot be left behind.

    A rename changes only what is in memory at the time. So it also takes along a file whose `replaced`
    version mentions one of its names, and is taken along by a file whose `kept` version does.
    """
    kept, replaced = cache(kept), cache(replaced)
    candidates = [file for file in unsaved if file.has_own_file]
    holders = _holders(candidates)
    mentions = {each: _mention(each.names) for each in holders if isinstance(each, Difference) and each.names}
    found = dict.fromkeys(files)
    pending = [file for file in found if file.has_own_file]
    followed: set[object] = set()
    while pending:
        file = pending.pop()
        links = _links(file) - followed
        links |= {each for each in mentions.keys() - followed - links if mentions[each].search(kept(file))}
        followed |= links
        for link in links:
            fresh = dict.fromkeys(each for each in holders.get(link, ()) if each not in found)
            if isinstance(link, Difference) and link in mentions:
                left = (each for each in candidates if each not in found and each not in fresh)
                fresh |= dict.fromkeys(each for each in left if mentions[link].search(replaced(each)))
            found |= fresh
            pending += fresh
    return list(found)
