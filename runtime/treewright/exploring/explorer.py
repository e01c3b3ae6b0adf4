"""Explores one tree in this process. Nothing here stops an endless script: see `guarded`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from treewright.exploring.driver import Driver
from treewright.exploring.explaining import finding_of
from treewright.exploring.finding import Finding
from treewright.exploring.judges.verdicts import Judges
from treewright.exploring.runs import Fault, Run, Trace
from treewright.exploring.search import Search
from treewright.files import Library
from treewright.model import Json

DEFAULT_RUNS = 2000
_RUNS_A_REPORT = 50


def explore(
    library: Library,
    path: Path,
    runs: int = DEFAULT_RUNS,
    seed: int = 0,
    rows: Mapping[str, Mapping[str, Json]] | None = None,
    on_progress: Callable[[int, list[Finding]], None] | None = None,
    on_play: Callable[[Run], None] | None = None,
) -> list[Finding]:
    """`rows` are the parameters of a roster's rows, by their names, with the most telling first.

    `on_progress` is told the runs made and the findings so far. `on_play` hears of each run before it is
    played, and of those that shorten or judge another.
    """
    rows = rows or {}
    driver = Driver(library, path, on_play)
    search = Search(driver, seed, list(rows.values()))
    found: dict[Fault, Finding] = {}
    # A fault is best shown by a run that has no others.
    company: dict[Fault, int] = {}
    judges = Judges(search)

    def row_of(run: Run) -> str:
        return next((name for name, params in rows.items() if params is run.params), "")

    def note_faults(trace: Trace) -> bool:
        count = len(trace.faults)
        news = [fault for fault in trace.faults if count < company.get(fault, count + 1)]
        for fault in news:
            finding = finding_of(driver, search.inputs_of(trace.run), fault, trace)
            found[fault], company[fault] = replace(finding, row=row_of(trace.run)), count
        return bool(news)

    while search.made < runs:
        trace = search.next()
        judges.see(trace)
        has_news = note_faults(trace)
        if on_progress and (has_news or search.made % _RUNS_A_REPORT == 0 or search.made == runs):
            on_progress(search.made, list(found.values()))
    verdicts = [replace(finding, row=row_of(run)) for finding, run in judges.verdicts(note_faults)]
    return [*found.values(), *verdicts]
