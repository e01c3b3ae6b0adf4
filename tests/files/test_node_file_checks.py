"""The functions of a node file get the checks that scripts get."""

from pathlib import Path

import pytest

from tests.files.test_node_files import problems, project
from treewright.checks import check_project
from treewright.files import Library

ROOT = Path(__file__).parents[2]
OWNER = """---@class Imp
---@field hp number
local Imp = {}
---@param place "home"|"player"
---@param pixels number
function Imp:is_near(place, pixels) end
"""
DATA = 'args = { upto = { type = "number", default = 2 } }'


def checked(folder, source):
    (folder / "imp.lua").write_text(OWNER)
    return problems(project(folder, {"hop": source}, annotations=["imp.lua"], owner={"class": "Imp"}))


@pytest.mark.parametrize(
    ("head", "owner", "args"),
    [
        ("hop.test = function(self, args)", "self", "args"),
        ("function hop.precondition(me, a)", "me", "a"),
        ("function hop.on_exit(args, self)", "args", "self"),
        ("function hop:behavior(given)", "self", "given"),
    ],
)
def test_each_mistake_has_its_file_and_line(tmp_path, head, owner, args):
    body = f'local s = "é" return {owner}.hpp >=\n{args}.uptoo and\n{owner}:is_near("hom")'
    found = checked(tmp_path, f"hop = {{ {DATA} }}\n{head}\n-- Why.\n{body}\nend")
    expected = [(4, '"hpp"'), (5, '"uptoo"'), (6, "too few arguments"), (6, '"hom"')]
    assert len(found) == len(expected), found
    for text, (line, words) in zip(found, expected, strict=True):
        assert f"nodes/hop.lua:{line}: warning" in text and words in text


@pytest.mark.parametrize("name", ["bb", "self", "mth"])
def test_a_global_that_the_file_is_not_given(tmp_path, name):
    [found] = checked(tmp_path, f"hop = {{ test = function(me)\nreturn {name}.x end }}")
    assert "hop.lua:2: warning" in found and f'"{name}"' in found


@pytest.mark.parametrize(
    "source",
    [
        "local bb, self = {}, {}\nLIMIT = 2\nhop = { test = function() return bb.x, self.y, LIMIT end }",
        "hop = { update = function(me, _, self, agent) self.n = agent.dt return self.m or RUNNING end }",
        "hop = { test = function(me) for _, me in ipairs({}) do print(me.other) end end }",
        "hop = { test = function(me) me = me.hp return me.other end }",
        "local function mark(it) it.seen = 1 end\nhop = { test = function(me) mark(me) return me.seen end }",
        f"hop = {{ {DATA}, test = function(_, a) return a.upto end }}\n"
        'skip = { args = { by = { type = "number" } }, test = hop.test }',
    ],
)
def test_sound_functions_raise_no_alarm(tmp_path, source):
    assert checked(tmp_path, source) == []


@pytest.mark.parametrize("folder", ["examples/love", "samples/treewright_samples/arena/project"])
def test_the_shipped_node_files_are_clean(folder):
    shipped = Library(ROOT / folder).project
    assert shipped.from_lua.sources
    assert check_project(shipped) == []
