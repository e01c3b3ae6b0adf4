"""What a series produced, and the comparison of its two teams."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field

from treewright.experiments import estimates
from treewright.experiments.estimates import Estimate, PairedDifference
from treewright.model import Json
from treewright.phrases import Phrase, joined
from treewright.problems import TreeError
from treewright_samples.soccer.scoresheet import TeamTally

COUNTS = ("goals", "shots", "passes", "completed")
# These are from 0 to 1.
SHARES = ("wins", "completion", "possession")


@dataclass(frozen=True)
class MatchResult:
    seed: int
    home_is_red: bool
    home: TeamTally
    away: TeamTally
    # In seconds.
    longest_rest: float
    ticks_off_pitch: int
    forced_kick_offs: int


@dataclass(frozen=True)
class MatchFailure:
    """Why a match could not be played to its end. What is not known is empty."""

    message: str
    seed: int
    team: str = ""
    side: str = ""
    agent: str = ""
    tree: str = ""
    node: str = ""

    @classmethod
    def of_reading(cls, error: TreeError, seed: int, team: str, side: str) -> MatchFailure:
        first = error.problems[0]
        return cls(str(error), seed, team, side, tree=first.file, node=first.node_id)

    def __str__(self) -> str:
        team = Phrase('home team "{team}"' if self.side == "home" else 'away team "{team}"', team=self.team)
        places = [team if self.team else "", Phrase("seed {seed}", seed=self.seed), self.agent]
        return joined(", ", filter(None, places)) + (":\n" if "\n" in self.message else ": ") + self.message


@dataclass(frozen=True)
class Comparison:
    home: Estimate
    away: Estimate
    difference: PairedDifference


@dataclass
class Series:
    home: str
    away: str
    # The first match's; each next match has the next.
    seed: int
    planned: int
    results: list[MatchResult] = field(default_factory=list)
    failure: MatchFailure | None = None
    cancelled: bool = False

    def record(self) -> tuple[int, int, int]:
        """Home wins, draws and away wins."""
        won = sum(result.home.goals > result.away.goals for result in self.results)
        lost = sum(result.home.goals < result.away.goals for result in self.results)
        return won, len(self.results) - won - lost, lost

    def compare(self) -> dict[str, Comparison]:
        """Each statistic by name, wins first; nothing until a match has been played."""
        played = len(self.results)
        if not played:
            return {}
        won, _, lost = self.record()
        home = [result.home for result in self.results]
        away = [result.away for result in self.results]
        leads = [(h.goals > a.goals) - (h.goals < a.goals) for h, a in zip(home, away, strict=True)]
        wins = Comparison(
            estimates.proportion(won, played), estimates.proportion(lost, played), estimates.signs(leads)
        )
        counts = {
            name: _compare([getattr(t, name) for t in home], [getattr(t, name) for t in away])
            for name in COUNTS
        }
        return {
            "wins": wins,
            **counts,
            "completion": _compare_shares(home, away, lambda own, _: (own.completed, own.passes)),
            "possession": _compare_shares(
                home, away, lambda own, other: (own.possession, own.possession + other.possession)
            ),
        }

    def compare_colours(self) -> Comparison:
        """Red's goals, as `home`, against Blue's, whichever team wore them."""
        pairs = [(r.home, r.away) if r.home_is_red else (r.away, r.home) for r in self.results]
        return _compare([red.goals for red, _ in pairs], [blue.goals for _, blue in pairs])

    def to_json(self) -> Json:
        compared = self.compare()
        won, drawn, lost = self.record()
        # With no match played, the keys are still there.
        unknown = {name: dict.fromkeys(("mean", "low", "high")) for name in (*COUNTS, *SHARES)}
        home = {name: asdict(c.home) for name, c in compared.items()} or unknown
        away = {name: asdict(c.away) for name, c in compared.items()} or unknown
        return {
            "matches": len(self.results),
            "planned": self.planned,
            "seed": self.seed,
            "home": {"team": self.home, "won": won, **home},
            "away": {"team": self.away, "won": lost, **away},
            "draws": drawn,
            "differences": {
                name: asdict(c.difference) | {"could_be_chance": c.difference.could_be_chance}
                for name, c in compared.items()
            },
            "cancelled": self.cancelled,
            "failure": asdict(self.failure) if self.failure else None,
            "results": [asdict(result) for result in self.results],
        }


def _compare(home: Sequence[float], away: Sequence[float], most: float = math.inf) -> Comparison:
    difference = estimates.difference([h - a for h, a in zip(home, away, strict=True)])
    return Comparison(estimates.mean(home, 0, most), estimates.mean(away, 0, most), difference)


def _compare_shares(
    home: Sequence[TeamTally],
    away: Sequence[TeamTally],
    share: Callable[[TeamTally, TeamTally], tuple[int, int]],
) -> Comparison:
    ours = estimates.pooled(list(map(share, home, away)))
    theirs = estimates.pooled(list(map(share, away, home)))
    return _compare(ours, theirs, most=1)
