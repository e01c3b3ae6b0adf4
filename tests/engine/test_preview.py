"""The preview's side of the protocol, driven in this process."""

import json
import re
import time

import pytest

from tests.checkout import ROOT
from tests.engine.making import action, write_tree
from treewright.files import tree_from_json
from treewright.protocol.messages import edit_message
from treewright.simulation.client import PreviewSession
from treewright.simulation.preview import Preview
from treewright.worlds import Scene


class Driven:
    def __init__(self, path, seed=0):
        self.preview = Preview(path, seed, edit_message(0, {}, None))
        self.messages = []
        self.send("watch", agents=[1])

    def send(self, type, /, **fields):
        """Give a command, let it run its course, and return the new messages."""
        self.preview.obey([{"type": type, **fields}])
        while self.preview.idle_seconds() == 0:
            self.preview.advance()
        news = [json.loads(line) for line in self.preview.take_output().split("\n") if line]
        self.messages += news
        return news

    def last(self, type):
        return next(message for message in reversed(self.messages) if message["type"] == type)


def counting(step):
    return action([f"bb.count = (bb.count or 0) + {step}", "return RUNNING"], on_enter="request('begun')")


def edit(driven, path, root, serial=1):
    tree = tree_from_json({"format": "treewright/1", "root": root}, "tree.bt.json")[0]
    message = edit_message(serial, {path: tree}, None)
    return {each["type"] for each in driven.send(message.pop("type"), **message)}


def test_an_edit_reaches_the_live_agent_and_a_bad_one_does_not(tmp_path):
    path = write_tree(tmp_path, counting(1))
    driven = Driven(path)
    driven.send("step", count=3)
    assert "reloaded" in edit(driven, path, counting(10))
    assert "rejected" in edit(driven, path, counting("+ ("), 2)
    driven.send("step")
    tick = driven.last("tick")
    assert tick["bb"] == {"count": 13}
    assert "enter" not in [row[0] for row in tick["trace"]]


def test_a_replay_repeats_the_inputs_under_the_edit(tmp_path):
    path = write_tree(tmp_path, counting(1))
    driven = Driven(path)
    driven.send("step", count=2)
    driven.send("set", agent=1, key="count", value=100)
    driven.send("step", count=5)
    edit(driven, path, counting(10))
    driven.send("replay", frame=4)
    assert (driven.last("state")["frame"], driven.last("tick")["bb"]) == (4, {"count": 120})


def test_a_breakpoint_with_a_condition_and_an_error_both_halt_the_world(tmp_path):
    driven = Driven(write_tree(tmp_path, action("bb.count = (bb.count or 0) + 1 assert(bb.count < 8)")))
    point = {"tree": "tree.bt.json", "id": "act", "on": "success", "condition": "bb.count == 5"}
    driven.send("breakpoints", breakpoints=[point])
    for frame, reason in ((5, "breakpoint"), (8, "error")):
        driven.send("step", count=100)
        assert (driven.last("state")["frame"], driven.last("state")["reason"]) == (frame, reason)


def test_refused_commands_are_answered_and_not_recorded(tmp_path):
    driven = Driven(write_tree(tmp_path, counting(1)))
    for type, fields in [
        ("speed", {"value": "fast"}),
        ("set", {"agent": 9, "key": "a"}),
        ("set", {"agent": 1, "key": "a", "lua": "1 +"}),
        ("outcome", {"name": "nothing"}),
        ("force", {"agent": 1, "tree": "tree.bt.json", "id": "gone", "status": "success"}),
        ("dance", {}),
    ]:
        assert "problem" in [message["type"] for message in driven.send(type, **fields)], type
    assert driven.send("recorded")[-1]["commands"] == []


def test_a_layer_is_sent_once_and_again_when_it_is_replaced(tmp_path):
    driven = Driven(write_tree(tmp_path, counting(1)))
    maps = [Scene(), Scene()]
    maps[1].rect(0, 0, 1, 1)
    driven.preview._run.world.draw = lambda scene: scene.layer(maps[0])
    assert sum(it["type"] == "layer" for _ in range(3) for it in driven.send("step")) == 1
    maps.reverse()
    driven.send("step")
    assert driven.last("layer") == {"type": "layer", "id": 2, "shapes": maps[0].shapes}
    assert driven.last("scene")["shapes"] == [["layer", 2]]


def test_the_child_plays_and_pauses(tmp_path):
    with PreviewSession(write_tree(tmp_path, counting(1))) as session:
        session.send("watch", agents=[1])
        session.send("play")
        assert session.wait_for("tick", 120, frame=3)["bb"] == {"count": 3}
        session.poll()
        session.send("pause")
        assert session.wait_for("state", 120, playing=False)["frame"] >= 3
    assert session.poll()[-1]["type"] == "ended"


@pytest.mark.parametrize("pattern", [r'_say(?:_if_changed)?\(\s*"(\w+)"', r"def _on_(\w+)"])
def test_the_manual_lists_every_message_of_the_preview(pattern):
    source = (ROOT / "runtime/treewright/simulation/preview.py").read_text(encoding="utf-8")
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    names = re.findall(pattern, source)
    assert names
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize(("speed", "pictures"), [(1, 6), (8, 2)])
def test_steps_that_catch_up_after_a_stall_keep_their_pictures(tmp_path, monkeypatch, speed, pictures):
    driven, clock = Driven(write_tree(tmp_path, counting(1))), [1000.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    driven.send("speed", value=speed)
    driven.send("play")
    clock[0] += 0.21 / speed
    news = [message["type"] for message in driven.send("ping")]
    assert (news.count("tick"), news.count("scene")) == (6, pictures)
