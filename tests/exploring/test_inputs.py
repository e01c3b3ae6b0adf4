import json
from functools import partial
from random import Random

import pytest

from treewright.checks.arguments import is_allowed
from treewright.exploring.explorer import explore
from treewright.exploring.inputs import Inputs
from treewright.exploring.rows import rows_to_try
from treewright.files import Library
from treewright.rosters import load_roster
from treewright.simulation import Simulation
from treewright.simulation.dry_run import DryRun

UNIT = {"fields": {"hp": {"type": "integer", "minimum": 0, "maximum": 100}}}
OWNER = {
    "fields": {
        "gold": {"type": "integer", "minimum": 0, "maximum": 100_000},
        "most": {"type": "integer", "minimum": 1, "maximum": 9000, "default": 1000},
        "share": {"type": "number", "minimum": 0, "maximum": 1},
        "speed": "number",
        "name": "string",
        "guarding": "boolean",
        "mood": {"type": "choice", "choices": ["calm", "angry"]},
        "target": {"class": "Unit", "optional": True},
        "friends": {"class": "Unit", "many": True},
    },
    "methods": {"distance": {"type": "number", "minimum": 0}},
    "classes": {"Unit": UNIT},
}
MODULE = """local M, LIMITS = {}, { rich = 700 }
local function over(value, limit) return value > limit end
function M.is_rich(who) return over(who.gold, LIMITS.rich * 2) end
return M"""
NODE_FILE = """local PRICE = 4321
afford = { test = function(self, args) return self.gold >= PRICE end }"""


def write(folder, leaves, tree=None, **project):
    project = {"format": "treewright-project/1", "owner": OWNER, "events": ["hit"]} | project
    children = [{"id": f"n{n}", "type": "condition"} | node for n, node in enumerate(leaves)]
    root = {"id": "top", "type": "selector", "children": children}
    (folder / "treewright.json").write_text(json.dumps({k: v for k, v in project.items() if v is not None}))
    (folder / "wolf.bt.json").write_text(json.dumps({"format": "treewright/1", "root": root} | (tree or {})))
    return folder / "wolf.bt.json"


@pytest.fixture
def inputs_of(tmp_path):
    def make(*nodes, params=None, **more):
        path = write(tmp_path, [{"test": it} if isinstance(it, str) else it for it in nodes], **more)
        library = Library.for_path(path)
        run = Simulation(library, world=partial(DryRun, path=path, bench=True), debug=True)
        return Inputs(library.bundle(path), run.world, params)

    return make


def named(inputs):
    return {each.key: each for each in inputs.all}


def action(update):
    return {"type": "action", "update": update}


@pytest.mark.parametrize(
    ("test", "key", "wanted"),
    [
        ("self.gold > 41236 and self.gold < 41239", "gold", {41235, 41236, 41237, 41238, 41239, 41240}),
        ("self.gold < self.most * 0.3", "gold", {299, 300, 301}),
        ("self.gold / self.most >= 0.75", "gold", {749, 750, 751}),
        ("500 == 3 * self.gold - 100", "gold", {200}),
        ("math.abs(self.gold - 5000) < 2", "gold", {4998, 4999, 5001, 5002}),
        ("self.gold > 70000 and self.gold % 997 == 5", "gold", {70792}),
        ("local g = (self.gold or 0) + 1\nreturn g == 0x100", "gold", {255}),
        ("self.share > 0.3 and self.share < 0.302", "share", {0.301}),
        ("self:distance() <= 12.5", "self:distance", {11.5, 12.5, 13.5}),
        ("self.target and self.target.hp < 20", "target.hp", {19, 20, 21}),
        ("self.name == 'bo\\115s' or self.name:find('^elite')", "name", {"boss", "elite", ""}),
        ("({ orc = true })[self.name]", "name", {"orc"}),
    ],
)
def test_values_lie_around_what_a_script_compares_with(inputs_of, test, key, wanted):
    assert wanted <= set(named(inputs_of(test))[key].values)


def test_constants_are_followed_through_arguments_parameters_and_the_blackboard(inputs_of, tmp_path):
    rich = {"kind": "condition", "args": {"over": {"type": "number"}}, "test": "self.gold > args.over"}
    inner = {"id": "c", "type": "rich", "args": {"over": {"lua": "params.bar + 1"}}}
    subtree = {"format": "treewright/1", "params": {"bar": {"type": "number"}}, "root": inner}
    (tmp_path / "inner.bt.json").write_text(json.dumps(subtree))
    inputs = inputs_of(
        {"type": "subtree", "tree": "inner.bt.json", "args": {"bar": {"lua": "params.greed * 2"}}},
        {"type": "set", "args": {"key": "seen", "value": {"lua": "self.gold"}}},
        "bb.seen == bb.goal",
        tree={"params": {"greed": {"type": "number", "default": 1}}, "blackboard": {"goal": 777}},
        types={"rich": rich},
        params={"greed": 300},
    )
    assert {601, 777} <= set(named(inputs)["gold"].values)


def test_constants_are_followed_into_modules_and_node_files(inputs_of, tmp_path):
    (tmp_path / "money.lua").write_text(MODULE)
    (tmp_path / "afford.lua").write_text(NODE_FILE)
    inputs = inputs_of(
        "money.is_rich(self)", {"type": "afford"}, modules={"money": "money.lua"}, nodes=["afford.lua"]
    )
    assert list(named(inputs)) == ["gold"]
    assert {1400, 1401, 4320, 4321} <= set(named(inputs)["gold"].values)


def test_a_limit_follows_the_input_that_it_is_worked_out_from(inputs_of):
    inputs, rng = inputs_of("self.gold == self.most * 7"), Random(1)
    assert 56_000 in {inputs.draw(named(inputs)["gold"], rng, {("owner", "most"): 8000}) for _ in range(30)}


def test_the_inputs_of_one_condition_are_drawn_together(inputs_of):
    inputs = inputs_of("self.gold == 9 and self.most == 77 and self.name == 'x' and self.speed == 31")
    rng = Random(1)
    drawn = [{each.key: value for each, value in inputs.together(rng)} for _ in range(5)]
    assert {"gold": 9, "most": 77, "name": "x", "speed": 31} in drawn


def test_no_value_leaves_its_declaration(inputs_of, tmp_path):
    inputs = inputs_of(
        "self.gold == nil or self.gold < 0 or self.gold > 1e9 or self.gold == 2.5 or self.gold == 'x'",
        "self.share > 1 or self.share < -1 or self.mood == 'sad' or self.target.hp > 100 or self.gold > 1/0",
        "for _, it in ipairs(self.friends) do if it.hp > 400 then return true end end",
        "#self.friends > 5",
    )
    owner, rng = Library.for_path(tmp_path / "wolf.bt.json").project.owner, Random(1)
    drawn = [(each, value) for each in inputs.all for value in each.values]
    for _ in range(200):
        drawn += [*inputs.together(rng), *((each, inputs.draw(each, rng)) for each in inputs.all)]
    for each, value in drawn:
        if each.key == "friends":
            assert all(0 <= item["hp"] <= 100 for item in value)
        elif each.key != "target":
            assert value is not None and is_allowed(value, owner.member_at(each.key).spec), each.key
        assert not inputs.guess(each.part, each.key, value)
    assert named(inputs)["target"].values == ({}, None)
    assert any(each.key == "friends" and len(value) == 6 for each, value in drawn)
    assert inputs.opening == []


def test_undeclared_members_get_values_that_suit_their_use_and_are_called_guesses(inputs_of):
    inputs = inputs_of(
        "self.hp < 30 and self.prey and self.prey.fat", action("self:growl()\nreturn self:walk()"), owner=None
    )
    assert {each.key: value for each, value in inputs.opening} == {
        "hp": 1,
        "prey": {},
        "prey.fat": False,
        "self:walk": "success",
    }
    assert None not in named(inputs)["hp"].values and "self:growl" not in named(inputs)
    assert 'values of self.hp are guessed; declare its "type"' in inputs.guess("owner", "hp", 29)
    assert "self.prey may be nil is guessed" in inputs.guess("owner", "prey", None)


def test_a_negative_number_is_a_guess_unless_a_minimum_allows_it(inputs_of):
    inputs = inputs_of("self.speed < 0")
    assert '"minimum"' in inputs.guess("owner", "speed", -0.01)
    assert not inputs.guess("owner", "speed", 3)


def test_an_event_has_the_data_that_scripts_read(inputs_of):
    handlers = {"hit": "if data.damage > 250 then send('hurt') end", "hurt": "bb.hurt = true"}
    inputs, rng = inputs_of("event('hit') or event('call')", tree={"handlers": handlers}), Random(1)
    assert list(named(inputs)) == ["call", "hit"]
    assert {250, 251} <= {inputs.draw(named(inputs)["hit"], rng)["damage"] for _ in range(40)}
    assert named(inputs)["call"].values == (None,)
    assert 'declare it under "events"' in inputs.guess("events", "call", None)


def test_what_the_tree_keeps_and_what_the_stubs_provide_is_not_varied(inputs_of, tmp_path):
    (tmp_path / "stubs.lua").write_text(
        "return { owner = { distance = function() return 3 end, target = { hp = 5 } } }"
    )
    guard = action("self.count = self.count + 1") | {"on_enter": "self.guarding = true"}
    inputs = inputs_of(
        guard | {"on_exit": "self.guarding = false"},
        "self.guarding and self:distance() > 2 and self.target.hp > self.count",
        stubs="stubs.lua",
    )
    assert not {"guarding", "count", "self:distance", "target"} & set(named(inputs))
    assert named(inputs)["target.hp"].start == 5
    assert [(each.key, value) for each, value in inputs.opening] == [("count", 0)]


def test_durations_come_from_waits_and_from_timers_in_scripts(inputs_of):
    wait = {"id": "w", "type": "wait", "args": {"seconds": {"lua": "2 + random()"}}}
    inputs = inputs_of(
        {"type": "cooldown", "args": {"seconds": 45}, "children": [wait]},
        action("bb.since, bb.ends = now, now + 7\nbb.timer = (bb.timer or 0) + dt"),
        "now - bb.since > 20 or now >= bb.ends or bb.timer > 90 or now > 600",
    )
    assert inputs.durations == (3, 7, 20, 45, 90, 600)


def test_tangled_scripts_are_read_in_bounded_work(inputs_of):
    doubling = "local x = self.gold\n" + "x = x + x\n" * 60
    circle = "".join(f"bb.k{a} = bb.k{b} + 1\n" for a in range(9) for b in range(9))
    endless = "local function f(n) return f(n) + f(n) + f(n) + f(n) end\n"
    inputs = inputs_of(doubling + circle + endless + "return x > bb.k0 or f(x) > 1 or self.gold == 12")
    assert 12 in named(inputs)["gold"].values


def test_a_rosters_distinct_rows_come_with_the_extremes_first(tmp_path):
    params = {"hp": {"type": "integer"}, "mood": {"type": "string"}}
    path = write(tmp_path, [{"test": "true"}], {"params": params}, rosters={"all": {"file": "all.csv"}})
    rows = {n: (100 + n % 500, "calm") for n in range(1, 2001)}
    rows |= {900: (1, "calm"), 1500: (9999, "calm"), 1700: (150, "mad"), 1800: ("many", "calm")}
    lines = [f"{n},wolf.bt.json,{hp},{mood}" for n, (hp, mood) in rows.items()]
    (tmp_path / "all.csv").write_text("\n".join(["id,tree,hp,mood", *lines]))
    chosen = rows_to_try(load_roster(Library.for_path(path), "all"))["wolf.bt.json"]
    assert len(chosen) == 503
    assert {900, 1500, 1700} <= {row.id for row in chosen[:4]}


def explored(path, runs=300):
    return [each for each in explore(Library.for_path(path), path, runs) if each.kind.fails]


def test_a_sound_tree_with_nothing_declared_has_no_errors(tmp_path):
    leaves = [
        {"test": "self.hp < 30 and self.prey and self.prey.hp > self:reach() and #self.bag > 1"},
        {"test": "bb.path = self:find_path()\nreturn bb.path ~= nil and bb.path.to.x > bb.path.steps + 9"},
        {"test": "self.prey ~= nil and self.prey:is_dead() and self.name:find('x')"},
        action(
            "self.plan = self:think()\nif self.plan.steps > 3 then return self:walk() end\nreturn FAILURE"
        ),
        action("local hit = event('hit')\nreturn hit and hit.by.level > 4 and SUCCESS or FAILURE"),
    ]
    assert explored(write(tmp_path, leaves, owner=None)) == []


def test_a_band_of_two_values_is_found_and_its_scenario_has_the_starting_values(tmp_path):
    test = "self.rank > 0 and self.gold > 41236 and self.gold < 41239 and error('band')"
    (finding,) = explored(write(tmp_path, [{"test": test}]), runs=50)
    assert "band" in finding.message
    assert finding.scenario.owner == {"rank": 1}
    assert finding.scenario.steps[0].owner["gold"] in (41237, 41238)


def test_an_optional_object_that_the_stubs_lack_may_be_nil(inputs_of, tmp_path):
    (tmp_path / "stubs.lua").write_text("return { owner = { gold = 3 } }")
    assert named(inputs_of("self.target.hp > 1", stubs="stubs.lua"))["target"].values == ({}, None)


SENSE = {"sense": {"kind": "action", "args": {"into": {"type": "key"}}}}


def sensing(folder, *tests, start=None):
    steps = [{"id": "s", "type": "sense", "args": {"into": "found"}}]
    steps += [{"id": f"c{n}", "type": "condition", "test": test} for n, test in enumerate(tests)]
    leaves = [{"type": "sequence", "children": steps}]
    return write(folder, leaves, {"blackboard": {"found": start}}, types=SENSE)


@pytest.mark.parametrize("test", ["bb.found > 50", "bb.found.hp > 50", "#bb.found > 1", "bb.found == 'orc'"])
def test_what_a_games_node_stores_is_no_nil_and_leads_on(tmp_path, test):
    assert explored(sensing(tmp_path, test, "self.guarding")) == []


def test_a_fault_behind_what_a_games_node_stores_is_found_as_a_guess(tmp_path):
    (finding,) = explored(sensing(tmp_path, "bb.found == 77 and error('seven')"))
    assert "`bb.found` = 77" in finding.message and "is guessed" in finding.message
    assert finding.scenario.steps[0].blackboard == {"found": 77}


@pytest.mark.parametrize(
    ("test", "start"), [("bb.found > 1", 5), ("bb.found = 3\nreturn bb.found > 1", None)]
)
def test_a_key_that_the_tree_sets_is_not_varied(tmp_path, test, start):
    path = sensing(tmp_path, test + " or error('varied')", start=start)
    assert explored(path) == []
