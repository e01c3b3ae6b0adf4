"""However oddly a script is written, the export does what Lua would, and loses no exit."""

import random

import pytest

from tests.files.making import act, node
from tests.language.playing import LUAS
from tests.language.trees import export, run

GAPS = [" ", " ", " ", "", "", "", "\n", "\r\n", " -- return end\n", "--[[ end\n]]", "\t"]
VALUES = [
    "SUCCESS",
    "FAILURE",
    "RUNNING",
    "true",
    "nil , 'why'",
    "( false )",
    "'running'",
    "self . none ( )",
    "( self . none ( ) )",
    "self . flip ( ) and RUNNING or FAILURE",
    "( self . flip ( ) or now > 9 ) and true",
    "not self . flip ( )",
    "event 'hit'",
    "",
]
STATEMENTS = [
    "say ( now )",
    "say ( SUCCESS )",
    "say [[a\rb]]",
    "say ( random ( 1 , 1 ) )",
    "local SUCCESS = FAILURE",
    "local now = 7",
    "now = 8",
    "local event = say",
    "local function f ( ... ) return ... end say ( f ( dt ) )",
]
ALONE = """local self, SUCCESS, FAILURE, RUNNING, now, dt = ..., "success", "failure", "running", 1, 1
local function event() return nil end local function random() return 1 end
return (function() %s
end)()"""
COMPARE = """
local function outcome(is_value, ...)
  local value = ...
  if is_value then return value and "success" or "failure" end
  if value == true or select("#", ...) == 0 then return "success" end
  return value or "failure"
end
local function owner(seed)
  return { none = function() end, flip = function() seed = seed * 5 % 17 return seed % 2 == 0 end }
end
return function(alone, is_value, seed)
  local agent = Tree.new(owner(seed))
  if agent.trace then agent:trace(function() end) end
  return agent:tick(1) .. said(), outcome(is_value, alone(owner(seed))) .. said()
end"""


def block(rng, depth):
    words = []
    for _ in range(rng.randrange(3)):
        shapes = [
            "if self . flip ( ) then B end",
            "if self . flip ( ) then B end",
            "if ( self . flip ( ) ) then B elseif self . flip ( ) then B else B end",
            "do B end",
            "for i = 1 , 2 do B end",
        ]
        for word in rng.choice(shapes if depth and rng.random() < 0.7 else STATEMENTS).split(" "):
            words += block(rng, depth - 1) if word == "B" else [word]
        words += [";"] * (rng.random() < 0.3)
    if rng.random() < 0.7:
        words += ["return", *rng.choice(VALUES).split()] + [";"] * (rng.random() < 0.2)
    return words


def script(rng):
    text = ""
    for word in block(rng, 2):
        # Lua 5.1 refuses a line break before a call's bracket.
        gap = "" if word == "(" else rng.choice(GAPS)
        text += (gap or " " * (text[-1:].isalnum() and word[0].isalnum())) + word
    return text + rng.choice(GAPS)


@pytest.mark.parametrize("lua", LUAS)
def test_a_random_script_does_what_it_does_alone(lua):
    rng = random.Random(lua)
    for number in range(40):
        source, is_value = script(rng), number % 2 == 1
        if "return" not in source.replace("-- return", "").replace("return ...", ""):
            continue
        root = node("condition", test=source) if is_value else act(source)
        tree = export(root, {"globals": ["say"]}, debug=number % 4 > 1)
        program = (
            f"local alone = (function(...) {ALONE % source} end) local compare = (function() {COMPARE} end)()"
        )
        for seed in (1, 2, 3):
            got, wanted = run(
                lua, f"{program} return compare(alone, {str(is_value).lower()}, {seed})", Tree=tree
            )
            assert got == wanted, source


def ticked(lua, root, project=None, then="", **keys):
    """What two ticks, and then a stop, return and say."""
    program = f"""local owner = {{ once = true }} local agent = Tree.new(owner) owner.agent = agent {then}
        for _ = 1, 2 do say(select(2, pcall(agent.tick, agent, 1))) owner.once = false end
        agent:stop() return said()"""
    return run(lua, program, Tree=export(root, {"globals": ["say"]} | (project or {}), **keys))


@pytest.mark.parametrize("lua", LUAS)
@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("local SUCCESS = 1 if self.once then return end return FAILURE", "success, failure"),
        (
            "if self.once then if dt > 1 then return false end return(true)end return false",
            "success, failure",
        ),
        ("if self.once then return false end -- why\n; return true", "failure, success"),
        ("if self.once then return end;return FAILURE", "success, failure"),
        ("state.f = self.count state:f()", "nil, success, nil, success"),
        ("for _ in self.die do end", "failure, failure"),
    ],
)
def test_scripts_that_are_easy_to_misread(lua, source, said):
    helpers = "function owner.count(it) say(it.n) it.n = 1 end function owner.die() agent:stop() end"
    after = act("return true", on_enter="if self.agent[1] == 'stopping' then say('too late') end")
    assert ticked(lua, node("sequence", act(source), after), then=helpers) == said


def test_a_global_declaration_reaches_no_other_script():
    root = node(
        "parallel", act("global function helper() end"), act("say(1)"), on_enter="global function f() end"
    )
    assert ticked("lua55", root, {"lua": "5.5"}).startswith("1, success")


def logged(id_, kind="action", **keys):
    return node(kind, id=id_, on_enter=f"say('+{id_}')", on_exit=f"say('-{id_} ' .. status)", **keys)


CATCHING = {
    "try": {
        "kind": "control",
        "update": "local ok, result = pcall(children.tick, 1) return ok and result or RUNNING",
    },
    "twice": {
        "kind": "control",
        "update": "pcall(children.tick, 1) self.once = false return children.tick(1)",
    },
    "untidy": {"kind": "action", "update": "return true", "on_exit": "error('no')"},
}
FIRST = logged("a", update="return self.once")
RAISES = logged("b", update="assert(not self.once) return RUNNING")


@pytest.mark.parametrize("lua", LUAS)
@pytest.mark.parametrize(
    ("root", "said"),
    [
        (
            node("try", node("sequence", FIRST, RAISES)),
            "+a, -a success, +b, -b aborted, running, +a, -a failure, failure",
        ),
        (node("twice", RAISES), "+b, -b aborted, +b, running"),
        (node("try", logged("c", "untidy")), "+c, -c success, running, +c, -c success, running"),
    ],
)
def test_a_child_whose_error_is_caught_still_gets_its_exit(lua, root, said):
    assert ticked(lua, root, {"types": CATCHING}).startswith(said)


@pytest.mark.parametrize("lua", LUAS)
def test_an_error_in_a_module_gives_both_lines(lua):
    module = {"fuzzy": "local M = {}\nfunction M.f()\n  error('boom')\nend\nreturn M"}
    said = ticked(lua, act("\nfuzzy.f()", id="x"), {"modules": {"fuzzy": "fuzzy.lua"}}, modules=module)
    assert said.startswith("Guard: action (x): update:2: module fuzzy:3: boom")


@pytest.mark.parametrize("lua", LUAS)
@pytest.mark.parametrize(
    ("options", "outcome"),
    [
        ("actions = { go = { behaviour = fail } }", "failure"),
        ("actions = { go = setmetatable({}, { __call = fail }) }", "failure"),
        ("actions = { go = fail }, blackboard = 3", "the option `blackboard` is 3, not a table"),
        ("actions = { go = fail }, restore = { format = 'treewright-save/1' }", "restore is damaged"),
    ],
)
def test_unusual_options_are_understood_or_explained(lua, options, outcome):
    program = f"""local function fail() return false end
        return select(2, pcall(function() return Tree.new({{}}, {{ {options} }}):tick(1) end))"""
    assert outcome in run(lua, program, Tree=export(node("go"), {"types": {"go": {"kind": "action"}}}))
