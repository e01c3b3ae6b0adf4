"""Searching a project, and planning changes that reach every use. Nothing here changes its input."""

from treewright.refactoring.events import is_event_used, rename_event
from treewright.refactoring.keys import keys_used, rename_key, trees_sharing, trees_using_key, uses_of_key
from treewright.refactoring.searching import search
from treewright.refactoring.sources import PROJECT, TREE, Changes, Hit, NameTaken, Sources
from treewright.refactoring.trees import rename_parameter, rename_tree, uses_of_parameter, uses_of_tree
from treewright.refactoring.types import make_type, rename_argument, rename_type, uses_of_type

__all__ = [
    "PROJECT",
    "TREE",
    "Changes",
    "Hit",
    "NameTaken",
    "Sources",
    "is_event_used",
    "keys_used",
    "make_type",
    "rename_argument",
    "rename_event",
    "rename_key",
    "rename_parameter",
    "rename_tree",
    "rename_type",
    "search",
    "trees_sharing",
    "trees_using_key",
    "uses_of_key",
    "uses_of_parameter",
    "uses_of_tree",
    "uses_of_type",
]
