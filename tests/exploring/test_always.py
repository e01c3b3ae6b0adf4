import json

import pytest

from tests.checkout import STORED
from treewright import refactoring
from treewright.checks import check_bundle
from treewright.compiler import compile_bundle
from treewright.files import Library, bundle_from_json, bundle_to_json, dump_tree, read_tree
from treewright.merging.differences import diff_trees
from treewright.merging.trees import merge_trees
from treewright.model import Node, Tree
from treewright.project import LUA_VERSIONS, Project
from treewright.protocol.messages import edit_message
from treewright.scenarios.playing import Play
from treewright.scenarios.reading import read_scenario
from treewright.simulation import Simulation
from treewright.simulation.headless import run_headless
from treewright.simulation.preview import Preview
from treewright_editor.document import Workspace

COUNT = {"id": "count", "type": "action", "update": "bb.n = bb.n + 1; return RUNNING"}


@pytest.fixture
def write(tmp_path):
    def write(name="guard", root=COUNT, **keys):
        path = tmp_path / f"{name}.bt.json"
        body = {} if "base" in keys else {"blackboard": {"n": 0}, "root": root}
        path.write_text(json.dumps({"format": "treewright/1"} | body | keys))
        return path

    return write


def bundle_of(path):
    return Library.for_path(path).bundle(path)


def broken(path, ticks=6, lua=None):
    """The tick and the failure of each report."""
    reports = []
    run = Simulation(path, debug=True, lua=lua, on_error=lambda it: reports.append((run.frame, it)))
    run.step(ticks)
    return reports


@pytest.mark.parametrize("lua", LUA_VERSIONS)
def test_a_rule_is_reported_each_time_that_it_turns_false_and_the_agent_goes_on(write, lua):
    path = write(always=["bb.n > 0", "bb.n < 2 or bb.n == 4", "bb.n < 6 or bb.gone.hp > 0"])
    reports = broken(path, 7, lua)
    assert [(tick, it.field) for tick, it in reports] == [(2, "always.2"), (5, "always.2"), (6, "always.3")]
    false, raised = reports[0][1], reports[2][1]
    assert false.message == "guard: always.2: this should always be true: bb.n < 2 or bb.n == 4"
    assert (false.rule, false.file, false.id) == ("bb.n < 2 or bb.n == 4", "guard.bt.json", "")
    assert raised.message.startswith("guard: always.3:1: attempt to index")
    assert (raised.rule, raised.line) == ("", 1)


def test_a_broken_rule_aborts_nothing(write):
    run = Simulation(write(root=COUNT | {"on_exit": "bb.left = true"}, always=["false"]), debug=True)
    run.step(3)
    assert dict(run.actors[1].bb) == {"n": 3}
    assert [it.count for it in run.errors] == [1]


def test_a_rule_sees_parameters_events_and_time(write):
    root = COUNT | {"update": "bb.n = bb.n + 1; if bb.n == 2 then send('hit') end; return RUNNING"}
    rules = ["not event('hit')", "bb.n < params.most", "now > 0"]
    path = write(root=root, params={"most": {"type": "number", "default": 5}}, always=rules)
    assert [(tick, it.field) for tick, it in broken(path)] == [(3, "always.1"), (5, "always.2")]


def test_a_crowd_tests_the_rules_of_an_agent_that_could_sleep(write):
    run = Simulation(write(root={"type": "wait", "args": {"seconds": 99}}, always=["now < 30"]), debug=True)
    script = "local _, crowd, agent = ...; crowd:add(agent); for _ = 1, 40 do crowd:tick(1) end"
    run.sandbox.run(script, "crowd", None, run.crowd(), run.actors[1].lua)
    assert [it.rule for it in run.errors] == ["now < 30"]


def test_a_reset_agent_is_reported_anew(write):
    run = Simulation(write(always=["false"]), debug=True)
    run.step()
    run.actors[1].agent.reset()
    run.step()
    assert run.errors[0].count == 2


def _use(name, **args):
    limited = {"id": f"use-{name}", "type": "subtree", "tree": "inner.bt.json", "args": args}
    return limited | {"precondition": {"first": "bb.n < 3", "second": "true"}[name]}


@pytest.mark.parametrize(
    ("first", "second", "ticks"),
    [(5, 5, [5]), (4, 6, [6]), (2, 6, [2, 6]), (4, {"lua": "2 + 3"}, [5]), (9, 1, [4])],
)
def test_a_subtree_s_rule_has_the_parameters_of_the_use_that_runs(write, first, second, ticks):
    write("inner", params={"most": {"type": "number", "default": 0}}, always=["bb.n < params.most"])
    path = write(
        root={"type": "selector", "children": [_use("first", most=first), _use("second", most=second)]}
    )
    assert [(tick, it.file) for tick, it in broken(path)] == [(tick, "inner.bt.json") for tick in ticks]


def test_a_subtree_s_rule_holds_after_it_has_been_left(write):
    write(
        "inner", root=COUNT | {"on_enter": "bb.busy = true"}, always=["bb.n < 3 or not bb.busy or now < 0.5"]
    )
    path = write(root={"type": "selector", "children": [_use("first"), {"type": "action"}]})
    [(_, failure)] = broken(path, 60)
    assert failure.time == pytest.approx(0.5, abs=0.11)
    assert failure.message.startswith("guard > inner: always.1: ")


def test_a_release_is_the_same_without_the_rules(write):
    plain = compile_bundle(bundle_of(write())).source
    assert compile_bundle(bundle_of(write(always=["bb.n < params.most"]))).source == plain


def test_the_json_export_has_the_rules_but_no_dismissals(write):
    bundle = bundle_of(write(always=["bb.n < 3"], dismissed={"stuck:count": "It never ends."}))
    tree = bundle_from_json(bundle_to_json(bundle)).trees["guard.bt.json"]
    assert (tree.always, tree.dismissed) == (["bb.n < 3"], {})


def test_a_variant_inherits_rules_or_replaces_them_and_adds_to_dismissals(write):
    write(always=["bb.n < 2"], dismissed={"stuck:count": "It never ends."})
    assert [tick for tick, _ in broken(write("same", base="guard.bt.json"))] == [2]
    path = write("other", base="guard.bt.json", always=["bb.n < 4"], dismissed={"flip:count": "Meant."})
    assert [tick for tick, _ in broken(path)] == [4]
    assert list(bundle_of(path).trees["other.bt.json"].dismissed) == ["stuck:count", "flip:count"]


@pytest.mark.parametrize(
    ("rule", "words", "is_error"),
    [
        ("bb.n >", "Lua syntax", True),
        ("bb.n = 1; return true", "may only read; with bb.n", True),
        ("random() < 2", "may only read; with random()", True),
        (7, 'item 2 of "always" should be a Lua expression', True),
        ("slef.hp > 0", 'did you mean "self"', False),
        ("args.x", '"args"', False),
        ("FAILURE", "FAILURE is text", False),
    ],
)
def test_rules_are_checked(write, rule, words, is_error):
    [problem] = check_bundle(bundle_of(write(always=["true", rule])))
    assert words in problem.message
    assert (problem.field, problem.is_error) == ("always" if rule == 7 else "always.2", is_error)


def test_a_scenario_fails_at_that_tick(write, tmp_path):
    write(always=["bb.n < 3"])
    path = tmp_path / "guard.scenario.json"
    steps = [{"tick": 5, "expect": {"status": "running"}}]
    path.write_text(json.dumps({"format": "treewright-scenario/1", "tree": "guard.bt.json", "steps": steps}))
    failures = Play(read_scenario(path), path).failures()
    assert failures == ["tick 3: guard: always.1: this should always be true: bb.n < 3"]


def test_a_run_with_no_window_reports_it(write):
    outcome = run_headless(write(always=["bb.n < 3"]), 1, 0, lambda *_: None)
    assert [it.rule for it in outcome.errors] == ["bb.n < 3"]


@pytest.mark.parametrize("watched", [[], [1]])
def test_the_preview_pauses_once_on_that_tick(write, watched):
    path = write(always=["bb.n < 3"])
    preview = Preview(path, 0, edit_message(0, {}, None))
    preview.obey([{"type": "watch", "agents": watched}])

    def step():
        preview.take_output()
        preview.obey([{"type": "step", "count": 10}])
        while preview.idle_seconds() == 0:
            preview.advance()
        said = map(json.loads, preview.take_output().splitlines())
        return [(it["type"], it["frame"], it.get("rule")) for it in said if it["type"] in ("error", "state")]

    assert step() == [("error", 3, "bb.n < 3"), ("state", 3, None)]
    assert step() == [("state", 13, None)]


def test_the_stored_file_opens_whole():
    path = STORED / "rules-1.bt.json"
    tree, problems = read_tree(path)
    assert (tree.always, problems) == (["bb.ammo >= 0", "local full = 6\nreturn bb.ammo <= full"], [])
    assert tree.dismissed == {"stuck:aim": "Only the game ends it."}
    assert dump_tree(tree) == path.read_text("utf-8")


def _with_rules(letters):
    return Tree(Node("top", "action"), always=[f"bb.{letter}" for letter in letters])


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [("abc", "abd", "abcd"), ("xb", "ay", "xy"), ("b", "a", ""), ("xb", "yb", None), ("b", "yb", None)],
)
def test_rules_merge_unless_both_sides_changed_the_same_one(ours, theirs, merged):
    tree = merge_trees(*map(_with_rules, ("ab", ours, theirs)))
    assert len(tree.conflicts) == (merged is None)
    assert tree.always == _with_rules(ours if merged is None else merged).always


def test_dismissals_merge_by_key_and_a_diff_shows_both():
    base, ours, theirs = _with_rules("a"), _with_rules("ab"), _with_rules("a")
    ours.dismissed, theirs.dismissed = {"stuck:top": "Meant."}, {"flip:top": "Meant."}
    merged = merge_trees(base, ours, theirs)
    assert (merged.dismissed, merged.conflicts) == (ours.dismissed | theirs.dismissed, [])
    fields = {it.field for it in diff_trees(base, merged)}
    assert fields == {("always",), ("dismissed", "stuck:top"), ("dismissed", "flip:top")}


def test_searches_and_renames_reach_rules():
    sources = refactoring.Sources({"guard.bt.json": _with_rules("ab")}, Project())
    assert [it.field for it in refactoring.uses_of_key(sources, "b")] == ["always.2"]
    assert [it.field for it in refactoring.search(sources, "bb.a")] == ["always.1"]
    changes = refactoring.rename_key(sources, "b", "c")
    assert changes.files == {"guard.bt.json": {refactoring.TREE: {"always": ["bb.a", "bb.c"]}}}


def test_inlining_a_subtree_brings_its_rules(write):
    write("inner", params={"most": {"type": "number", "default": 0}}, always=["true", "bb.n < params.most"])
    path = write(root=_use("first", most=4), always=["true"])
    workspace = Workspace()
    workspace.open(path)
    document = workspace.current
    workspace.inline_subtree(document, "use-first")
    assert document.tree.always == ["true", "bb.n < 4"]
