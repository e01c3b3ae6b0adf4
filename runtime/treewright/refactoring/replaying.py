"""A rename that was made, which can be made again in trees that were not there at the time."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from treewright.model import Tree
from treewright.refactoring.sources import TREE, Changes, Sources

Plan = Callable[[Sources, str, str], Changes]


@dataclass(frozen=True, slots=True)
class Rename:
    """What was renamed, and the project as it was before and after."""

    label: str
    plan: Plan
    old: str
    new: str
    before: Sources
    after: Sources

    def undone(self) -> Rename:
        return Rename(self.label, self.plan, self.new, self.old, self.after, self.before)

    def changes_for(self, trees: Mapping[str, Tree], scenarios: Mapping[str, str] = {}) -> Changes:
        """What it would have changed in these, had they been there. Raises NameTaken."""
        sources = Sources({**self.before.trees, **trees}, self.before.project)
        sources.scenarios = dict(scenarios)
        changes = self.plan(sources, self.old, self.new)
        changes.files = {key: values for key, values in changes.files.items() if key in trees}
        return changes

    def applied_to(self, key: str, tree: Tree) -> Tree:
        """A renamed copy of one tree. Raises NameTaken."""
        renamed = copy.deepcopy(tree)
        nodes = list(renamed.walk())
        for position, values in self.changes_for({key: tree}).files.get(key, {}).items():
            for name, value in values.items():
                setattr(renamed if position == TREE else nodes[position], name, value)
        return renamed
