"""What counts as flipping, at the preview's 30 ticks a second."""

import pytest

from tests.debugging.runs import action, node


def wait(name, seconds, **fields):
    return node(name, "wait", args={"seconds": seconds}, **fields)


def flip_of(run):
    flip = run.track.flips.latest
    return flip and (flip.first.id, flip.second.id, flip.switches)


@pytest.mark.parametrize("result", ["RUNNING", "SUCCESS"])
@pytest.mark.parametrize(("ticks_each", "a_second"), [(1, 30), (3, 10), (10, 3), (15, None)])
def test_only_quick_switching_counts_as_flipping(dry_run, result, ticks_each, a_second):
    alarm = node("alarm", "on_event", action("shout"), args={"event": "noise"})
    home = action("home", result, precondition="bb.far")
    run = dry_run(node("top", "selector", alarm, home, action("chase", result)))
    for turn in range(8):
        run.set(far=turn % 2 == 0).step(ticks_each)
    assert flip_of(run) == (a_second and ("home", "chase", a_second))


def test_flipping_is_seen_in_any_lane_of_a_parallel(dry_run):
    legs = node("legs", "selector", action("left", precondition="now % 0.2 < 0.1"), action("right"))
    run = dry_run(node("both", "parallel", action("look"), legs)).step(40)
    assert flip_of(run)[:2] == ("left", "right")


ROUND = [{"from": "a", "to": "b", "on": "success"}, {"from": "b", "to": "a", "on": "success"}]
TAP, IDLE = action("tap", "SUCCESS"), action("idle", "SUCCESS")
ORDINARY = {
    "a busy sequence": node("top", "sequence", wait("a", 0.05), wait("b", 0.05)),
    "an instant's action amid a long one": node(
        "top", "selector", TAP | {"precondition": "now % 0.1 < 0.03"}, action("chase")
    ),
    "quick blows in a chase": node(
        "top", "selector", node("rest", "cooldown", wait("hit", 0.1), args={"seconds": 0.1}), action("chase")
    ),
    "rapid fire": node("top", "selector", node("rest", "cooldown", TAP, args={"seconds": 0.05}), IDLE),
    "a round of states": node("top", "state_machine", wait("a", 0.1), wait("b", 0.1), transitions=ROUND),
    "a round of instant states": node(
        "top", "state_machine", action("a", "SUCCESS"), action("b", "SUCCESS"), transitions=ROUND
    ),
    "a random selector": node("top", "random_selector", TAP, IDLE),
    "a draw of lots": node("top", "selector", TAP | {"precondition": "random() < 0.5"}, IDLE),
    "random scores": node("top", "utility", TAP | {"score": "random()"}, IDLE | {"score": "0.5"}),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_work_is_not_flipping(dry_run, name):
    run = dry_run(ORDINARY[name]).step(90)
    assert len(run.track.spans) > 20
    assert flip_of(run) is None
