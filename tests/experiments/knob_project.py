"""A project with a knob of each kind. Its world reports the `leash` that each agent was given."""

import json

from treewright.files import Library

WORLD = """
from treewright.worlds import ArgSpec, Table, World

SPAWN = {
    "name": ArgSpec("string"), "tree": ArgSpec("tree"), "row": ArgSpec("row"), "params": ArgSpec("params"),
    "kind": ArgSpec("choice", enum="kinds"),
}


class Yard(World):
    declared_settings = {
        "wind": ArgSpec("integer", default=2, minimum=0, maximum=9),
        "kinds": Table({"hp": ArgSpec("number", default=10, minimum=1)}, named=True),
        "spawns": Table(SPAWN),
    }

    def __init__(self, stage):
        super().__init__(stage)
        self.owners, self.actors = {}, []
        for spawn in stage.project.settings["spawns"]:
            owner = self.owners[spawn["name"]] = {}
            start = stage.spawn_row if "row" in spawn else stage.spawn
            source = spawn.get("row") or spawn["tree"]
            self.actors.append(start(spawn["name"], source, owner, params=spawn.get("params")))

    def step(self):
        for actor in self.actors:
            actor.tick(self.step_seconds)

    def draw(self, scene):
        pass

    def summary(self):
        return {name: owner["leash"] for name, owner in self.owners.items()} | {"wind": self.setting("wind")}
"""
PARAMS = {
    "leash": {"type": "number", "default": 5, "minimum": 1, "maximum": 50},
    "pack": {"type": "integer", "default": 2},
    "mood": {"type": "choice", "enum": "mood", "default": "calm"},
    "slot": {"type": "key", "default": "prey"},
}
REPORT = {"id": "tell", "type": "action", "update": ["self.leash = params.leash", "return SUCCESS"]}
TREES = {
    "ai/orc": {"params": PARAMS, "blackboard": {"prey": None}, "root": REPORT},
    "elite": {"base": "ai/orc.bt.json"},
    "part": {"params": PARAMS, "root": REPORT},
    "whole": {"root": {"id": "sub", "type": "subtree", "tree": "part.bt.json", "args": {"pack": 3}}},
}
ROSTER = "id;tree;parent;leash\r\n1;ai/orc;;7,5\r\n2;ai/orc;1;\r\n3;elite;;9\r\n"
SPAWNS = [
    {"name": "Orc", "tree": "brute", "kind": "big"},
    {"name": "Elite", "tree": "elite.bt.json"},
    {"name": "Whole", "tree": "whole.bt.json"},
    {"name": "Child", "row": "monsters/2"},
    {"name": "Tied", "row": "monsters/3", "params": {"leash": 1}},
]
USUAL = {"Orc": 5, "Elite": 5, "Whole": 5, "Child": 7.5, "Tied": 1, "wind": 2}


def write_knob_project(folder, **changed):
    project = {
        "world": "yard.py:Yard",
        "enums": {"mood": ["calm", "angry"]},
        "drivers": {"brute": "ai/orc.bt.json"},
        "rosters": {"monsters": {"file": "monsters.csv", "parent": "parent"}},
        "settings": {"kinds": {"big": {"hp": 30}}, "spawns": SPAWNS, "odds": {"v1.2": 0.5}},
    }
    (folder / "ai").mkdir(parents=True, exist_ok=True)
    (folder / "treewright.json").write_text(json.dumps(project | changed), "utf-8")
    (folder / "yard.py").write_text(WORLD, "utf-8")
    (folder / "monsters.csv").write_bytes(ROSTER.encode())
    for name, tree in TREES.items():
        (folder / f"{name}.bt.json").write_text(json.dumps({"format": "treewright/1", **tree}), "utf-8")
    return Library(folder)


def declared_settings():
    names = {}
    exec(WORLD, names)
    return names["Yard"].declared_settings
