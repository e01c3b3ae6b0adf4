"""How a world offers "who fights whom", so that a trial can be set up without knowing the world."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from treewright.model import Json
from treewright.project import Project


@dataclass(frozen=True)
class Matchup:
    """Each side has fighters, with how many of each. A fighter is a row ("ROSTER/ID") or the world's own."""

    # The measures are told from this side: `won` is that it won.
    ours: Mapping[str, int]
    theirs: Mapping[str, int]


@dataclass(frozen=True)
class Part:
    """What one record of the settings runs, with all that it takes from other records."""

    # A driver or a tree; a row goes before it.
    tree: str
    row: str
    params: Mapping[str, Json]


# By the path of each record: its table, and its name or its index from 0.
Cast = Mapping[tuple[str | int, ...], Part]


@dataclass(frozen=True)
class Matchups:
    # The world's own fighters, by the names to show. Any roster's row is a fighter too.
    fighters: Callable[[Project], list[str]]
    # What to offer first. Its `ours` is the player, whom a whole roster is run against.
    usual: Callable[[Project], Matchup]
    # The settings that stage a matchup.
    write: Callable[[Project, Matchup], dict[str, Json]]
    # The matchup that a trial's settings stage; None if there is none, or `write` could not say all of it.
    read: Callable[[Project, Mapping[str, Json]], Matchup | None]
    # Declared settings that make one fight differ from the next, with the values for a new trial.
    variety: Mapping[str, Json] = field(default_factory=dict)
    # The measures to show first, with their captions.
    measures: Mapping[str, str] = field(default_factory=dict)
    # All who take part in the fight that these settings, which may have faults, stage. Empty if none.
    cast: Callable[[Mapping[str, Json]], Cast] = lambda _settings: {}

    def settings(self, project: Project, matchup: Matchup) -> dict[str, Json]:
        """A new trial's settings. Where the project sets its own variety, that holds."""
        variety = {name: value for name, value in self.variety.items() if name not in project.settings}
        return self.write(project, matchup) | variety
