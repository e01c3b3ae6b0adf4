"""Warnings of what a script reads and nothing gives, and of a forgotten status."""

import pytest

from tests.files.making import act, node, problems, tree, write
from treewright.checks import check_bundles
from treewright.files import Library


@pytest.mark.parametrize(
    ("update", "words"),
    [
        ("self.far = params.range", 'there is no parameter "range"'),
        ("self.left = bb.ammo", 'nothing sets the blackboard key "ammo"'),
        ("bb.ammo = bb.ammo - 1", 'nothing sets the blackboard key "ammo"'),
        ("bb['ammo'] = math.max(0, (bb['ammo'] - 1))", 'nothing sets the blackboard key "ammo"'),
    ],
)
def test_a_name_that_nothing_gives_is_warned_of_in_a_node_and_in_its_type(update, words):
    (own,) = problems(act(update))
    (typed,) = problems(node("shoot"), {"types": {"shoot": {"kind": "action", "update": update}}})
    assert words in own
    assert f'in the type "shoot": {words}' in typed
    assert not problems(act(update), params={"range": "number"}, blackboard={"ammo": 3})


@pytest.mark.parametrize(
    "writer",
    [
        act("bb.ammo = (bb.ammo or 9) - 1"),
        act("bb.ammo = bb.ammo and bb.ammo - 1 or 9"),
        act("bb[self.key] = 1"),
        act("self:fill(bb)"),
        node("set", args={"key": "ammo", "value": 1}),
        node("set", args={"key": {"lua": "self.key"}, "value": 1}),
    ],
)
def test_a_key_that_may_be_written_is_not(writer):
    assert not problems(node("sequence", writer, act("self.left = bb.ammo")))


def test_a_type_may_have_a_default_for_what_a_tree_lacks():
    kind = {"kind": "action", "update": "self:go(params.pace or 1, bb.goal or self.home)"}
    assert not problems(node("go"), {"types": {"go": kind}})


@pytest.mark.parametrize(("first", "count"), [("bb.goal = 1", 0), ("bb.other = 1", 1)])
def test_a_subtrees_keys_are_judged_in_the_tree_that_uses_it(tmp_path, first, count):
    inner = write(tmp_path / "inner.bt.json", tree(act("self:go(bb.goal)", id="go")))
    outer = write(
        tmp_path / "outer.bt.json", tree(node("sequence", act(first), node("subtree", tree="inner.bt.json")))
    )
    library = Library(tmp_path)
    assert len(check_bundles(library.bundle(path) for path in (inner, outer))) == count


@pytest.mark.parametrize(
    ("update", "line"),
    [
        ("if self.there then return SUCCESS end\nself:step()", 2),
        ("if self.foe then return self:hit() end", 1),
        ("if self.dead then return end\nreturn self.there or RUNNING", 1),
        ("while true do\n  if self.a then break end\n  return true\nend", 4),
        ("if self.early then return RUNNING end\nself:heal()", None),
        ("if not self.foe then return FAILURE end\nself:hit()", None),
        ("if self.a then return SUCCESS else return RUNNING end", None),
        ("if self.a then return SUCCESS end\nerror('lost')", None),
        ("while true do\n  if self:step() then return SUCCESS end\nend", None),
    ],
)
def test_an_update_that_returns_a_status_on_only_some_paths(update, line):
    found = [f"update:{line}: warning: some paths return a status" in each for each in problems(act(update))]
    assert found == ([True] if line else [])
