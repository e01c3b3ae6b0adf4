"""What a tree from a stranger cannot do: reach files or Python, or hang or exhaust the machine."""

import ctypes
import io
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import treewright
from tests.engine.making import LUAS, action, agent_for, until, write_project, write_tree
from treewright import ScriptError
from treewright.engine import Sandbox
from treewright.simulation import guard
from treewright.simulation.client import PreviewSession
from treewright.simulation.guard import Ended, Worker, run_guarded
from treewright_editor.cli import main

SAFE = set(
    """_G _VERSION assert bit bit32 coroutine error getmetatable ipairs math next pairs pcall print rawequal
    rawget rawlen rawset select setmetatable string table tonumber tostring type unpack utf8 xpcall""".split()  # noqa: SIM905
)


@pytest.mark.parametrize("lua", LUAS)
def test_scripts_see_only_harmless_globals(tmp_path, lua):
    script = """
        for name in pairs(_G) do bb[name] = true end
        request("more", { string.dump, getmetatable("") or nil })
    """
    agent = agent_for(tmp_path, script, lua=lua)
    agent.tick(0)
    assert {"string", "pairs"} <= set(agent.bb) <= SAFE
    assert agent.requests() == [("more", {})]


def test_a_lua_export_cannot_touch_files_while_it_loads(tmp_path):
    mark = tmp_path / "mark"
    for attempt in ("io.open(%s, 'w')", "require('io').open(%s, 'w')", "package.loaded.io.open(%s, 'w')"):
        (tmp_path / "export.lua").write_text(attempt % f"[[{mark}]]", encoding="utf-8")
        with pytest.raises(treewright.TreeError):
            treewright.load(tmp_path / "export.lua")
    assert not mark.exists()


class Owner:
    _secret = "hidden"
    kind = int
    module = os
    log = io.StringIO()
    sandbox = Sandbox()

    def __init__(self):
        self.steps = (step for step in range(3))
        self.grid = np.zeros(2)

    def walk(self):
        return 1

    def fall(self):
        raise ValueError("fell")


@pytest.mark.parametrize("lua", ["5.1", "5.4", "jit"])
def test_python_is_closed_beyond_public_names(tmp_path, lua):
    owner = Owner()
    tree = treewright.load(write_tree(tmp_path, action("bb.got = bb.attempt(self)")), lua=lua)

    def attempt(source):
        function = tree.sandbox.run(f"return function(self) {source} end", "attempt")
        agent = tree.new(owner, blackboard={"attempt": function})
        agent.tick(0)
        return agent.bb.got

    assert attempt("return self:walk()") == 1
    for source in ("self._secret", "self.__class__", "self.__dict__", "self.grid.tofile", "python"):
        assert attempt(f"return {source}") is None
    assert attempt("return getmetatable(self)") == "python"
    assert attempt("return type(select(2, pcall(self.fall, self)))") == "string"
    for source in (
        "return self.walk.__globals__", "return self.kind", "return self.module", "return self.log",
        "return self.steps", "return self.sandbox", "self._secret = 1", "self.__class__ = 1",
        "setmetatable(self, {})",
    ):  # fmt: skip
        with pytest.raises(ScriptError):
            attempt(source)
    assert owner._secret == "hidden"


def test_checking_and_exporting_run_no_script(tmp_path, capfd):
    loud = "print('ran') error('ran')"
    (tmp_path / "loud.lua").write_text(loud, encoding="utf-8")
    (tmp_path / "world.py").write_text("print('ran')", encoding="utf-8")
    write_project(tmp_path, modules={"loud": "loud.lua"}, stubs="loud.lua", world="world.py:Loud")
    write_tree(tmp_path, action(f"loud.go() {loud}"))
    assert main(["check", str(tmp_path)]) == 0
    assert main(["export", str(tmp_path), "-o", str(tmp_path / "out")]) == 0
    assert "ran\n" not in "".join(capfd.readouterr())


SLOW, LARGE = "a tick took more than 2 s", "memory passed 512 MB"
RUNAWAYS = {
    "endless loop": ("while true do pcall(function() while true do end end) end", SLOW),
    "runaway pattern": ("string.find(string.rep('a', 60), string.rep('a*', 40) .. 'b')", SLOW),
    "one huge string": ("bb.text = string.rep('x', 2^30)", LARGE),
    "memory hog": ("bb.big = bb.big or string.rep('x', 2^24) bb[now] = bb.big .. now", LARGE),
}


@pytest.mark.parametrize("case", RUNAWAYS)
def test_a_runaway_script_ends_the_preview_with_its_place(tmp_path, case):
    script, reason = RUNAWAYS[case]
    root = {"type": "sequence", "children": [action("bb.fine = true", "calm"), action(script, "wild")]}
    with PreviewSession(write_tree(tmp_path, root)) as session:
        session.send("play")
        ended = session.wait_for("ended", 120)
        assert reason in ended["message"]
        assert ended["file"] == "tree.bt.json"
        if reason == SLOW:
            assert ended["id"] == "wild"
        until(lambda: not psutil.pid_exists(session.pid))


def tick_with_no_c_functions(path):
    """As on Windows, whose lupa exports none. This runs in a guarded child."""
    ctypes.CDLL = lambda _file: object()
    treewright.load(path).new().tick(0.1)


@pytest.mark.parametrize(
    ("lua", "script"),
    [(lua, "while true do end") for lua in LUAS if lua != "jit"]
    + [("5.4", "repeat local text = tostring(now) until not text")]
    + [(lua, RUNAWAYS["runaway pattern"][0]) for lua in LUAS if lua not in ("5.1", "jit")],
)
def test_a_slow_tick_is_traced_to_its_node_without_c_functions(tmp_path, lua, script):
    write_project(tmp_path, lua=[lua])
    root = {"type": "sequence", "children": [action("bb.fine = true", "calm"), action(script, "wild")]}
    with pytest.raises(Ended, match=SLOW) as ended:
        run_guarded(tick_with_no_c_functions, write_tree(tmp_path, root))
    assert ended.value.node_id == "wild"


def test_run_ends_an_endless_loop_on_luajit_and_says_how_far_it_got(tmp_path, capsys):
    write_project(tmp_path, lua=["jit"])
    path = write_tree(tmp_path, action("request('at', math.floor(now)) while now > 1 do end"))
    assert main(["run", str(path)]) == 1
    out, err = capsys.readouterr()
    assert "request at 0" in out
    assert SLOW in err


def test_a_slow_start_is_not_taken_for_a_slow_tick(monkeypatch):
    slowly = f"import time\nwhile time.process_time() < {2 * guard.TICK_SECONDS}: pass\n"
    monkeypatch.setattr(guard, "_START", slowly + guard._START)
    assert run_guarded(abs, -7) == 7


def test_a_worker_outlives_a_child_that_dies_and_can_be_closed_in_mid_job():
    with Worker() as worker, ThreadPoolExecutor(1) as pool:
        first = worker.call(os.getpid)
        with pytest.raises(Ended, match="status 3"):
            worker.call(os._exit, 3)
        assert worker.call(os.getpid) not in (first, os.getpid())
        job = pool.submit(worker.call, time.sleep, 600)
        until(job.running)
        until(lambda: worker.close() or job.done())
        assert isinstance(job.exception(), Ended)


def test_the_child_goes_when_its_parent_is_killed(tmp_path):
    program = (
        "import sys, time; from treewright.simulation.client import PreviewSession\n"
        "s = PreviewSession(sys.argv[1]); s.wait_for('state', 120); print(s.pid, flush=True); time.sleep(600)"
    )
    path = write_tree(tmp_path, action("return RUNNING"))
    with subprocess.Popen([sys.executable, "-c", program, path], stdout=subprocess.PIPE) as parent:
        try:
            child = psutil.Process(int(parent.stdout.readline()))
        finally:
            parent.kill()

    def is_gone():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(is_gone)
