"""Writes a scenario file, without its defaults."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import Any

from treewright.files import dump_json, read_text, write_atomic
from treewright.files.formats import SCENARIO_FORMAT
from treewright.files.json.fields import lines_to_json
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError
from treewright.scenarios.model import Expectation, Scenario, ScenarioStep


def dump_scenario(scenario: Scenario) -> str:
    return dump_json({"format": SCENARIO_FORMAT, **_to_json(scenario, Scenario())})


def save_scenario(scenario: Scenario, path: Path | str) -> None:
    path = Path(path)
    old = read_text(path) if path.is_file() else ""
    if '"treewright' in old and f'"{SCENARIO_FORMAT}"' not in old:
        message = Phrase("the file is of another or a newer format, and is not overwritten; use another name")
        raise TreeError(Problem(message, file=str(path)))
    write_atomic(path, dump_scenario(scenario))


def _to_json(part: Any, blank: Any) -> dict[str, Json]:
    data: dict[str, Json] = {}
    for key in (field.name for field in dataclasses.fields(part)):
        value = getattr(part, key)
        if value == getattr(blank, key):
            continue
        if key == "steps":
            value = [_to_json(step, ScenarioStep(0)) for step in value]
        elif key == "expect":
            value = _to_json(value, Expectation())
        elif key in ("note", "lua", "check"):
            value = lines_to_json(value)
        elif isinstance(value, tuple) and len(value) == 1:
            value = value[0]
        data[key] = value
    return data
