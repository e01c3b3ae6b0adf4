"""Lists, resets, remembered events and endless waits, and how a type becomes a built-in."""

import pytest

from tests.files.making import act, bundle, node
from tests.language.playing import LUAS
from tests.language.trees import export, run
from treewright.checks import check_bundle
from treewright.files import bundle_from_json, bundle_to_json
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodetypes import Kind

on_every_lua = pytest.mark.parametrize("lua", LUAS)
GAME = {"globals": ["say"]}
# Each way in which an agent lives on, as Lua that replaces `agent`.
carried_over = pytest.mark.parametrize(
    "carry", ["", "agent = Next.new(owner, { restore = agent:save() })", "agent:reload(Next)"]
)


def play(lua, root, program, subtrees=None, project=GAME):
    source = export(root, project, subtrees)
    start = "local owner = {} local agent = Tree.new(owner) "
    return run(lua, f"{start}{program} return said()", Tree=source, Next=source)


def messages(root, project=None):
    return [problem.message for problem in check_bundle(bundle(root, project))]


@carried_over
@pytest.mark.parametrize("key", ["fight", {"lua": "'fight'"}])
def test_a_reset_opens_the_gates_of_its_key_in_every_subtree_and_no_others(carry, key):
    skills = node(
        "parallel",
        node("limit", act("say('roar')"), args={"times": 1, "key": key}),
        node("limit", act("say('summon')"), args={"times": 1, "key": "fight"}),
        node("cooldown", act("say('heal')"), args={"seconds": 99, "key": key}),
        node("limit", act("say('greet')"), args={"times": 1, "key": "life"}),
    )
    root = node(
        "selector",
        node("reset", args={"key": "fight"}, precondition="event('calm')"),
        node("subtree", tree="skills.bt.json"),
    )
    program = f"""agent:tick(1) {carry} agent:tick(1) say("calm") {carry}
        agent:send("calm") agent:tick(1) {carry} agent:tick(1) agent:tick(1)"""
    said = play("lua54", root, program, {"skills.bt.json": {"root": skills}})
    assert said == "roar, summon, heal, greet, calm, roar, summon, heal"


def test_a_misspelt_key_of_a_reset_is_warned_of():
    once = node("limit", act("return"), args={"times": 1, "key": "fight"})
    assert messages(node("sequence", once, node("reset", args={"key": "fight"}))) == []
    (message,) = messages(node("sequence", once, node("reset", args={"key": "figth"})))
    assert 'did you mean "fight"' in message


@on_every_lua
@carried_over
def test_for_each_goes_on_through_the_list_as_it_was_on_entry(lua, carry):
    child = act("say(bb.item) if bb.item == 'b' and now < 2 then return RUNNING end")
    root = node("for_each", child, args={"list": {"lua": "self.foes"}})
    program = f"""owner.foes = {{ "a", "b", "c" }} say(agent:tick(1))
        table.remove(owner.foes, 1) {carry} say(agent:tick(1))"""
    assert play(lua, root, program) == "a, b, running, b, c, success"


@pytest.mark.parametrize(
    ("stop_on", "items", "said"),
    [
        ("failure", [2, 1, 2], "2, 1, failure"),
        ("success", [1, 2, 1], "1, 2, success"),
        ("success", [], "failure"),
        ("never", [2, 1], "2, 1, success"),
        ("failure", [], "success"),
    ],
)
def test_for_each_stops_on_the_chosen_result(stop_on, items, said):
    root = node("for_each", act("say(bb.item) return bb.item == 2"), args={"list": items, "stop_on": stop_on})
    assert play("lua54", root, "say(agent:tick(1))") == said


def test_a_list_that_is_no_list_is_named():
    assert "should be a list" in messages(node("for_each", act("return"), args={"list": "bb.foes"}))[0]
    root = node("for_each", act("return"), id="each", args={"list": {"lua": "3"}})
    said = play("lua54", root, "say(select(2, pcall(agent.tick, agent, 1)))")
    assert said.startswith("Guard: for_each (each): args.list")
    assert said.endswith("expected a list, not 3")


@carried_over
@pytest.mark.parametrize(("busy_for", "said"), [(2, "7"), (3, "")])
def test_a_missed_event_is_answered_once_while_it_is_remembered(carry, busy_for, said):
    root = node(
        "selector",
        node("wait", args={"forever": True}, precondition=f"now <= {busy_for}"),
        node("on_event", act("say(bb.by)"), args={"event": "hit", "into": "by", "remember": 2}),
    )
    program = f"agent:send('hit', 7) agent:tick(1) {carry} for _ = 1, 6 do agent:tick(1) end"
    assert play("lua54", root, program) == said


def test_only_an_endless_wait_does_without_seconds():
    assert messages(node("wait", args={"forever": True})) == []
    assert 'needs the argument "seconds"' in messages(node("wait"))[0]
    assert (
        "never succeeds" in messages(node("sequence", node("wait", args={"forever": True}), act("return")))[0]
    )


@pytest.mark.parametrize("name", ["for_each", "random_sequence", "reset", "Reset"])
def test_a_project_s_own_type_wins_over_a_later_built_in(name):
    own = {
        "kind": "control",
        "args": {"into": {"default": "own"}},
        "update": "say(args.into .. children.count)",
    }
    project = GAME | {"types": {name: own}}
    root = node(name, act("say('child')", disabled=True), args={"into": "item"})
    assert play("lua54", root, "agent:tick(1)", project=project) == "item0"
    exported = bundle_to_json(bundle(root, project))
    assert bundle_from_json(exported).trees[exported["main"]].root.args == {"into": "item"}


def test_a_built_in_with_no_step_cannot_exist():
    with pytest.raises(TypeError, match="write_step"):

        @built_in(999, "idle", Kind.DECORATOR, "Idle", "Idle", "Does nothing.")
        class Idle(Behaviour):
            pass
