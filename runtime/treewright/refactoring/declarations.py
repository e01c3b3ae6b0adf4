"""Renames of a declaration alone. The game knows these names too, so their uses are listed, not changed."""

from __future__ import annotations

from collections.abc import Mapping

from treewright.refactoring.sources import (
    PROJECT,
    AttributePath,
    Changes,
    NameTaken,
    Sources,
    rekeyed,
)


def rename_module(sources: Sources, old: str, new: str) -> Changes:
    return _rename(sources, ("modules",), sources.project.modules, old, new)


def rename_owner_member(table: str, sources: Sources, old: str, new: str) -> Changes:
    """`table` is "fields" or "methods"."""
    return _rename(sources, ("owner", table), getattr(sources.project.owner, table, {}), old, new)


def _rename(
    sources: Sources, path: AttributePath, entries: Mapping[str, object], old: str, new: str
) -> Changes:
    changes = Changes()
    if old in entries:
        if new in entries:
            raise NameTaken(new, PROJECT)
        changes.set(sources.project_holder, path, rekeyed(entries, old, new))
    return changes
