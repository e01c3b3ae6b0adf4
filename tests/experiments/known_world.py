"""A project whose true answers are known. A run takes one step.

The knobs are `player:aim` (0 to 10, from 2), `player:arrows` (1 to 9, from 2), `player:idle` (which does
nothing) and `settings:noise`. The measures:

    score   true_score(aim, arrows), plus normal noise: its peak is 10, at aim 7 and 5 arrows
    won     true with the chance aim / 10
    loot    only in runs that were won; uniform from 0 to 2
    fixed   always 3

`settings.trouble` maps a seed, as text, to "raise", "hang", "exit" or "world".
"""

import json

WORLD = """
import os
from treewright.worlds import ArgSpec, World


class Range(World):
    declared_settings = {"noise": ArgSpec("number", default=1, minimum=0, maximum=10)}

    def __init__(self, stage):
        super().__init__(stage)
        self.trouble = stage.project.settings.get("trouble", {}).get(str(stage.seed), "")
        self.archer = {"trouble": self.trouble}
        self.actor = stage.spawn("Archer", "player.bt.json", self.archer)

    def step(self):
        if self.trouble == "exit":
            os._exit(3)
        if self.trouble == "world":
            raise ValueError("the range is closed")
        self.actor.tick(self.step_seconds)

    def finished(self):
        return "aim" in self.archer

    def draw(self, scene):
        pass

    def summary(self):
        aim, arrows, chance = self.archer.get("aim", 0), self.archer.get("arrows", 0), self.stage.random
        score = 10 - (aim - 7) ** 2 / 4 - (arrows - 5) ** 2 / 4 + chance.gauss(0, self.setting("noise"))
        won = chance.random() < aim / 10
        loot = {"loot": chance.uniform(0, 2)} if won else {}
        return {"score": score, "won": won, **loot, "fixed": 3, "note": "no measure"}
"""
SHOOT = """
if self.trouble == "raise" then error("the string broke") end
while self.trouble == "hang" do end
self.aim = params.aim
self.arrows = params.arrows
return SUCCESS
"""
PLAYER = {
    "format": "treewright/1",
    "params": {
        "aim": {"type": "number", "default": 2, "minimum": 0, "maximum": 10},
        "arrows": {"type": "integer", "default": 2, "minimum": 1, "maximum": 9},
        "idle": {"type": "number", "default": 0.5, "minimum": 0, "maximum": 1},
    },
    "root": {"id": "shoot", "type": "action", "name": "Shoot", "update": SHOOT.strip()},
}


def true_score(aim, arrows):
    return 10 - (aim - 7) ** 2 / 4 - (arrows - 5) ** 2 / 4


def write_known_world(folder):
    """Its world is Python, so running it needs `trust`."""
    folder.mkdir(parents=True, exist_ok=True)
    project = {"format": "treewright-project/1", "world": "range.py:Range", "settings": {"noise": 1}}
    (folder / "treewright.json").write_text(json.dumps(project))
    (folder / "range.py").write_text(WORLD)
    (folder / "player.bt.json").write_text(json.dumps(PLAYER))
    return folder
