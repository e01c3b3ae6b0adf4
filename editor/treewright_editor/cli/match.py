"""`treewright match`: plays two soccer teams against each other, and compares them."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from treewright.problems import TreeError
from treewright_editor.cli import UsageError
from treewright_editor.cli.status import status_line
from treewright_editor.i18n import tr
from treewright_samples.soccer.matches.report import report
from treewright_samples.soccer.matches.results import MatchFailure, Series
from treewright_samples.soccer.matches.series import MOST_MATCHES, play_series
from treewright_samples.soccer.matches.squad import read_squad, sample_teams, team_name

INTERRUPTED = 130


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    team = tr("a team's folder, or a sample team: classic, states or marking")
    add("home", metavar="HOME", type=_team_folder, help=team)
    add("away", metavar="AWAY", type=_team_folder, help=tr("the same, for its opponents"))
    add("--matches", type=int, default=20, metavar="N", help=tr("3-minute matches to play (20)"))
    add("--seed", type=int, default=0, metavar="N", help=tr("the first match's seed (0)"))
    add("--json", action="store_true", help=tr("print the report as JSON"))
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=int, metavar="N", help=tr("matches at a time (one for each core)"))
    where.add_argument("--scheduler", default="", metavar="ADDRESS", help=tr("play on this Dask cluster"))


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.matches <= MOST_MATCHES:
        raise UsageError(tr("--matches must be from 1 to {most}").format(most=MOST_MATCHES))
    if args.jobs is not None and args.jobs < 1:
        raise UsageError(tr("--jobs must be at least 1"))
    series = _play(args)
    if args.json:
        print(json.dumps(series.to_json(), indent=2))
    elif series.results or series.cancelled:
        print(report(series, tr))
    if series.failure:
        print(tr(str(series.failure)), file=sys.stderr)
        return 1
    return INTERRUPTED if series.cancelled else 0


def _team_folder(text: str) -> Path:
    return Path(text) if Path(text).exists() else sample_teams().get(text, Path(text))


def _play(args: argparse.Namespace) -> Series:
    series = Series(team_name(args.home), team_name(args.away), args.seed, args.matches)
    squads = []
    for side, folder in (("home", args.home), ("away", args.away)):
        try:
            squads.append(read_squad(folder))
        except TreeError as error:
            series.failure = MatchFailure.of_reading(error, args.seed, team_name(folder), side)
            return series
    _show_progress(series)
    try:
        return play_series(
            squads[0],
            squads[1],
            args.matches,
            args.seed,
            jobs=args.jobs,
            scheduler=args.scheduler,
            on_progress=_show_progress,
        )
    finally:
        status_line("")


def _show_progress(series: Series) -> None:
    text = tr("Played {count} of {planned}. Ctrl+C stops and reports.")
    status_line(text.format(count=len(series.results), planned=series.planned))
