import numpy as np
import pytest

from treewright_samples import steering


def test_seek_wants_full_speed_towards_the_target():
    assert steering.seek(0j, 1j, 30 + 40j, 5) == pytest.approx(3 + 3j)


def test_arrive_slows_down_near_the_target_and_brakes_on_it():
    assert steering.arrive(0j, 0j, 100 + 0j, 2) == pytest.approx(2)
    assert steering.arrive(0j, 0j, 0.3 + 0j, 2) == pytest.approx(1)
    assert steering.arrive(1j, 2 + 0j, 1j, 2) == -2


def test_pursuit_aims_where_the_quarry_will_be():
    force, target = steering.pursuit(0j, 0j, 6 + 0j, 3, lambda time: 6 + 4j * time, 5)
    assert (target, force) == (6 + 8j, pytest.approx(3 + 4j))


def test_interposing_and_marking_stand_in_the_lane():
    assert steering.interpose(20 + 0j, 0j, 0j, 90 + 0j, 20, 2) == pytest.approx(0)
    assert steering.marking_point(0j, 100j, 30) == pytest.approx(30j)
    assert steering.marking_point(0j, 20j, 30) == pytest.approx(10j)


def test_repulsion_weakens_with_distance():
    assert [steering.repulsion(offset) for offset in (0j, 2 + 0j, 4j)] == pytest.approx([0, 0.5, 0.25j])


def test_an_urgent_force_leaves_only_the_rest_for_later_ones():
    assert steering.prioritised([0.75 + 0j, 9j], 1) == pytest.approx(0.75 + 0.25j)
    assert steering.prioritised([3 + 0j, 9j], 1) == pytest.approx(1)


def test_arrays_steer_as_single_creatures_do():
    numbers = np.random.default_rng(1).normal(size=(3, 20, 2)) @ [1, 1j]
    force = steering.prioritised(
        [numbers[1], steering.arrive(*numbers, 2, least=np.minimum)], 1.5, np.minimum
    )
    singly = [steering.prioritised([row[1], steering.arrive(*row, 2)], 1.5) for row in numbers.T.tolist()]
    assert force.tolist() == pytest.approx(singly)
