"""Putting a copy of a sample into another language.

Names and notes are the user's own text once they are copied, so they are translated then, and only then.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from pathlib import Path

from treewright.files.json.writer import dump_json
from treewright.model import SCENARIO_SUFFIX, TREE_SUFFIX, TRIAL_SUFFIX, Json
from treewright.project import PROJECT_FILE

_WORDS = ("name", "title", "note", "doc")
# Their values are data that scripts depend on, or have translations of their own.
_DATA = ("args", "blackboard", "calls", "default", "drivers", "owner", "requests", "types")
# Where scenarios and a world's settings name a node or an agent.
_MENTIONS = ("runs", "running", "skips", "agent", "player", "leader")
_NODE = "node:"


def read_glossary(folder: Path | None, language: str) -> dict[str, str]:
    path = folder / f"{language}.json" if folder else None
    return json.loads(path.read_bytes()) if path and path.is_file() else {}


def translated_files(files: Mapping[str, bytes], glossary: Mapping[str, str]) -> dict[str, bytes]:
    def rewritten(content: bytes) -> bytes:
        return dump_json(reworded(json.loads(content), lambda text: glossary.get(text, text))).encode("utf-8")

    ours = (TREE_SUFFIX, SCENARIO_SUFFIX, TRIAL_SUFFIX, PROJECT_FILE)
    return {name: rewritten(it) if glossary and name.endswith(ours) else it for name, it in files.items()}


def reworded(value: Json, say: Callable[[str], str], key: str = "") -> Json:
    """A file's JSON with each name, note and help text put through `say`, and each mention of a name."""
    if key in _DATA:
        return value
    if isinstance(value, list):
        return [reworded(item, say, key) for item in value]
    if not isinstance(value, dict):
        return say(value) if key in (*_WORDS, *_MENTIONS) and isinstance(value, str) else value
    if key == "results":
        return {say(name): result for name, result in value.items()}
    if key == "outcomes":
        return {
            _NODE + say(name.removeprefix(_NODE)) if name.startswith(_NODE) else name: outcome
            for name, outcome in value.items()
        }
    return {name: reworded(each, say, name) for name, each in value.items()}
