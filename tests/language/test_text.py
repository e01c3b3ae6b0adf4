"""Names, notes and values stay text, and an export runs on a plain Lua program."""

import shutil
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.files.making import act, node
from tests.language.playing import LUAS, OraclePlayer
from tests.language.strategies import Tick, make_case
from tests.language.trees import export, run
from treewright.compiler import compile_bundle

PIECES = [
    "]]",
    "]=]",
    "--",
    "--[[",
    "[[",
    '"',
    "'",
    "\n",
    "\r",
    "\\",
    "\0",
    "1",
    "守卫",
    "%s",
    "error()",
    " ",
    "😀",
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map(lambda pieces: "x" + "".join(pieces)))
@example("[[" + "".join(PIECES))
@settings(max_examples=25)
def test_text_comes_through_unchanged(text):
    send = node("request", name=text, note=text, args={"name": text, "data": {text: [text] * 600}})
    heard = node("on_event", send, args={"event": text, "into": text})
    arrow = {"from": "*", "to": "end", "event": text + "never"}
    machine = node("state_machine", heard, act(id="end", name=text), transitions=[arrow])
    keys = {
        "name": text,
        "note": text,
        "blackboard": {text + "!": text},
        "handlers": {text: "bb.heard = data"},
    }
    program = """local text, agent = Tree.name, Tree.new({})
        agent:send(text, text) agent:tick(0)
        local sent = agent:requests()[1]
        return text, sent.name, sent.data[text][600], agent.bb[text], agent.bb[text .. "!"], agent.bb.heard,
          Tree.nodes[3].name"""
    for debug in (False, True):
        tree = export(machine, debug=debug, **keys)
        assert {run(lua, program, Tree=tree) for lua in LUAS} == {(text,) * 7}


@pytest.mark.parametrize("lua", LUAS)
def test_a_long_string_in_a_script_keeps_its_lines(lua):
    tree = export(
        node("sequence", node("sequence", act("bb.text = [==[a\n\n  ]] b]==] -- note"), act("bb.n = 1")))
    )
    program = "local agent = Tree.new({}) agent:tick(0) return agent.bb.text, agent.bb.n"
    assert run(lua, program, Tree=tree) == ("a\n\n  ]] b", 1)


LOCKED = """
local game = dofile("game.lua")
local function refuse(_, name) error("uses the global " .. name, 2) end
local show = print
require, io, os, debug, package, load, loadstring, print = nil
setmetatable(_G, { __index = refuse, __newindex = refuse })
for _, file in ipairs(arg) do
  local owner = game.owner()
  local agent = dofile(file).new(owner, { seed = 1, actions = game.actions })
  for tick = 1, 12 do
    owner:begin({ true, true, tick > 3, false, true, true }, { "running", true, false, true }, { 1, 2, 0, 3 })
    agent:send("ping")
    show(agent:tick(0.25), owner:take_log())
    agent:reload(dofile(file))
  end
end
"""


@pytest.mark.parametrize("program", ["lua5.1", "lua5.4", "luajit"])
def test_exports_run_under_a_plain_lua_program_with_globals_locked(program, tmp_path, request):
    if not shutil.which(program):
        pytest.skip(f"the program {program} is not installed")
    shutil.copy(request.path.with_name("game.lua"), tmp_path)
    (tmp_path / "main.lua").write_text(LOCKED, encoding="utf-8")
    files, expected = [], []
    for seed in range(10):
        case = make_case(seed, 30)
        files.append(f"tree{seed}.lua")
        (tmp_path / files[-1]).write_text(compile_bundle(case.bundle, seed % 2).source, encoding="utf-8")
        oracle = OraclePlayer(case.bundle, 1)
        for number in range(1, 13):
            flags = [True, True, number > 3, False, True, True]
            seen = oracle.play(Tick(0.25, flags, ["running", True, False, True], [1, 2, 0, 3], [("ping",)]))
            expected.append(seen.result + "\t" + "\n".join(seen.log))
    done = subprocess.run([program, "main.lua", *files], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.stderr, done.stdout) == ("", "\n".join(expected) + "\n")
