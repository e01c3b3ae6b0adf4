"""The past: its lane, its heat, its bounds, and its file."""

import gzip
import json
import random
import tracemalloc
from pathlib import Path

import pytest

from tests.debugging.runs import Run, action, node
from treewright.debugging.history import BadMessage, History
from treewright.debugging.recording import read_recording, save_recording
from treewright.debugging.values import show_value
from treewright.debugging.why import explain
from treewright.debugging.wording import sentence
from treewright.problems import TreeError
from treewright_samples.arena import INFO

FIXTURE = Path(__file__).parents[1] / "fixtures" / "formats" / "recording-1.btrec"
CHOICE = node("top", "selector", action("fight", precondition="bb.angry"), action("idle"), action("spare"))


def lane(track):
    return [(span.first, span.last, span.leaves[0].id, span.ending) for span in track.spans]


def test_the_lane_the_marks_and_the_blackboard_go_back(dry_run):
    run = dry_run(CHOICE, handlers={"poke": "bb.angry = true\nrequest('growl', data)"}).step(40)
    run.send("send", agent=1, name="poke", data={"by": "卫兵"}).step(40)
    assert lane(run.track) == [(1, 40, "idle", "aborted"), (41, 80, "fight", "")]
    assert {kind: list(frames) for kind, frames in run.track.marks.items()} == {
        key: [41] for key in ("event", "request", "change")
    }
    before, during = run.track.at(40), run.track.at(41)
    assert (before.blackboard, during.blackboard) == ({}, {"angry": True})
    assert (during.events, during.requests) == ([("poke", {"by": "卫兵"})], [("growl", {"by": "卫兵"})])
    assert run.history.scene_at(7)["frame"] == 7


def test_an_agent_that_thinks_in_turns_is_doing_something_between_them():
    run = Run(INFO.sample).step(6)
    for _ in range(100):
        assert run.step().track.span_at(run.history.last_frame)
    assert len(run.track.spans) > 1
    assert all(run.track.span_at(frame) for frame in range(6, run.history.last_frame))


def test_the_lane_claims_nothing_while_nobody_watched(dry_run):
    run = dry_run(CHOICE).step(5).send("watch", agents=[]).step(20).send("watch", agents=[1]).step(5)
    assert lane(run.track) == [(1, 5, "idle", ""), (26, 30, "idle", "")]


def test_heat_counts_runs_and_time_and_finds_what_never_ran(dry_run):
    run = dry_run(CHOICE).step(30).set(angry=True).step(15).set(angry=False).step(30)
    heat = run.history.heat
    idle, fight = (heat.of("mind.bt.json", name) for name in ("idle", "fight"))
    assert (idle.runs, idle.aborts, fight.runs, fight.visits) == (2, 1, 1, 75)
    assert (idle.active_seconds, fight.active_seconds) == pytest.approx((2, 0.5))
    assert heat.of("mind.bt.json", "top").processor_seconds > 0
    assert [each.id for each in heat.never_reached(run.history.chart_of(1))] == ["spare"]


def test_memory_is_bounded_and_the_last_minute_is_kept(dry_run):
    messages = dry_run(CHOICE).step(2).messages
    tick = next(each for each in reversed(messages) if each["type"] == "tick")
    history, noise = History(budget=1_500_000), random.Random(1)
    for message in messages:
        history.take(message)
    history.favourite = 1
    tracemalloc.start()
    for frame in range(3, 5400):
        history.take(tick | {"frame": frame, "now": frame / 30, "bb": {"n": frame}})
        history.take({"type": "scene", "frame": frame, "shapes": [noise.randbytes(1000).hex()]})
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used < 2 * history.budget
    assert 0 < history.first_frame <= 5399 - 1800
    assert [each.blackboard["n"] for each in history.ticks(1, 3600, 5399)] == list(range(3600, 5400))
    assert all(frame - history.scene_at(frame)["frame"] <= 8 for frame in range(3600, 5400, 7))


def test_a_layer_goes_with_the_last_picture_that_shows_it():
    history = History()
    history.take({"type": "world", "size": [9, 9], "step_seconds": 1})
    for frame in range(2000):
        if frame % 500 == 0:
            history.take({"type": "layer", "id": frame, "shapes": []})
        history.take({"type": "scene", "frame": frame, "shapes": [["layer", frame - frame % 500]]})
    assert history.layer_ids() == [1000, 1500]


def test_old_versions_of_a_tree_are_let_go(dry_run):
    run = dry_run(CHOICE).step()
    tree = next(each for each in run.messages if each["type"] == "tree")
    for revision in range(2, 500):
        run.history.take(tree | {"revision": revision})
    assert len(run.history.charts) < 100
    assert {1, 499} <= run.history.charts.keys()


@pytest.mark.parametrize(
    "change",
    [
        {"agent": 9},
        {"revision": 9},
        {"frame": -1},
        {"now": float("inf")},
        {"live": [99]},
        {"trace": [["visit", 99, None, None]]},
        {"trace": [["result", 1, "maybe", None]]},
        {"trace": [7]},
        {"times": [[99, 1]]},
    ],
)
def test_a_malformed_tick_is_refused(dry_run, change):
    run = dry_run(CHOICE).step()
    tick = next(each for each in run.messages if each["type"] == "tick")
    with pytest.raises(BadMessage):
        run.history.take(tick | {"frame": 2} | change)
    assert run.step().why("idle").startswith("“Idle” has been running")


def story(history):
    """All that the debugger could show."""
    ticks = {agent: history.ticks(agent, 0, history.last_frame) for agent in history.tracks}
    return (
        history.agents,
        [history.scene_at(frame) for frame in history.scene_frames()],
        [history.layer(each) for each in history.layer_ids()],
        list(history.notes),
        {agent: lane(track) for agent, track in history.tracks.items()},
        [
            (
                tick.step,
                tick.blackboard,
                [sentence(explain(tick, n.index), tick.chart) for n in tick.chart.nodes],
            )
            for agent in sorted(ticks)
            for tick in ticks[agent]
        ],
    )


def test_a_recording_stands_alone(tmp_path):
    history = Run(INFO.sample, agents=range(1, 11)).step(90).history
    history.favourite = 3
    save_recording(history, tmp_path / "战斗.btrec")
    opened = read_recording(tmp_path / "战斗.btrec")
    assert story(opened) == story(history)
    assert opened.favourite == 3


@pytest.mark.parametrize(("encoding", "ending"), [("", ""), ("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_the_first_format_opens_also_unpacked(tmp_path, encoding, ending):
    path = FIXTURE
    if encoding:
        path = tmp_path / "unpacked.btrec"
        path.write_text(gzip.decompress(FIXTURE.read_bytes()).decode(), encoding=encoding, newline=ending)
    assert lane(read_recording(path).tracks[1]) == [(1, 3, "idle", "aborted"), (4, 5, "fight", "")]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "empty"),
        (b"hello", "not a Treewright recording"),
        (json.dumps({"format": "treewright-recording/2"}).encode(), "needs a newer Treewright"),
        (b'{"format": "treewright-recording/1"}\n{"type": "tick"', "not JSON"),
        (b'{"format": "treewright-recording/1"}\n{"type": "tick"}', "lacks"),
        (gzip.compress(b'{"format": "treewright-recording/1"}\n' + b"\n" * 999)[:-9], "cut short"),
    ],
)
def test_a_bad_recording_is_named_with_the_cause(tmp_path, content, complaint):
    (tmp_path / "bad.btrec").write_bytes(content)
    with pytest.raises(TreeError, match=rf"bad\.btrec.*{complaint}"):
        read_recording(tmp_path / "bad.btrec")


def test_values_are_shown_as_lua():
    assert (
        show_value({"to": [1, 2.5], "a b": None, "3": True}) == '{to = {1, 2.5}, ["a b"] = nil, [3] = true}'
    )
    assert len(show_value(list(range(10_000)))) <= 60


def test_the_time_of_a_game_with_uneven_frames_follows_its_clock():
    history, chance, now, times = History(), random.Random(1), 3600.0, {}
    leaf = {"key": "a", "id": "a", "type": "action", "tree": "t"}
    history.take({"type": "tree", "revision": 1, "tree": "t", "nodes": [leaf]})
    history.take({"type": "agents", "added": [{"id": 1, "name": "A", "tree": "t", "revision": 1}]})
    tick = {"type": "tick", "agent": 1, "revision": 1, "status": "running", "trace": [], "live": []}
    for frame in range(200_000, 201_000):
        dt = chance.uniform(0.01, 0.03)
        now = times[frame] = now + dt
        history.take(tick | {"frame": frame, "now": now, "dt": dt})
        assert history.time_of(frame) == pytest.approx(now)
    assert history.time_of(200_500) == pytest.approx(times[200_500], abs=0.3)
