"""Small arenas for tests, with the sample's skills, kinds, types and trees."""

from treewright.files import Library, tree_from_json
from treewright.simulation import Simulation
from treewright.worlds import Input
from treewright_samples.arena import INFO
from treewright_samples.arena.interface import EVENTS

SAMPLE = Library(INFO.sample).project.settings
OPEN = ["." * 30] * 13
# A wall down the middle, with a door at the bottom.
DIVIDED = ["." * 10 + "#" + "." * 19] * 11 + ["." * 30] * 2
SEALED = ["." * 10 + "#" + "." * 19] * 13
KINDS = SAMPLE["kinds"] | {
    "dummy": {"team": "heroes", "hp": 1000, "speed": 4, "attack": "sword", "footsteps": 4, "view": 360},
    "plain": {"attack": "slash", "mana_regen": 0, "memory": 2, "respawn": 2},
}
# Handlers that keep every event in the blackboard.
RECORDER = {
    name: f'table.insert(bb.events, {{ name = "{name}", time = now, data = data }})'
    for name in [*EVENTS, "help"]
}


def script(source):
    """A tree that runs a script at every tick."""
    return {"type": "action", "update": [source, "return RUNNING"]}


def once(source):
    return {"type": "action", "on_enter": source, "update": "return RUNNING"}


def spawn(name, kind, x, y, tree=None, **rest):
    """`tree` is a role, or a root node as JSON; by default one that only listens."""
    return {"name": name, "kind": kind, "at": [x, y], "tree": tree or script(""), **rest}


def hero(x, y, tree=None, **rest):
    return spawn("Hero", "dummy", x, y, tree, **rest)


def monster(x, y, tree=None, name="Monster", **rest):
    return spawn(name, "plain", x, y, tree, **rest)


class Staged:
    def __init__(self, *spawns, rows=OPEN, seed=1, lua=None, **settings):
        library = Library(INFO.sample)
        spawns = [dict(each) for each in spawns]
        for number, each in enumerate(spawns):
            if isinstance(each["tree"], dict):
                data = {
                    "root": each["tree"],
                    "handlers": RECORDER,
                    "blackboard": {"events": [], "seen": None},
                }
                each["tree"] = f"test{number}.bt.json"
                library.overlay[library.path(each["tree"])] = tree_from_json(
                    {"format": "treewright/1", **data}
                )[0]
        usual = {"map": rows, "spawns": spawns, "kinds": KINDS, "packs": [], "regions": {}, "player": ""}
        self.sim = Simulation(library, seed, settings=usual | settings, lua=lua)
        self.world = self.sim.world

    def run(self, seconds):
        self.sim.run(seconds)
        assert not self.sim.errors, self.sim.errors[0].message
        return self

    def until(self, condition, seconds=20):
        for _ in range(self.sim.steps_in(seconds)):
            self.run(1 / 30)
            if condition():
                return self.sim.time
        raise AssertionError(f"it never happened; the log is {self.log}")

    def owner(self, name="Monster"):
        return self.world.minds.owners[self.world.index_of(name)]

    def actor(self, name="Monster"):
        return self.world.minds.actors[self.world.index_of(name)]

    def doing(self, name):
        return self.sim.running_leaf(self.actor(name))

    def place(self, name="Monster"):
        return self.world.crowd.place(self.world.index_of(name))

    def hp(self, name="Monster"):
        return self.world.crowd.hp[self.world.index_of(name)]

    def used(self, name):
        return self.world.summary()["creatures"][name]["skills"]

    def put(self, name, x, y):
        self.world.crowd.position[self.world.index_of(name)] = complex(x, y)
        self.world.crowd.index_positions()

    def hurt(self, name, amount):
        self.world.combat.hurt(self.world.index_of(name), amount)

    def events(self, *wanted, of="Monster"):
        """The recorded events with these names, as Lua tables with `name`, `time` and `data`."""
        return [event for event in self.actor(of).lua.bb.events.values() if event.name in wanted]

    def click(self, tool, x, y, kind="press"):
        self.sim.handle(Input(kind, tool, x=x, y=y))

    @property
    def log(self):
        return [text for _, text in self.sim.logs]
