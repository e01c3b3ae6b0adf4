"""The owner's methods as nodes."""

import json

import pytest

from tests.language.playing import LUAS
from tests.language.trees import run
from treewright.checks import check_bundle
from treewright.exporting import export_bundle
from treewright.files import Library

NUMBER, OPTIONAL = {"type": "number"}, {"type": "number", "optional": True}
STATUS = {"type": "choice", "choices": ["success", "failure", "running"]}


def bundle(folder, methods, type_name, args=None, **project):
    root = {"id": "n", "type": type_name, "args": args or {}}
    project |= {"format": "treewright-project/1", "owner": {"methods": methods}}
    (folder / "treewright.json").write_text(json.dumps(project), encoding="utf-8")
    (folder / "t.bt.json").write_text(json.dumps({"format": "treewright/1", "root": root}), encoding="utf-8")
    return Library(folder).bundle(folder / "t.bt.json")


def messages(*given, **named):
    return " ".join(each.message for each in check_bundle(bundle(*given, **named)))


@pytest.mark.parametrize(
    ("declared", "returned", "status"),
    [
        (STATUS, '"running"', "running"),
        (STATUS, '"failure", "far"', "failure"),
        ({"type": "boolean"}, "true", "success"),
        ({"type": "boolean"}, 'false, "empty"', "failure"),
        ({"type": "boolean"}, "", "failure"),
        (NUMBER, "0", "success"),
        (OPTIONAL, "nil", "failure"),
        (OPTIONAL, "3", "success"),
        ({}, "", "success"),
        ({}, "{}", "success"),
        ({}, '"hello"', "success"),
        ({}, '"running"', "running"),
        ({}, "false", "failure"),
        ({}, 'nil, "why"', "failure"),
    ],
)
def test_an_action_takes_each_kind_of_result(tmp_path, declared, returned, status):
    tree = export_bundle(bundle(tmp_path, {"act": declared}, "self:act"))
    program = f"return Tree.new({{ act = function() return {returned} end }}):tick(0)"
    assert run("lua54", program, Tree=tree.source) == status


@pytest.mark.parametrize("lua_name", LUAS)
@pytest.mark.parametrize(
    ("args", "passed"),
    [
        ({"a": 1}, "1: 1 nil nil"),
        ({"a": -1, "c": 3}, "3: -1 nil 3"),
        ({"a": {"lua": "2 + 2"}}, "1: 4 nil nil"),
    ],
)
def test_optional_parameters_are_left_out_of_the_call(tmp_path, lua_name, args, passed):
    methods = {"ask": {"type": "boolean", "params": {"a": NUMBER, "b": OPTIONAL, "c": OPTIONAL}}}
    program = """local seen
        local function ask(_, ...)
          local a, b, c = ...
          seen = select("#", ...) .. ": " .. tostring(a) .. " " .. tostring(b) .. " " .. tostring(c)
          return false
        end
        return Tree.new({ ask = ask }):tick(0), seen"""
    tree = export_bundle(bundle(tmp_path, methods, "self:ask?", args))
    assert run(lua_name, program, Tree=tree.source) == ("failure", passed)


def test_the_export_holds_just_the_call(tmp_path):
    methods = {"turn": {"type": "number", "params": {"degrees": NUMBER, "dt": NUMBER}}}
    tree = export_bundle(bundle(tmp_path, methods, "self:turn", {"degrees": 90}))
    assert "self:turn(90, dt)" in tree.source
    program = "local o = { turn = function(o, by, dt) o.to = by * dt end } Tree.new(o):tick(2) return o.to"
    assert run("lua54", program, Tree=tree.source) == 180


def test_a_node_says_what_became_of_its_method(tmp_path):
    assert '"drink", which the owner does not have; did you mean "drinks"' in messages(
        tmp_path, {"drinks": {}}, "self:drink"
    )
    assert "no condition" in messages(tmp_path, {"drink": NUMBER}, "self:drink?")
    assert "sips" in messages(tmp_path, {"drink": {}}, "self:drink", {"sips": 1})
    assert "sips" in messages(tmp_path, {"drink": {"params": {"sips": NUMBER}}}, "self:drink")
    assert "deprecated: use quaff" in messages(tmp_path, {"drink": {"deprecated": "use quaff"}}, "self:drink")


def test_a_method_takes_no_name_from_another_type(tmp_path):
    types = {"drink": {"kind": "action"}}
    project = bundle(tmp_path, {"wait": {}, "drink": {}}, "self:wait", types=types).project
    assert project.node_type("wait").builtin and project.node_type("drink").is_bound
    assert "self:wait()" in project.node_type("self:wait").update
