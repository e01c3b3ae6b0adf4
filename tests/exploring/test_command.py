import copy
import json
import threading
from xml.etree import ElementTree

import psutil
import pytest

from treewright.exploring.guarded import Hunt
from treewright.files import Library
from treewright_editor.cli.main import main

HP = {"hp": {"type": "integer", "minimum": 0, "maximum": 100}}
FAULTY = "if self.hp == 7 then error('ouch') end"
FEW = ["--runs", "60"]


def leaf(update, id="hit"):
    return {"id": id, "type": "action", "name": id.title(), "update": update}


def project(folder, trees, **keys):
    folder.mkdir(exist_ok=True)
    settings = {"format": "treewright-project/1", "owner": {"fields": HP}, **keys}
    (folder / "treewright.json").write_text(json.dumps(settings))
    for name, tree in trees.items():
        tree = tree if "root" in tree or "base" in tree else {"root": tree}
        (folder / f"{name}.bt.json").write_text(json.dumps({"format": "treewright/1", **tree}))
    return folder


@pytest.fixture
def explore(capsys):
    def run(*words):
        capsys.readouterr()
        status = main(["explore", *map(str, words), "--json", *FEW])
        return status, json.loads(capsys.readouterr().out)

    return run


def places(findings):
    return [(each["kind"], each["tree"], each["id"]) for each in findings]


def test_a_scenario_outside_the_project_fails_until_the_tree_is_mended(tmp_path, explore):
    game, out = project(tmp_path / "game", {"orc": leaf(FAULTY)}), tmp_path / "out"
    status, result = explore(game, "-o", out)
    assert (status, places(result["findings"])) == (1, [("error", "orc.bt.json", "hit")])
    assert [each["scenario"] for each in result["findings"]] == list(map(str, out.iterdir()))
    assert main(["test", str(out)]) == 1
    project(game, {"orc": leaf("return self.hp >= 0")})
    assert main(["test", str(out)]) == 0


def test_a_broken_tree_stops_no_other_and_junit_tells_them_apart(tmp_path, explore):
    trees = {"broken": leaf("if then"), "faulty": leaf(FAULTY), "sound": leaf("return true")}
    game, junit = project(tmp_path, trees), tmp_path / "report.xml"
    status, result = explore(game, "--junit", junit, "--jobs", 1)
    assert (status, result["findings"][0]["scenario"]) == (1, None)
    cases = ElementTree.parse(junit).iter("testcase")
    assert {it.get("name").split("/")[-1]: [child.tag for child in it] for it in cases} == {
        "broken.bt.json": ["error"],
        "faulty.bt.json": ["failure"],
        "sound.bt.json": [],
    }
    assert explore(game, "--jobs", 2) == (status, result)


def test_junit_replaces_only_its_own_kind(tmp_path):
    tree = project(tmp_path, {"orc": leaf(FAULTY)}) / "orc.bt.json"
    before = tree.read_bytes()
    assert main(["explore", str(tree), "--junit", str(tree)]) == 1
    assert tree.read_bytes() == before


def test_a_dismissed_finding_does_not_fail(tmp_path, explore):
    dismissed = {f"error:hit:{FAULTY}": "never 7", "stuck:gone": "old"}
    status, result = explore(project(tmp_path, {"orc": {"root": leaf(FAULTY), "dismissed": dismissed}}))
    assert (status, result["findings"]) == (0, [])
    assert [each["reason"] for each in result["dismissed"]] == ["never 7"]
    assert [each["field"] for each in result["problems"]] == ["dismissed.stuck:gone"]


def test_a_subtree_is_explored_through_the_trees_that_use_it(tmp_path, explore):
    def user(fast):
        call = {"id": "call", "type": "subtree", "tree": "step.bt.json", "args": {"fast": fast}}
        return {"id": "top", "type": "sequence", "children": [leaf("bb.count = 1", "prepare"), call]}

    run = leaf("return true", "run") | {"precondition": "params.fast"}
    step = {
        "params": {"fast": {"type": "boolean", "default": False}},
        "root": {"id": "pick", "type": "selector", "children": [run, leaf("bb.count = bb.count + 1")]},
    }
    status, result = explore(project(tmp_path, {"fast": user(True), "slow": user(False), "step": step}))
    assert status == 0
    assert "run" not in [each["id"] for each in result["findings"]]
    assert len(result["runs"]) == 2


def test_lone_trees_in_subfolders_tell_a_fault_once(tmp_path, explore):
    (tmp_path / "parts").mkdir()
    call = {"id": "call", "type": "subtree", "tree": "parts/step.bt.json"}
    project(tmp_path, {"top": call, "parts/step": leaf(FAULTY)})
    (tmp_path / "treewright.json").unlink()
    assert places(explore(tmp_path)[1]["findings"]) == [("error", "parts/step.bt.json", "hit")]


def test_a_required_parameter_is_never_nil(tmp_path, explore):
    trees = {
        kind: {"params": {"size": {"type": kind}}, "root": leaf("return params.size > 0")}
        for kind in ("number", "any")
    }
    status, result = explore(project(tmp_path, trees))
    assert (status, result["findings"], len(result["runs"])) == (0, [], 1)
    assert [(it["severity"], it["field"]) for it in result["problems"]] == [("warning", "params.size")]


def test_a_roster_gives_its_rows_parameters(tmp_path, explore):
    tree = {
        "params": {"size": {"type": "integer", "default": 1}},
        "root": leaf("assert(params.size ~= 0, 'empty')"),
    }
    game = project(tmp_path, {"orc": tree}, rosters={"monsters": {"file": "monsters.csv"}})
    (game / "monsters.csv").write_text("id,tree,size\n1,orc,3\n2,orc,0\n")
    assert explore(game / "orc.bt.json")[0] == 0
    status, result = explore(game / "monsters.csv")
    assert (status, [each["row"] for each in result["findings"]]) == (1, ["monsters/2"])


def test_an_endless_loop_is_a_finding_at_its_node_and_stops_no_other_tree(tmp_path, explore):
    game = project(tmp_path, {"a": leaf("while self.hp == 7 do end", "spin"), "b": leaf(FAULTY)})
    status, result = explore(game, "--jobs", 1, "-o", game)
    assert places(result["findings"]) == [("error", "a.bt.json", "spin"), ("error", "b.bt.json", "hit")]
    assert status == 1
    assert result["findings"][0]["message"].startswith("`self.hp` = 7: Spin had to be stopped")
    assert len(json.loads((game / "a-spin-error.scenario.json").read_text())["steps"]) == 1


def test_cancel_keeps_the_findings_of_unsaved_edits_and_leaves_no_child(tmp_path):
    path = project(tmp_path, {"orc": leaf("return true")}) / "orc.bt.json"
    library, cancel = Library(tmp_path), threading.Event()
    edited = copy.deepcopy(library.tree(path))
    edited.root.update = FAULTY
    library.stand_in(path, edited)
    hunt, children = Hunt(library, [path], runs=10**6), set(psutil.Process().children())
    edited.root.update = ""
    report = hunt.run(cancel, lambda made, _: made > 50 and cancel.set())
    assert report.cancelled and not report.problems
    assert [each.node_id for each in report.findings] == ["hit"]
    assert 50 < report.runs["orc.bt.json"] < 10**6
    assert set(psutil.Process().children()) <= children
