"""Comparing and merging trees by node, and projects by key."""

from treewright.merging.conflicts import Conflict, Side, conflicts_of
from treewright.merging.differences import Difference, diff_projects, diff_trees, with_removed
from treewright.merging.projects import merge_projects
from treewright.merging.resolving import Outdated, resolve_project, resolve_tree
from treewright.merging.trees import merge_trees

__all__ = [
    "Conflict",
    "Difference",
    "Outdated",
    "Side",
    "conflicts_of",
    "diff_projects",
    "diff_trees",
    "merge_projects",
    "merge_trees",
    "resolve_project",
    "resolve_tree",
    "with_removed",
]
