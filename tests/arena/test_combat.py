import pytest

from tests.arena.staging import SEALED, Staged, hero, monster, once, script, spawn
from treewright_samples.arena.interface import EVENTS

SKILL_EVENTS = [name for name in EVENTS if name.startswith("skill_")]


def story(arena, of="Monster"):
    return [event.name.removeprefix("skill_") for event in arena.events(*SKILL_EVENTS, of=of)]


def test_a_skill_starts_hits_and_finishes_on_time():
    arena = Staged(monster(5, 6, once("self:use_skill{skill = 'fireball'}")), hero(9, 6)).run(2)
    assert story(arena) == ["started", "hit", "finished"]
    times = [event.time - 0.1 for event in arena.events(*SKILL_EVENTS)]
    assert times == pytest.approx([0.1, 0.9, 1.3], abs=0.01)
    assert (arena.hp("Hero"), arena.owner().mana) == (984, 65)
    (hurt,) = arena.events("hurt", of="Hero")
    assert (hurt.data.amount, hurt.data.who.name, hurt.data.skill) == (16, "Monster", "fireball")


def test_cooldown_and_cost_limit_a_skill():
    arena = Staged(monster(5, 6, script("self:use_skill('quake')")), hero(7, 6)).run(17)
    started = [event.time for event in arena.events("skill_started")]
    assert started == pytest.approx([0.2, 5.2, 10.2])
    reasons = [event.data.reason for event in arena.events("skill_failed")]
    assert list(dict.fromkeys(reasons)) == ["busy", "cooling down", "no mana"]


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        ("{skill = 'slash', target = 'Hero'}", "out of range"),
        ("{skill = 'arrow', target = 'Hero'}", "behind a wall"),
        ("'arrow'", "no target"),
        ("{skill = 'arrow', target = {x = 0/0, y = 1}}", "no target"),
        ("'arow'", "unknown skill"),
        ("{skill = {}}", "unknown skill"),
    ],
)
def test_a_skill_that_cannot_start_says_why(args, reason):
    tree = once(f"bb.seen = select(2, self:use_skill({args}))")
    arena = Staged(monster(8, 6, tree), hero(12, 6), rows=SEALED).run(0.5)
    assert [event.data.reason for event in arena.events(*SKILL_EVENTS)] == [reason]
    assert arena.actor().bb["seen"] == reason


def test_an_unknown_skill_is_named_once():
    arena = Staged(monster(8, 6, script("self:use_skill('arow')"))).run(1)
    assert arena.log == ['Monster asked for the unknown skill "arow"; did you mean "arrow"?']


@pytest.mark.parametrize(("skill", "ending"), [("fireball", ["interrupted"]), ("smash", ["hit", "finished"])])
def test_a_blow_interrupts_only_an_interruptible_cast(skill, ending):
    arena = Staged(
        monster(5, 6, once(f"self:use_skill('{skill}')")), hero(6.2, 6, once("self:use_skill()"))
    ).run(2)
    assert story(arena) == ["started", *ending]
    assert (arena.hp("Hero") < 1000) == ("hit" in ending)


def test_an_aborted_node_cancels_its_skill():
    cast = {"type": "use_skill", "args": {"skill": "fireball"}, "precondition": "now < 0.5"}
    arena = Staged(monster(5, 6, cast), hero(9, 6)).run(2)
    assert story(arena) == ["started", "interrupted"]
    assert arena.hp("Hero") == 1000


def test_a_target_that_gets_away_is_missed():
    arena = Staged(
        monster(5, 6, once("self:use_skill('smash')")), hero(6.5, 6, once("self:move_to({20, 6})"))
    ).run(2)
    assert story(arena) == ["started", "missed", "finished"]


def test_a_rooted_skill_holds_up_a_move():
    arena = Staged(monster(5, 6, once("self:use_skill('bandage'); self:move_to({9, 6})")))
    assert arena.run(1.9).place() == 5 + 6j
    arena.until(lambda: arena.events("arrived"), 3)


def test_an_area_skill_spares_friends_and_those_behind_walls():
    others = [
        hero(7, 6),
        spawn("Hidden", "dummy", 11.5, 6),
        spawn("Far", "dummy", 3, 6),
        monster(9, 7, name="Friend"),
    ]
    arena = Staged(monster(9, 6, once("self:use_skill('quake')")), *others, rows=SEALED).run(2)
    assert [event.data.who.name for event in arena.events("skill_hit")] == ["Hero"]


def test_death_stops_the_tree_and_the_respawn_starts_it_afresh():
    tree = once("self:move_to({25, 6})") | {"on_exit": "bb.seen = status; self:use_skill('bandage')"}
    arena = Staged(monster(5, 6, tree), hero(9, 8)).run(1)
    arena.hurt("Monster", 500)
    assert (arena.actor().bb["seen"], arena.owner().alive, arena.world.combat.casts) == ("aborted", False, {})
    assert not arena.run(1).owner("Hero").knows_enemy
    arena.until(lambda: arena.owner().alive, 1.1)
    assert (arena.place(), arena.hp()) == (5 + 6j, 100)
    assert arena.run(0.3).events("respawned")
    assert arena.owner().moving


def test_a_health_pack_waits_for_the_hurt_and_respawns():
    arena = Staged(monster(5, 6), packs=[{"at": [5, 6], "heal": 20, "respawn": 2}]).run(1)
    arena.hurt("Monster", 70)
    assert arena.run(1.9).hp() == 50
    assert arena.run(0.2).hp() == 70
    assert [event.data.amount for event in arena.run(0.2).events("healed")] == [20, 20]
