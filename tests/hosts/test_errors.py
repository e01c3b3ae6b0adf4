"""What an error keeps when an export is changed on its way into a game."""

import json
from importlib import import_module

import pytest

from tests.hosts.suite import faulty_tree
from tests.language.playing import LUAS
from treewright.compiler import compile_bundle, compile_many
from treewright.files.projects import parse_project

_FAIL = """function(Tree, fault, explode)
  local agent = Tree.new({ fault = fault, explode = explode }, { actions = { bound = print } })
  local _, message = pcall(agent.tick, agent)
  return message, agent.failure
end"""
MESSAGE = "Faulty: Module (module): update:2: module tools:3: by zero"


@pytest.fixture(params=LUAS)
def lua(request):
    return import_module(f"lupa.{request.param}").LuaRuntime()


@pytest.fixture(scope="module")
def source():
    return compile_bundle(faulty_tree()).source


@pytest.mark.parametrize("lines", [1, 40])
def test_lines_before_an_export_or_a_pack_move_no_error(lua, source, lines):
    header, pack = "-- A licence.\n" * lines, compile_many({"faulty": faulty_tree()})
    for tree in (lua.execute(header + source), lua.execute(header + pack).faulty):
        assert lua.eval(_FAIL)(tree, "module")[0] == MESSAGE


@pytest.mark.parametrize("name", ["lua53", "lua54", "luajit21"])
def test_stripped_bytecode_keeps_the_text_and_blames_no_wrong_node(name, source):
    lua = import_module(f"lupa.{name}").LuaRuntime()
    tree = lua.execute("return load(string.dump(load(...), true))()", source)
    message, failure = lua.eval(_FAIL)(tree, "module")
    assert message.startswith("Faulty: ") and message.endswith("by zero")
    assert (failure.id, failure.line) == ("", 0)


def test_the_traceback_reaches_into_the_game_and_the_cause_stays_a_table(lua, source):
    game = 'local compile = loadstring or load\nreturn compile(..., "=game.lua")()'
    explode = lua.execute(game, "return function()\n  error({ code = 7 })\nend")
    _, failure = lua.eval(_FAIL)(lua.execute(source), "owner", explode)
    assert "game.lua:2:" in failure.traceback
    assert (failure.cause.code, failure.id) == (7, "owner")


def test_a_host_without_debug_loses_only_the_traceback(lua, source):
    lua.execute("debug = nil")
    message, failure = lua.eval(_FAIL)(lua.execute(source), "module")
    assert (message, failure.traceback) == (MESSAGE, None)


@pytest.mark.parametrize("asked", ["luau", "Luau", ["5.4", "luau"]])
def test_a_project_for_luau_is_told_which_version_to_name(asked):
    _, problems = parse_project(json.dumps({"lua": asked}))
    assert ['should be "5.1" for a game on Luau' in problem.message for problem in problems] == [True]
