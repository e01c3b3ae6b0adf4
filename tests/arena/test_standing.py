from treewright.simulation import Simulation
from treewright_samples.arena import INFO


def standing_still():
    settings = {"map": ["." * 9] * 9, "packs": [], "regions": {}, "player": ""}
    spawns = [
        {"name": "Rat", "kind": "rat", "at": [4.9, 4.5]},
        {"name": "Orc", "kind": "orc", "at": [1.5, 1.5]},
    ]
    simulation = Simulation(INFO.sample, settings=settings | {"spawns": spawns})
    simulation.step(5)
    return simulation, simulation.world.crowd


def test_a_new_wall_pushes_one_who_has_been_standing():
    simulation, crowd = standing_still()
    crowd.terrain.set_wall(5.5 + 4.5j, True)
    simulation.step()
    assert crowd.place(0).real < 4.7


def test_one_who_has_been_standing_turns_all_the_way():
    simulation, crowd = standing_still()
    simulation.world.movement.face(0, 4.9, 8)
    simulation.step(15)
    assert abs(crowd.heading[0] - 1j) < 1e-9


def test_one_who_dies_standing_is_no_longer_a_neighbour():
    simulation, crowd = standing_still()
    assert crowd.grid.around(4 + 4j, 9) == [1, 0]
    simulation.world.combat.hurt(1, 1000)
    simulation.step()
    assert crowd.grid.around(4 + 4j, 9) == [0]
