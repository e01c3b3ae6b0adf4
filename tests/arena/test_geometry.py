import random
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from treewright_samples.arena.space.grid import SpatialGrid
from treewright_samples.arena.space.navigation import Planner
from treewright_samples.arena.space.terrain import CLEARANCE, Terrain


def random_terrain(seed, count):
    chance = random.Random(seed)
    rows = ["".join(chance.choices(".#", [4, 1], k=24)) for _ in range(18)]
    floor = [complex(x, y) for y, row in enumerate(rows) for x, tile in enumerate(row) if tile == "."]
    points = [chance.choice(floor) + complex(chance.random(), chance.random()) for _ in range(count)]
    return Terrain(rows), floor, points


@pytest.mark.parametrize("seed", range(3))
def test_paths_are_walkable_short_and_found_whenever_there_is_one(seed):
    terrain, floor, points = random_terrain(seed, 60)
    tiles = nx.Graph()
    tiles.add_nodes_from(floor)
    for tile in floor:
        for step in (1, 1j, 1 + 1j, -1 + 1j):
            if all(tile + part in tiles for part in (step, step.real, step.imag * 1j)):
                tiles.add_edge(tile, tile + step, weight=abs(step))
    planner, ratios = Planner(terrain), []
    for start, goal in pairwise(complex(int(point.real), int(point.imag)) for point in points):
        planner.ask(0, start + 0.5 + 0.5j, goal + 0.5 + 0.5j)
        ((_, _, path),) = planner.work(10**6)
        if not nx.has_path(tiles, start, goal):
            assert path == "unreachable"
            continue
        legs = list(pairwise([start + 0.5 + 0.5j, *path]))
        assert path[-1] == goal + 0.5 + 0.5j
        assert all(terrain.is_walkable(*leg) for leg in legs)
        ratios.append((sum(abs(b - a) for a, b in legs) + 1) / (nx.astar_path_length(tiles, start, goal) + 1))
    assert np.mean(ratios) < 1.02
    assert max(ratios) < 1.3


def test_a_crowd_asking_at_once_is_served_in_order_within_the_budget():
    terrain, _, points = random_terrain(5, 201)
    planner, served, steps = Planner(terrain), [], 0
    for asker, (start, goal) in enumerate(pairwise(points)):
        planner.ask(asker, terrain.roomy(start), terrain.roomy(goal))
    while planner.backlog:
        served += [asker for asker, _, _ in planner.work(50)]
        steps += 1
        # Tightening one path is the only work that is not divided.
        assert planner.spent < 50 + 15
    assert served == list(range(200))
    assert steps > 20


def test_lines_of_sight_agree_with_walking_along_them():
    terrain, _, points = random_terrain(7, 200)
    starts, ends = np.array(points[:-1]), np.array(points[1:])
    ends = starts + (ends - starts) * 0.3
    for start, end, share in zip(
        starts.tolist(), ends.tolist(), terrain.clear_share(starts, ends), strict=True
    ):
        walked = (at / 500 for at in range(501) if not terrain.is_floor(start + (end - start) * at / 500))
        assert share == pytest.approx(next(walked, 1), abs=0.003)
        assert terrain.is_clear(start, end) == (share == 1)


def test_bodies_are_pushed_clear_of_every_wall():
    terrain, _, points = random_terrain(8, 500)
    moved = np.array(points) + terrain.push_out(np.array(points))
    rows, columns = terrain.grid.nonzero()
    gap_x = np.maximum(np.abs(moved.real[:, None] - columns - 0.5) - 0.5, 0)
    gap_y = np.maximum(np.abs(moved.imag[:, None] - rows - 0.5) - 0.5, 0)
    assert np.hypot(gap_x, gap_y).min() == pytest.approx(CLEARANCE)


def test_the_grid_finds_the_same_neighbours_as_looking_at_everyone():
    points = np.array(random_terrain(9, 300)[2])
    members, radii = np.arange(0, 300, 2), np.linspace(0, 9, 300)
    asker, found, _ = SpatialGrid(24, 18, points, members).pairs(points, radii)
    expected = {(a, b) for a in range(300) for b in members if abs(points[a] - points[b]) <= radii[a]}
    assert sorted(zip(asker, found, strict=True)) == sorted(expected)


def test_one_body_meets_the_same_walls_as_it_does_in_a_crowd():
    terrain, _, points = random_terrain(10, 600)
    # Spawns stand on tiles' middles, so lines often pass exactly through a wall's corner.
    middles = [complex(int(point.real) + 0.5, int(point.imag) + 0.5) for point in points]
    starts = np.array(points + middles)
    ends = starts + np.resize([1 + 1j, -1.5, 0.5j, -2 + 2j, 0.3 - 0.9j, 0, 40], len(starts))
    alone = [slice(at, at + 1) for at in range(len(starts))]
    assert [terrain.push_out(starts[one])[0] for one in alone] == terrain.push_out(starts).tolist()
    shares = [terrain.clear_share(starts[one], ends[one])[0] for one in alone]
    assert shares == terrain.clear_share(starts, ends).tolist()


def test_one_body_has_the_same_neighbours_in_the_same_order_as_in_a_crowd():
    points = np.array(random_terrain(11, 300)[2])
    grid = SpatialGrid(24, 18, points, np.arange(0, 300, 2))
    asker, found, _ = grid.pairs(points, 4)
    assert [grid.around(point, 4) for point in points] == [found[asker == at].tolist() for at in range(300)]
