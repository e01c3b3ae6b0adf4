"""The preview's side of the protocol: plays a simulation in the guarded child, as the editor directs."""

from __future__ import annotations

import copy
import dataclasses
import gc
import json
import math
import queue
import time
from collections import deque
from functools import partial
from pathlib import Path
from typing import NoReturn

from treewright.attach import PROTOCOL
from treewright.engine.bounded_json import to_bounded_json
from treewright.engine.watch import limit
from treewright.files import Library
from treewright.files.disk import absolute
from treewright.model import Json
from treewright.phrases import Phrase, phrase_to_json
from treewright.problems import ScriptError, TreeError
from treewright.project import PROJECT_FILE
from treewright.protocol.messages import Message, apply_edit, bundle_message, encode, rejected_message
from treewright.simulation.actors import Failure
from treewright.simulation.compiled_trees import Compiled, CompiledTrees
from treewright.simulation.dry_run import DryRun
from treewright.simulation.probe_host import ProbeHost
from treewright.simulation.process import child
from treewright.simulation.process.pipes import Packet
from treewright.simulation.running import Simulation
from treewright.worlds import Control, Input

_SPEEDS = (0.05, 64.0)
# A little under a sixtieth, so that a world of 60 steps a second loses no picture to jitter.
_SCENE_SECONDS = 1 / 80
_REPLAY_SHOWN_SECONDS = 60
_REPLAY_SCENE_SECONDS = 0.1
_MOST_LATE_SECONDS = 0.25
_LOGS_A_STEP = 200
_CONTROL_FIELDS = [field.name for field in dataclasses.fields(Control)]
# The commands that change the run, and so are repeated by a replay.
_RECORDED = ("input", "set", "send", "force", "outcome", "bench", "dt")


def serve(path: Path, seed: int, edit: Message) -> NoReturn:
    """The job that a PreviewSession gives its child."""
    link = child.parent
    assert link is not None
    preview = Preview(path, seed, edit)
    while True:
        if lines := preview.take_output():
            link.write_unhurried(Packet.TEXT, lines.encode(errors="replace"))
        texts = []
        try:
            texts.append(link.texts.get(timeout=preview.idle_seconds()))
            while True:
                texts.append(link.texts.get_nowait())
        except queue.Empty:
            preview.obey([json.loads(text) for text in texts])
        preview.advance()


def _phrase_of(text: str) -> Message:
    """What lets the editor translate a message's text."""
    return {"phrase": phrase_to_json(text)} if isinstance(text, Phrase) else {}


class Preview:
    def __init__(self, path: Path, seed: int, edit: Message) -> None:
        self._path, self._seed = path, seed
        self._compiled_trees = CompiledTrees(Library.for_path(path), debug=True)
        apply_edit(self._compiled_trees.library, edit)
        self._output: list[str] = []
        self._speed = 1.0
        self._pause_frame: int | None = None
        self._due = self._scene_due = 0.0
        self._overlays: frozenset[str] = frozenset()
        self._watch: Message = {"type": "watch", "agents": []}
        self._breakpoints: Message = {"type": "breakpoints", "breakpoints": []}
        self._layer_count = 0
        self._logs: list[Message] = []
        self._errors: dict[tuple[str, str, str], Failure] = {}
        lua = self._compiled_trees.library.project.lua[0]
        self._say("hello", protocol=PROTOCOL, name="preview", lua=lua, preview=True)
        self._begin([], goal=0, replay=False)

    def _begin(self, recorded: list[tuple[int, Message]], goal: int, replay: bool) -> None:
        self._recorded: list[tuple[int, Message]] = []
        self._to_repeat = deque(recorded)
        self._playing, self._reason = False, ""
        # The frame that a replay, or a step of several, is running to.
        self._goal, self._replaying = goal, goal > 0
        self._told = {"settings": encode({"type": "settings", "settings": None})}
        self._told_bundles: dict[Path, Compiled] = {}
        # By the id of their list, which is held here so that no other list can take that id.
        self._layers: dict[int, tuple[int, Json]] = {}
        self._frame_time = 0, 0.0
        if hasattr(self, "_run"):
            # Only the collector can free the old run, and two worlds at once might pass the memory limit.
            del self._run, self._probe
            gc.unfreeze()
            gc.collect()
        project = self._compiled_trees.library.project
        # A replay repeats what the user did, so it must not start from settings that have kept the result.
        if not replay:
            self._first_settings = copy.deepcopy(project.settings)
        is_tree = not self._path.is_dir() and self._path.name != PROJECT_FILE
        self._told_offers: object = None
        self._run: Simulation = Simulation(
            self._path,
            self._seed,
            world=partial(DryRun, path=absolute(self._path), bench=True) if is_tree else None,
            compiled_trees=self._compiled_trees,
            on_log=self._log,
            on_error=self._failed,
            project=dataclasses.replace(project, settings=self._first_settings),
        )
        world = self._run.world
        self._usual_dt = world.step_seconds
        self._say(
            "world", size=list(world.size), step_seconds=world.step_seconds, seed=self._seed,
            replay=replay, dry=isinstance(world, DryRun),
        )  # fmt: skip
        self._probe: ProbeHost = ProbeHost(self._run, self._hit)
        if child.parent:
            # Keep the new world out of garbage collections, which would hold up several frames.
            gc.freeze()
        self._frames_a_scene = self._run.steps_in(_REPLAY_SCENE_SECONDS)
        self._shown_from = max(0, goal - self._run.steps_in(_REPLAY_SHOWN_SECONDS))
        self._collect(self._watch if self._shown_from == 0 else None)
        self._repeat_due()
        if not self._replaying:
            self._collect(self._breakpoints)
            self._show()
            self._tell_state()

    # Output.

    def take_output(self) -> str:
        lines, self._output = "".join(self._output), []
        return lines

    def _say(self, kind: str, /, **fields: Json) -> None:
        self._output.append(encode({"type": kind, **fields}))

    def _say_if_changed(self, kind: str, **fields: Json) -> None:
        # As text, because a world may hand out the very dict that it goes on changing.
        if self._told.get(kind) != (line := encode({"type": kind, **fields})):
            self._told[kind] = line
            self._output.append(line)

    def _log(self, text: str) -> None:
        if len(self._logs) <= _LOGS_A_STEP:
            shown = text if len(self._logs) < _LOGS_A_STEP else Phrase("(more was logged in this step)")
            self._logs.append(
                {"frame": self._frame_time[0], "time": self._frame_time[1], "text": shown} | _phrase_of(shown)
            )

    def _failed(self, failure: Failure) -> None:
        self._errors.setdefault((failure.file, failure.id, failure.field), failure)

    def _hit(self, _agent: int) -> None:
        self._reason = "breakpoint"

    def _collect(self, command: Message | None = None) -> None:
        """Pass a command to the probe, and queue all that has happened since the last call."""
        for path, (compiled, _) in self._run.loaded.items():
            if self._told_bundles.get(path) is not compiled:
                self._told_bundles[path] = compiled
                self._output.append(encode(bundle_message(compiled.bundle)))
        self._output.append(self._probe.exchange(command))
        for log in self._logs:
            self._say("log", **log)
        for failure in self._errors.values():
            fields = {key: it for key, it in dataclasses.asdict(failure).items() if key != "count"}
            self._say("error", frame=self._run.frame, **fields)
            self._reason = "error"
        self._logs, self._errors = [], {}

    def _show(self) -> None:
        started, worked = time.monotonic(), time.thread_time()
        run = self._run
        scene = run.draw(self._overlays, self._watch.get("selected"))
        self._say(
            "scene", frame=run.frame, time=run.time,
            background=scene.background, headline=scene.headline, shapes=self._by_reference(scene.shapes),
            **_phrase_of(scene.headline),
        )  # fmt: skip
        with limit(Phrase("listing the world's controls")):
            controls = [{name: getattr(it, name) for name in _CONTROL_FIELDS} for it in run.world.controls()]
            self._say_if_changed("controls", controls=controls)
            if isinstance(run.world, DryRun):
                if self._told_offers is not run.world.offers:
                    self._told_offers = offers = run.world.offers
                    self._say_if_changed("offers", offers=[dataclasses.asdict(it) for it in offers])
                self._say_if_changed("dry", **run.world.settable())
        # However costly the picture, it gets at most a third of the time. That is counted on the steps'
        # timetable, so that a moment's wait for the processor leaves no gap in the timeline's pictures.
        cost = min(time.thread_time() - worked, time.monotonic() - started)
        self._scene_due = self._due + max(_SCENE_SECONDS, 3 * cost)

    def _by_reference(self, shapes: list[list[Json]]) -> list[list[Json]]:
        """Send each new layer once, and put its number in its place."""
        known, self._layers = self._layers, {}
        for layer in (shape[1] for shape in shapes if shape[0] == "layer"):
            if id(layer) not in known:
                self._layer_count += 1
                known[id(layer)] = self._layer_count, layer
                self._say("layer", id=self._layer_count, shapes=layer)
            self._layers[id(layer)] = known[id(layer)]
        return [["layer", self._layers[id(it[1])][0]] if it[0] == "layer" else it for it in shapes]

    def _tell_state(self) -> None:
        self._say(
            "state", playing=self._playing, frame=self._run.frame, time=self._run.time,
            speed=self._speed, reason=self._reason, frozen=[],
        )  # fmt: skip

    def _tell_settings(self) -> None:
        with limit(Phrase("reading the world's settings")):
            self._say_if_changed("settings", settings=self._run.world.edited_settings())

    # Stepping.

    def idle_seconds(self) -> float | None:
        """How long to wait for a command before the next step; None for ever."""
        if self._run.frame < self._goal:
            return 0
        return max(0, self._due - time.monotonic()) if self._playing else None

    def advance(self) -> None:
        if self.idle_seconds() != 0:
            return
        run = self._run
        self._reason = ""
        self._frame_time = run.frame + 1, (run.frame + 1) * run.world.step_seconds
        self._probe.set_frame(run.frame + 1)
        run.step()
        self._collect()
        if self._replaying:
            self._advance_replay()
        elif self._reason or run.frame == self._pause_frame or not (self._playing or run.frame < self._goal):
            self._halt()
        else:
            now = time.monotonic()
            # A step of several does not wait for the clock.
            due = self._due + run.world.step_seconds / self._speed if self._playing else now
            self._due = max(due, now - _MOST_LATE_SECONDS)
            if self._due >= self._scene_due:
                self._show()

    def _advance_replay(self) -> None:
        frame = self._run.frame
        if frame >= self._goal:
            self._halt()
            return
        if frame == self._shown_from:
            self._collect(self._watch)
        if frame >= self._shown_from and frame % self._frames_a_scene == 0:
            self._show()
        self._repeat_due()

    def _repeat_due(self) -> None:
        while self._to_repeat and self._to_repeat[0][0] <= self._run.frame:
            self._obey(self._to_repeat.popleft()[1])

    def _halt(self) -> None:
        self._end_replay()
        self._playing = False
        self._show()
        self._tell_state()

    def _end_replay(self) -> None:
        self._goal = 0
        if self._replaying:
            self._replaying = False
            self._to_repeat.clear()
            if self._run.world.step_seconds != self._usual_dt:
                self._obey({"type": "dt", "value": self._usual_dt})
            self._collect(self._watch)
            self._collect(self._breakpoints)
            self._tell_settings()

    # Commands.

    def obey(self, commands: list[Message]) -> None:
        newest_edit = next((it for it in reversed(commands) if it["type"] == "edit"), None)
        for command in commands:
            if command["type"] != "edit" or command is newest_edit:
                self._obey(command)
        kinds = {command["type"] for command in commands}
        if "input" in kinds:
            self._tell_settings()
        changed_view = kinds & {*_RECORDED, "overlays", "watch", "edit"}
        if changed_view and not self._playing and not self._replaying:
            self._show()

    def _obey(self, command: Message) -> None:
        kind, said = command["type"], len(self._output)
        if kind in _RECORDED:
            self._recorded.append((self._run.frame, command))
        try:
            getattr(self, f"_on_{kind}", self._collect)(command)
        except _BadCommand as error:
            self._say("problem", message=f"{kind}: {error}")
        if kind in _RECORDED and any('{"type":"problem"' in lines for lines in self._output[said:]):
            self._recorded.pop()

    def _on_play(self, _command: Message) -> None:
        self._end_replay()
        self._playing, self._reason = True, ""
        self._due = self._scene_due = time.monotonic()
        self._tell_state()

    def _on_pause(self, _command: Message) -> None:
        self._reason = ""
        self._halt()

    def _on_step(self, command: Message) -> None:
        count = max(1, int(_number(command, "count", 1)))
        if self._replaying:
            self._end_replay()
        self._playing, self._goal = False, max(self._goal, self._run.frame) + count

    def _on_speed(self, command: Message) -> None:
        self._speed = min(max(_number(command, "value"), _SPEEDS[0]), _SPEEDS[1])
        self._due = min(self._due, time.monotonic() + self._run.world.step_seconds / self._speed)
        self._scene_due = self._due
        self._tell_state()

    def _on_pause_at(self, command: Message) -> None:
        self._pause_frame = self._run.steps_in(_number(command, "time"))

    def _on_reset(self, command: Message) -> None:
        seed = int(_number(command, "seed", self._seed))
        if seed != self._seed:
            self._seed, self._pause_frame = seed, None
        kept = [it for _, it in self._recorded if self._outlasts_reset(it)]
        if not isinstance(self._run.world, DryRun):
            kept = list({it.get("name"): it for it in kept}.values())
        elif "bench" in command:
            rows = [it for it in kept if it["type"] == "input"]
            kept = [*rows[-1:], {"type": "bench", "values": command["bench"]}]
        self._compiled_trees.refresh()
        self._begin([(0, it) for it in kept], goal=0, replay=False)
        self._tell_settings()

    def _outlasts_reset(self, command: Message) -> bool:
        """Whether a reset keeps this input: a setting, such as the choice of teams, but no event."""
        if isinstance(self._run.world, DryRun):
            is_row = command["type"] == "input" and command.get("kind") == "row"
            return is_row or command["type"] in ("outcome", "bench") or command.get("scope") == "owner"
        return command["type"] == "input" and command.get("kind") == "control"

    def _on_replay(self, command: Message) -> None:
        goal = max(0, int(_number(command, "frame")))
        commands = [*self._recorded, *self._to_repeat]
        if "commands" in command:
            given = command["commands"]
            if not (isinstance(given, list) and all(map(_is_recorded, given))):
                raise _BadCommand('"commands" should be a list of commands, as "recorded" gives it')
            commands = sorted(((int(_number(it, "frame")), it) for it in given), key=lambda it: it[0])
        recorded = [it for it in commands if it[0] < max(goal, 1)]
        self._compiled_trees.refresh()
        self._begin(recorded, goal, replay=True)
        self._tell_settings()

    def _on_watch(self, command: Message) -> None:
        self._watch = command
        if not self._replaying or self._run.frame >= self._shown_from:
            self._collect(command)

    def _on_breakpoints(self, command: Message) -> None:
        self._breakpoints = command
        if not self._replaying:
            self._collect(command)

    def _on_overlays(self, command: Message) -> None:
        if not isinstance(command.get("names"), list):
            raise _BadCommand('"names" should be a list')
        self._overlays = frozenset(map(str, command["names"]))

    def _on_input(self, command: Message) -> None:
        place = _number(command, "x", 0), _number(command, "y", 0)
        event = Input(str(command.get("kind")), command.get("name") or "", command.get("value"), *place)
        try:
            played = self._run.handle(event)
        except TreeError as error:
            raise _BadCommand(error) from None
        self._collect()
        if played and isinstance(world := self._run.world, DryRun) and world.actor.row:
            # A scenario that runs a tree alone has no rows.
            command["values"] = {"params": dict(world.actor.row.params)}
        if played and not self._replaying:
            self._say("played", agent=played.id)

    def _on_settings(self, _command: Message) -> None:
        with limit(Phrase("reading the world's settings")):
            self._say("settings", settings=self._run.world.edited_settings())

    def _on_recorded(self, _command: Message) -> None:
        world = self._run.world
        self._say(
            "recorded", seed=self._seed, step_seconds=self._usual_dt, dry=isinstance(world, DryRun),
            agents=[[it.id, it.name] for it in self._run.actors.values()], settings=self._first_settings,
            commands=[{**command, "frame": frame} for frame, command in self._recorded],
        )  # fmt: skip

    def _on_outcome(self, command: Message) -> None:
        if not isinstance(self._run.world, DryRun):
            raise _BadCommand("only a dry run takes outcomes")
        try:
            if "lua" in command:
                # Replays and scenarios get the value, not the Lua that gave it.
                with limit(Phrase("reading a value")):
                    value = self._run.sandbox.run(f"return ({command.pop('lua')}\n)", "the value")
                command["value"] = to_bounded_json(self._run.sandbox.bridge.to_python(value))
            self._run.world.set_outcome(str(command.get("name")), command.get("value"))
        except (ValueError, ScriptError) as error:
            raise _BadCommand(error) from None

    def _on_dt(self, command: Message) -> None:
        if not isinstance(self._run.world, DryRun) or _number(command, "value") < 0:
            raise _BadCommand('this needs a dry run, and a "value" of 0 or more')
        self._run.world.step_seconds = command["value"]

    def _on_bench(self, command: Message) -> None:
        if not isinstance(self._run.world, DryRun) or not isinstance(command.get("values"), dict):
            raise _BadCommand('this needs a dry run, and an object as "values"')
        try:
            with limit(Phrase("setting the bench's values")):
                command["values"] = self._run.world.apply(command["values"])
        except ScriptError as error:
            raise _BadCommand(error) from None
        self._collect()
        if not self._replaying:
            # The probe tells an agent's values when it begins to watch it, and otherwise only at a tick.
            self._collect({"type": "watch", "agents": []})
            self._collect(self._watch)

    def _on_edit(self, command: Message) -> None:
        library = self._compiled_trees.library
        try:
            apply_edit(library, command)
            if isinstance(self._run.world, DryRun):
                self._run.world.adopt_types()
            paths, problems = self._run.reload()
        except TreeError as error:
            paths, problems = [], error.problems
        if isinstance(self._run.world, DryRun):
            self._run.world.adopt_tree()
        self._collect()
        if paths or not problems:
            self._say("reloaded", serial=command["serial"], trees=[library.key(path) for path in paths])
        if problems:
            self._output.append(encode(rejected_message(command["serial"], problems)))

    def _on_reload(self, _command: Message) -> None:
        raise _BadCommand('the preview compiles for itself; send "edit"')


class _BadCommand(Exception):
    pass


def _is_recorded(command: Json) -> bool:
    return isinstance(command, dict) and command.get("type") in _RECORDED


def _number(command: Message, key: str, default: float | None = None) -> float:
    value = default if command.get(key) is None else command[key]
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise _BadCommand(f'"{key}" should be a number')
    return value
