"""Reads a scenario file, and reports all of its faults at once."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from treewright.files import read_text
from treewright.files.formats import SCENARIO_FORMAT
from treewright.files.json.fields import (
    ANYTHING,
    FLAG,
    LINES,
    LIST,
    NAMES,
    NUMBER,
    OBJECT,
    TEXT,
    WRONG,
    Fields,
    KeyPath,
    Shape,
    is_number,
    one_of,
    unread_reasons,
    whole_number,
)
from treewright.files.json.reader import parse_json
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError
from treewright.scenarios.model import Expectation, Scenario, ScenarioStep, Values

MOST_TICKS = 1_000_000

_TICK = whole_number(Phrase("a whole number from 1 to {most:,}", most=MOST_TICKS), 1, MOST_TICKS)
_SECONDS = Shape(Phrase("0 or more seconds"), lambda it: it if is_number(it) and it >= 0 else WRONG)
_AGENT = Shape(Phrase("an agent's name or number"), lambda it: it if type(it) in (str, int) else WRONG)
_SOME = Shape(Phrase("a list"), lambda it: [it] if isinstance(it, str | dict) else LIST.take(it))
_GIVEN = dict.fromkeys(("owner", "blackboard", "shared", "outcomes", "params"), OBJECT)
_GIVEN |= {"note": LINES, "agent": _AGENT, "dt": _SECONDS}
_SCENARIO = _GIVEN | {
    "format": TEXT, "name": TEXT, "tree": TEXT,
    "seed": whole_number(Phrase('a whole number'), -(2**63), 2**63),
    "settings": OBJECT, "bench": FLAG, "steps": LIST,
}  # fmt: skip
_STEP = _GIVEN | {
    "tick": _TICK, "until": _TICK, "events": _SOME, "inputs": _SOME, "force": _SOME, "lua": LINES,
    "expect": OBJECT,
}  # fmt: skip
_EXPECTATION = dict.fromkeys(("runs", "skips", "running", "no_requests"), NAMES) | {
    "results": OBJECT, "requests": _SOME, "calls": _SOME, "blackboard": OBJECT, "check": LINES,
    "status": one_of(("success", "failure", "running")), "no_errors": FLAG,
}  # fmt: skip
_RESULT = one_of(("success", "failure", "running", "aborted"))
# In each, the first key is required, and bare text stands for an object with only that key.
_ITEMS: dict[str, dict[str, Shape]] = {
    "events": {"name": TEXT, "data": ANYTHING, "delay": _SECONDS},
    "requests": {"name": TEXT, "data": ANYTHING},
    "calls": {"name": TEXT, "args": LIST},
    "force": {"node": TEXT, "status": one_of(("success", "failure")), "hold": FLAG},
    "inputs": {"kind": TEXT, "name": TEXT, "value": ANYTHING, "x": NUMBER, "y": NUMBER},
}
# The keys that only one kind of scenario has, and what makes a scenario of that kind.
_ONLY_ALONE = ("dt", "outcomes", "params", "calls", "bench"), Phrase('a "tree" to run alone')
_ONLY_IN_A_WORLD = ("agent", "settings", "inputs"), Phrase('no "tree", which runs the project\'s world')


def read_scenario(path: Path | str) -> Scenario:
    return parse_scenario(read_text(path), str(path))


def parse_scenario(text: str, file: str = "") -> Scenario:
    data = parse_json(text, file)
    found = data.get("format", SCENARIO_FORMAT) if isinstance(data, dict) else None
    if found != SCENARIO_FORMAT:
        message = Phrase('this is not a scenario; its "format" should be "{format}"', format=SCENARIO_FORMAT)
        if str(found).startswith("treewright-scenario/"):
            message = Phrase(
                'the format "{found}" is newer than this Treewright reads; update Treewright', found=found
            )
        raise TreeError(Problem(message, file=file, field="format"))
    reader = _Reader(file, alone=bool(data.get("tree")))
    scenario = reader.scenario(data)
    if problems := [Problem(why, file=file, field=where) for where, why in unread_reasons(reader.unread)]:
        raise TreeError(problems)
    return scenario


class _Reader(Fields):
    def __init__(self, file: str, alone: bool) -> None:
        super().__init__([], file)
        self._alone = alone

    def scenario(self, data: Values) -> Scenario:
        if not self._alone and data.get("agent") in (None, ""):
            message = Phrase('name the "tree" to run alone, or the "agent" to follow in the project\'s world')
            raise TreeError(Problem(message, file=self.file))
        values = self._object(data, _SCENARIO, ())
        values.pop("format", None)
        steps: list[ScenarioStep] = []
        for number, item in enumerate(values.pop("steps", ()), 1):
            steps.append(self._step(item, ("steps", str(number)), steps[-1].last + 1 if steps else 1))
        if not self.unread and all(step.expect == Expectation() for step in steps):
            self.keep(("steps",), None, Phrase('no step has an "expect", so this scenario tests nothing'))
        return Scenario(**values, steps=steps)

    def _step(self, data: Json, place: KeyPath, next_tick: int) -> ScenarioStep:
        values: dict[str, Any] = {"tick": next_tick} | self._object(data, _STEP, place)
        expected = self._object(values.pop("expect", {}), _EXPECTATION, (*place, "expect"))
        if "results" in expected:
            expected["results"] = self.table(expected["results"], (*place, "expect", "results"), _RESULT)
        step = ScenarioStep(**values, expect=Expectation(**expected))
        if step.last < step.tick:
            why = Phrase('"until" is {until}, which is before tick {tick}', until=step.until, tick=step.tick)
            self.keep((*place, "until"), None, why)
        return step

    def _object(self, data: Json, shapes: Mapping[str, Shape], place: KeyPath) -> dict[str, Any]:
        if not isinstance(data, dict):
            self.keep(place, data, Phrase("this should be an object, in { }"))
            return {}
        values = self.read(data, shapes, {}, place)
        misplaced, needs = _ONLY_IN_A_WORLD if self._alone else _ONLY_ALONE
        for key, value in values.items():
            if key in misplaced:
                reason = Phrase('"{key}" is for a scenario with {needs}', key=key, needs=needs)
                self.keep((*place, key), value, reason)
            elif key in _ITEMS:
                values[key] = [self._item(key, it, (*place, key, str(n))) for n, it in enumerate(value, 1)]
            elif key not in ("steps", "expect"):
                self.data((*place, key), value)
        return values

    def _item(self, kind: str, data: Json, place: KeyPath) -> Values:
        first = next(iter(_ITEMS[kind]))
        if isinstance(data, dict) and data.get(first) is None:
            self.keep(place, data, Phrase('"{first}" is missing', first=first))
        return self._object({first: data} if isinstance(data, str) else data, _ITEMS[kind], place)
