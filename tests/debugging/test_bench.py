import json

import pytest

from treewright.files import read_project
from treewright.project import Member
from treewright.scenarios.playing import Play
from treewright.scenarios.reading import parse_scenario
from treewright.scenarios.recording import scenario_from_ticks
from treewright.scenarios.writing import dump_scenario
from treewright.simulation import Simulation
from treewright.simulation.client import PreviewSession
from treewright.simulation.dry_run import DryRun

UNIT = {
    "fields": {
        "hp": {"type": "integer", "minimum": 0, "maximum": 100},
        "target": {"class": "Unit", "optional": True},
    },
    "methods": {"is_near": "boolean"},
}
OWNER = {
    "fields": UNIT["fields"]
    | {"armed": "boolean", "mood": {"enum": "moods"}, "bag": {"type": "string", "many": True},
       "speed": {"type": "number", "default": 4}},
    "methods": {"nearest": {"class": "Unit"}, "walk": {"params": ["speed"]}},
    "classes": {"Unit": UNIT},
}  # fmt: skip
HUNT = [
    {"id": "bite", "type": "bite", "precondition": "self.target and self.target.hp < params.weak"},
    {"id": "walk", "type": "self:walk", "args": {"speed": 3}},
]


@pytest.fixture
def game(tmp_path):
    def write(children=HUNT, kind="selector", **more):
        project = {"format": "treewright-project/1", "owner": OWNER, "enums": {"moods": ["calm", "angry"]}}
        project |= {"types": {"bite": {"kind": "action"}}, "events": ["hit"]} | more
        tree = {"format": "treewright/1", "params": {"weak": {"type": "number", "default": 20}}}
        tree |= {"blackboard": {"hits": 0}, "handlers": {"hit": "bb.hits = bb.hits + 1"}}
        tree["root"] = {"id": "top", "type": kind, "children": children}
        (tmp_path / "treewright.json").write_text(json.dumps(project), encoding="utf-8")
        (tmp_path / "wolf.bt.json").write_text(json.dumps(tree), encoding="utf-8")
        return tmp_path / "wolf.bt.json"

    return write


def on_bench(path):
    run = Simulation(path, world=lambda stage: DryRun(stage, path, bench=True))
    run.world.step_seconds = 0.5
    return run


def statuses(run, count):
    return [run.step() or run.world.summary()["status"] for _ in range(count)]


def test_every_declared_member_starts_with_a_value_that_fits(game):
    reads = "self.hp, self.mood, #self.bag, self.speed, self.target.target.hp, self:nearest().hp"
    run = on_bench(game([{"type": "action", "update": f"bb.got = {{ {reads}, self.target:is_near() }}"}]))
    run.step()
    assert run.errors == []
    assert run.world.summary()["blackboard"]["got"] == [50, "calm", 0, 4, 50, 50, False]
    assert "self.target:is_near()" in [text for _, text in run.logs]
    assert not next(offer for offer in run.world.offers if offer.key == "armed").used


def test_a_scenario_from_elsewhere_keeps_its_blanks(game):
    steps = [{"expect": {"check": "self.hp == 0 and self.mood == nil"}}]
    path = game([{"type": "condition", "test": "self.hp > 0 and self.mood"}])
    assert Play(parse_scenario(json.dumps({"tree": path.name, "steps": steps})), path).failures() == []


def test_an_object_that_comes_back_has_the_fields_it_was_given(game):
    world = on_bench(game()).world
    world.apply({"owner": {"target.hp": 7, "target": None}})
    assert world.owner["target"] is None
    world.apply({"owner": {"target": {}}})
    assert world.owner["target"]["hp"] == 7


@pytest.mark.parametrize(("kind", "result"), [("bite", "failure"), ("self:walk", False)])
def test_an_action_takes_its_time_at_each_entry(game, kind, result):
    run = on_bench(game([{"type": kind}]))
    run.world.set_outcome(kind, {"result": result, "after_seconds": 1})
    assert statuses(run, 6) == ["running", "running", "failure"] * 2


def test_a_node_file_runs_until_an_outcome_takes_its_place(game, tmp_path):
    (tmp_path / "howl.lua").write_text("return { behavior = function(self) return self.armed end }")
    run = on_bench(game([{"type": "howl"}], nodes=["howl.lua"]))
    assert statuses(run, 1) == ["failure"]
    assert next(offer for offer in run.world.offers if offer.key == "armed").used
    run.world.set_outcome("howl", "running")
    assert statuses(run, 1) == ["running"]
    run.world.set_outcome("howl", "own")
    assert statuses(run, 1) == ["failure"]


def test_a_played_row_outlasts_reset(game, tmp_path):
    (tmp_path / "m.csv").write_text("id,tree,weak\nrat,wolf.bt.json,77\n")
    with PreviewSession(game(rosters={"monsters": {"file": "m.csv"}})) as session:
        session.send("input", kind="row", name="monsters/rat")
        session.wait_for("dry", params={"weak": 77})
        session.poll()
        session.send("reset", bench={"owner": {"hp": 3}})
        session.wait_for("world")
        after = session.wait_for("dry")
    assert (after["params"], after["fields"]["hp"]) == ({"weak": 77}, 3)


def bench_of(desk):
    page = desk.start().preview.bench
    desk.until(lambda: page.inputs and desk.runner.bench.present)
    return page


def test_a_recorded_scenario_replays_what_was_done_on_the_bench(desk, game):
    path = game()
    page = bench_of(desk.open(path))
    desk.step(2)
    page.inputs["owner", "target.hp"].slider.setValue(30)
    bite = page.inputs["outcomes", "bite"]
    bite.choice.combo.activated.emit(bite.choice.combo.findText("Fails after"))
    desk.enter(bite.seconds.line, "0.2")
    desk.step(2)
    desk.enter(page.inputs["params", "weak"].number.line, "40")
    page.events["hit"].click()
    assert desk.step(6).marks.statuses["bite"] == "running"
    assert desk.step().marks.statuses["bite"] == "failure"
    heard = []
    desk.session.heard.connect(lambda it: heard.append(it) if it["type"] == "recorded" else None)
    desk.session.send("recorded")
    desk.until(lambda: heard)
    text = dump_scenario(
        scenario_from_ticks(
            desk.session.history.ticks(desk.session.agent, 1, 11),
            "hunt",
            desk.session.agent,
            heard[0],
        )
    )
    assert Play(parse_scenario(text), path).failures() == []
    assert Play(parse_scenario(text.replace("0.2", "0.1")), path).failures() != []


def test_values_outlast_the_run_and_presets_are_edits_of_the_project(desk, game, tmp_path):
    page = bench_of(desk.open(game()))
    bench, workspace = desk.runner.bench, desk.runner.workspace
    page.inputs["owner", "target.hp"].slider.setValue(5)
    desk.runner.stop()
    bench.chosen, bench.present = {}, {}
    page = bench_of(desk)
    assert desk.step().marks.statuses["bite"] == "success"
    bench.save_preset("Weak prey")
    assert workspace.project_file.modified
    desk.await_message("state", lambda: page.presets.activated.emit(0))
    assert page.inputs["owner", "target.hp"].value == 50
    desk.await_message("state", lambda: page.presets.activated.emit(1))
    assert page.inputs["owner", "target.hp"].value == 5
    desk.command("file.save_all")
    assert read_project(tmp_path)[0].presets == {"Weak prey": {"owner": {"target.hp": 5}}}


def test_internal_members_are_offered_only_if_the_tree_names_them(game, tmp_path):
    source = (
        "---@class Wolf\n---@field hp number\n---@field _a number\n---@field _b number\nlocal Wolf = {}\n"
    )
    (tmp_path / "wolf.lua").write_text(source + "function Wolf.new() end\nfunction Wolf:howl() end\n")
    path = game([{"type": "condition", "test": "self._b"}], owner={"class": "Wolf"}, annotations=["wolf.lua"])
    offers = on_bench(path).world.offers
    assert {it.key for it in offers if it.part in ("owner", "outcomes")} == {"hp", "_b", "self:howl"}


def test_a_value_that_no_longer_fits_goes_back_to_the_default(desk, game):
    bench_of(desk.open(game()))
    bench = desk.runner.bench
    for key, value in {"mood": "angry", "hp": 90, "armed": True, "speed": 2, "target": None}.items():
        bench.set("owner", key, value)
    with desk.runner.workspace.edit_project("Edit") as project:
        project.enums["moods"] = ("calm",)
        project.owner.fields |= {"hp": Member("integer", minimum=0, maximum=10), "armed": Member("string")}
    desk.runner.send_edits()
    desk.until(lambda: bench.present["owner"]["hp"] == 5)
    assert bench.chosen["owner"] == {"speed": 2, "target": None}
    assert [bench.present["owner"][key] for key in ("mood", "armed", "speed")] == ["calm", "", 2]


def test_a_renamed_tree_keeps_its_values(desk, game):
    path = game()
    bench_of(desk.open(path))
    desk.runner.bench.set("params", "weak", 33)
    desk.runner.stop()
    desk.runner.workspace.move_tree(path, path.with_name("fox.bt.json"))
    bench_of(desk)
    assert desk.runner.bench.chosen["params"] == {"weak": 33}
