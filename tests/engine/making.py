"""Small trees, projects and runs for the engine's tests."""

import json
import time

import treewright
from tests.files.making import write

LUAS = ["5.1", "5.2", "5.3", "5.4", "5.5", "jit"]


def action(update, id="act", **rest):
    return {"id": id, "type": "action", "name": id.capitalize(), "update": update, **rest}


def write_json(path, data):
    return write(path, json.dumps(data, ensure_ascii=False))


def write_tree(folder, root, name="tree", **rest):
    return write_json(folder / f"{name}.bt.json", {"format": "treewright/1", "root": root, **rest})


def write_project(folder, **keys):
    return write_json(folder / "treewright.json", {"format": "treewright-project/1", **keys})


def agent_for(folder, update, owner=None, lua=None, **options):
    return treewright.load(write_tree(folder, action(update)), lua=lua).new(owner, **options)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value
