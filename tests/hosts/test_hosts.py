"""The conformance suite on hosts with a Lua of their own. .ci/run installs them."""

import os
import re
import shutil
import socket
import subprocess

import pytest

from tests.hosts.suite import HERE, suite_source


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    path = tmp_path_factory.mktemp("hosts") / "suite.lua"
    path.write_text(suite_source(trees=15), encoding="utf-8")
    return path


def program(name, package):
    # Debian keeps games outside root's PATH.
    found = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    return found or pytest.skip(f"needs {name}, from Debian's {package}")


def assert_passes(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    output = done.stdout + done.stderr
    assert done.returncode == 0 and re.search(r"passed ([1-9]\d+) of \1\b", output), output


@pytest.mark.parametrize("name", ["lua5.1", "lua5.4", "luajit"])
def test_on_a_plain_lua(name, suite):
    assert_passes(program(name, name), suite)


def test_on_a_lua_with_no_load_and_no_debug(suite):
    assert_passes(program("lua5.1", "lua5.1"), "-e", "load, loadstring, debug = nil, nil, nil", suite)


@pytest.mark.parametrize("host", ["fengari", "wasmoon"])
def test_in_javascript(host, suite):
    node = program("node", "nodejs")
    if not (HERE / "node_modules" / host).is_dir():
        pytest.skip(f"needs {host}: run npm ci in tests/hosts")
    assert_passes(node, HERE / "run.js", host, suite)


def test_in_a_luanti_mod_under_mod_security(suite, tmp_path):
    server = program("minetestserver", "minetest-server")
    with socket.socket(type=socket.SOCK_DGRAM) as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    files = {
        "server.conf": f"bind_address = 127.0.0.1\nport = {port}\nserver_announce = false\n"
        "enable_ipv6 = false\nipv6_server = false\nsecure.enable_security = true\nmg_name = singlenode\n",
        "world/world.mt": "gameid = suite\n",
        "world/game/game.conf": "title = Suite\n",
        "world/game/mods/suite/mod.conf": "name = suite\n",
        "world/game/mods/suite/suite.lua": suite.read_text(encoding="utf-8"),
        "world/game/mods/suite/init.lua": 'dofile(minetest.get_modpath("suite") .. "/suite.lua")\n'
        "minetest.after(0, minetest.request_shutdown)\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    arguments = ["--config", tmp_path / "server.conf", "--world", tmp_path / "world", "--logfile", ""]
    assert_passes(server, *arguments, env=os.environ | {"HOME": str(tmp_path)})
