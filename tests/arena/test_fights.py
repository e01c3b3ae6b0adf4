"""Staged fights: who stands where, what is measured, and how one seed differs from the next."""

import pytest

from tests.arena.staging import KINDS, SAMPLE, Staged, hero, monster, script
from treewright.experiments.knob_edits import trial_library
from treewright.experiments.trial import read_trial
from treewright.files import Library
from treewright.problems import TreeError
from treewright.simulation import Simulation
from treewright.worlds import Input, Matchup
from treewright_samples.arena import INFO

MATCHUPS = INFO.matchups
LIBRARY = Library(INFO.sample)
STRIKE = script("self:use_skill()")
WOLF = [{"kind": "wolf"}]


def staged(fight, seed=1, **settings):
    return Simulation(LIBRARY, seed, settings={"fight": fight, **settings})


def to_the_end(sim, seconds=90):
    while sim.time < seconds and not sim.world.finished():
        sim.step()
    assert not sim.errors
    return sim.world.summary()


def test_a_fight_has_only_its_fighters_each_on_a_tile_of_its_own():
    world = staged([{"kind": "imp", "count": 2}, {"row": "monsters/1001", "count": 30}]).world
    crowd = world.crowd
    assert [crowd.name(index) for index in range(4)] == ["Player", "Imp 1", "Imp 2", "Rat 1"]
    assert len(set(crowd.position.tolist())) == len(crowd) == 33
    assert all(map(crowd.terrain.is_floor, crowd.position.tolist()))
    assert not world.triggers.packs


def test_a_fighter_takes_the_tree_and_parameters_of_its_kinds_spawn():
    tuned = {"params": {"enrage_below": 0.9, "rest": 1}}
    spawns = [spawn | tuned if spawn["name"] == "Boss" else spawn for spawn in SAMPLE["spawns"]]
    boss = staged([{"kind": "boss", "params": {"rest": 2}}], spawns=spawns).world.crowd.spawns[1]
    assert (boss.tree, boss.params) == ("boss", {"enrage_below": 0.9, "rest": 2})


def test_monsters_of_one_team_can_fight_each_other():
    sim = staged([{"row": "monsters/1007"}, {"row": "monsters/1006", "ours": True}])
    summary = to_the_end(sim)
    assert sim.world.player is None
    assert (summary["won"], summary["damage_dealt"]) == (True, KINDS["orc"]["hp"])


def test_the_player_finds_a_monster_that_has_fled():
    summary = to_the_end(staged([{"row": "monsters/1004", "params": {"flee_below": 1}}]))
    assert summary["won"]


def test_the_measures_of_a_win_stay_as_they_were_when_it_was_won():
    arena = Staged(hero(5.5, 5.5, STRIKE), monster(6.5, 5.5, STRIKE, facing=180), player="Hero")
    before = arena.world.summary()
    assert before["timed_out"] and "time_to_kill" not in before
    ended = arena.until(arena.world.finished)
    wounds = 1000 - arena.hp("Hero")
    summary = arena.run(5).world.summary()
    assert arena.hp("Hero") < 1000 - wounds < 1000
    assert (summary["won"], summary["lost"], summary["timed_out"]) == (True, False, False)
    assert summary["time_to_kill"] == summary["seconds"] == pytest.approx(ended, abs=1e-3)
    assert (summary["damage_dealt"], summary["damage_taken"]) == (100, wounds)
    assert summary["health_left"] == pytest.approx(1 - wounds / 1000)


@pytest.mark.parametrize("fallen", [["Hero"], ["Hero", "Monster"]])
def test_a_loss_has_no_time_to_kill(fallen):
    arena = Staged(hero(5.5, 5.5), monster(20.5, 5.5), player="Hero")
    for name in fallen:
        arena.hurt(name, 1000)
    summary = arena.run(0.1).world.summary()
    assert (summary["won"], summary["lost"], arena.world.finished()) == (False, True, True)
    assert "time_to_kill" not in summary


def test_with_no_variety_nothing_is_drawn_from_the_seed():
    arena = Staged(hero(5.5, 5.5, STRIKE), monster(6.5, 5.5, STRIKE, facing=180), player="Hero")
    arena.until(arena.world.finished)
    assert arena.sim.random.getstate() == Staged(hero(5.5, 5.5)).sim.random.getstate()


@pytest.mark.parametrize("name", MATCHUPS.variety)
def test_each_kind_of_variety_makes_seeds_differ_and_a_seed_repeats(name):
    def story(seed):
        sim = staged([{"row": "monsters/1005"}], seed, **{name: MATCHUPS.variety[name]})
        return repr((to_the_end(sim, 3), sim.logs, sim.world.crowd.position.tolist()))

    assert story(1) == story(1)
    assert len({story(seed) for seed in range(4)}) > 1


def test_scatter_never_crosses_a_wall():
    cell = ["#####", "#.#.#", "#####"]
    for seed in range(10):
        place = Staged(hero(1.5, 1.5), rows=cell, seed=seed, scatter=2).place("Hero")
        assert (int(place.real), int(place.imag)) == (1, 1)


def test_an_enemy_is_noticed_after_the_reaction_time():
    arena = Staged(hero(5.5, 5.5), monster(8.5, 5.5), reaction=2)
    assert 1 <= arena.until(lambda: arena.owner("Hero").sees_enemy) <= 3.2


def test_blows_spread_round_the_skills_damage():
    arena = Staged(hero(5.5, 5.5), monster(6.5, 5.5, STRIKE, facing=180), damage_spread=0.5).run(20)
    blows = [event.data.amount for event in arena.events("hurt", of="Hero")]
    assert 5 <= min(blows) < 8 and 12 < max(blows) <= 15


def test_skill_hinders_the_autopilot_but_not_the_user():
    def damage(skill, steered):
        kinds = KINDS | {"plain": {"hp": 5000}}
        arena = Staged(
            hero(5.5, 5.5, STRIKE), monster(6.5, 5.5), player="Hero", player_skill=skill, kinds=kinds
        )
        if steered:
            arena.sim.handle(Input("key", "space", True))
        return 5000 - arena.run(8).hp()

    assert damage(0, False) < damage(0.6, False) < damage(1, False)
    assert damage(0, True) == damage(1, True) > 0


def test_a_fight_is_never_kept_as_the_projects_spawns():
    sim = staged(WOLF)
    sim.handle(Input("press", "drop", x=2.5, y=2.5))
    assert len(sim.world.crowd) == 3
    assert sim.world.edited_settings() is None


@pytest.mark.parametrize(
    ("settings", "place", "words"),
    [
        ({"fight": [{"kind": "bos"}]}, "fight.1.kind", '"boss"'),
        ({"fight": [{"kind": "goblin"}]}, "fight.1.tree", "give it a tree or a row"),
        ({"fight": [{"kind": "boss", "count": 1.5}]}, "fight.1.count", "a whole number"),
        ({"fight": [{"kind": "boss", "count": 0}]}, "fight.1.count", "from 1 to 500"),
        ({"fight": [{"count": 2}]}, "fight.1", '"kind" is missing'),
        ({"fight": [{"kind": "boss", "ours": True}]}, "fight", "nobody to fight"),
        ({"fight": WOLF, "player": ""}, "fight", "there is no player"),
        ({"fight": [{"kind": "wolf", "count": 500}]}, "fight", "no room for 501"),
        ({"player_skill": 70}, "player_skill", "from 0 to 1"),
    ],
)
def test_a_fault_names_its_place(settings, place, words):
    with pytest.raises(TreeError) as caught:
        Simulation(LIBRARY, 1, settings=settings)
    [problem] = caught.value.problems
    assert problem.field == f"settings.{place}" and words in problem.message


@pytest.mark.parametrize(
    "matchup",
    [
        Matchup({"player": 1}, {"boss": 1}),
        Matchup({"player": 2, "monsters/2003": 1}, {"guard (sentry)": 2, "guard": 1, "monsters/1001": 3}),
    ],
)
def test_a_matchup_is_staged_and_read_back(matchup):
    settings = MATCHUPS.settings(LIBRARY.project, matchup)
    assert MATCHUPS.read(LIBRARY.project, settings) == matchup
    teams = Simulation(LIBRARY, 1, settings=settings).world.crowd.team.tolist()
    assert teams == [0] * sum(matchup.ours.values()) + [1] * sum(matchup.theirs.values())


@pytest.mark.parametrize("fight", [[], "boss", [3], [{"kind": "boss", "params": {"rest": 1}}]])
def test_a_fight_that_picking_cannot_say_is_no_matchup(fight):
    assert MATCHUPS.read(LIBRARY.project, {"fight": fight}) is None


def test_the_projects_own_variety_holds():
    project = Library(INFO.sample).project
    project.settings["scatter"] = 0
    settings = MATCHUPS.settings(project, MATCHUPS.usual(project))
    assert "scatter" not in settings and "reaction" in settings


def test_the_sample_boss_fight_can_go_either_way():
    library = trial_library(LIBRARY, read_trial(INFO.sample / "trials/boss_fight.trial.json"), {})
    results = (to_the_end(Simulation(library, seed))["won"] for seed in range(10))
    first = next(results)
    assert any(won != first for won in results)
