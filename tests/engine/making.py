"""Small trees, projects and runs for the engine's tests."""

import json
import re
import time
from pathlib import Path

import treewright

ROOT = Path(__file__).parents[2]
LUAS = ["5.1", "5.2", "5.3", "5.4", "5.5", "jit"]


def action(update, id="act", **rest):
    return {"id": id, "type": "action", "name": id.capitalize(), "update": update, **rest}


def write_json(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data, ensure_ascii=False), encoding="utf-8")
    return path


def write_tree(folder, root, name="tree", **rest):
    return write_json(folder / f"{name}.bt.json", {"format": "treewright/1", "root": root, **rest})


def write_project(folder, **keys):
    return write_json(folder / "treewright.json", {"format": "treewright-project/1", **keys})


def agent_for(folder, update, owner=None, lua=None, **options):
    return treewright.load(write_tree(folder, action(update)), lua=lua).new(owner, **options)


def blocks(page, language):
    """The fenced blocks of a page of the manual."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value
