"""The three-way merge of `treewright.json`."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace

from treewright.files import project_from_json, project_to_json
from treewright.merging.conflicts import Conflict
from treewright.merging.values import FieldClash, merge_keys, merge_sets
from treewright.model import Json
from treewright.project import Project


def project_keys(project: Project) -> dict[str, Json]:
    """As saved, but with `lua` even where it is the default, so that adding a version keeps that one."""
    return {"lua": list(project.lua)} | project_to_json(replace(project, conflicts=[]))


def project_of(keys: dict[str, Json], like: Project, conflicts: list[Json]) -> Project:
    return replace(project_from_json(deepcopy(keys), folder=like.folder)[0], conflicts=deepcopy(conflicts))


def merge_projects(base: Project, ours: Project, theirs: Project) -> Project:
    """A new project with both sides' edits. What could not be merged is in its `conflicts`."""
    clashes: list[FieldClash] = []
    keys = merge_keys(project_keys(base), project_keys(ours), project_keys(theirs), clashes)
    if not keys["lua"]:
        # Each side dropped the versions that the other kept.
        keys["lua"] = list(ours.lua)
        clashes.append(FieldClash(("lua",), list(ours.lua), list(theirs.lua), list(base.lua)))
    inherited = merge_sets(base.conflicts, ours.conflicts, theirs.conflicts)
    return project_of(keys, ours, inherited + [Conflict("field", "", *clash).to_json() for clash in clashes])
