"""The probe that games load, set up beside a simulation's agents."""

from __future__ import annotations

import json
import time
from collections.abc import Callable

from treewright.attach import PROTOCOL, probe_source
from treewright.engine.watch import limit
from treewright.model import Json
from treewright.simulation.actors import StageActor
from treewright.simulation.running import Simulation

_START = """
local Probe, host, release, clock, on_break = ...
local incoming, outgoing = nil, {}
local probe = Probe.new({
  name = "preview", load = host.compile, clock = clock, on_break = on_break, backlog = math.huge,
  time = function() return 0 end,
  send = function(text) outgoing[#outgoing + 1] = text end,
  receive = function() local line = incoming incoming = nil return line end,
})
return {
  probe = probe,
  exchange = function(line)
    incoming, outgoing = line, {}
    local _, problem = release(probe.exchange, probe)
    return host.text(table.concat(outgoing)), problem
  end,
}
"""


class ProbeHost:
    def __init__(self, simulation: Simulation, on_break: Callable[[int], None]) -> None:
        self._sandbox = sandbox = simulation.sandbox
        module = sandbox.run(probe_source(), "probe")
        release = sandbox.bridge.lua["protected"]
        made = sandbox.run(_START, "preview", module, sandbox.host, release, time.perf_counter, on_break)
        self._probe, self._exchange = made["probe"], made["exchange"]
        self.exchange({"type": "hello", "protocol": PROTOCOL})
        for actor in simulation.actors.values():
            self._add(actor)
        simulation.on_spawn, simulation.on_remove = self._add, self._remove

    def _add(self, actor: StageActor) -> None:
        # So that the probe's ids are the stage's.
        self._probe["count"] = actor.id - 1
        self._probe["add"](self._probe, actor.lua, actor.name)

    def _remove(self, actor: StageActor) -> None:
        self._probe["remove"](self._probe, actor.lua)

    def set_frame(self, frame: int) -> None:
        self._probe["frame"] = frame

    def exchange(self, command: dict[str, Json] | None = None) -> str:
        """Give the probe a command, and take the lines that it has to send."""
        with limit("a debugger command"):
            lines, problem = self._exchange(command and json.dumps(command) + "\n")
        if problem is not None:
            self._sandbox.fail(problem)
        return str(lines)
