"""A history in a file that stands alone: gzipped lines of the protocol's own messages."""

from __future__ import annotations

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from heapq import merge
from pathlib import Path

from treewright import limits
from treewright.debugging.chart import Chart
from treewright.debugging.history import BadMessage, History, Message
from treewright.debugging.trace import Tick
from treewright.files import bundle_to_json, read_text, write_atomic
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError

FORMAT = "treewright-recording/1"
SUFFIX = ".btrec"
_GZIP = b"\x1f\x8b"


def save_recording(history: History, path: Path) -> None:
    buffer = io.BytesIO()
    with gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=3, mtime=0) as packed:
        for message in _messages(history):
            packed.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
    write_atomic(path, buffer.getvalue())


def read_recording(path: Path) -> History:
    """Raises TreeError, naming the line, if the file is not a whole recording."""
    history = History()
    number = 0
    try:
        for number, line in enumerate(_lines(path), 1):
            if number == 1:
                history.favourite = _read_header(line)
            elif line.strip():
                history.take(_object(line))
    except (BadMessage, RecursionError) as error:
        raise TreeError(Problem(str(error), file=str(path), line=number)) from error
    except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError) as error:
        raise TreeError(Problem(Phrase("the recording is damaged or cut short"), file=str(path))) from error
    if not number:
        raise TreeError(Problem(Phrase("the file is empty"), file=str(path)))
    return history


def _lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        zipped = file.read(2) == _GZIP
    if not zipped:
        yield from read_text(path).splitlines()
        return
    with gzip.open(path, "rt", encoding="utf-8-sig") as text:
        while line := text.readline(limits.FILE_BYTES):
            yield line


def _object(line: str) -> Message:
    try:
        message = json.loads(line)
    except ValueError as error:
        raise BadMessage(Phrase("this line is not JSON: {error}", error=error)) from error
    if not isinstance(message, dict):
        raise BadMessage(Phrase("this line is not a JSON object"))
    return message


def _read_header(line: str) -> int | None:
    try:
        header = _object(line)
    except BadMessage:
        header = {}
    found = re.fullmatch(r"treewright-recording/(\d+)", str(header.get("format")))
    if found is None:
        raise BadMessage(Phrase("this is not a Treewright recording"))
    if found[0] != FORMAT:
        raise BadMessage(
            Phrase(
                'the format "{found}" needs a newer Treewright; this one reads "{format}"',
                found=found[0],
                format=FORMAT,
            )
        )
    agent = header.get("agent")
    return agent if isinstance(agent, int) else None


def _messages(history: History) -> Iterator[Message]:
    yield {"format": FORMAT, "agent": history.favourite}
    if history.world:
        yield history.world
    used = history.charts_in_use()
    revisions = {chart: revision for revision, chart in history.charts.items() if chart in used}
    for chart, revision in revisions.items():
        main = chart[1].tree
        source = bundle_to_json(chart.bundle) if chart.bundle.trees else None
        yield {"type": "bundle", "tree": main, "bundle": source}
        yield {"type": "tree", "revision": revision, "tree": main, "nodes": chart.table()}
    agents = history.agents.values()
    yield {
        "type": "agents",
        "added": [{"id": a.id, "name": a.name, "tree": a.tree, "revision": a.revision} for a in agents],
    }
    for layer_id in history.layer_ids():
        yield {"type": "layer", "id": layer_id, "shapes": history.layer(layer_id)}
    scenes = filter(None, map(history.scene_at, history.scene_frames()))
    ticks = (_ticks(history, agent, revisions) for agent in history.tracks)
    yield from merge(scenes, *ticks, key=lambda message: message["frame"])
    yield from history.notes
    yield {"type": "agents", "removed": [agent.id for agent in agents if agent.gone]}


def _ticks(history: History, agent: int, revisions: dict[Chart, int]) -> Iterator[Message]:
    previous: Tick | None = None
    for tick in history.tracks[agent].between(history.first_frame, history.last_frame):
        common = {"agent": agent, "revision": revisions[tick.chart], "frame": tick.step, "now": tick.now}
        before = (sorted(tick.live_before), tick.blackboard_before)
        old, new = (previous and previous.owner) or {}, tick.owner or {}
        changes = {key: new.get(key) for key in old | new if repr(old.get(key)) != repr(new.get(key))}
        if previous is None or (previous.live_after, previous.blackboard) != before:
            yield {"type": "agent", **common, "live": before[0], "bb": before[1], "owner": old}
        yield {
            "type": "tick",
            **common,
            "dt": tick.dt,
            "status": tick.status,
            "trace": [row for row in tick.rows if row[0] not in ("tick", "done")],
            "live": tick.live_after,
            "bb": {key: tick.blackboard.get(key) for key in tick.changed},
            **({} if tick.owner is None else {"owner": changes}),
        }
        previous = tick
