"""Companions are the files that only describe trees: lists of node types, meta files and workspaces.

A fault in one becomes a note on the trees that it serves, and does not fail their import.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from treewright.files.disk import absolute
from treewright.importers.batch import Batch
from treewright.importers.namesakes import seen_from
from treewright.importers.sources import Format, Source
from treewright.importers.wording import Look

_NAMES = (
    (r".*\.b3-(setting|workspace)|node-config.*\.json", Format.BEHAVIOR3LUA),
    (r".*\.btproj", Format.BTCPP),
    (r".*\.(meta|workspace)\.xml", Format.BEHAVIAC),
)
_CONTENTS = (
    (rb"(?!.*<BehaviorTree\b).*<TreeNodesModel", Format.BTCPP),
    (rb"(?!.*<[Bb]ehavior\b).*<(metas?|workspace)\b", Format.BEHAVIAC),
    (rb'(?!.*"root").*"nodeConf(Path)?"', Format.BEHAVIOR3LUA),
    (rb'[^{\[<]*+\[(?!.*"root").*"type"\s*:\s*"(Action|Condition|Composite|Decorator)"', Format.BEHAVIOR3LUA),
    (rb'[^{\[<]*+\[(?!.*"(root|trees)").*"category"', Format.BEHAVIOR3),
)
_LISTS_TREES = (".b3-workspace", ".btproj", "workspace.xml", "workspace.json")


def note_unread_companions(batch: Batch, named: Collection[Path]) -> None:
    """A fault stays an error if no tree is served, or if the user asked for a workspace's trees."""
    declaring = {each.path: each.format for each in batch.named if _only_declares(each)}
    errors = []
    for problem in batch.errors:
        path = absolute(problem.file)
        is_request = path in named and path.name.lower().endswith(_LISTS_TREES)
        tool = None if is_request else declaring.get(path) or tool_of(path)
        drafts = [each for each in batch.drafts if tool and batch.read(each.source).format is tool]
        folder = path.parent.parent if path.parent.name == "behaviac_meta" else path.parent
        for draft in [each for each in drafts if each.source.is_relative_to(folder)] or drafts:
            fault = replace(problem, file=seen_from(draft.source, path))
            draft.note(None, Look.UNREAD_COMPANION, fault=str(fault).replace(" error: ", " ", 1))
        if not drafts:
            errors.append(problem)
    batch.errors = errors


def _only_declares(source: Source) -> bool:
    if isinstance(source.data, dict):
        return source.format is Format.BEHAVIOR3 and not source.data.keys() & {"nodes", "trees", "data"}
    return isinstance(source.data, list)


def tool_of(path: Path) -> Format | None:
    """Whose companion a file is. It may be too damaged to parse, so this goes by its name or its words."""
    if tool := next((tool for name, tool in _NAMES if re.fullmatch(name, path.name.lower())), None):
        return tool
    try:
        data = path.read_bytes().replace(b"\0", b"")
    except (OSError, ValueError):
        return None
    return next((tool for words, tool in _CONTENTS if re.match(words, data, re.DOTALL)), None)
