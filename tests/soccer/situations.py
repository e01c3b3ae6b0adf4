"""Sets up situations on the pitch, with the real trees playing."""

import json

from treewright.files import Library
from treewright.simulation import Simulation
from treewright_samples.soccer import INFO

LIBRARY = Library(INFO.sample)
TEAMS = INFO.sample / "teams"


def simulation(red="classic", blue="classic", seed=0):
    return Simulation(LIBRARY, seed=seed, settings={"red": f"teams/{red}", "blue": f"teams/{blue}"})


def edit_node(path, node_id, **fields):
    tree = json.loads(path.read_text(encoding="utf-8"))
    pending = [tree["root"]]
    while pending[-1]["id"] != node_id:
        pending += pending.pop().get("children", [])
    pending[-1].update(fields)
    path.write_text(json.dumps(tree), encoding="utf-8")


class Situation:
    """Play is on. Whoever is not placed stands pinned by a touchline, in his own half."""

    def __init__(self, red="classic", blue="classic", seed=0):
        self.simulation = simulation(red, blue, seed)
        self.world = self.simulation.world
        self.game = self.world.game
        self.players = {player.name: player for player in self.game.players}
        self.pins = {
            player: player.team.own_way_round(complex(35 * player.number, 25)) for player in self.game.players
        }
        self.pins[self.game.ball] = 350 + 200j
        self.game.play_on()
        self.step(2)

    def __getitem__(self, name):
        return self.game.ball if name == "ball" else self.players[name]

    def pin(self, name, place):
        self.pins[self[name]] = place
        self[name].place(place)

    def free(self, name, place):
        self.pins.pop(self[name], None)
        self[name].place(place)

    def team_table(self, colour):
        return self.world.owners.tables[self[f"{colour} keeper"].team]

    def job(self, colour, job):
        player = self.world.owners.holder_of(self[f"{colour} keeper"].team, job)
        return player and player.name

    def doing(self, name):
        return self.simulation.running_leaf(self.world.actors[self[name]])

    def step(self, ticks=1):
        for _ in range(ticks):
            for body, place in self.pins.items():
                body.place(place)
            self.simulation.step()
        assert not self.simulation.errors

    def until(self, condition, ticks):
        for _ in range(ticks):
            if condition():
                return
            self.step()
        raise AssertionError(f"it did not happen in {ticks} ticks")
