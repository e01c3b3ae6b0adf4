"""Each of the sample's trees, in the situations that it is there to teach."""

from itertools import groupby

import pytest

from tests.arena.staging import DIVIDED, SAMPLE, SEALED, Staged, hero, monster, once, spawn

ROUTE = [[8.5, 6.5], [3.5, 6.5]]


def guard_story(role, intruder, seconds):
    """What a guard did in turn, where it went, and how it left the intruder."""
    arena = Staged(spawn("Guard", "guard", 3.5, 6.5, role, route=ROUTE), intruder)
    deeds, places = [], []
    for _ in range(seconds * 10):
        arena.run(0.1)
        deeds.append(arena.doing("Guard"))
        places.append(arena.place("Guard"))
    # In a tick in which a branch finishes no leaf is running: the tree has ended, and the machine idles.
    leaves = [deed for deed in deeds if deed not in ("", "Sentry")]
    return [deed for deed, _ in groupby(leaves)], places, arena


SITUATIONS = {
    "alone": (hero(28, 1), 7, ["Walk the route", "Look around", "Walk the route"]),
    "intruder": (hero(12, 6.5), 6, ["Walk the route", "Chase", "Attack"]),
    "intruder runs": (
        hero(8, 6.5, once("self:move_to({29, 6.5})")),
        8,
        ["Chase", "Go home", "Walk the route"],
    ),
    "intruder fights": (
        hero(8, 6.5, {"type": "use_skill", "args": {"skill": "sword"}}),
        8,
        ["Chase", "Attack", "Run away", "Patch up"],
    ),
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_the_guard_acts_alike_as_a_tree_and_as_a_state_machine(situation):
    intruder, seconds, expected = SITUATIONS[situation]
    tree_deeds, tree_places, tree = guard_story("guard", intruder, seconds)
    machine_deeds, machine_places, machine = guard_story("sentry", intruder, seconds)
    assert tree_deeds[: len(expected)] == expected
    assert machine_deeds == tree_deeds
    assert max(abs(one - two) for one, two in zip(tree_places, machine_places, strict=True)) < 0.5
    assert (machine.hp("Hero"), machine.hp("Guard")) == (tree.hp("Hero"), tree.hp("Guard"))


def test_a_hurt_guard_runs_off_patches_itself_up_and_carries_on():
    arena = Staged(spawn("Guard", "guard", 12, 6.5, "guard"), hero(13.2, 6.5)).run(1)
    arena.hurt("Guard", 80)
    arena.until(lambda: arena.doing("Guard") == "Patch up", 3)
    assert abs(arena.place("Guard") - arena.place("Hero")) > 5
    assert arena.run(2.5).hp("Guard") == 80
    assert arena.doing("Guard") not in ("Run away", "Patch up")


def test_the_archer_shoots_while_it_backs_away():
    arena = Staged(spawn("Archer", "archer", 20, 6.5, "archer"), hero(22, 6.5))
    arena.until(lambda: arena.hp("Hero") < 1000, 1)
    assert arena.world.crowd.velocity[0].real < -2
    assert arena.world.crowd.heading[0].real > 0.9
    assert 4 <= abs(arena.run(5).place("Archer") - arena.place("Hero")) <= 6.5
    assert arena.used("Archer")["arrow"] >= 4


def test_the_pack_comes_when_called_searches_and_forgets():
    scout, called = spawn("Scout", "wolf", 15, 6, "wolf"), spawn("Called", "wolf", 8, 9, "wolf", facing=180)
    arena = Staged(scout, called, spawn("Deaf", "wolf", 2, 1, "wolf"), hero(18, 6), rows=DIVIDED).run(0.3)
    assert not arena.owner("Called").knows_enemy
    arena.put("Hero", 29, 12)
    assert arena.run(0.5).owner("Called").target.x == 18
    assert not arena.owner("Deaf").knows_enemy
    arena.until(lambda: arena.doing("Called") == "Sniff", 6)
    assert abs(arena.place("Called") - (18 + 6j)) < 2
    arena.until(lambda: arena.doing("Called") == "Try nearby", 2)
    assert arena.until(lambda: not arena.owner("Called").knows_enemy) == pytest.approx(8.3, abs=0.3)
    assert arena.run(0.2).doing("Called") == "Roam the den"


def test_the_boss_changes_phase_when_half_dead():
    arena = Staged(spawn("Boss", "boss", 5, 6, "boss"), hero(8, 6)).run(5)
    assert set(arena.used("Boss")) == {"smash"}
    arena.hurt("Boss", 140)
    assert list(arena.run(4).used("Boss")) == ["smash", "roar", "quake"]
    arena.put("Hero", arena.place("Boss").real + 4.5, 6)
    assert "fireball" in arena.run(2).used("Boss")
    arena.put("Hero", 29, 12)
    arena.until(lambda: arena.doing("Boss") in ("Go home", "Brood"), 6)


def test_the_hunter_picks_its_goal_by_need():
    arena = Staged(
        spawn("Hunter", "hunter", 15, 6, "hunter"), hero(1, 1), rows=SEALED, packs=[{"at": [22, 6]}]
    )
    assert arena.run(0.5).doing("Hunter") in ("Wander", "Look around")
    ahead = arena.place("Hunter") + arena.world.crowd.heading[0] * 1.2
    arena.put("Hero", ahead.real, ahead.imag)
    arena.until(lambda: arena.doing("Hunter") == "Use it", 1)
    arena.hurt("Hunter", 90)
    assert arena.run(0.7).doing("Hunter") == "Fetch a health pack"
    arena.until(lambda: arena.hp("Hunter") == 70, 6)


@pytest.mark.parametrize(
    ("distance", "mana", "skill"), [(1.2, 100, "slash"), (5, 100, "fireball"), (5, 36, "arrow")]
)
def test_the_hunter_picks_its_skill_by_distance_and_mana(distance, mana, skill):
    arena = Staged(spawn("Hunter", "hunter", 5, 6, "hunter"), hero(5 + distance, 6))
    arena.world.crowd.mana[0] = mana
    assert arena.run(0.3).used("Hunter") == {skill: 1}


def test_the_follower_runs_on_the_table_that_the_host_binds():
    leader = monster(4, 6, once("self:move_to({16, 6})"), name="Leader")
    arena = Staged(spawn("Imp", "imp", 2, 6, "follower", leader="Leader"), leader).run(6)
    assert arena.log == ['Imp says "Coming!"']
    assert 1 < abs(arena.place("Imp") - (16 + 6j)) <= 2.1
    arena.hurt("Leader", 100)
    assert arena.run(0.3).doing("Imp") == "Go home"


def test_a_healer_needs_only_the_palette():
    heal = {"type": "use_skill", "args": {"skill": "heal"}, "precondition": "self.friend_hurt"}
    go = {"type": "go_to", "args": {"place": "hurt_friend"}}
    healer = {"type": "selector", "children": [heal, go, {"type": "patrol"}]}
    arena = Staged(monster(5, 6, healer), monster(10.5, 6, name="Friend"))
    arena.hurt("Friend", 45)
    arena.until(lambda: arena.hp("Friend") == 100, 5)
    assert arena.run(3).used("Monster") == {"heal": 2}


def test_three_nodes_with_their_defaults_make_a_monster():
    tree = {"type": "selector", "children": [{"type": "use_skill"}, {"type": "chase"}, {"type": "patrol"}]}
    arena = Staged(monster(5, 6, tree, route=[[20, 6]]), hero(16, 6))
    assert arena.until(lambda: arena.hp("Hero") == 1000 - 2 * SAMPLE["skills"]["slash"]["damage"]) < 7
