"""Turns a stretch of the debugger's timeline into a scenario."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING

from treewright.files.usage import node_scripts
from treewright.lua.literals import lua_string, lua_value
from treewright.model import Json
from treewright.problems import TreeError
from treewright.scenarios.model import DEFAULT_DT, LEAF, METHOD, Expectation, Scenario, ScenarioStep, Values
from treewright.simulation.dry_run import PARTS

if TYPE_CHECKING:
    from treewright.debugging.chart import Chart, ChartNode
    from treewright.debugging.trace import Tick, Visit

_FIELD = re.compile(r"(self|shared)\.(\w+(?:\.\w+)*)")
_CALL = re.compile(r"self:(\w+) ?(\((?:[^()]|\([^()]*\))*\)|\{.*\})")
# How the trace shows what it cannot hold: objects, long text, the rest of a large table, infinities.
_ABRIDGED = re.compile(r"<.*>|.*\.\.\.|nan|-?inf", re.DOTALL)


def scenario_from_ticks(
    ticks: Sequence[Tick], name: str, agent: int = 0, recorded: Values | None = None
) -> Scenario:
    """A scenario that expects what the agent did in these ticks.

    With `recorded`, a preview's message of that type, it repeats the whole run. Without, as for an
    attached game, it runs the tree alone from its root, on the values that the trace shows.
    """
    ticks = [tick for tick in ticks if tick.status != "stopped"]
    if not ticks:
        raise TreeError("the agent has no ticks in this stretch")
    scenario = _replayed(ticks, agent, recorded) if recorded else _imitated(ticks)
    scenario.name = name
    return scenario


# Recording from a preview.


def _replayed(ticks: Sequence[Tick], agent: int, recorded: Values) -> Scenario:
    names = dict(recorded["agents"])

    def called(number: int) -> str | int:
        return names[number] if [*names.values()].count(names.get(number)) == 1 else number

    scenario = Scenario(seed=recorded["seed"])
    if recorded["dry"]:
        scenario.tree, scenario.dt = ticks[0].chart.bundle.main, recorded["step_seconds"]
        scenario.bench = True
    else:
        scenario.agent = called(agent)
    for command in recorded["commands"]:
        is_idle = recorded["dry"] and command["type"] in ("input", "bench") and not command.get("values")
        if command["frame"] < ticks[-1].step and not is_idle:
            scenario.steps.append(step := _step_for(command))
            if command.get("agent", agent) != agent and not recorded["dry"]:
                step.agent = called(command["agent"])
    before: Sequence[Tick] = ()
    for _, group in groupby(ticks, lambda tick: _names(tick.chart, tick.leaves)):
        stretch = list(group)
        expect = _expected(stretch, before)
        expect.requests = [_named(*request) for tick in stretch for request in tick.requests]
        expect.blackboard = _exact_changes(stretch[0].blackboard_before, stretch[-1].blackboard)
        first, last = stretch[0].step, stretch[-1].step
        scenario.steps.append(ScenarioStep(first, last if last > first else 0, expect=expect))
        before = stretch
    scenario.steps.sort(key=lambda step: step.tick)
    return scenario


def _step_for(command: Values) -> ScenarioStep:
    step, kind, lua = ScenarioStep(command["frame"] + 1), command["type"], command.get("lua")
    if "values" in command:
        step = ScenarioStep(step.tick, **command["values"])
    elif kind == "input":
        step.inputs = [
            {k: command[k] for k in ("kind", "name", "value", "x", "y") if command.get(k) is not None}
        ]
    elif kind == "dt":
        step.dt = command["value"]
    elif kind == "outcome":
        step.outcomes = {command["name"]: command.get("value")}
    elif kind == "force":
        step.force = [
            {"node": command["id"], **{k: command[k] for k in ("status", "hold") if command.get(k)}}
        ]
    elif kind == "send" and lua:
        step.lua = f"send({lua_string(command['name'])}, ({lua}\n), {command.get('delay') or 0})"
    elif kind == "send":
        step.events = [{k: command[k] for k in ("name", "data", "delay") if command.get(k) is not None}]
    else:
        scope, key = command.get("scope") or "bb", command["key"]
        is_name = isinstance(key, str) and key.isidentifier()
        if lua and scope == "owner" and is_name and re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", lua):
            step.owner[key] = float(lua) if "." in lua else int(lua)
        elif lua and scope == "owner":
            step.lua = f"set_field({lua_value(key)}, {lua})"
        elif lua or not is_name:
            target = "self" if scope == "owner" else scope
            step.lua = f"{target}[{lua_value(key)}] = {lua or lua_value(command.get('value'))}"
        else:
            getattr(step, "blackboard" if scope == "bb" else scope)[key] = command.get("value")
    return step


def commands_for(scenario: Scenario) -> list[Values]:
    """What makes the preview repeat a scenario of the bench: its values, events and lengths of ticks."""
    start = replace(
        scenario.start, params=scenario.params, dt=DEFAULT_DT if scenario.dt is None else scenario.dt
    )
    commands: list[Values] = []
    for step in (start, *scenario.steps):
        own: list[Values] = [] if step.dt is None else [{"type": "dt", "value": step.dt}]
        if values := {part: getattr(step, part) for part in PARTS if getattr(step, part)}:
            own.append({"type": "bench", "values": values})
        own += [{"type": "send", "agent": 1, **event} for event in step.events]
        commands += [command | {"frame": step.tick - 1} for command in own]
    return commands


# Recording from an attached game.


def _imitated(ticks: Sequence[Tick]) -> Scenario:
    scenario = Scenario(tree=ticks[0].chart.bundle.main)
    known: dict[str, Values] = {"owner": {}, "shared": {}, "outcomes": {}}
    stretches: list[list[Tick]] = []
    # The blackboard as the replay is sure to have it. What a stood-in leaf wrote has to be given.
    blackboard: Values = {}
    dt = None
    for number, tick in enumerate(ticks, 1):
        step = ScenarioStep(
            number, events=[_named(name, None if it is True else it) for name, it in tick.events]
        )
        step.blackboard = _exact_changes(blackboard, tick.blackboard_before)
        blackboard = tick.blackboard_before | _passing_values(tick)
        if tick.dt != dt:
            step.dt = dt = tick.dt
        for (part, key), value in sorted(dict(_inputs(tick)).items()):
            if key not in known[part] or known[part][key] != value:
                # A new table has none of the old one's fields.
                known[part] = {path: it for path, it in known[part].items() if not path.startswith(key + ".")}
                known[part][key] = getattr(step, part)[key] = value
        if stretches and step == ScenarioStep(number) and tick.leaves == stretches[-1][-1].leaves:
            scenario.steps[-1].until = number
            stretches[-1].append(tick)
        else:
            scenario.steps.append(step)
            stretches.append([tick])
    for step, stretch, before in zip(scenario.steps, stretches, [[], *stretches], strict=False):
        step.expect = _expected(stretch, before)
        step.expect.requests = [request for tick in stretch for request in _own_requests(tick)]
    return scenario


def _passing_values(tick: Tick) -> Values:
    """Blackboard values that the tick read, but did not leave."""
    reads = ((text[3:], it) for kind, _, text, it in tick.rows if kind == "read" and text.startswith("bb."))
    return {key: it for key, it in reads if key.isidentifier() and it != tick.blackboard.get(key)}


def _inputs(tick: Tick) -> Iterator[tuple[tuple[str, str], Json]]:
    """What the tick learned from the game: by a step's part and key, the value."""
    answers: dict[str, list[Json]] = {}
    for kind, _, text, value in tick.rows:
        if kind != "read":
            continue
        value = value if _is_exact(value) else {}
        if field := _FIELD.fullmatch(text):
            yield ("owner" if field[1] == "self" else "shared", field[2]), value
        elif call := _CALL.fullmatch(text):
            answers.setdefault(METHOD + call[1], []).append(value)
    for method, values in answers.items():
        in_turn = [False if value is None else value for value in values]
        yield (
            ("outcomes", method),
            values[0] if values.count(values[0]) == len(values) else {"in_turn": in_turn},
        )
    for number, visit in tick.course.visits.items():
        if visit.result and not _is_refused(visit) and _needs_game(tick.chart, tick.chart[number]):
            yield ("outcomes", LEAF + tick.chart[number].id), visit.result


def _needs_game(chart: Chart, node: ChartNode) -> bool:
    if node.children or node.behaviour.type.script_key == "test":
        return False
    if node.node_type is None or not node.node_type.builtin:
        return True
    project = chart.bundle.project
    outside = {"self", "shared", "random", *project.globals, *project.modules}
    scripts = (source for field, source in node_scripts(node.node) if field != "precondition")
    return any(not outside.isdisjoint(re.findall(r"\w+", source)) for source in scripts)


def _own_requests(tick: Tick) -> Iterator[Values]:
    """Those made while a leaf that the replay really runs was at work."""
    at_work = 0
    for kind, number, name, data in tick.rows:
        if kind in ("visit", "result", "abort"):
            at_work = number if kind == "visit" else 0
        elif kind == "request" and at_work and not _needs_game(tick.chart, tick.chart[at_work]):
            yield _named(name, data)


# Used by both kinds of recording.


def _expected(stretch: Sequence[Tick], before: Sequence[Tick]) -> Expectation:
    """The leaves that ran, and those of the stretch before that have now made way."""
    first = stretch[0]
    runs = _names(first.chart, first.leaves)
    tried = {
        name
        for tick in stretch
        for name in _names(tick.chart, [n for n, it in tick.course.visits.items() if not _is_refused(it)])
    }
    gone = _names(before[-1].chart, before[-1].leaves) if before and before[-1].chart is first.chart else ()
    status = stretch[-1].status
    return Expectation(
        runs=runs,
        skips=tuple(name for name in gone if name not in tried),
        status=status if status in ("success", "failure") or (not runs and status == "running") else "",
    )


def _is_refused(visit: Visit) -> bool:
    return visit.refusal is not None and visit.refusal.script == "precondition"


def _names(chart: Chart, numbers: Sequence[int]) -> tuple[str, ...]:
    """Names are easier to read than keys, where they tell nodes apart."""
    taken = _word_counts(chart)
    return tuple(
        chart[n].name if chart[n].name and taken[chart[n].name] == 1 else chart[n].key for n in numbers
    )


@lru_cache(maxsize=4)
def _word_counts(chart: Chart) -> Counter[str]:
    return Counter(word for node in chart.nodes for word in {node.key, node.id, node.name})


def _named(name: str, data: Json) -> Values:
    return {"name": name, "data": data} if data is not None and _is_exact(data) else {"name": name}


def _exact_changes(old: Values, new: Values) -> Values:
    changed = (key for key in sorted(old | new) if old.get(key) != new.get(key))
    return {key: new.get(key) for key in changed if key.isidentifier() and _is_exact(new.get(key))}


def _is_exact(value: Json) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_exact, value.values() if isinstance(value, dict) else value))
    return not (isinstance(value, str) and _ABRIDGED.fullmatch(value))
