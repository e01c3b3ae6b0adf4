"""The matches of a series, the home team's worst first, and how the preview plays one again."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Signal

from treewright.files import Library
from treewright_editor.i18n import tr
from treewright_editor.preview.staging import Staging
from treewright_editor.widgets.text_rows import TextRows
from treewright_samples.soccer.matches.results import MatchResult, Series


def _cells(match: MatchResult) -> list[str]:
    lead = match.home.goals - match.away.goals
    outcome = tr("Won") if lead > 0 else tr("Lost") if lead else tr("Drawn")
    return [outcome, f"{match.home.goals} : {match.away.goals}", str(match.seed)]


def _without_stubs(library: Library) -> Library:
    """A series does not use them."""
    library.project = replace(library.project, stubs="")
    return library


def staging_of(series: Series, match: MatchResult, home: str, away: str, seconds: float) -> Staging:
    """`home` and `away` are the keys of the teams' folders."""
    red, blue = (home, away) if match.home_is_red else (away, home)
    title = f"{series.home} {match.home.goals} : {match.away.goals} {series.away}"
    return Staging(title, match.seed, {"red": red, "blue": blue}, adjust=_without_stubs, seconds=seconds)


class MatchList(TextRows):
    chosen = Signal(MatchResult)

    def __init__(self) -> None:
        super().__init__()
        self.matches: list[MatchResult] = []
        self.setAccessibleName(tr("Matches"))
        self.setFixedWidth(self.fontMetrics().height() * 12)
        self.picked.connect(lambda row: self.chosen.emit(self.matches[row]))

    def show_matches(self, matches: list[MatchResult]) -> None:
        self.matches = ordered = sorted(matches, key=lambda it: (it.home.goals - it.away.goals, it.seed))
        self.show_rows([tr("Home"), tr("Goals"), tr("Seed")], len(ordered), lambda row: _cells(ordered[row]))
