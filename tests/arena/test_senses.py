import math

import pytest

from tests.arena.staging import SEALED, Staged, hero, monster, once, script, spawn


@pytest.mark.parametrize(
    ("x", "y", "seen"),
    [(9, 6, True), (8, 8, True), (6, 10, False), (2, 6, False), (12, 6, False), (4, 6, True)],
    ids=["ahead", "aslant", "beside", "behind", "too far", "touching"],
)
def test_the_view_cone(x, y, seen):
    arena = Staged(monster(5, 6), hero(x, y)).run(0.3)
    assert arena.owner().sees_enemy == seen
    assert [event.data.who.name for event in arena.events("spotted")] == ["Hero"] * seen


def test_unseen_behind_a_wall_but_heard_anyway():
    arena = Staged(
        monster(8.5, 6), hero(12, 6, script("if now > 1 then self:make_noise(5) end")), rows=SEALED
    )
    assert not arena.run(0.9).owner().knows_enemy
    owner = arena.run(0.5).owner()
    assert (owner.knows_enemy, owner.sees_enemy, owner.target.x, owner.target.y) == (True, False, 12, 6)
    assert arena.events("heard")[0].data.who.name == "Hero"


@pytest.mark.parametrize(("pace", "heard"), [("run", True), ("walk", False)])
def test_running_is_heard_and_walking_is_not(pace, heard):
    arena = Staged(monster(9, 6), hero(12, 2, once(f"self:move_to({{12, 10}}, '{pace}')")), rows=SEALED).run(
        3
    )
    assert bool(arena.events("heard")) == heard


def test_a_memory_stays_where_it_was_made_and_fades():
    arena = Staged(monster(5, 6), hero(9, 6)).run(0.5)
    arena.put("Hero", 25, 6)
    owner = arena.run(1).owner()
    assert (owner.target.x, owner.target.visible, owner.target_distance) == (9, False, 4)
    assert owner.target.age == pytest.approx(1, abs=0.11)
    arena.run(1.3)
    assert (owner.target, owner.target_distance, len(owner.memory)) == (None, math.inf, 0)
    assert [event.name for event in arena.events("spotted", "lost", "forgot")] == [
        "spotted",
        "lost",
        "forgot",
    ]


def test_the_target_is_the_nearest_in_sight_with_some_loyalty():
    arena = Staged(monster(5, 6), hero(9, 6), spawn("Second", "dummy", 10, 8)).run(0.3)
    assert arena.owner().target.who.name == "Hero"
    arena.put("Second", 8.3, 7)
    assert arena.run(0.3).owner().target.who.name == "Hero"
    arena.put("Second", 6.5, 6.5)
    assert arena.run(0.3).owner().target.who.name == "Second"
    arena.put("Second", 25, 6)
    assert arena.run(0.3).owner().target.who.name == "Hero"


def test_a_blow_from_behind_gives_the_attacker_away():
    arena = Staged(monster(8, 6), hero(3, 6, once("self:use_skill('arrow')"))).run(1)
    assert arena.owner().target.who.name == "Hero"
    assert not arena.owner().sees_enemy


def test_the_nearest_hurt_friend():
    friends = [monster(x, 6, name=name) for x, name in ((4, "Well"), (8, "Near"), (10, "Far"))]
    arena = Staged(monster(5, 6), *friends, hero(5, 4)).run(0.2)
    assert (arena.owner().friends_near, arena.owner().friend_hurt) == (3, False)
    for name in ("Near", "Far", "Hero", "Monster"):
        arena.hurt(name, 10)
    assert arena.run(0.2).owner().hurt_friend.name == "Near"


def test_messages_arrive_after_their_delay_and_only_in_earshot():
    caller = once("self:tell_friends('help', {n = 1}, 1, 5); self:tell('Far', 'help', {n = 2}, 2)")
    arena = Staged(
        monster(5, 6, caller), monster(8, 6, name="Near"), monster(20, 6, name="Far"), hero(5, 8)
    ).run(3)
    heard = {
        name: [(e.data.n, round(e.time)) for e in arena.events("help", of=name)]
        for name in ("Near", "Far", "Hero")
    }
    assert heard == {"Near": [(1, 1)], "Far": [(2, 2)], "Hero": []}
