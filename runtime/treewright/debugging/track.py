"""One agent's past: its ticks, packed small, and the summary that the timeline draws."""

from __future__ import annotations

import marshal
import math
import zlib
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from treewright.debugging.chart import Chart, ChartNode
from treewright.debugging.flips import FlipWatch
from treewright.debugging.trace import Row, Tick
from treewright.model import Json

TICKS_A_CHUNK = 32
MARKS = ("event", "request", "change")
# Rough costs in memory, for the budget.
_ROW_BYTES = 200
_SPAN_BYTES = 160
_CHUNK_BYTES = 300
_UNPACKED_CHUNKS = 4


@dataclass(slots=True)
class Span:
    """Frames in which the same leaves ran."""

    first: int
    last: int
    leaves: tuple[ChartNode, ...]
    # How it ended: "success", "failure", "aborted", or "" if it has not.
    ending: str = ""


@dataclass(frozen=True, slots=True)
class _Chunk:
    first: int
    last: int
    packed: bytes
    charts: tuple[Chart, ...]


class Track:
    def __init__(self) -> None:
        # The agent as last heard of.
        self.live: Sequence[int] = ()
        self.blackboard: dict[str, Json] = {}
        self.owner: dict[str, Json] = {}
        self.spans: list[Span] = []
        # The frames that had an event, a request, or a change to the blackboard.
        self.marks = {kind: array("q") for kind in MARKS}
        self.flips = FlipWatch()
        self._chunks: list[_Chunk] = []
        self._recent: list[Tick] = []
        self._unpacked: dict[_Chunk, list[Tick]] = {}
        self._packed_bytes = 0
        self._recent_bytes = 0
        # Frames from one tick to the next: a world may let its agents think in turns.
        self._stride = 1

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        marks = sum(len(frames) for frames in self.marks.values())
        return self._packed_bytes + self._recent_bytes + _SPAN_BYTES * len(self.spans) + 8 * marks

    @property
    def latest(self) -> Tick | None:
        return self._recent[-1] if self._recent else None

    @property
    def first_frame(self) -> int | None:
        if self._chunks:
            return self._chunks[0].first
        return self._recent[0].step if self._recent else None

    def add(self, tick: Tick, live: Sequence[int], kinds: set[str]) -> None:
        """`live` is what the tick left live, and `kinds` the kinds of its rows."""
        previous = self.latest
        if len(self._recent) >= TICKS_A_CHUNK:
            self._pack()
        self._recent.append(tick)
        self._recent_bytes += _ROW_BYTES * len(tick.rows)
        self.live, self.blackboard = live, tick.blackboard
        for kind in MARKS:
            if kind in kinds or (kind == "change" and tick.blackboard is not tick.blackboard_before):
                self.marks[kind].append(tick.step)
        self._extend_lane(tick, previous, live)
        self.flips.add(tick)

    def amend(self, rows: Sequence[Row], live: Sequence[int]) -> None:
        """Add what happened between two ticks to the end of the earlier one."""
        self._recent[-1] = replace(self._recent[-1], rows=[*self._recent[-1].rows, *rows])
        self.live = live

    def at(self, frame: int) -> Tick | None:
        """The last tick in or before a frame."""
        return next(self.back_from(frame), None)

    def span_at(self, frame: int) -> Span | None:
        position = bisect_left(self.spans, frame, key=lambda span: span.last)
        if position < len(self.spans):
            return self.spans[position] if self.spans[position].first <= frame else None
        latest, span = self.latest, self.spans[-1] if self.spans else None
        awaits_turn = latest and span and span.last == latest.step and frame <= span.last + self._stride
        return span if awaits_turn else None

    def back_from(self, frame: int) -> Iterator[Tick]:
        yield from (tick for tick in reversed(self._recent) if tick.step <= frame)
        for position in reversed(range(bisect_right(self._chunks, frame, key=lambda chunk: chunk.first))):
            yield from (tick for tick in reversed(self._unpack(self._chunks[position])) if tick.step <= frame)

    def between(self, first: int, last: int) -> Iterator[Tick]:
        for chunk in self._chunks[bisect_left(self._chunks, first, key=lambda chunk: chunk.last) :]:
            if chunk.first > last:
                return
            yield from (tick for tick in self._unpack(chunk) if first <= tick.step <= last)
        yield from (tick for tick in self._recent if first <= tick.step <= last)

    def charts(self) -> set[Chart]:
        return {chart for chunk in self._chunks for chart in chunk.charts} | {t.chart for t in self._recent}

    def forget_before(self, frame: int) -> None:
        gone = bisect_left(self._chunks, frame, key=lambda chunk: chunk.last)
        for chunk in self._chunks[:gone]:
            self._packed_bytes -= len(chunk.packed) + _CHUNK_BYTES
            self._unpacked.pop(chunk, None)
        del self._chunks[:gone]
        if self._recent and self._recent[-1].step < frame:
            self._recent, self._recent_bytes = [], 0
        del self.spans[: bisect_left(self.spans, frame, key=lambda span: span.last)]
        for frames in self.marks.values():
            del frames[: bisect_left(frames, frame)]

    def _pack(self) -> None:
        ticks = self._recent
        charts = tuple(dict.fromkeys(tick.chart for tick in ticks))
        plain = [
            (
                t.step,
                t.now,
                t.rows,
                t.live_before,
                charts.index(t.chart),
                t.blackboard,
                t.blackboard_before,
                t.owner,
            )
            for t in ticks
        ]
        packed = zlib.compress(marshal.dumps(plain), 1)
        self._chunks.append(_Chunk(ticks[0].step, ticks[-1].step, packed, charts))
        self._packed_bytes += len(packed) + _CHUNK_BYTES
        self._recent, self._recent_bytes = [], 0

    def _unpack(self, chunk: _Chunk) -> list[Tick]:
        ticks = self._unpacked.pop(chunk, None) or [
            Tick(step, now, rows, live, chunk.charts[chart], after, before, owner)
            for step, now, rows, live, chart, after, before, owner in marshal.loads(
                zlib.decompress(chunk.packed)
            )
        ]
        self._unpacked[chunk] = ticks
        if len(self._unpacked) > _UNPACKED_CHUNKS:
            del self._unpacked[next(iter(self._unpacked))]
        return ticks

    def _extend_lane(self, tick: Tick, previous: Tick | None, live: Sequence[int]) -> None:
        chart = tick.chart
        running = [index for index in live if index in chart.leaves]
        leaves = running or _finished_action(tick)
        span = self.spans[-1] if self.spans else None
        follows = False
        # Otherwise there were ticks in between that nobody watched.
        if previous and math.isclose(previous.now + tick.dt, tick.now, abs_tol=1e-6):
            self._stride = tick.step - previous.step
            if span and span.last == previous.step:
                follows, span.last = True, max(span.last, tick.step - 1)
        if span and follows and [leaf.key for leaf in span.leaves] == [chart[i].key for i in leaves]:
            span.last = tick.step
            return
        if span and follows and (old := chart.by_key.get(span.leaves[0].key)):
            span.ending = _ending(tick, old.index) or (
                _ending(previous, span.leaves[0].index) if previous else ""
            )
        if leaves:
            self.spans.append(Span(tick.step, tick.step, tuple(chart[index] for index in leaves)))


def _finished_action(tick: Tick) -> list[int]:
    """With nothing left running, the last action that ran stands for the tick."""
    entered = {row[1] for row in tick.rows if row[0] == "enter"}.union(tick.live_before)
    for kind, index, _, _ in reversed(tick.rows):
        if kind == "result" and index in entered and index in tick.chart.leaves:
            node_type = tick.chart[index].node_type
            if node_type is None or node_type.kind != "condition":
                return [index]
    return []


def _ending(tick: Tick, index: int) -> str:
    for kind, node, a, _ in tick.rows:
        if node == index and kind in ("abort", "result") and a != "running":
            return "aborted" if kind == "abort" else str(a)
    return ""
