"""The text after false, nil or FAILURE, from the script to the sentence."""

import json
import re

import pytest

from tests.arena.staging import Staged, hero, monster, script
from tests.debugging.runs import Run, action, node, write_tree
from tests.engine.making import write_project
from tests.language.playing import LUAS, runtime
from treewright.compiler.lua.scripts import Scripts
from treewright.lua.lines import Body, Origin
from treewright.nodes.code import Gives
from treewright.scenarios import parse_scenario
from treewright.scenarios.playing import Play
from treewright.worlds.info import world_info
from treewright_editor.cli import main

FUNCTIONS = "local function no(why) return false, why end local function yes() return true, 'fine' end "


def play(tmp_path, root):
    write_tree(tmp_path / "tree.bt.json", root)
    return Run(tmp_path / "tree.bt.json").step()


@pytest.mark.parametrize("start", ["", "local _own = 1 "], ids=["inline", "in a function"])
@pytest.mark.parametrize(
    ("values", "said"),
    [
        ("nil, 'far'", ["far"]),
        ("no('far')", ["far"]),
        ("bb.x or no('far')", ["far"]),
        ("yes() and no('far')", ["far"]),
        ("no('far') and no('late')", ["far"]),
        ("no('far') or no('late')", ["late"]),
        ("no('far') or (yes() and bb.x)", ["far"]),
        ("no('far') and true, 'mine'", ["mine"]),
        ("false, ('%d m'):format(3)", ["3 m"]),
        ("(no('far') or yes()) and bb.x", []),
        ("not no('far') and bb.x", []),
        ("no('far') or true", []),
        ("FAILURE, 'true in a precondition'", []),
        ("false, 3", []),
    ],
)
def test_the_reason_is_that_of_the_call_that_decided(tmp_path, start, values, said):
    run = play(tmp_path, action("hit", precondition=f"{start}{FUNCTIONS}return {values}"))
    assert run.track.latest.status in ("failure", "running")
    assert [text for _, text in run.track.latest.reasons] == said


def test_a_reason_comes_before_the_values(tmp_path):
    run = play(tmp_path, node("near", "condition", test="bb.x, 'too far.'"))
    assert run.why("near") == "“Near” failed: too far (`bb.x, 'too far.'` was false with `bb.x = nil`)."


def test_an_update_explains_its_own_failure_and_what_follows(tmp_path):
    run = play(tmp_path, node("all", "sequence", action("open", "FAILURE, 'locked'"), action("enter")))
    assert run.why("open") == "“Open” ran and failed: locked."
    assert run.why("enter").endswith(": locked.")


def test_a_when_says_why_the_state_was_not_entered(tmp_path):
    ways = [{"from": "idle", "to": "hunt", "when": "false, 'not hungry'"}]
    run = play(tmp_path, node("mind", "state_machine", action("idle"), action("hunt"), transitions=ways))
    assert "did not take the transition: not hungry (" in run.step().why("hunt")


def test_a_mistake_in_a_reason_does_not_stop_the_watched_agent(tmp_path):
    run = play(tmp_path, action("open", "false, 'needs ' .. bb.key"))
    assert run.track.latest.status == "failure"
    assert "concatenate" in run.why("open")


def unwatched(source, gives):
    out = Body()
    Scripts({}).run(out, source, Origin(1, "update"), {}, gives)
    return out.texts


@pytest.mark.parametrize("gives", [Gives.VALUE, Gives.STATUS])
def test_unwatched_code_has_no_reasons_but_keeps_their_effects(gives):
    script = "if bb.far then return false{} end return true"
    bare = unwatched(script.format(""), gives)
    assert unwatched(script.format(", string.format('%d m', bb.far)"), gives) == bare
    assert "self:complain()" in "".join(unwatched(script.format(", self:complain()"), gives))


_GAME = """
local source, script = ...
local door = { precondition = function() return true end, [script] = function() return nil, "no key" end }
local agent, said = (loadstring or load)(source)().new({}, { actions = { door = door } }), nil
agent:trace(function(_, kind, _, text) if kind == "reason" then said = text end end)
return agent:tick(0.1), said
"""


@pytest.mark.parametrize("lua", LUAS)
@pytest.mark.parametrize("function", ["precondition", "test", "update"])
def test_a_bound_type_gives_reasons(tmp_path, lua, function):
    write_project(tmp_path, types={"door": {"kind": "condition" if function == "test" else "action"}})
    tree, export = tmp_path / "tree.bt.json", tmp_path / "tree.lua"
    write_tree(tree, node("door", "door"))
    assert main(["export", str(tree), "--debug", "-o", str(export)]) == 0
    assert runtime(lua)[0].execute(_GAME, export.read_text(encoding="utf-8"), function) == (
        "failure",
        "no key",
    )


def test_a_failed_scenario_tells_the_reasons_that_bear_on_the_node(tmp_path):
    steps = node("go", "sequence", node("near", "condition", test="false, 'too far'"), action("hit"))
    write_tree(tmp_path / "tree.bt.json", node("all", "selector", action("eat", "false, 'full'"), steps))
    text = json.dumps(
        {
            "format": "treewright-scenario/1",
            "tree": "tree.bt.json",
            "steps": [{"tick": 1, "expect": {"runs": "hit"}}],
        }
    )
    [failure] = Play(parse_scenario(text), tmp_path / "a.scenario.json").failures()
    assert failure.endswith('"hit" should run; what ran: "Eat", "Near"; "Near" said: too far')


def test_the_arena_says_why_a_skill_cannot_start():
    asking = "bb.seen = select(2, self:can_use('slash'))"
    far = Staged(monster(5, 6, script(asking)), hero(9, 6)).run(1)
    assert far.actor().bb["seen"] == "out of range"
    near = Staged(monster(5, 6, script(f"self:use_skill('slash') {asking}")), hero(6, 6)).run(0.4)
    assert re.fullmatch(r"cooling down, \d\.\d s left", near.actor().bb["seen"])


def test_soccer_says_why_there_is_no_shot_or_pass():
    run = Run(world_info("soccer").sample, agents=range(1, 13)).step(600)
    ticks = (tick for track in run.history.tracks.values() for tick in track.between(0, 600))
    said = {text for tick in ticks for _, text in tick.reasons}
    assert said >= {"no clear line to the goal", "no team-mate is free"}
