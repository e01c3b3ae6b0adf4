"""Results as CSV that a spreadsheet opens as it is."""

from __future__ import annotations

import codecs
import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path

from treewright.experiments.results import Results
from treewright.experiments.sweeps import Sweep
from treewright.files.outputs import require_same_kind
from treewright.model import Json
from treewright.phrases import Phrase

_RUN_HEADINGS = ["seed", "failure"]
_SWEEP_HEADINGS = ["sweep", "value", "runs", "failed"]
_PARTS = {"mean": "mean", "low": "low", "high": "high", "runs": "count"}


def runs_csv(results: Results) -> bytes:
    """A row for each seed. True and false are 1 and 0, so that a column's average is the share."""
    names = results.names()
    rows: list[list[Json]] = [[run.seed, None, *map(run.measures.get, names)] for run in results.runs]
    rows += [[each.seed, each.message, *[None] * len(names)] for each in results.failures]
    return _csv([[*_RUN_HEADINGS, *names], *sorted(rows, key=lambda row: row[0])])


def sweep_csv(sweep: Sweep) -> bytes:
    """A row for each point, with each measure's mean and interval, and the runs that have it."""
    names = sweep.names()
    is_named = any(point.name for point in sweep.points)
    headings = [f"{name} {part}" for name in names for part in _PARTS]
    rows: list[list[Json]] = [[*_SWEEP_HEADINGS, *(["name"] if is_named else []), *headings]]
    for point in sweep.points:
        measures = map(point.measure, names)
        cells = [each and getattr(each, part) for each in measures for part in _PARTS.values()]
        counts = len(point.results.runs), len(point.results.failures)
        rows.append([sweep.name, point.value, *counts, *([point.name] if is_named else []), *cells])
    return _csv(rows)


def require_results_file(path: Path) -> None:
    """Raises TreeError if the file holds anything but such a table: it may be a roster."""
    starts = tuple(",".join(headings).encode() for headings in (_RUN_HEADINGS, _SWEEP_HEADINGS))
    noun = Phrase("a table of a trial's results")
    require_same_kind(path, noun, lambda old: old.removeprefix(codecs.BOM_UTF8).startswith(starts))


def _csv(rows: Iterable[list[Json]]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows(map(_cell, row) for row in rows)
    # Without the byte order mark, Excel takes the file to be in the system's code page.
    return out.getvalue().encode("utf-8-sig", "replace")


def _cell(value: Json) -> Json:
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        # A spreadsheet would run it as a formula.
        return f"'{value}"
    return value
