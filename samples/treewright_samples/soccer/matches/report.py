"""A series as text."""

from __future__ import annotations

from collections.abc import Callable

from treewright.experiments.estimates import Estimate
from treewright.experiments.wording import aligned
from treewright.phrases import Phrase
from treewright_samples.soccer.matches.results import SHARES, Series

Translate = Callable[[str], str]
_STATISTICS = {
    "wins": Phrase("wins"),
    "goals": Phrase("goals"),
    "shots": Phrase("shots"),
    "passes": Phrase("passes"),
    "completed": Phrase("completed"),
    "completion": Phrase("completion"),
    "possession": Phrase("possession"),
}


def labels(series: Series) -> tuple[str, str]:
    if series.home == series.away:
        return Phrase("{team} (home)", team=series.home), Phrase("{team} (away)", team=series.away)
    return series.home, series.away


def show_number(statistic: str, value: float) -> str:
    if statistic in SHARES:
        return f"{value:.1%}"
    return f"{value:.2f}" if statistic in ("goals", "shots") else f"{value:.1f}"


def show_estimate(statistic: str, estimate: Estimate) -> str:
    text = show_number(statistic, estimate.mean)
    if estimate.low is None or estimate.high is None:
        return text
    low, high = show_number(statistic, estimate.low), show_number(statistic, estimate.high)
    return Phrase("{mean} ({low} to {high})", mean=text, low=low, high=high)


def show_chance(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def report(series: Series, tr: Translate = str) -> str:
    home, away = labels(series)
    played, planned = len(series.results), series.planned
    title: str = Phrase(
        "{home} against {away}: {count} match from seed {seed}"
        if planned == 1
        else "{home} against {away}: {count} matches from seed {seed}",
        home=home,
        away=away,
        count=played
        if played == planned
        else Phrase("{played} of {planned}", played=played, planned=planned),
        seed=series.seed,
    )
    title += Phrase(", then cancelled") if series.cancelled else ""
    if not played:
        return tr(title)
    return "\n".join(
        [tr(title), "", *_table(series, tr), "", tr(_verdict(series)), "", *map(tr, _conditions(series))]
    )


def _table(series: Series, tr: Translate) -> list[str]:
    teams = [tr(label) if isinstance(label, Phrase) else label for label in labels(series)]
    rows = [[tr("per match (95%)"), *teams, tr("difference")]]
    for name, row in series.compare().items():
        chance = tr("could be chance" if row.difference.could_be_chance else "unlikely to be chance")
        estimates = (tr(show_estimate(name, each)) for each in (row.home, row.away))
        rows.append([tr(_STATISTICS[name]), *estimates, f"{chance} ({show_chance(row.difference.p)})"])
    return aligned(rows)


def _verdict(series: Series) -> str:
    home, away = labels(series)
    won, drawn, lost = series.record()
    goals = series.compare()["goals"].difference
    draws = Phrase("{count} was drawn" if drawn == 1 else "{count} were drawn", count=drawn)
    record = Phrase(
        "{home} won {won}, {away} won {lost}, and {draws}.",
        home=home,
        won=won,
        away=away,
        lost=lost,
        draws=draws,
    )
    if not goals.mean:
        return record + "\n" + Phrase("They are level on goals.")
    lead = Phrase(
        "{team} scores {goals:.2f} more goals a match",
        team=home if goals.mean > 0 else away,
        goals=abs(goals.mean),
    )
    doubt = Phrase(
        ", but that could be chance." if goals.could_be_chance else ", and that is unlikely to be chance."
    )
    return record + "\n" + lead + doubt


def _conditions(series: Series) -> list[str]:
    colours, results = series.compare_colours(), series.results
    return [
        Phrase(
            "Goals by colour: Red {red:.2f}, Blue {blue:.2f} ({chance}).",
            red=colours.home.mean,
            blue=colours.away.mean,
            chance=show_chance(colours.difference.p),
        ),
        Phrase(
            "Longest rest of the ball: {rest:.1f} s. Ticks off the pitch: {ticks}."
            " Kick-offs forced by the referee: {kick_offs}.",
            rest=max(result.longest_rest for result in results),
            ticks=sum(result.ticks_off_pitch for result in results),
            kick_offs=sum(result.forced_kick_offs for result in results),
        ),
    ]
