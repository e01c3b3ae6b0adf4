"""A series as text."""

from __future__ import annotations

from treewright_samples.soccer.matches.estimates import Estimate
from treewright_samples.soccer.matches.results import SHARES, Series


def labels(series: Series) -> tuple[str, str]:
    if series.home == series.away:
        return f"{series.home} (home)", f"{series.away} (away)"
    return series.home, series.away


def show_number(statistic: str, value: float) -> str:
    if statistic in SHARES:
        return f"{value:.1%}"
    return f"{value:.2f}" if statistic in ("goals", "shots") else f"{value:.1f}"


def show_estimate(statistic: str, estimate: Estimate) -> str:
    text = show_number(statistic, estimate.mean)
    if estimate.low is None or estimate.high is None:
        return text
    return f"{text} ({show_number(statistic, estimate.low)} to {show_number(statistic, estimate.high)})"


def show_chance(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def report(series: Series) -> str:
    home, away = labels(series)
    played = len(series.results)
    count = str(played) if played == series.planned else f"{played} of {series.planned}"
    title = f"{home} against {away}: {count} {'match' if series.planned == 1 else 'matches'}"
    title += f" from seed {series.seed}" + (", then cancelled" if series.cancelled else "")
    if not played:
        return title
    compared = series.compare()
    rows = [("per match (95%)", home, away, "difference")]
    for name, row in compared.items():
        chance = "could be chance" if row.difference.could_be_chance else "unlikely to be chance"
        chance += f" ({show_chance(row.difference.p)})"
        rows.append((name, show_estimate(name, row.home), show_estimate(name, row.away), chance))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([title, "", *table, "", _verdict(series), "", *_conditions(series)])


def _verdict(series: Series) -> str:
    home, away = labels(series)
    won, drawn, lost = series.record()
    goals = series.compare()["goals"].difference
    record = f"{home} won {won}, {away} won {lost}, and {drawn} {'was' if drawn == 1 else 'were'} drawn.\n"
    if not goals.mean:
        return record + "They are level on goals."
    lead = f"{home if goals.mean > 0 else away} scores {abs(goals.mean):.2f} more goals a match"
    if goals.could_be_chance:
        return record + lead + ", but that could be chance."
    return record + lead + ", and that is unlikely to be chance."


def _conditions(series: Series) -> list[str]:
    colours = series.compare_colours()
    results = series.results
    return [
        f"Goals by colour: Red {colours.home.mean:.2f}, Blue {colours.away.mean:.2f}"
        f" ({show_chance(colours.difference.p)}).",
        f"Longest rest of the ball: {max(result.longest_rest for result in results):.1f} s."
        f" Ticks off the pitch: {sum(result.ticks_off_pitch for result in results)}."
        f" Kick-offs forced by the referee: {sum(result.forced_kick_offs for result in results)}.",
    ]
