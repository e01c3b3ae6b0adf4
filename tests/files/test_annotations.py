"""The owner and the enums that annotations declare, and the richer declarations of `treewright.json`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treewright.enums import enum_values
from treewright.files import Library, dump_project, project_from_json, project_to_json
from treewright.files.formats import PROJECT_FORMAT
from treewright.files.game_lua.annotations import list_classes, store
from treewright.files.game_lua.annotations.classes import Classes
from treewright.files.game_lua.annotations.scanning import scan
from treewright.project import Member
from treewright.worlds.info import declared_owner


def game(folder, files, owner=None):
    (folder / "game").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "game" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    data = {"format": PROJECT_FORMAT, "annotations": ["game"], "owner": owner or {"class": "M"}}
    (folder / "treewright.json").write_text(json.dumps(data))
    return Library(folder).project


def owner_of(*texts):
    return Classes({f"game/file{n}.lua": scan(text) for n, text in enumerate(texts)}).owner("M")


NAMED = """
---@alias Mood
---| "calm" # at rest
---|>'"angry"'
---@alias Seconds number
---@alias Loop Loop|Loop[]
---@class Vec
---@field x number

---@enum Team
local Team = { red = 1, blue = 2 }
---@enum (key) Skill
local Skill = { bite = {}, ["roar"] = {} }
---@enum Flag
local Flag = { a = 1, b = 1 << 1 }
"""


@pytest.mark.parametrize(
    ("line", "member"),
    [
        ("x number Hit points.", Member("number", "Hit points.")),
        ("public x integer @Shots", Member("integer", "Shots")),
        ("x? boolean # 看见", Member("boolean", "看见", optional=True)),
        ("x string | nil", Member("string", optional=True)),
        ("x integer|number", Member("number")),
        ("x Seconds?", Member("number", optional=True)),
        ("x Mood", Member("choice", enum="Mood")),
        ("x Team[]", Member("choice", enum="Team", many=True)),
        ("x Skill?", Member("choice", enum="Skill", optional=True)),
        ("x 'a'|\"b\"", Member("choice", choices=("a", "b"))),
        ("x Mood|string", Member("string")),
        ("x (Vec|nil)[]", Member(class_name="Vec", many=True)),
        ('["x"] Vec', Member(class_name="Vec")),
        ("x table<string, fun(): Vec> By name", Member(doc="By name")),
        ("x { a: number, b: { c: 1 } } Shape", Member(doc="Shape")),
        ("x number[][]", Member(many=True)),
        ("x Vec|number", Member()),
        ("x Flag", Member()),
        ("x Loop", Member(many=True)),
        ("x fun(((", Member()),
        ("x " + "(" * 5000, Member()),
    ],
    ids=lambda each: each[:30] if isinstance(each, str) else "",
)
def test_a_field_has_its_type(line, member):
    assert owner_of(NAMED, f"---@class M\n---@field {line}\n").fields == {"x": member}


@pytest.mark.parametrize(
    "code",
    [
        "local M = {}\n---@param to Vec\n---@param speed? number\n---@return boolean ok\n"
        "function M:go(to, speed) end",
        "M = {}\n--- @param to Vec\n--- @param speed number|nil\n--- @return boolean, string\n"
        "function M.go(self, to, speed) end",
        "local M = {}\n---@type fun(self: M, to: Vec, speed?: number): boolean\nM.go = nil",
        "local M = {\n---@param to Vec\n---@param speed number?\n---@return boolean\n"
        "go = function(self, to, speed) end }",
        "---@field go fun(me: M, to: Vec, speed?: number): boolean, string",
    ],
)  # fmt: skip
def test_a_method_however_it_is_written(code):
    takes = {"to": Member(class_name="Vec"), "speed": Member("number", optional=True)}
    methods = owner_of(NAMED, "---@class M\n" + code).methods
    assert methods == {"go": Member("boolean", params=("to", "speed"), takes=takes)}


def test_overloads_varargs_deprecation_and_functions_without_self():
    methods = owner_of("""
---@class M
local M = {}
--- Says it.
---@deprecated use talk
---@vararg string
---@overload fun(count: integer)
function M:say(...) end
function M.new(x) end
""").methods
    say = methods["say"]
    assert (say.doc, say.deprecated, say.is_variadic, say.static) == ("Says it.", "use talk", True, False)
    assert say.takes["..."].type == "string"
    assert [each.params for each in say.overloads] == [("count",)]
    assert methods["new"].static


def test_tags_after_two_dashes_declare_nothing():
    code = "---@class M\nM = {}\n--- Hits.\n-- @param n number of blows\nfunction M:hit(n) end"
    hit = owner_of(code).methods["hit"]
    assert (hit.doc, hit.parameters) == ("Hits.", {"n": Member(optional=True)})


def test_fields_that_only_the_code_shows():
    fields = owner_of("""
---@class M
local M = { speed = 2 }
M.__index = M
---@param name string
function M.new(name)
  local made = setmetatable({ hp = 10 }, M)
  made.name = name
  made.target = false
  return made
end
function M:hit(enemy)
  self.hp = self.hp - 1
  self.target = enemy
  self.dead = true -- Gone.
  ---@type integer
  self.hits = count()
  local other = function(self) self.not_mine = 1 end
  local M = {}
  M.nor_this = 1
end
""").fields
    assert fields == {
        "speed": Member("number", default=2),
        "hp": Member("number", default=10),
        "name": Member("string"),
        "target": Member(default=False),
        "dead": Member("boolean", "Gone."),
        "hits": Member("integer"),
    }


def test_a_class_is_joined_from_its_files_and_parents():
    owner = owner_of(
        "---@class (partial) M : Base, Other @A monster\n---@field hp integer\nlocal M = {}\nreturn M",
        "local It = require('game.file0')\nfunction It:roar() self.age = 1 end",
        "---@class Base: M\n---@field hp number\n---@field age integer\n---@field at Vec\nBase = {}",
        "---@class Other\n\nfunction Base:walk() end",
        NAMED,
    )
    assert {name: each.type for name, each in owner.fields.items()} == {
        "hp": "integer", "age": "integer", "at": "any",
    }  # fmt: skip
    assert (set(owner.methods), owner.is_open) == ({"roar", "walk"}, False)
    assert list(owner.classes["Vec"].fields) == ["x"]


def test_bad_files_and_unknown_classes_are_placed_and_the_rest_loads(tmp_path):
    files = {
        "a.lua": "\n---@class M: Creture\n---@field mood Mod\n---@field hp number\n---@class Creature",
        "b.lua": "local a = 1\nlocal b = = 2\n",
        "c.lua": b"-- ok\n-- \xb9\xd6\xff",
        "d.lua": NAMED,
    }
    project = game(tmp_path, files)
    found = [(each.file, each.line, each.is_error) for each in project.from_lua.problems]
    assert found == [
        (f"game/{name}.lua", line, False) for name, line in zip("bcaa", (2, 2, 2, 3), strict=True)
    ]
    assert project.from_lua.problems[2].message == 'unknown class "Creture"; did you mean "Creature"?'
    assert declared_owner(project).is_open
    assert declared_owner(project).fields["hp"] == Member("number")
    assert (enum_values(project, "Mood"), enum_values(project, "Team")) == (("calm", "angry"), (1, 2))
    assert "calm" not in dump_project(project)
    [problem] = game(tmp_path, {"b.lua": "", "c.lua": ""}, {"class": "Vecc"}).from_lua.problems
    assert (problem.field, problem.message) == ("owner.class", 'unknown class "Vecc"; did you mean "Vec"?')


def test_the_project_adds_a_range_to_an_annotated_field(tmp_path):
    owner = {"class": "M", "fields": {"hp": {"minimum": 0, "maximum": 9}}}
    project = game(tmp_path, {"m.lua": "---@class M\n---@field hp integer Left."}, owner)
    assert declared_owner(project).fields["hp"] == Member("integer", "Left.", minimum=0, maximum=9)


def test_a_large_game_parses_only_what_changed_since_the_last_run(tmp_path, monkeypatch):
    files = {
        f"{n}.lua": f"---@class M\nlocal M = {{ f{n} = {n} }}\nfunction M:m{n}(a) end" for n in range(60)
    }
    first = declared_owner(game(tmp_path, files | {"named.lua": NAMED}))
    parsed = []
    monkeypatch.setattr(store, "scan", lambda text: parsed.append(text) or scan(text))
    again = declared_owner(game(tmp_path, {}))
    assert (again.fields, again.methods) == (first.fields, first.methods)
    assert "f0" not in declared_owner(game(tmp_path, {"0.lua": "-- gone"})).fields
    assert parsed == ["-- gone"]
    assert list_classes(tmp_path) == [("M", 59, 59, "game/1.lua"), ("Vec", 1, 0, "game/named.lua")]


PIECES = (
    "\n---@class M ", "\n---@field ", "\n---@alias ", "\n---@enum ", "\n---@param ", "\n---@return ",
    "\n---|", "\n---@overload ", "\n---@type ", "\nlocal M = ", "\nfunction M:f(x)", "\nself.x = ",
    " end ", "fun(", "M", "x", "setmetatable(", "return ", "...", "1", " ", *"(){}[]<>|?:,'\"=.",
)  # fmt: skip


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_nothing_in_one_file_loses_another(pieces):
    assert owner_of("---@class M\n---@field hp number", "".join(pieces)).fields["hp"].type == "number"


def test_rich_declarations_are_saved_as_written():
    owner = {
        "class": "M",
        "fields": {
            "hp": {"type": "number", "default": 0, "minimum": 0, "maximum": 9},
            "target": {"class": "Foe", "optional": True, "deprecated": True},
        },
        "methods": {"go": {"params": {"to": {"type": "choice", "choices": ["a"]}, "...": {}}}},
        "classes": {"Foe": {"methods": {"hit": {"params": ["amount"], "deprecated": "use hurt"}}}},
    }
    project, problems = project_from_json({"format": PROJECT_FORMAT, "owner": owner})
    assert (problems, project_to_json(project)["owner"]) == ([], owner)
    assert project.owner.methods["go"].is_variadic
