import pytest

from tests.arena.staging import DIVIDED, SEALED, Staged, hero, monster, once, script
from treewright.worlds import Input


def test_a_move_request_goes_round_the_wall_and_arrives():
    arena = Staged(monster(5.5, 2.5, once("request('move', {x = 15.5, y = 2.5})")), rows=DIVIDED)
    arena.until(lambda: arena.place().imag > 11)
    arena.until(lambda: arena.events("arrived"))
    assert abs(arena.place() - (15.5 + 2.5j)) < 0.3
    assert not arena.events("move_failed")


def test_asking_for_the_same_move_at_every_tick_gives_its_status():
    go = {"type": "action", "update": "return self:move_to({8, 2}, 'walk')"}
    arena = Staged(monster(2, 2, {"type": "sequence", "children": [go, once("self:say('there')")]}))
    took = arena.until(lambda: 'Monster says "there"' in arena.log)
    assert took == pytest.approx(6 / (3 * 0.55), abs=0.4)


def test_a_branch_that_ends_does_not_stop_the_move_that_took_over():
    home = {"type": "go_to", "args": {"place": {"lua": "self.home"}}, "precondition": "now > 1"}
    away = {"type": "go_to", "args": {"place": {"lua": "{x = 25, y = 2}"}}}
    arena = Staged(monster(2, 2, {"type": "selector", "children": [home, away]})).run(0.5)
    for _ in range(30):
        assert arena.run(1 / 30).owner().moving


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("{x = 15.5, y = 2.5}", "unreachable"),
        ("{x = 10.5, y = 2.5}", "inside a wall"),
        ("{x = -3, y = 1e300}", "outside the map"),
        ("{x = 0/0, y = 2}", "not finite"),
        ("{x = 2, y = math.huge}", "not finite"),
        ("{x = 'two'}", "not a place"),
        ("7", "not a place"),
    ],
)
def test_a_bad_target_fails_the_move_and_is_logged_once(target, reason):
    arena = Staged(monster(5.5, 2.5, script(f"request('move', {target})")), rows=SEALED).run(1)
    assert {event.data.reason for event in arena.events("move_failed")} == {reason}
    assert [reason in line for line in arena.log] == [True]
    assert arena.place() == 5.5 + 2.5j


def test_unknown_places_and_requests_are_named():
    tree = script("self:move_to('lare'); request('fly')")
    arena = Staged(monster(5, 2, tree), regions={"lair": {"at": [1, 1], "size": [2, 2]}}).run(0.5)
    assert arena.log[0] == 'Monster asked for the unknown place "lare"; did you mean "lair"?'
    assert arena.log[1].startswith('Monster made the request "fly"')
    assert arena.events("move_failed")[0].data.reason == "no such place"


def test_two_who_meet_head_on_collide_once_and_pass():
    arena = Staged(
        monster(2, 5, once("self:move_to({12, 5})")),
        monster(12, 5, once("self:move_to({2, 5})"), name="Other"),
    )
    arena.until(lambda: arena.events("arrived") and arena.events("arrived", of="Other"), 6)
    assert [(event.data.kind, event.data.other.name) for event in arena.events("collision")] == [
        ("creature", "Other")
    ]


def test_a_wall_stops_a_body_with_one_collision():
    arena = Staged(hero(8.5, 2.5), rows=SEALED, player="Hero")
    arena.world.crowd.velocity[0] = 4
    arena.put("Hero", 9.5, 2.5)
    arena.run(1)
    assert [event.data.kind for event in arena.events("collision", of="Hero")] == ["wall"]
    arena.sim.handle(Input("key", "right", True))
    assert 9.5 < arena.run(2).place("Hero").real < 9.7


def test_a_crowd_gets_through_a_door_one_tile_wide():
    rows = [*SEALED[:6], "." * 30, *SEALED[:6]]
    crowd = [
        {
            "kind": "wolf",
            "at": [3 + n % 4, 4 + n // 4],
            "route": [[20 + n % 4 * 2, 2 + n // 4 * 2]],
            "tree": "archer",
        }
        for n in range(16)
    ]
    arena = Staged(*crowd, rows=rows)
    arena.until(lambda: (arena.world.crowd.position.real > 12).all(), 25)


def test_a_move_that_makes_no_headway_fails_as_blocked():
    arena = Staged(monster(2, 2, once("self:move_to({12, 2})")))
    arena.world.crowd.speed[0] = 0
    arena.until(lambda: arena.events("move_failed"), 5)
    assert arena.events("move_failed")[0].data.reason == "blocked"


def test_the_search_budget_grows_with_the_crowd():
    crowd = [monster(0.5 + n % 10, 0.5 + n // 10, "player", f"M{n}", route=[[28.5, 0.5]]) for n in range(600)]
    rows = ["." * 10 + "#" + "." * 19] * 60 + ["." * 30] * 2
    planner = Staged(*crowd, rows=rows).run(0.1).world.movement.planner
    assert planner.backlog and 600 <= planner.spent < 610


def test_regions_are_entered_and_left():
    regions = {"moat": {"at": [4, 0], "size": [3, 9]}}
    arena = Staged(monster(2, 2, once("self:move_to({12, 2})")), regions=regions)
    arena.until(lambda: arena.owner().region == "moat")
    assert 4 <= arena.place().real < 5
    crossed = arena.run(3).events("region_entered", "region_left")
    assert [(event.name, event.data.region) for event in crossed] == [
        ("region_entered", "moat"),
        ("region_left", "moat"),
    ]
    assert arena.owner().region == ""
