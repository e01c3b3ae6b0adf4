"""A run as the debugger remembers it: the protocol's messages in, any past frame out."""

from __future__ import annotations

import marshal
import math
import zlib
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from treewright.bundle import Bundle
from treewright.debugging.chart import Chart
from treewright.debugging.heat import Heat
from treewright.debugging.trace import Row, Tick
from treewright.debugging.track import Track
from treewright.files import bundle_from_json
from treewright.model import Json
from treewright.problems import TreeError

Message: TypeAlias = dict[str, Any]

BUDGET_BYTES = 96 * 1024 * 1024
# What is kept even if pictures must be thinned out for it, and what is kept at most.
LEAST_SECONDS = 60
MOST_SECONDS = 600
_NOTES = 2000
# Versions of trees that nothing uses any more. A game may yet start an agent on a recent one.
_SPARE_CHARTS = 16
_SCENE_BYTES = 120
_MESSAGES_BETWEEN_TRIMS = 64
_PACES_AVERAGED = 600
_RESULTS = ("success", "failure", "running")


class BadMessage(ValueError):
    """A message does not follow the protocol."""


@dataclass(slots=True)
class AgentInfo:
    id: int
    name: str
    # The key of its outermost tree.
    tree: str
    revision: int
    gone: bool = False


class History:
    def __init__(self, budget: int = BUDGET_BYTES) -> None:
        self.budget = budget
        # The "world" message; empty for a game, which has no picture.
        self.world: Message = {}
        self.seconds_a_frame = 1 / 60
        # A dry run's ticks of another length than the usual: the frame, and the seconds gained up to it.
        self._leads: list[tuple[int, float]] = []
        self.first_frame = 0
        self.last_frame = 0
        self.agents: dict[int, AgentInfo] = {}
        self.tracks: dict[int, Track] = {}
        self.charts: dict[int, Chart] = {}
        self.heat = Heat()
        # The "log", "break" and "error" messages, and how many there have ever been.
        self.notes: deque[Message] = deque(maxlen=_NOTES)
        self.note_count = 0
        # The agent whose ticks are the last to go when memory is short.
        self.favourite: int | None = None
        self._bundles: dict[str, Bundle] = {}
        self._scenes: list[tuple[int, bytes]] = []
        self._scene_bytes = 0
        # The shapes that many scenes share, packed, and the last frame to show each.
        self._layers: dict[int, bytes] = {}
        self._layers_needed: dict[int, int] = {}
        self._unpacked: tuple[bytes, Message] = (b"", {})
        self._taken = 0
        # A game's newest frame and its time, and how many frames `seconds_a_frame` is the average of.
        self._clock: tuple[int, float] | None = None
        self._paces = 0
        self._takers: dict[str, Callable[[History, Message], None]] = {
            "world": History._take_world,
            "bundle": History._take_bundle,
            "tree": History._take_tree,
            "agents": History._take_agents,
            "agent": History._take_snapshot,
            "tick": History._take_tick,
            "scene": History._take_scene,
            "layer": History._take_layer,
        } | dict.fromkeys(("log", "break", "error"), History._take_note)

    def take(self, message: Message) -> None:
        """Remember a message from the running side. Kinds that say nothing of the past are ignored."""
        try:
            taker = self._takers.get(message["type"])
            if taker is not None:
                taker(self, message)
        except KeyError as error:
            raise BadMessage(f"a message lacks, or refers to an unknown, {error}") from error
        except (TypeError, ValueError, IndexError, AttributeError, OverflowError, TreeError) as error:
            raise BadMessage(f'a "{message["type"]}" message is malformed: {error}') from error
        self._taken += 1
        if self._taken % _MESSAGES_BETWEEN_TRIMS == 0:
            self._trim()

    @property
    def size(self) -> int:
        layers = sum(map(len, self._layers.values()))
        return self._scene_bytes + layers + sum(track.size for track in self.tracks.values())

    def time_of(self, frame: float) -> float:
        """A frame's time in seconds. In a game it is reckoned back from the newest, at the average pace."""
        newest, seconds = self._clock or (0, 0)
        count = bisect_right(self._leads, frame, key=lambda lead: lead[0])
        return seconds + (frame - newest) * self.seconds_a_frame + (self._leads[count - 1][1] if count else 0)

    def chart_of(self, agent: int | None) -> Chart | None:
        """The version of its tree that an agent runs now."""
        return self.charts.get(self.agents[agent].revision) if agent in self.agents else None

    def ticks(self, agent: int, first: int, last: int) -> list[Tick]:
        return list(self.tracks[agent].between(first, last)) if agent in self.tracks else []

    def scene_frames(self) -> list[int]:
        return [frame for frame, _ in self._scenes]

    def scene_at(self, frame: int) -> Message | None:
        """The last picture in or before a frame; for an earlier frame, the first that is kept."""
        if not self._scenes:
            return None
        packed = self._scenes[max(0, bisect_right(self._scenes, frame, key=lambda scene: scene[0]) - 1)][1]
        if packed is not self._unpacked[0]:
            self._unpacked = (packed, marshal.loads(zlib.decompress(packed)))
        return self._unpacked[1]

    def layer_ids(self) -> list[int]:
        return list(self._layers)

    def layer(self, layer_id: int) -> list[Json]:
        """The shapes that a scene's `["layer", id]` stands for."""
        shapes: list[Json] = marshal.loads(zlib.decompress(self._layers[layer_id]))
        return shapes

    def _reach(self, message: Message) -> int:
        frame = int(message["frame"])
        if not 0 <= frame < 2**53:
            raise ValueError(f"{frame} is not a frame")
        if not (self._scenes or self.last_frame):
            self.first_frame = frame
        self.last_frame = max(self.last_frame, frame)
        return frame

    def _take_world(self, message: Message) -> None:
        width, height = map(_finite, message["size"])
        seconds = _finite(message["step_seconds"])
        if min(width, height, seconds) <= 0:
            raise ValueError("its size and step must be above 0")
        self.world = message | {"size": [width, height], "seed": int(message.get("seed", 0))}
        self.seconds_a_frame = seconds

    def _take_bundle(self, message: Message) -> None:
        if message["bundle"] is None:
            self._bundles.pop(message["tree"], None)
        else:
            self._bundles[message["tree"]] = bundle_from_json(message["bundle"])

    def _take_tree(self, message: Message) -> None:
        if not message["nodes"]:
            raise ValueError("it has no nodes")
        bundle = self._bundles.get(message["tree"]) or Bundle(str(message["tree"]), {})
        self.charts[int(message["revision"])] = Chart(message["nodes"], bundle)

    def charts_in_use(self) -> set[Chart]:
        used = {chart for track in self.tracks.values() for chart in track.charts()}
        return used.union(filter(None, map(self.chart_of, self.agents)))

    def _forget_charts(self) -> None:
        newest = {chart[1].tree: chart for chart in self.charts.values()}
        kept = self.charts_in_use().union(newest.values())
        for revision in [key for key, chart in self.charts.items() if chart not in kept][:-_SPARE_CHARTS]:
            del self.charts[revision]

    def _take_agents(self, message: Message) -> None:
        for row in message.get("added") or ():
            agent = AgentInfo(int(row["id"]), str(row["name"]), str(row["tree"]), int(row["revision"]))
            self.agents[agent.id] = agent
        for agent_id in message.get("removed") or ():
            if agent_id in self.tracks:
                self.agents[agent_id].gone = True
            else:
                self.agents.pop(agent_id, None)

    def _track(self, message: Message) -> Track:
        agent = self.agents[message["agent"]].id
        if agent not in self.tracks:
            self.tracks[agent] = Track()
        return self.tracks[agent]

    def _take_snapshot(self, message: Message) -> None:
        live = _indexes(message["live"], self.charts[message["revision"]])
        track = self._track(message)
        track.live = live
        track.blackboard = dict(message["bb"] or {})
        track.owner = dict(message.get("owner") or {})

    def _take_tick(self, message: Message) -> None:
        chart = self.charts[message["revision"]]
        rows, status = message["trace"] or [], message["status"]
        kinds = _check_rows(rows, len(chart))
        live = _indexes(message["live"], chart)
        dt, now = _finite(message.get("dt") or 0), _finite(message["now"])
        track = self._track(message)
        frame = self._reach(message)
        previous = track.latest
        if previous and frame < previous.step:
            raise ValueError("its frame is before the last one")
        between_ticks = status == "stopped" and previous is not None and previous.chart is chart
        if previous and between_ticks and (previous.step == frame or any(row[3] == "reload" for row in rows)):
            track.amend(rows, live)
            if changes := message.get("owner"):
                track.owner = track.owner | changes
            return
        before = after = track.blackboard
        if status == "stopped":
            was_live = _indexes([*(row[1] for row in rows if row[0] == "abort"), *live], chart)
        else:
            was_live = _indexes(message.get("before", track.live), chart)
        if message.get("gap"):
            after = dict(message.get("bb") or {})
        elif changes := message.get("bb"):
            after = {key: value for key, value in (before | changes).items() if value is not None}
        owner = None
        if "owner" in message:
            fields = ({} if message.get("gap") else track.owner) | message["owner"]
            owner = track.owner = {key: value for key, value in fields.items() if value is not None}
        self.heat.add(chart, rows, was_live, dt, message.get("times") or ())
        whole = [("tick", 0, dt, None), *rows, ("done", 0, status, None)]
        track.add(Tick(frame, now, whole, was_live, chart, after, before, owner), live, kinds)
        if not self.world:
            self._keep_time(frame, now, dt, previous)
        elif self.world.get("dry") and dt > 0 and not math.isclose(dt, self.seconds_a_frame, rel_tol=1e-4):
            self._leads.append((frame, now - frame * self.seconds_a_frame))

    def _keep_time(self, frame: int, now: float, dt: float, previous: Tick | None) -> None:
        """A game's frames differ in length, and each of its agents has its own clock."""
        pace = self.seconds_a_frame
        if (
            previous
            and dt > 0
            and frame > previous.step
            and math.isclose(previous.now + dt, now, abs_tol=1e-6)
        ):
            pace = dt / (frame - previous.step)
            self._paces = min(self._paces + 1, _PACES_AVERAGED)
            self.seconds_a_frame += (pace - self.seconds_a_frame) / self._paces
        if self._clock is None:
            self._clock = frame, now
        elif frame > self._clock[0]:
            self._clock = frame, self._clock[1] + (frame - self._clock[0]) * pace

    def _take_scene(self, message: Message) -> None:
        if not isinstance(message["shapes"], list):
            raise ValueError("its shapes are not a list")
        frame = self._reach(message)
        while self._scenes and self._scenes[-1][0] >= frame:
            self._scene_bytes -= len(self._scenes.pop()[1]) + _SCENE_BYTES
        packed = zlib.compress(marshal.dumps(message), 1)
        self._scenes.append((frame, packed))
        self._scene_bytes += len(packed) + _SCENE_BYTES
        self._unpacked = (packed, message)
        for shape in message["shapes"] if self._layers else ():
            if shape[0] == "layer":
                self._layers_needed[shape[1]] = frame

    def _take_layer(self, message: Message) -> None:
        if not isinstance(message["shapes"], list):
            raise ValueError("its shapes are not a list")
        self._layers[int(message["id"])] = zlib.compress(marshal.dumps(message["shapes"]), 1)

    def _take_note(self, message: Message) -> None:
        self.notes.append(message | {"frame": int(message.get("frame") or 0)})
        self.note_count += 1

    def _trim(self) -> None:
        if len(self.charts) > _SPARE_CHARTS and self.agents:
            self._forget_charts()
        self._forget_before(self.last_frame - round(MOST_SECONDS / self.seconds_a_frame))
        promised = self.last_frame - round(LEAST_SECONDS / self.seconds_a_frame)
        while self.size > self.budget:
            others = [
                track for agent, track in self.tracks.items() if agent != self.favourite and track.latest
            ]
            if self.first_frame < promised:
                self._forget_before(min(promised, self.first_frame + self._frames_kept() // 16 + 1))
            elif self._scene_bytes > self.budget // 2 and len(self._scenes) > 2:
                self._thin_scenes()
            elif others:
                largest = max(others, key=lambda track: track.size)
                largest.forget_before(((largest.first_frame or 0) + self.last_frame) // 2 + 64)
            elif self.first_frame < self.last_frame:
                self._forget_before(self.first_frame + self._frames_kept() // 16 + 1)
            else:
                break

    def _frames_kept(self) -> int:
        return self.last_frame - self.first_frame

    def _thin_scenes(self) -> None:
        """Drop the quarter of the pictures whose neighbours are closest, the oldest of them first."""
        frames = self.scene_frames()
        odd = sorted(range(1, len(frames) - 1, 2), key=lambda i: frames[i + 1] - frames[i - 1])
        dropped = set(odd[: len(odd) // 2 + 1])
        self._scenes = [scene for position, scene in enumerate(self._scenes) if position not in dropped]
        self._scene_bytes = sum(len(packed) + _SCENE_BYTES for _, packed in self._scenes)

    def _forget_before(self, frame: int) -> None:
        if frame <= self.first_frame:
            return
        self.first_frame = frame
        gone = max(0, bisect_left(self._scenes, frame, key=lambda scene: scene[0]) - 1)
        self._scene_bytes -= sum(len(packed) + _SCENE_BYTES for _, packed in self._scenes[:gone])
        del self._scenes[:gone]
        for layer_id, needed in list(self._layers_needed.items()):
            if needed < self._scenes[0][0]:
                del self._layers_needed[layer_id]
                self._layers.pop(layer_id, None)
        for agent, track in list(self.tracks.items()):
            track.forget_before(frame)
            if self.agents[agent].gone and track.latest is None:
                del self.tracks[agent], self.agents[agent]


def _finite(value: Json) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a finite number")
    return float(value)


def _indexes(values: Json, chart: Chart) -> list[int]:
    found = [int(value) for value in values or ()]
    if found and not 0 < min(found) <= max(found) <= len(chart):
        raise ValueError("it names a node that its tree lacks")
    return found


def _check_rows(rows: list[Row], nodes: int) -> set[str]:
    kinds = set()
    for kind, node, a, _ in rows:
        kinds.add(kind)
        if type(node) is not int or not 0 <= node <= nodes:
            raise ValueError("its trace names a node that its tree lacks")
        if kind == "result":
            sound = node > 0 and a in _RESULTS
        elif kind == "abort":
            sound = node > 0 and (a is None or (type(a) is int and 0 <= a <= nodes))
        elif kind == "transition":
            sound = node > 0 and type(a) is int
        else:
            sound = node > 0 or kind not in ("visit", "enter", "score")
        if not sound:
            raise ValueError(f'its trace has a bad "{kind}" row')
    return kinds
