"""Each check fires on its mistake, says where and what to try, and is quiet on the sound form."""

import pytest

from tests.files.making import act, bundle, chain, node, problems, tree
from treewright.checks import check_bundle, check_script

WAIT = node("wait", args={"seconds": 1})
GAME = {
    "globals": ["Vector3"],
    "owner": {"fields": ["health"], "methods": ["act", "use_skill"]},
    "events": ["collision"],
    "types": {
        "cast": {
            "kind": "action",
            "args": {
                "skill": {"type": "choice", "choices": ["bite", "roar"]},
                "power": {"type": "integer", "default": 1, "minimum": 1, "maximum": 3},
            },
            "precondition": "args.power > 0",
            "update": "self:use_skill(args)",
        },
        "both": {"kind": "control", "update": "return children.tick(1)"},
    },
}
INNER = {"inner": tree(act(), params={"speed": "number", "far": {"type": "boolean", "default": False}})}


def machine(*transitions, **second):
    return node(
        "state_machine", act(id="a"), act(id="b", name="Busy", **second), transitions=list(transitions)
    )


def go(source="a", target="b", **keys):
    return {"from": source, "to": target, **keys}


def found(root):
    return problems(root, GAME, INNER, blackboard={"target": None, "slot1": 0})


ERRORS = [
    (node("seqence", WAIT), 'type: error: unknown type "seqence"; did you mean "sequence"?'),
    (node("Fallback", WAIT), 'did you mean "selector"?'),
    ({"update": "return true"}, 'the node has no "type"'),
    (
        act("local a = 1\nif a != 2 then end"),
        "update:2: error: Lua syntax: 'then' expected near '!'; Lua writes",
    ),
    (
        act("self.health > 0"),
        'update:1: error: this is only an expression, and its value would be lost; put "return"',
    ),
    (act("bb.血量 = 1"), 'goes in brackets, as in bb["…"]'),
    (act("bb.hp = 1，2"), "use only plain ASCII letters and punctuation"),
    (act("end do"), "update:1: error: Lua syntax"),
    (act("break"), "update:1: error: Lua syntax"),
    (act("end"), "update:1: error: Lua syntax"),
    (act("#bb.target > 0"), "only an expression"),
    (act("self:goto(1)"), "goto is a keyword"),
    (act("for i = 1, 1 do " * 49 + "print(self, bb, dt, now) " + "end " * 49), "passes a limit of Lua's"),
    (act("\x1bLua"), "update:1: error: Lua syntax"),
    (act(precondition="true) or (false"), "precondition:1: error: Lua syntax"),
    (act("--" + "x" * 262_144), "limit of 256 KB"),
    (act("local a\n" * 151), "limit of 150 locals"),
    (act("do " * 101 + "end " * 101), "limit of 100 nested blocks"),
    (act("do " * 5000 + "end " * 5000), "limit of 100 nested blocks"),
    (act("return " + "(" * 185 + "true" + ")" * 185), "too close to Lua's limit"),
    (node("wait"), 'args.seconds: error: "wait" needs the argument "seconds"; give it a number'),
    (node("wait", args={"seconds": "2"}), 'should be a number, not "2"; remove the quotes'),
    (node("wait", args={"seconds": True}), "should be a number, not true"),
    (node("wait", args={"seconds": -1}), "should be at least 0"),
    (node("wait", args={"seconds": float("nan")}), "NaN is not a JSON number"),
    (node("wait", args={"seconds": {"lua": ""}}), "the Lua expression is empty"),
    (node("wait", args={"seconds": {"lua": "1 +"}}), "args.seconds:1: error: Lua syntax"),
    (act(args={"a": [2**63]}), "does not fit Lua's 64 bits"),
    (node("repeat", WAIT, args={"times": 1.5}), "should be a whole number"),
    (node("repeat", WAIT, args={"time": 1}), 'no argument "time"; did you mean "times"?'),
    (node("selector", WAIT, args={"reactive": None}), "should be true or false, not null"),
    (node("request", args={"name": ""}), '"name" is empty'),
    (node("set", args={"key": ""}), "should be the name of a blackboard key"),
    (node("cast", args={"skill": "bit"}), 'should be "bite" or "roar", not "bit"; did you mean "bite"?'),
    (node("cast", args={"skill": "bite", "power": 4}), "should be at most 3"),
    (node("selector"), "needs at least one child"),
    (node("invert", WAIT, WAIT), "takes one child, but has 2"),
    (node("action", WAIT), "takes no children"),
    (node("state_machine", act(disabled=True)), "every child"),
    (node("invert", act(disabled=True)), "root: error: the root is disabled"),
    (None, "the tree has no root"),
    (node("condition"), "a condition needs a test"),
    (node("sequence", WAIT, update="return true"), '"sequence" has no "update"'),
    (act(test="true"), 'here the script is called "update"'),
    (node("utility", WAIT), "needs a score"),
    (node("random_selector", act(weight=-1)), "should be 0 or more"),
    (act(id="$folded"), "cannot be an id"),
    (node("subtree"), 'a subtree needs a "tree"'),
    (node("subtree", tree="lost"), 'there is no tree "lost"'),
    (node("subtree", tree="main"), "the subtrees form a cycle: main → main"),
    (node("subtree", tree="inner"), '"inner" needs the argument "speed"'),
    (node("subtree", tree="inner", args={"speed": 1, "farr": True}), 'did you mean "far"?'),
    (machine(go()), "transitions.1: error: nothing triggers this transition"),
    (
        machine(go(on="success"), go(target="Busy", on="failure")),
        'transitions.2.to: error: the machine has no state with the id "Busy"; use its id, "b"',
    ),
    (machine(go(on="success"), go(target="*", on="failure")), "should be the id of one of"),
    (machine(go(when="1 +")), "transitions.1.when:1: error: Lua syntax"),
]
WARNINGS = [
    (act("return Vectr3()"), 'update:1: warning: unknown global "Vectr3"; did you mean "Vector3"?'),
    (act("return target"), 'did you mean "bb.target"?'),
    (act("return success"), 'did you mean "SUCCESS"?'),
    (act("local a\ncount = 1"), 'update:2: warning: this assigns the global "count"'),
    (act("dt = 1"), "no lasting effect"),
    (act("return math.flor(1)"), 'did you mean "floor"?'),
    (act("return unpack({})"), 'Lua 5.4 has no "unpack"; there it is "table.unpack"'),
    (act("return bb.targte"), 'nothing sets the blackboard key "targte"; did you mean "target"?'),
    (act("bb.taget = 1"), 'declares no key "taget"; did you mean "target"?'),
    (node("set", args={"key": "Target"}), 'did you mean "target"?'),
    (act("return self.helth"), 'the owner has no "helth"; did you mean "health"?'),
    (act("self.use_skill()"), "call it with a colon"),
    (act("return self:health()"), "is a field, not a method"),
    (act("return event('colision')"), 'unknown event "colision"; did you mean "collision"?'),
    (node("on_event", WAIT, args={"event": "boom"}), 'unknown event "boom"'),
    (act("return args.sped", args={"speed": 1}), 'did you mean "speed"?'),
    (act(precondition="args.speed", args={"speed": 1}), '"args" is nil here'),
    (node("condition", test="dt > 1 and SUCCESS or FAILURE"), "test:1: warning: FAILURE is text"),
    (act(precondition="if dt > 1 then return true end\nreturn FAILURE"), "precondition:2: warning: FAILURE"),
    (act(on_enter="if dt > 1 then return FAILURE end"), "this result is ignored"),
    (act("local function update(self) return RUNNING end"), 'only defines "update"'),
    (act("function(self, args, state, agent) agent:request('x') end"), 'scripts have no "agent"'),
    (act("function(me) me:act() end"), 'did you mean "self"?'),
    (node("sequence", node("condition", test="false"), act()), "never succeeds"),
    (node("selector", node("condition", test="true"), act()), "never fails"),
    (machine(go("*", event="collision"), go(event="collision")), "transitions.1 always matches first"),
    (act("return status"), "only given to on_exit"),
    (act("return 'Running'"), "did you mean RUNNING?"),
    (act(precondition="self.health = 0"), "compare with ==, not ="),
    (act(args={"a": [{"lua": "1"}]}), "is plain data here"),
    (node("sequence", act(final=True)), 'only under a "state_machine"'),
    (node("selector", WAIT, act(id="x")), '(x): warning: this never runs, as "wait" before it never fails'),
    (node("sequence", node("repeat", act()), act(), act()), "this and the 1 after it never run"),
    (node("selector", node("invert", act("return false")), act()), "never fails"),
    (node("random_selector", act(weight=0)), "its weight is 0"),
    (node("timeout", act(), args={"seconds": 0}), "its timeout is 0 s"),
    (act(precondition="false"), "this is always false"),
    (machine(), "Busy (b): warning: this state cannot be reached"),
    (machine(go(on="success"), go(on="success", when="true")), "transitions.1 always matches first"),
    (node("selector", node("sequence", act(id="x", on_enter="self:act()")), WAIT), "(x): on_enter: warning:"),
    (
        node("sequence", act(on_enter="self:act()", precondition="dt"), WAIT, args={"reactive": True}),
        "can restart",
    ),
    (node("selector", node("lost", disabled=True), WAIT), 'warning: unknown type "lost"'),
    (machine(go(when="1 +"), disabled=True), "warning: Lua syntax"),
]
SOUND = [
    act("function(self, args)\n  local v = Vector3(math.floor(dt))\n  return v and RUNNING\nend"),
    act("bb.fresh, bb.slot2, self.mine = 1, 2, 3\nreturn bb.fresh > self.mine"),
    act("send('later', 1, 2)\nreturn event('later') or event('collision')"),
    act("", on_exit="print(status, state, args)"),
    act("local a\n" * 150),
    act("do " * 100 + "end " * 100),
    node("cast", args={"skill": {"lua": "bb.target"}}),
    node("both", WAIT),
    node("parallel", WAIT, args={"success": 5}),
    node("subtree", tree="inner", args={"speed": 2}),
    node(
        "sequence", node("on_event", WAIT, args={"event": "collision", "into": "hit"}), act("return bb.hit")
    ),
    node("selector", act(on_enter="self:act()", precondition="bb.target"), WAIT),
    node("selector", node("sequence", node("condition", test="bb.target"), act(on_enter="self:act()")), WAIT),
    node("selector", act(on_enter="self:act()"), WAIT, args={"reactive": False}),
    node("selector", act(on_enter="self:act()"), act("return true")),
    machine(go("*", event="collision", action="state.n = 1")),
    machine(go("*", event="collision"), go("b", "a", event="collision")),
    act("local unpack = table.unpack or unpack"),
    act(precondition="-- Either will do.\nreturn (bb.target or dt > 1) and true"),
    act(on_enter="if dt > 1 then return end self:act()", args={"test": {"lua": "FAILURE"}}),
    chain(200),
]


@pytest.mark.parametrize(("root", "message"), ERRORS, ids=[message[:40] for _, message in ERRORS])
def test_errors(root, message):
    (error,) = [line for line in found(root) if ": error: " in line]
    assert message in error


@pytest.mark.parametrize(("root", "message"), WARNINGS, ids=[message[:40] for _, message in WARNINGS])
def test_warnings(root, message):
    (problem,) = found(root)
    assert message in problem
    assert ": warning: " in problem


@pytest.mark.parametrize("root", SOUND)
def test_sound_trees_are_left_in_peace(root):
    assert found(root) == []


def test_with_nothing_declared_any_member_or_event_will_do_but_a_near_miss_is_doubted():
    assert problems(act("return self.any and event('what')")) == []
    (problem,) = problems(act("bb.target = 1 return bb.traget"))
    assert 'did you mean "target"?' in problem


def test_syntax_is_asked_of_each_of_the_projects_luas():
    divide = act("return 7 // 2 > 1")
    assert problems(divide, {"lua": ["5.3", "5.4", "5.5"]}) == []
    assert "LuaJIT" in problems(divide, {"lua": ["5.4", "jit"]})[0]
    assert "Lua 5.1" in problems(act("goto done ::done::"), {"lua": "5.1"})[0]


def test_a_script_that_suits_several_luas_is_left_in_peace():
    assert problems(act("local unpack = table.unpack or unpack"), {"lua": ["5.1", "5.4"]}) == []
    assert "has no" in problems(act("local unpack = dt or unpack"), {"lua": ["5.1", "5.4"]})[0]


@pytest.mark.parametrize("source", ["return event('hti')", "send('hti')"])
def test_swapped_letters_in_a_short_name_are_noticed(source):
    assert 'did you mean "hit"?' in problems(act(source), {"events": ["hit"]})[0]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("local M = {}", "returns nothing"),
        ("\nfunction helper() end return {}", 'm.lua:2: warning: this assigns the global "helper"'),
        ("return { f = function() return other.x + other.y end }", '"other" is nil here'),
    ],
)
def test_module_problems(source, message):
    checked = bundle(act("m.f()"), {"modules": {"m": "m.lua", "other": {"require": "other"}}})
    checked.module_sources["m"] = source
    (problem,) = check_bundle(checked)
    assert message in str(problem)


def test_checking_runs_no_script(tmp_path):
    mark = tmp_path / "ran"
    checked = bundle(act(f"io.open([[{mark}]], 'w'):close()"), {"modules": {"m": "m.lua"}})
    checked.module_sources["m"] = checked.trees["main"].root.update + " return {}"
    assert check_bundle(checked) == []
    assert not mark.exists()


def test_every_problem_comes_in_one_pass_and_loose_ones_do_not_block():
    root = node("sequence", node("wait", id="w"), act("x =", id="x", nmae="X"))
    checked = bundle(root, loose=[node("invert", id="l", oops=1)], conflicts=[{}], handlers={"hit": "data +"})
    assert [(p.node_id, p.field, p.is_error) for p in check_bundle(checked)] == [
        ("", "conflicts", True),
        ("", "handlers.hit", True),
        ("w", "args.seconds", True),
        ("x", "nmae", True),
        ("x", "update", True),
        ("l", "oops", False),
        ("l", "children", False),
    ]


@pytest.mark.parametrize(
    ("project", "message"),
    [
        ({"types": {"Wait": {"kind": "action"}}}, 'types.Wait: error: a type cannot be called "Wait"'),
        ({"types": {"t": {"kind": "condition", "update": "f()"}}}, 'call the script "test"'),
        ({"types": {"t": {"kind": "control", "on_enter": "print()"}}}, 'this type needs a "update"'),
        ({"types": {"t": {"kind": "action", "update": "\nx ="}}}, "types.t.update:2: error: Lua syntax"),
        ({"types": {"t": {"kind": "control", "update": "children:tick(1)"}}}, "call it with a dot"),
        ({"types": {"t": {"kind": "action", "args": {"a": "choice"}}}}, "nothing to choose"),
        (
            {"types": {"t": {"kind": "action", "args": {"a": {"type": "number", "default": ""}}}}},
            "the default:",
        ),
        ({"types": {"t": {"kind": "action", "args": {"ab": "any"}, "caption": "{abc}"}}}, 'mean "ab"'),
        ({"modules": {"my-lib": {"require": "a"}}}, 'scripts could not write "my-lib"'),
        ({"modules": {"state": {"require": "a"}}}, 'scripts already have a "state"'),
        ({"world": "nowhere"}, 'warning: no world called "nowhere"'),
        ({"conflicts": [1]}, "treewright.json: conflicts: error"),
    ],
)
def test_project_problems(project, message):
    assert message in problems(act(), project)[0]


def test_a_parameter_cannot_default_to_lua():
    assert "cannot be Lua" in problems(act(), params={"p": {"default": {"lua": "1"}}})[0]


def test_every_cycle_is_named():
    def uses(*keys):
        return tree(node("sequence", *(node("subtree", tree=key) for key in keys)))

    cycles = problems(uses("a", "c")["root"], subtrees={"a": uses("b"), "b": uses("a"), "c": uses("main")})
    assert sorted(line.split("cycle: ")[1].split(";")[0] for line in cycles) == ["b → a → b", "c → main → c"]


def test_limits_count_through_subtrees_without_expanding_them():
    def twice(level):
        return node("sequence", *[node("subtree", tree=f"t{level}")] * 2)

    doubling = {f"t{level}": tree(twice(level + 1)) for level in range(40)} | {"t40": tree(act())}
    (problem,) = problems(twice(0), subtrees=doubling)
    assert "limit of 100,000 nodes once its subtrees are expanded" in problem
    outer = chain(100, node("subtree", tree="deep"))
    assert problems(outer, subtrees={"deep": tree(chain(100))}) == []
    assert "limit of 200 levels" in problems(outer, subtrees={"deep": tree(chain(101))})[0]


def test_one_script_is_checked_as_it_is_typed():
    checked = bundle(act(args={"speed": 1}), GAME, blackboard={"target": None})

    def typed(source, field):
        found = check_script(source, field, checked.project, bundle=checked, node=checked.trees["main"].root)
        return [(problem.field, problem.line, problem.is_error) for problem in found]

    assert typed("", "update") == typed("return args.speed and bb.target", "update") == []
    assert typed("local a\nif a", "update") == [("update", 2, True)]
    assert typed("bb.tagret", "precondition") == [("precondition", 1, False)]
    assert typed("args.skill", "types.cast.precondition") == []
