"""What exploring a tree found, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from treewright.phrases import Phrase, joined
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
    # For a rule, the id of the node in `tree` to look at first. Other steps may point to another.
    suspect: str = ""
    # The line of the script that raised.
    code: str = ""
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
    def key(self) -> str:
        """Its name in the tree's "dismissed". It lasts until the rule or the line at fault is edited."""
        script = " ".join((self.rule or self.code or self.field).split()) if self.kind.fails else ""
        return ":".join(filter(None, [self.kind.value, self.node_id, script]))

    @property
    def identity(self) -> tuple[str, str, str, int]:
        """Equal for the same fault, whatever the seed, the steps or the tree that led to it."""
        return (self.tree, self.key, "", 0) if self.rule else (self.tree, self.key, self.field, self.line)

    @property
    def message(self) -> str:
        has_row = self.row and self.scenario and self.scenario.params
        row = Phrase("row {row}", row=self.row) if has_row else ""
        told = joined(": ", filter(None, [joined(", ", filter(None, [row, self.story])), self.what]))
        return joined(". ", filter(None, [told, self.guess]))
