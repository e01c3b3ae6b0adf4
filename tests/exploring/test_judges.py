"""`stuck`, `flip` and `unreached`: what is reported, and the ordinary trees that are not."""

import pytest

from tests.debugging.runs import action, node, write_tree
from tests.files.making import write
from treewright.exploring.explorer import explore
from treewright.files import Library

PROJECT = {
    "format": "treewright-project/1",
    "owner": {
        "fields": {"gap": {"type": "integer", "minimum": 0, "maximum": 1000}, "ready": {"type": "boolean"}},
        "methods": {"at": {"params": {"place": {"type": "string"}}, "type": "boolean"}},
    },
    "types": {"walk": {"kind": "action"}},
}


@pytest.fixture
def findings(tmp_path):
    write(tmp_path / "treewright.json", PROJECT)

    def found(root, runs=150, **rest):
        path = write_tree(tmp_path / "mind.bt.json", root, **rest)
        return explore(Library.for_path(path), path, runs=runs)

    return found


def places(findings):
    return [(it.kind, it.node_id) for it in findings]


def wait(name, seconds):
    return node(name, "wait", args={"seconds": seconds})


def arrow(source, target, **rest):
    return {"from": source, "to": target, **rest}


def machine(*states, arrows):
    return node("top", "state_machine", *states, transitions=arrows)


def stunned(state, *ways_out):
    arrows = [arrow("idle", "stunned", event="hit"), *(arrow("stunned", "idle", **it) for it in ways_out)]
    return machine(action("idle"), state, arrows=arrows)


def event(name, child):
    return node(name, "on_event", child, args={"event": name})


STUNS = [
    action("stunned"),
    action("stunned", "SUCCESS"),
    node("stunned", "sequence", wait("sway", 1), wait("reel", 1)),
]


@pytest.mark.parametrize("state", STUNS, ids=["running", "instant", "looping"])
def test_a_state_with_no_way_out_is_stuck(findings, state):
    [found] = findings(stunned(state))
    assert (found.kind, found.node_id) == ("stuck", "stunned")
    assert [it["name"] for step in found.scenario.steps for it in step.events] == ["hit"]


def test_a_state_that_the_starting_values_happen_to_lead_to_is_stuck(findings):
    root = machine(action("idle"), action("flee"), arrows=[arrow("idle", "flee", when="self.gap < 35")])
    assert places(findings(root)) == [("stuck", "flee")]


def test_only_the_topmost_node_of_a_branch_is_stuck(findings):
    root = node("top", "selector", event("hit", node("daze", "sequence", action("reel"))), action("idle"))
    assert places(findings(root)) == [("stuck", "hit")]


def test_a_transition_to_itself_is_no_way_out(findings):
    root = stunned(action("stunned"))
    root["transitions"].append(arrow("stunned", "stunned", event="hit"))
    assert places(findings(root)) == [("stuck", "stunned")]


COUNT = "state.n = (state.n or 0) + 1 return state.n > 600 and SUCCESS or RUNNING"
SLOW = node("stunned", "sequence", *(wait(f"w{number}", 5000) for number in range(3)))


@pytest.mark.parametrize(
    "root",
    [
        stunned(SLOW, {"on": "success"}),
        stunned(node("stunned", "action", update=COUNT), {"on": "success"}),
        stunned(action("stunned"), {"when": "self.gap == 777 and self.ready", "event": "cure"}),
        stunned(action("stunned", "SUCCESS"), {"event": "cure"}),
    ],
    ids=["hours", "ticks", "narrow", "instant"],
)
def test_a_hard_way_out_is_a_way_out(findings, root):
    assert places(findings(root)) == []


@pytest.mark.parametrize(
    "root",
    [
        node("top", "sequence", wait("rise", 30), node("round", "repeat", wait("step", 1))),
        node("top", "sequence", node("awake", "condition", test="self.gap > 500"), action("live")),
        node("top", "random_selector", action("sit"), action("stand")),
        machine(wait("rise", 2), action("live"), arrows=[arrow("rise", "live", on="success")]),
    ],
    ids=["after a wait", "once it may start", "by chance", "in a state"],
)
def test_where_the_tree_first_settles_is_not_stuck(findings, root):
    assert places(findings(root)) == []


def test_only_the_topmost_enabled_node_is_unreached(findings):
    never = node("never", "sequence", action("inner"), precondition="self.gap > 1000")
    [found] = findings(node("top", "selector", never, action("off", disabled=True), action("idle")))
    assert (found.kind, found.node_id) == ("unreached", "never")
    assert found.message == "Never was not reached in 150 runs"


def test_a_subtrees_node_is_reached_if_any_use_reaches_it(findings, tmp_path):
    inner = node("pick", "selector", wait("bold", 1) | {"precondition": "params.bold"}, wait("shy", 1))
    write_tree(tmp_path / "inner.bt.json", inner, params={"bold": {"type": "boolean", "default": False}})
    uses = [
        node(f"use{bold}", "subtree", tree="inner.bt.json", args={"bold": bold}) for bold in (True, False)
    ]
    assert places(findings(node("top", "sequence", *uses))) == []


def test_what_an_error_cuts_off_is_not_unreached_too(findings):
    root = node("top", "sequence", node("broken", "action", update="error('no')"), action("next"))
    assert places(findings(root)) == [("error", "broken")]


def leash(back):
    arrows = [arrow("chase", "home", when="self.gap > 400"), arrow("home", "chase", when=back)]
    return machine(action("chase"), action("home"), arrows=arrows)


def test_overlapping_transitions_flip(findings):
    [found] = findings(leash("self.gap < 403"))
    assert (found.kind, found.node_id) == ("flip", "chase")
    assert "between Chase and Home" in found.message
    assert [step.owner for step in found.scenario.steps if step.owner] in ([{"gap": 401}], [{"gap": 402}])


@pytest.mark.parametrize("result", ["RUNNING", "SUCCESS"])
def test_branches_that_undo_each_other_flip(findings, result):
    draw = action("draw", result, precondition="not bb.armed", on_enter="bb.armed = true")
    root = node("top", "selector", draw, action("sheathe", result, on_enter="bb.armed = false"))
    assert places(findings(root)) == [("flip", "draw")]


POSTS = [arrow("gate", "tower", when="self:at('gate')"), arrow("tower", "gate", when="self:at('tower')")]
PICK = node("pick", "action", update="bb.goal = 1")
ORDINARY = {
    "a leash with slack": leash("self.gap < 300"),
    "a patrol between posts": machine(action("gate"), action("tower"), arrows=POSTS),
    "a walk that the game ends": node(
        "top", "selector", node("go", "walk", precondition="bb.goal", on_exit="bb.goal = nil"), PICK
    ),
    "a random choice": node("top", "random_selector", action("a", "SUCCESS"), action("b", "SUCCESS")),
    "firing and reloading": node(
        "top",
        "selector",
        action("fire", "SUCCESS", precondition="(bb.shots or 0) > 0", on_enter="bb.shots = bb.shots - 1"),
        action("reload", "SUCCESS", on_enter="bb.shots = 3"),
    ),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_loop_is_no_finding(findings, name):
    assert places(findings(ORDINARY[name])) == []
