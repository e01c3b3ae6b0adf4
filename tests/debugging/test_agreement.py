"""Every node at every tick has an explanation, and the plain interpreter bears each one out."""

import json

from hypothesis import given, settings

from tests.language.playing import ExportPlayer, OraclePlayer
from tests.language.strategies import cases
from treewright.attach import PROTOCOL, probe_source
from treewright.compiler import compile_bundle
from treewright.debugging.history import History
from treewright.debugging.why import explain
from treewright.debugging.wording import TEMPLATES, sentence
from treewright.protocol.messages import bundle_message

WATCH = """
local Probe, agent, commands = ...
local said = {}
local probe = Probe.new({
  send = function(text) said[#said + 1] = text end,
  receive = function() local text = commands commands = nil return text end,
})
probe:add(agent)
return function()
  said = {}
  probe:poll()
  return table.concat(said)
end
"""

RESULTS = {"success", "failure", "running"}
FAILED = {"failure", "precondition", "gate"}
GOING, WON, LOST, UNSEEN = {"running"}, {"success"}, {"failure"}, {None}
REACHED = RESULTS | FAILED
# What a sentence claims of its own node and of the other that it names, as the interpreter tells it.
CLAIMS = {
    "started running running_for wait_time_left wait_running parallel_running": (GOING, None),
    "wait_success ran_success test_success parallel_success reset_success": (WON, None),
    "sequence_success random_sequence_success": (WON, None),
    "for_each_no_child": (WON | LOST, None),
    "for_each_child_failure": (WON | LOST, FAILED),
    "for_each_ended_above": (UNSEEN, WON | LOST),
    "ran_failure test_failure parallel_failure timeout_no_child": (LOST, None),
    "selector_failure random_selector_failure utility_failure utility_no_child": (LOST, None),
    "child_running": (GOING, GOING),
    "child_success repeat_child_success for_each_child_success final_success": (WON, WON),
    "child_failure retry_child_failure final_failure": (LOST, FAILED),
    "invert_child_failure made_success": (WON, FAILED),
    "invert_child_success made_failure": (LOST, WON),
    "repeat_again": (GOING, WON),
    "retry_again": (GOING, FAILED),
    "in_state": (GOING, REACHED),
    "moved moved_on_event moved_on_success moved_on_failure": (GOING, None),
    "precondition precondition_aborted": ({"precondition"}, None),
    "cooldown_closed limit_closed on_event_closed on_event_forgotten": ({"gate"}, None),
    "ancestor_precondition": (UNSEEN, {"precondition"}),
    "cooldown_closed_above limit_closed_above on_event_closed_above": (UNSEEN, {"gate"}),
    "timeout_ended_above": (UNSEEN, LOST),
    "selector_sibling_running sequence_sibling_running": (UNSEEN, GOING),
    "selector_sibling_success": (UNSEEN, WON),
    "sequence_sibling_failure": (UNSEEN, FAILED),
    "selector_resumed sequence_resumed drawn_first went_on": (UNSEEN, REACHED),
    "outscored outscored_earlier tied tied_earlier margin margin_earlier": (UNSEEN, REACHED),
    "state_other state_no_way state_refused state_awaits_event": (UNSEEN, REACHED),
    "parallel_skipped random_selector_tried random_sequence_tried utility_tried": (UNSEEN, UNSEEN),
    "no_weight no_child_left zero_score zero_score_earlier": (UNSEEN, UNSEEN),
    "state_next state_passed skipped_by_script held_by_script": (UNSEEN, UNSEEN),
    "aborted_precondition": (None, {"precondition"}),
    "aborted_takeover": (None, GOING | WON),
    "aborted_by_attempt aborted_step_failed": (None, FAILED),
    "aborted_by_success": (None, WON),
    "aborted_by_failure aborted_timeout": (None, LOST),
    "aborted_moved aborted_moved_on_event aborted_score aborted_control": (None, None),
}
CLAIMS = {code: claim for codes, claim in CLAIMS.items() for code in codes.split()}
OF_ERRORS = {
    "error",
    "after_error",
    "after_tree_error",
    "aborted_error",
    "aborted_tree_error",
    "cut_by_error",
}
OF_STOPS = {"stopped_first", "aborted_stop", "cut_by_stop"}


def play(case):
    """For each tick: the debugger's record of it, and the interpreter's."""
    oracle = OraclePlayer(case.bundle, case.seed)
    player = ExportPlayer(compile_bundle(case.bundle, debug=True).source, "lua54", case.seed)
    commands = ({"type": "hello", "protocol": PROTOCOL}, {"type": "watch", "agents": [1]})
    lines = "".join(json.dumps(each) + "\n" for each in commands)
    poll = player.lua.execute(WATCH, player.lua.execute(probe_source()), player.agent, lines)
    history = History()
    history.take(bundle_message(case.bundle))
    for tick in [None, *case.ticks]:
        if tick:
            seen = oracle.play(tick)
            assert player.play(tick) == seen
        for line in poll().splitlines():
            history.take(json.loads(line))
        if tick:
            yield history.tracks[1], tick, seen, oracle.agent.story


def check(case):
    """Returns the kinds of sentence that were met."""
    met = set()
    for track, given_tick, seen, story in play(case):
        tick = track.latest
        chart = tick.chart
        failed = seen.result.endswith("error")
        cut_short = failed or bool(given_tick.stop_at)

        def outcome(index, chart=chart, story=story):
            return story.visits.get(chart[index].key, [None])[-1]

        assert [chart[index].key for index in tick.live_after] == seen.live
        for node in chart.nodes:
            reason = explain(tick, node.index, lambda t=track, step=tick.step: t.back_from(step - 1))
            code, said = reason.code, sentence(reason, chart)
            met.add(code)
            assert said.startswith(f"“{node.label}”")
            assert (reason.status == "running") == (node.key in seen.live), said
            if code.startswith("aborted") or code == "precondition_aborted":
                assert node.key in story.aborted, said
            elif node.key in story.aborted and not cut_short:
                assert outcome(node.index), said
            if code == "started":
                assert node.key in story.entered, said
            if code.startswith("ancestor") or code.endswith("_above"):
                assert reason.other in chart.lineage(node.parent), said
            if code in OF_ERRORS:
                assert failed, said
            elif code in OF_STOPS:
                assert given_tick.stop_at, said
            elif not (cut_short and code.startswith("aborted")):
                own, other = CLAIMS[code]
                assert own is None or outcome(node.index) in own, said
                assert other is None or outcome(reason.other) in other, said
    return met


def test_every_explanation_agrees_with_the_interpreter():
    met = set()

    @settings(max_examples=60)
    @given(cases())
    def agrees(case):
        met.update(check(case))

    agrees()
    assert met <= TEMPLATES.keys()
    assert len(met) > 60
