"""Where lupa has no LuaJIT, as on macOS, a `jit` project is checked and run as it is elsewhere."""

import json
import os
import subprocess
import sys

import pytest

from treewright import luas
from treewright.engine.sandbox import Sandbox

pytestmark = pytest.mark.skipif(not luas.is_installed("jit"), reason="LuaJIT is what these compare with")

LIBRARY = """
local out = {}
local function say(...) for i = 1, select("#", ...) do out[#out + 1] = tostring((select(i, ...))) end end
local numbers = { 0, 1, -1, 5, 31, 32, 33, -7, 0.5, 1.5, -2.5, 2.7, 2^31, 2^32 + 9, -2^40 - 3, 0x12345678 }
for _, a in ipairs(numbers) do
  say(bit.tobit(a), bit.bnot(a), bit.bswap(a), bit.tohex(a), bit.tohex(a, -4), bit.band(a), bit.bor(a, 2, 8))
  for _, b in ipairs(numbers) do
    for name in ("band bor bxor lshift rshift arshift rol ror"):gmatch("%w+") do say(bit[name](a, b)) end
  end
end
say(_VERSION, math.log10(1000), table.getn({ 1, 2 }), table.maxn({ [7] = 1 }), unpack({ 1, 2 }))
say(unpack(table.move({ 1, 2, 3 }, 1, 3, 2)))
say(unpack(table.move({ 1, 2, 3 }, 2, 3, 1)))
say(table.foreachi({ 4, 5 }, function(_, v) return v end), coroutine.wrap(coroutine.isyieldable)())
for name, value in pairs(_G) do
  say(name)
  for member in pairs(type(value) == "table" and name ~= "_G" and value or {}) do say(member) end
end
return table.concat(out, " ")
"""


def test_the_stand_in_has_luajits_library(monkeypatch):
    real = Sandbox("jit", repeatable=True)
    monkeypatch.setattr(luas, "is_installed", lambda version: version != "jit")
    stand_in = Sandbox("jit", repeatable=True)
    assert stand_in.lupa is not real.lupa
    assert stand_in.run(LIBRARY, "library").split() == real.run(LIBRARY, "library").split()


def test_commands_check_and_run_the_project(tmp_path, monkeypatch, private_home):
    script = "goto on\n::on:: print('bits', bit.band(unpack({ 6, 3 })))\nreturn SUCCESS"
    tree = {"format": "treewright/1", "root": {"id": "n", "type": "action", "update": script}}
    (tmp_path / "a.bt.json").write_text(json.dumps(tree))
    (tmp_path / "treewright.json").write_text('{"format": "treewright-project/1", "lua": ["jit"]}')
    # This also reaches the child process that runs the scripts.
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['lupa.luajit21'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    def told(command):
        words = [sys.executable, "-m", "treewright_editor", command, str(tmp_path / "a.bt.json")]
        done = subprocess.run(words, capture_output=True, check=True, text=True, timeout=60)
        return done.stdout + done.stderr

    [warning] = [line for line in told("check").splitlines() if "warning:" in line]
    assert "checks and previews use Lua 5.2" in warning
    assert "bits\t2" in told("run")
