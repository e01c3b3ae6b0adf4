"""Arguments and parameters stay as they were written, and only nodes that may change them pay for it."""

import pytest

from tests.files.making import act, node, tree
from tests.language.playing import LUAS
from tests.language.trees import export, run

pytestmark = pytest.mark.parametrize("lua", [LUAS[0], LUAS[3], LUAS[5]])
GAME = {"globals": ["say"]}
PATH = {"path": [{"x": 1}, {"x": 2}]}
PARAMS = {"params": {"path": {"default": PATH["path"]}}}
HANDED_ON = {"path": {"lua": "params.path"}}
# T is `args` or `params`.
LOOK = "say(#T.path .. T.path[1].x .. tostring(T.more))"
CHANGES = [
    "table.remove(T.path, 1)",
    "T.path[1].x = 9",
    "T['path'] = {}",
    "T.more = 1",
    "rawset(T, 'more', 1)",
    "local all = T local path = all.path or {} path[1] = nil",
    "for _, point in ipairs(T.path) do point.x = 9 end",
    "for _, each in pairs(T) do each[1] = nil end",
    "local step, list = ipairs(T.path) list[1] = nil",
    "bb.kept = { T.path } bb.kept[1][1] = nil",
    "local function get() return T.path end get()[1].x = 9",
    "local point point = T.path[1] point.x = 9",
    "(table.unpack or unpack)(T.path).x = 9",
    "function T.more() end",
]
TWO_AGENTS = """local agents = { Tree.new({}, OPTIONS), Tree.new({}, OPTIONS) }
    for _ = 1, 2 do agents[1]:tick(0) agents[2]:tick(0) end
    return said()"""
UNCHANGED = ", ".join(["21nil"] * 4)


def placements(script):
    """Trees that run the script once a tick. Their roots never finish."""
    of_args, of_params = (f"do {script.replace('T', name)} end" for name in ("args", "params"))
    guarded = {"kind": "action", "args": {"path": "any"}, "precondition": f"{of_args} return false"}
    project = GAME | {"types": {"guarded": guarded}}
    subtrees = {
        "inner": tree(node("repeat", act(of_params)), **PARAMS),
        "middle": tree(node("subtree", tree="inner", args=HANDED_ON), **PARAMS),
        "empty": tree(act("return"), **PARAMS),
    }
    for leaf in (
        act(of_args, args=PATH),
        act(of_args, args=HANDED_ON),
        act(of_params),
        act(precondition=f"{of_params} return false"),
        node("utility", act("return", score=f"{of_params} return 1")),
        node("guarded", args=PATH),
        node("wait", args={"seconds": 0}, on_exit=of_params),
        node("subtree", tree="inner"),
        node("subtree", tree="inner", args=PATH),
        node("subtree", tree="middle", args={"path": {"lua": "select(1, params.path)"}}),
        node("subtree", tree="middle", args=HANDED_ON),
        node("subtree", tree="empty", on_enter=of_args),
    ):
        yield leaf, export(node("repeat", node("force_success", leaf)), project, subtrees, **PARAMS)


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_outlasts_no_entry_and_reaches_no_other_agent(lua, change):
    for leaf, source in placements(f"{LOOK}; {change}"):
        assert run(lua, TWO_AGENTS, Tree=source) == UNCHANGED, leaf


@pytest.mark.parametrize("args", [PATH, HANDED_ON])
@pytest.mark.parametrize("kind", ["action", "condition"])
@pytest.mark.parametrize("change", ["table.remove(T.path, 1)", "T.more = 1"])
def test_nor_does_a_bound_types(lua, args, kind, change):
    project = {"types": {"walk": {"kind": kind, "args": {"path": "any"}}}}
    options = f"OPTIONS = {{ actions = {{ walk = function(_, T) {LOOK} {change} end }} }} "
    source = export(node("walk", args=args), project, **PARAMS)
    assert run(lua, options + TWO_AGENTS, Tree=source) == UNCHANGED


@pytest.mark.parametrize(
    "change", ["T.n = 5", "T.n = nil", "T.more = 1", "setmetatable(T, { __index = _G })"]
)
def test_nor_does_a_change_to_plain_values_that_were_passed_on(lua, change):
    project = {"types": {"walk": {"kind": "action", "args": {"n": "any"}}}}
    walk = f"function(_, T) say(T.n .. tostring(T.more or T.say)) {change} end"
    source = export(node("walk", args={"n": 21}), project)
    assert run(lua, f"OPTIONS = {{ actions = {{ walk = {walk} }} }} {TWO_AGENTS}", Tree=source) == UNCHANGED


def test_nor_does_a_handlers_or_one_made_by_way_of_the_blackboard(lua):
    keep = node("set", args={"key": "path", "value": {"lua": "params.path"}})
    root = node("sequence", keep, act("say(#bb.path) bb.path[2] = nil send('again')"))
    source = export(root, GAME, handlers={"again": "say(#params.path) params.path[2] = nil"}, **PARAMS)
    assert run(lua, TWO_AGENTS, Tree=source) == "2, 2, 2, 2, 2, 2"


def test_the_games_own_table_is_never_copied(lua):
    source = export(act("table.remove(params.path) table.remove(args.path)", args=HANDED_ON), **PARAMS)
    program = "local path = { 1, 2, 3 } Tree.new({}, { params = { path = path } }):tick(0) return #path"
    assert run(lua, program, Tree=source) == 1


WALK = "say(table.remove(T.path, 1).x) return #T.path == 0 or RUNNING"


@pytest.mark.parametrize(
    "between", ["", "agent = Tree.new({}, { restore = agent:save() })", "agent:reload(Tree)"]
)
def test_a_change_lasts_as_long_as_the_entry_also_through_a_save(lua, between):
    program = f"local agent = Tree.new({{}}) for _ = 1, 5 do agent:tick(0) {between} end return said()"
    for leaf, source in placements(WALK):
        if (leaf["type"] == "action" and "precondition" not in leaf) or leaf.get("tree") in (
            "inner",
            "middle",
        ):
            assert run(lua, program, Tree=source) == "1, 2, 1, 2, 1", leaf


def test_a_live_node_sees_an_edited_or_newly_given_parameter(lua):
    def version(default):
        return export(
            act("params.seen = 1 say(params.n) return RUNNING", id="a"),
            GAME,
            params={"n": {"default": default}},
        )

    program = """local agent = Old.new({}) agent:tick(0) agent:reload(New) agent:tick(0)
        New.new({}, { restore = agent:save(), params = { n = 3 } }):tick(0)
        return said()"""
    assert run(lua, program, Old=version(1), New=version(2)) == "1, 2, 3"


def test_nodes_that_leave_them_alone_make_no_garbage(lua):
    reads = """local path, sum = T.path, #T.path
        for _, point in ipairs(path) do sum = sum + point.x end
        if T.path and path[1] ~= nil then self.x = math.max(sum, T.path[1].x) end"""
    leaves = [
        act(reads.replace("T", "args"), args=PATH),
        act(reads.replace("T", "args"), args=HANDED_ON),
        node("subtree", tree="inner", args=HANDED_ON),
        node("subtree", tree="plain", args={"n": {"lua": "self.x"}}),
        node("walk", args={"n": 1, "to": {"lua": "self.x"}}),
    ]
    subtrees = {
        "inner": tree(act(reads.replace("T", "params")), **PARAMS),
        "plain": tree(act("rawget(params, 'n')"), params={"n": "number"}),
    }
    source = export(node("sequence", *leaves), {"types": {"walk": {"kind": "condition"}}}, subtrees, **PARAMS)
    program = """if jit then jit.off() end
        local agent = Tree.new({}, { actions = { walk = function() end } })
        collectgarbage("stop") agent:tick(0) agent:tick(0)
        local before = collectgarbage("count")
        for _ = 1, 100 do agent:tick(0) end
        return collectgarbage("count") - before"""
    assert run(lua, program, Tree=source) == 0


@pytest.mark.parametrize(
    ("wrapped", "path"), [("{ params.path }", "[1]"), ("{ a = { params.path } }", ".a[1]")]
)
def test_a_wrapped_table_is_changed_until_the_inner_node_is_left(lua, wrapped, path):
    walk = f"local it = params.all{path} say(#it) table.remove(it) return it[1] and RUNNING or SUCCESS"
    inner = tree(node("repeat", act(walk)), params={"all": {"default": None}})
    source = export(
        node("subtree", tree="inner", args={"all": {"lua": wrapped}}), GAME, {"inner": inner}, **PARAMS
    )
    script = "local agent = Tree.new({}, OPTIONS) for _ = 1, 4 do agent:tick(0) end return said()"
    assert run(lua, script, Tree=source) == "2, 1, 2, 1"
