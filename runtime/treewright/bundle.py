"""A tree together with everything that it uses: what the checks and the compiler take."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field

from treewright.file_names import matching
from treewright.model import TREE_SUFFIX, Json, Tree
from treewright.problems import Problem
from treewright.project import Project


@dataclass(slots=True)
class Bundle:
    # Trees are keyed by their path, with "/", from the project's folder or else the main tree's.
    main: str
    trees: dict[str, Tree]
    project: Project = field(default_factory=Project)
    # The text of each embedded module, by the name that scripts know it under.
    module_sources: dict[str, str] = field(default_factory=dict)
    # False with no project: a subtree's path then starts at the folder of the file that names it.
    paths_from_root: bool = True
    # What messages call each tree's file, where that is not its key.
    files: dict[str, str] = field(default_factory=dict)
    # What went wrong in reading the files.
    problems: list[Problem] = field(default_factory=list)
    # For each parameter of the main tree, the tables that a roster's rows give it.
    row_tables: dict[str, list[Json]] = field(default_factory=dict)

    def resolve(self, user: str, reference: str) -> str:
        """The key of the tree that a subtree node in the tree `user` refers to."""
        key = self.as_written(user, reference)
        return key if key in self.trees or not self.trees else matching(key, self.trees)

    def as_written(self, user: str, reference: str) -> str:
        """That key in the letter case of the reference, which need not be the file's."""
        reference = reference.replace("\\", "/")
        if re.match("[A-Za-z]:/", reference):  # on another drive
            return posixpath.normpath(reference)
        # "./" lets a folder of trees be copied whole, and the copy use its own.
        is_from_root = self.paths_from_root and not reference.startswith(("./", "../"))
        return posixpath.normpath(posixpath.join("" if is_from_root else posixpath.dirname(user), reference))

    def tree_name(self, key: str) -> str:
        return self.trees[key].name or posixpath.basename(key).removesuffix(TREE_SUFFIX)
