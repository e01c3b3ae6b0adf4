"""What exploring a tree found, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from treewright.phrases import joined
from treewright.scenarios.model import Scenario


class Kind(StrEnum):
    ERROR = "error"
    ALWAYS = "always"
    STUCK = "stuck"
    FLIP = "flip"
    UNREACHED = "unreached"

    @property
    def fails(self) -> bool:
        """Whether it is a fault for certain, which a scenario can test for."""
        return self in (Kind.ERROR, Kind.ALWAYS)


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    # The key of the file that holds the node or the rule, which may be a subtree of the explored tree.
    tree: str
    # Empty for a rule or a handler, which belong to the whole tree.
    node_id: str
    # What went wrong: "Strike raised …".
    what: str
    # The script at fault, as in a `Problem`: "update", "handlers.hit", "always.2".
    field: str = ""
    line: int = 0
    # The text of the rule, if a rule is at fault.
    rule: str = ""
    # The steps that led to it, in words.
    story: str = ""
    # What it rests on that nobody declared, and how to declare it.
    guess: str = ""
    # Plays the explored tree up to `tick`, at which the finding shows.
    scenario: Scenario | None = None
    tick: int = 0
    # The key of the tree that was run, and the roster's row that gave its parameters, as "monsters/1003".
    explored: str = ""
    row: str = ""
    # Why the tree's file dismisses it; None if it does not.
    dismissed: str | None = None

    @property
    def identity(self) -> tuple[Kind, str, str, str]:
        """Equal for the same fault, whatever the seed, the steps or the tree that led to it."""
        return self.kind, self.tree, self.node_id, self.rule or self.field

    @property
    def message(self) -> str:
        told = joined(": ", filter(None, [self.story, self.what]))
        return joined(". ", filter(None, [told, self.guess]))
