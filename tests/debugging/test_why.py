"""The sentences themselves, word for word."""

import pytest

from tests.debugging.runs import Run, action, node, write_tree
from treewright.debugging.why import explain_absence
from treewright.debugging.wording import sentence
from treewright.model import Node, Tree

GUARD = node(
    "guard",
    "selector",
    node("flee", "sequence", action("run"), action("hide"), precondition="self.hp < 20"),
    action("patrol"),
)


def with_hp(run, hp):
    return run.send("set", agent=1, scope="owner", key="hp", value=hp)


def test_an_ancestors_precondition_is_given_with_the_values_it_read(dry_run):
    run = with_hp(dry_run(GUARD), 64).step()
    assert run.why("run") == (
        "“Run” did not run because of the precondition of “Flee”: "
        "`self.hp < 20` was false with `self.hp = 64`."
    )
    assert run.why("patrol") == "“Patrol” started and is running."


def test_a_takeover_then_a_winning_sibling_and_the_past_stays_as_it_was(dry_run):
    run = with_hp(with_hp(dry_run(GUARD), 64).step(31), 5).step(2)
    because = ": `self.hp < 20` was true with `self.hp = 5`."
    assert run.why("patrol", 31) == "“Patrol” has been running for 1 s."
    assert run.why("patrol", 32) == "“Patrol” was aborted because “Flee” took over" + because
    assert run.why("patrol") == "“Patrol” did not run because “Flee” comes first and is running" + because
    assert run.why("hide") == "“Hide” did not run because “Flee” is still at the earlier step “Run”."


def test_a_cooldown_says_what_it_has_left(dry_run):
    run = dry_run(node("rest", "cooldown", action("bite", "SUCCESS"), args={"seconds": 1.5})).step(10)
    assert run.why("bite") == "“Bite” did not run because “Rest” had 1.2 s left to cool down."


def test_finding_out_runs_no_script_again(dry_run):
    counted = "bb.asked = bb.asked + 1\nreturn bb.asked > 99"
    run = dry_run(action("never", precondition=counted), blackboard={"asked": 0}).step(3)
    for _ in range(3):
        assert "`bb.asked = 3`" in run.why("never")
    assert run.step().track.blackboard == {"asked": 4}


def test_scores_are_compared(dry_run):
    root = node("pick", "utility", action("eat", score="bb.hunger"), action("nap", score="0.5"))
    run = dry_run(root, blackboard={"hunger": 0.25}).step()
    assert run.why("eat").startswith("“Eat” did not run because “Nap” outscored it, 0.5 to 0.25")


def test_states_and_their_transitions(dry_run):
    transitions = [
        {"from": "idle", "to": "hunt", "event": "noise"},
        {"from": "hunt", "to": "idle", "when": "bb.lost > 2"},
    ]
    root = node("mood", "state_machine", action("idle"), action("hunt"), transitions=transitions)
    run = dry_run(root, blackboard={"lost": 1}).step()
    assert run.why("hunt") == "“Hunt” did not run because “Mood” was in “Idle” and had no event `noise`."
    run.send("send", agent=1, name="noise").step()
    assert run.why("idle") == "“Idle” was aborted because “Mood” moved to “Hunt” on the event `noise`."
    assert run.step().why("idle").endswith("the transition: `bb.lost > 2` was false with `bb.lost = 1`.")


def test_a_transition_is_quoted_rightly_when_a_disabled_state_drops_another(dry_run):
    transitions = [
        {"from": "a", "to": "off", "when": "bb.x == 1"},
        {"from": "a", "to": "b", "when": "bb.x == 2"},
    ]
    states = action("a"), action("off", disabled=True), action("b")
    run = dry_run(node("m", "state_machine", *states, transitions=transitions), blackboard={"x": 0}).step()
    assert "`bb.x == 2` was false" in run.why("b")


def test_an_error_is_blamed_on_its_node(dry_run):
    root = node(
        "both", "parallel", action("calm"), node("bad", "action", update="error('boom')"), action("late")
    )
    run = dry_run(root).step()
    assert run.why("bad") == "“Bad” raised an error: update:1: boom."
    assert run.why("calm") == "“Calm” was aborted because “Bad” raised an error."
    assert run.why("late") == "“Late” did not get its turn because “Bad” raised an error."


def test_a_forced_result_is_owned_up_to(dry_run):
    run = with_hp(dry_run(GUARD), 5).step()
    run.send("force", agent=1, tree="mind.bt.json", id="flee", status="failure").step()
    assert run.why("flee") == "“Flee” did not run because the debugger forced it to fail."
    assert run.why("run") == "“Run” was aborted because the debugger forced the result of “Flee”."


def test_each_use_of_a_subtree_has_its_own_answer(tmp_path):
    write_tree(tmp_path / "try.bt.json", node("big", "condition", test="params.n > 1"), params={"n": {}})
    uses = (node(name, "subtree", tree="try.bt.json", args={"n": n}) for name, n in (("one", 1), ("two", 2)))
    run = Run(write_tree(tmp_path / "main.bt.json", node("top", "selector", *uses))).step()
    assert run.why("one/big") == "“Big” failed: `params.n > 1` was false with `params.n = 1`."
    assert run.why("two/big") == "“Big” succeeded: `params.n > 1` was true with `params.n = 2`."


@pytest.mark.parametrize(
    ("node_id", "ending"),
    [
        ("off", "it is disabled."),
        ("under", "“Off” is disabled."),
        ("wrapper", "its child is disabled."),
        ("stray", "it is not connected to the root."),
        ("new", "not in the tree that the agent ran at this tick."),
    ],
)
def test_a_node_that_was_not_compiled_has_a_reason_too(dry_run, node_id, ending):
    off = Node("off", "sequence", "Off", disabled=True, children=[Node("under", "action")])
    children = [Node("wrapper", "invert", children=[off]), Node("new", "action")]
    tree = Tree(Node("root", "selector", children=children), loose=[Node("stray", "action")])
    assert sentence(explain_absence(tree, node_id), dry_run(action("a")).history.chart_of(1)).endswith(ending)


def test_a_state_that_is_passed_through_says_so(dry_run):
    transitions = [
        {"from": "idle", "to": "chase", "event": "seen"},
        {"from": "chase", "to": "rest", "event": "gone"},
    ]
    states = [action("idle", "send('seen') or send('gone') or RUNNING"), action("chase"), action("rest")]
    run = dry_run(node("mind", "state_machine", *states, transitions=transitions)).step().step()
    assert run.why("idle") == "“Idle” was aborted because “Mind” moved to “Chase” on the event `seen`."
    assert run.why("chase") == "“Chase” did not run because “Mind” passed through “Chase” within one tick."
    assert run.why("mind") == "“Mind” moved to “Rest” on the event `gone`."
