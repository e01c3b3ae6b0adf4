"""Scenario files, what they can give and expect, and `treewright test`."""

import json
from xml.etree import ElementTree

import pytest

from tests.checkout import STORED, blocks
from tests.engine.making import action, write_json, write_project, write_tree
from treewright import TreeError
from treewright.files.starter import create_project
from treewright.scenarios import dump_scenario, find_scenarios, parse_scenario, read_scenario, save_scenario
from treewright.scenarios.playing import Play
from treewright.worlds.info import world_info
from treewright_editor.cli import main

FIXTURE = STORED / "scenario-1.scenario.json"
SAMPLES = [path for name in ("arena", "soccer") for path in find_scenarios(world_info(name).sample)]


@pytest.fixture
def project(tmp_path):
    write_project(tmp_path, types={"roam": {"kind": "action"}})
    flee = [
        "request('cry', { hp = self.hp, loud = true })",
        "request('run')",
        "bb.fled = self:run_to('home', 2)",
    ]
    branches = [
        action(flee, "flee", precondition="self.hp < 20"),
        {
            "id": "heard",
            "type": "on_event",
            "args": {"event": "noise", "into": "noise"},
            "children": [action("return", "look")],
        },
        {"id": "roam", "type": "roam"},
    ]
    write_tree(tmp_path, {"id": "root", "type": "selector", "children": branches})
    return tmp_path


def scenario(*steps, **keys):
    start = {"tree": "tree.bt.json", "owner": {"hp": 100}, "outcomes": {"roam": "running"}}
    return {"format": "treewright-scenario/1", **start, **keys, "steps": steps}


def play(folder, *steps, **keys):
    return Play(parse_scenario(json.dumps(scenario(*steps, **keys))), folder / "a.scenario.json")


@pytest.mark.parametrize(
    ("key", "met", "missed", "words"),
    [
        ("runs", "Flee", "look", '"look" should run; what ran: "Flee"'),
        ("skips", ["roam", "look"], "flee", "should not run"),
        ("results", {"roam": "aborted"}, {"flee": "failure"}, "it gave: success"),
        ("running", [], "roam", "should still be running"),
        ("requests", ["cry", "run"], ["run", "cry"], '"cry" after "run"'),
        ("requests", {"name": "cry", "data": {"hp": 5.0}}, {"name": "cry", "data": {"loud": 1}}, '"hp": 5'),
        ("no_requests", "laugh", "run", 'no request "run"'),
        (
            "calls",
            {"name": "run_to", "args": ["home", 2]},
            {"name": "run_to", "args": ["home"]},
            '["home", 2]',
        ),
        ("status", "success", "running", "it gave: success"),
        ("blackboard", {"fled": "far", "noise": None}, {"fled": None}, 'should be null, but is "far"'),
        ("check", "self.hp == 5 and now > 0.15", "bb.noise", "should be true: bb.noise"),
    ],
)
def test_each_expectation_can_hold_and_can_fail(project, key, met, missed, words):
    def failures(wanted):
        hurt = {"tick": 2, "owner": {"hp": 5}, "outcomes": {"self:run_to": "far"}}
        return play(project, hurt | {"expect": {"runs": "root", key: wanted}}).failures()

    assert failures(met) == []
    [failure] = failures(missed)
    assert failure.startswith("step 1 (tick 2): ")
    assert words in failure


def test_delayed_events_forced_results_scripts_and_overlapping_steps(project):
    steps = [
        {"tick": 1, "until": 9, "expect": {"skips": "flee", "runs": "look"}},
        {
            "tick": 1,
            "until": 3,
            "events": [{"name": "noise", "data": 7, "delay": 4}],
            "expect": {"skips": "look"},
        },
        {"expect": {"runs": "look", "blackboard": {"noise": 7}}},
        {"force": {"node": "flee", "status": "success"}, "expect": {"status": "success"}},
        {"expect": {"running": "roam"}},
        {"lua": "send('noise', now)", "expect": {"blackboard": {"noise": 6}}},
        {
            "until": 9,
            "force": {"node": "roam", "status": "failure", "hold": True},
            "expect": {"status": "failure"},
        },
        {"force": "roam", "expect": {"running": "roam"}},
    ]
    assert play(project, *steps, dt=1).failures() == []


def test_a_leaf_that_is_stood_in_for_keeps_its_precondition_and_is_not_covered(project):
    calm = {"expect": {"skips": "flee"}}
    hurt = {"owner": {"hp": 1}, "expect": {"running": "Flee", "no_requests": "cry"}}
    played = play(project, calm, hurt, outcomes={"node:Flee": "running"})
    assert played.failures() == []
    assert played.covered == {project / "tree.bt.json": {"root", "roam"}}


def test_a_subtrees_nodes_are_told_apart_by_use_and_params_arrive(tmp_path):
    params = {"cry": {"type": "string", "default": "ow"}}
    write_tree(tmp_path, action("request(params.cry)"), "inner", params=params)
    uses = [{"id": name, "type": "subtree", "tree": "inner.bt.json"} for name in ("first", "second")]
    write_tree(tmp_path, {"type": "selector", "children": uses})
    assert (
        play(tmp_path, {"expect": {"runs": "first/act", "skips": "second/act"}}, outcomes={}).failures() == []
    )
    alone = {"tree": "./inner.bt.json", "params": {"cry": "ha"}, "outcomes": {}}
    assert play(tmp_path, {"expect": {"requests": "ha"}}, **alone).failures() == []


OK = {"expect": {"runs": "root"}}


@pytest.mark.parametrize(
    ("step", "keys", "words"),
    [
        ({"expect": {"skips": "flea"}}, {}, r'steps.1: error: .* no node "flea"; did you mean "[Ff]lee"'),
        ({"expect": {"run": "flee"}}, {}, 'steps.1.expect.run: .* did you mean "runs"'),
        ({"tick": 1}, {}, "tests nothing"),
        (OK | {"tick": 0}, {}, "whole number from 1"),
        (OK | {"tick": 5, "until": 2}, {}, "before tick 5"),
        (OK | {"events": [{"data": 1}]}, {}, 'events.1: error: "name" is missing'),
        (OK | {"events": [3]}, {}, "should be an object"),
        (OK | {"owner": {"hpp": 1}}, {}, 'did you mean "hp"'),
        (OK | {"outcomes": {"self:runto": 1}}, {}, 'did you mean "run_to"'),
        (OK | {"outcomes": {"rome": "success"}}, {}, "neither an unbound type"),
        (OK | {"outcomes": {"node:root": "success"}}, {}, "no leaf"),
        (OK | {"outcomes": {"roam": "maybe"}}, {}, "one of success"),
        (OK | {"lua": "bb.x ="}, {}, "steps.1: error: lua:1"),
        (OK | {"inputs": ["press"]}, {}, "project's world"),
        (OK, {"tree": "tre.bt.json"}, 'did you mean "tree.bt.json"'),
        (OK, {"tree": None}, 'name the "tree"'),
        (OK, {"format": "treewright-scenario/2"}, "newer"),
        (OK, {"format": "treewright/1"}, "not a scenario"),
    ],
)
def test_mistakes_are_named(project, step, keys, words):
    with pytest.raises(TreeError, match=words):
        play(project, step, **keys).failures()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_stored_format_is_read_by_its_byte_order_mark_and_written_back_alike(tmp_path, encoding):
    text = FIXTURE.read_text(encoding="utf-8")
    (tmp_path / "场景.json").write_bytes(f"// 注释\n{text}".replace("\n", "\r\n").encode(encoding))
    read = read_scenario(tmp_path / "场景.json")
    assert (read.steps[0].note, read.steps[0].expect.skips) == ("守卫", ("Listen",))
    assert dump_scenario(read) == text


def test_a_tree_is_not_overwritten_with_a_scenario(project):
    with pytest.raises(TreeError, match="not overwritten"):
        save_scenario(read_scenario(FIXTURE), project / "tree.bt.json")


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_the_samples_scenarios_pass(path):
    assert Play(read_scenario(path), path).failures() == []


def test_the_manuals_scenario_prints_what_it_says(tmp_path, capsys):
    create_project(tmp_path)
    (tmp_path / "noise.scenario.json").write_text(blocks("scenarios.md", "json")[0], encoding="utf-8")
    assert main(["test", str(tmp_path), "--coverage", "--min-coverage", "100"]) == 0
    assert capsys.readouterr().out == blocks("scenarios.md", "text")[0]


def test_trees_that_no_scenario_runs_count_against_coverage(project, capsys):
    write_json(project / "a.scenario.json", scenario(OK))
    write_tree(project, action("return"), "unused")
    assert main(["test", str(project), "--coverage", "--min-coverage", "34"]) == 1
    out = capsys.readouterr().out
    assert "never ran: Flee (flee), on_event (heard), Look (look)" in out
    assert "2 of 6 nodes (33%)" in out


def test_junit_holds_every_outcome_and_no_scenario_stops_the_next(project):
    write_json(project / "1.scenario.json", scenario(OK | {"lua": "bb.x = ('x'):rep(2^30)"}))
    write_json(project / "2.scenario.json", scenario(OK, name="<好> & \0"))
    write_json(project / "3.scenario.json", scenario({"expect": {"runs": "flee"}}))
    write_json(project / "4.scenario.json", scenario(OK, owner={}))
    (project / "5.scenario.json").write_text("{", encoding="utf-8")
    assert main(["test", str(project), "--junit", str(project / "out/junit.xml")]) == 1
    suite = ElementTree.parse(project / "out/junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["5", "2", "2"]
    cases = suite.findall("testcase")
    assert [[it.tag for it in case] for case in cases] == [["error"], [], ["failure"], ["failure"], ["error"]]
    assert "512 MB" in cases[0][0].text
    assert cases[1].get("name") == "<好> & \ufffd"
    assert "precondition:1: attempt to compare" in cases[3][0].text


def test_a_folder_without_scenarios_is_no_pass(project, capsys):
    assert main(["test", str(project)]) == 1
    assert "no scenarios" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Back off", 'the node "Back off" is disabled in tree.bt.json'),
        ("step", 'is under "Back off", which is disabled'),
        ("not", 'the child of the node "not" is disabled'),
    ],
)
def test_a_disabled_node_is_called_disabled(tmp_path, name, words):
    write_project(tmp_path)
    off = {"id": "off", "name": "Back off", "type": "sequence", "disabled": True}
    above = {"id": "not", "type": "invert", "children": [off | {"children": [action("return", "step")]}]}
    write_tree(tmp_path, {"id": "root", "type": "selector", "children": [above, action("return", "idle")]})
    with pytest.raises(TreeError, match=words):
        play(tmp_path, {"expect": {"runs": name}}, outcomes={}).failures()
