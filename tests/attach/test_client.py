"""The editor's side, against a stand-in game that says the wrong things."""

import json
import socket
from contextlib import contextmanager

import pytest

from tests.engine.making import action, write_tree
from treewright.files import Library
from treewright.files.exports import bundle_digest
from treewright.simulation.client import GameSession

HELLO = b'{"type":"hello","protocol":1}\n'


@contextmanager
def attached(folder, said):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        with GameSession(folder, port=server.getsockname()[1]) as session, server.accept()[0] as link:
            link.sendall(said)
            yield session, link


def heard(folder, *lines):
    """The messages that the editor gets for these lines."""
    with attached(folder, HELLO + b"\n".join(lines) + b'\n{"type":"ended","message":"bye"}\n') as (
        session,
        _,
    ):
        assert session.wait_for("ended", 10)["message"] == "bye"
        return session.poll()[1:]


def tree_message(key, parent=0, **more):
    node = {"key": "a", "id": "a", "type": "action", "name": "", "tree": key, "parent": parent}
    return json.dumps(
        {"type": "tree", "revision": 1, "tree": key, "name": "", "debug": True, "nodes": [node], **more}
    )


def digest_of(path):
    return bundle_digest(Library.for_path(path).bundle(path))


def test_a_port_with_no_game_is_explained(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with GameSession(tmp_path, port=reserved.getsockname()[1]) as session:
            assert "cannot reach a game at 127.0.0.1" in session.wait_for("ended")["message"]


@pytest.mark.parametrize(
    ("said", "words"),
    [
        (b"HTTP/1.1 400 Bad Request\r\n", "does not speak"),
        (b'{"type":"hello","protocol":2}\n', "speaks protocol 2"),
        (HELLO + b"\xff\n" * 30, "does not speak"),
    ],
)
def test_a_peer_that_is_no_game_is_left(tmp_path, said, words):
    with attached(tmp_path, said) as (session, _):
        assert words in session.wait_for("ended")["message"]


@pytest.mark.parametrize(
    "line",
    [b"[" * 100_000, b'{"type":"tick"}', b'{"type":"scene"}', b'{"type":[]}', tree_message("t", 1).encode()],
    ids=["deep", "incomplete", "not a game's", "no type", "own parent"],
)
def test_a_garbled_line_is_passed_over(tmp_path, line):
    assert [message["type"] for message in heard(tmp_path, line)] == ["problem"]


@pytest.mark.parametrize("value", [rb'"\ud800"', b"NaN", b"1e999", b"9" * 30, b"[" * 99 + b"]" * 99])
def test_values_that_could_not_be_saved_or_drawn_are_garbled(tmp_path, value):
    line = b'{"type":"state","playing":true,"frame":1,"frozen":[],"more":%s}'
    messages = heard(tmp_path, line % value, line % rb'"\ud83d\udc3e"')
    assert [message["type"] for message in messages] == ["problem", "state"]


def test_a_game_can_name_only_trees_of_the_project(tmp_path):
    write_tree(tmp_path, action("return"), "outside")
    folder = write_tree(tmp_path / "project", action("return")).parent
    keys = ["../outside.bt.json", str(tmp_path / "outside.bt.json"), "absent.bt.json", "tree.bt.json"]
    digests = [digest_of(folder / "tree.bt.json"), digest_of(tmp_path / "outside.bt.json")]
    messages = heard(folder, *(tree_message(key, digest=it).encode() for key in keys for it in digests))
    assert [it["tree"] for it in messages if it.get("bundle")] == ["tree.bt.json"]


@pytest.mark.parametrize(
    "root",
    [
        action("return FAILURE"),
        action("return ("),
        action("return", disabled=True),
        {"id": "a", "type": "subtree", "tree": "absent.bt.json"},
        {"id": "a", "type": "subtree", "tree": "tree.bt.json"},
        {"id": "a", "type": "no_such_type"},
        None,
    ],
)
def test_a_tree_changed_since_its_export_is_not_taken_for_the_games(tmp_path, root):
    line = tree_message("tree.bt.json", digest=digest_of(write_tree(tmp_path, action("return")))).encode()
    source, tree = heard(tmp_path, line)
    assert source["bundle"] and not tree["outdated"]
    write_tree(tmp_path, root)
    source, tree = heard(tmp_path, line)
    assert source["bundle"] is None and tree["outdated"]


def test_notes_do_not_make_another_version(tmp_path):
    plain = digest_of(write_tree(tmp_path, action("return")))
    assert digest_of(write_tree(tmp_path, action("return", note="Why not?"))) == plain
