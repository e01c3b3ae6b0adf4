"""Agents in coroutines and in pools, and the bindings that `new` takes."""

import pytest

from tests.attach.game import Game, exported
from tests.engine.making import action
from tests.files.making import act, node
from tests.language.playing import LUAS
from tests.language.trees import export, run
from treewright.engine.agent import LoadedTree
from treewright.problems import TreeError

on_every_lua = pytest.mark.parametrize("lua", LUAS)
where_ticks_yield = pytest.mark.parametrize("lua", LUAS[1:])
both_exports = pytest.mark.parametrize("debug", [False, True])
BOUND = {"types": {"go": {"kind": "action"}}}


def pausing(id_):
    return {"id": id_, "on_enter": f"self:note('{id_}', 1)", "on_exit": f"self:note('{id_}', -1)"}


def pausing_tree(debug, leaf="slow"):
    """Each of its scripts yields."""
    typed = {"kind": "action", "update": "self:note('typed', 0) return now <= 1 and RUNNING"}
    typed |= {"on_exit": "self:note('typed', 0)"}
    slow = act("self:note('slow', 0) if now > 2 then self.agent:stop() end return RUNNING", **pausing(leaf))
    both = node("parallel", node("invert", node("typed", **pausing("typed"))), slow, **pausing("both"))
    root = node("sequence", act("return true", **pausing("first")), node("parallel", both), **pausing("top"))
    return export(root, {"types": {"typed": typed}}, debug=debug)


@where_ticks_yield
@both_exports
@pytest.mark.parametrize(
    "life", ["tick(1) tick(1) tick(1)", "tick(1) a:stop()", "tick(1) a:reload(New) a:stop()"]
)
def test_a_coroutine_killed_at_any_yield_leaves_one_exit_for_every_entry(lua, debug, life):
    program = f"""local kills = 0
        for last = 1, 100 do
          local open, owner = {{}}, {{}}
          function owner:note(id, change)
            open[id] = (open[id] or 0) + change
            assert(open[id] == 0 or open[id] == 1, id)
            if not self.calm then coroutine.yield() end
          end
          local a = Tree.new(owner)
          owner.agent = a
          if Tree.debug then a:trace(function() end) end
          local function tick(dt) a:tick(dt) end
          local thread = coroutine.create(function() {life} end)
          for _ = 1, last do assert(coroutine.resume(thread)) end
          if coroutine.status(thread) == "dead" then return kills end
          -- The clean-up is killed too, again and again.
          while a:busy() do assert(coroutine.resume(coroutine.create(a.abandon), a)) end
          for id, count in pairs(open) do assert(count == 0, id .. " after " .. last) end
          owner.calm, kills = true, kills + 1
          assert(#a:live() == 0)
          a:tick(0)
          a:stop()
          for id, count in pairs(open) do assert(count == 0, id) end
        end"""
    assert run(lua, program, Tree=pausing_tree(debug), New=pausing_tree(debug, "other")) > 10


@where_ticks_yield
@both_exports
@pytest.mark.parametrize("ending", ["resume()", "a:abandon()", "a:stop() resume()", "pcall(resume, true)"])
def test_a_reload_in_mid_tick_waits_for_its_end(lua, debug, ending):
    old = export(act("assert(not coroutine.yield()) return RUNNING", on_exit="self.left = 1"), debug=debug)
    program = f"""local owner = {{}} local a = Old.new(owner)
        if Old.debug then a:trace(function() end) end
        local resume = coroutine.wrap(function() return a:tick(0) end)
        say(a:busy()) resume() a:reload(New) say(a:busy()) say(a.tree == Old)
        {ending}
        say(a:busy()) say(a.tree == New) say(owner.left) say(a:tick(0))
        return said()"""
    new = export(act("return false", id="other"), debug=debug)
    assert run(lua, program, Old=old, New=new) == "false, true, true, false, true, 1, failure"


def yielding_game(tmp_path):
    game = Game(exported(tmp_path, action("if bb.slow then coroutine.yield() end bb.v = 1")), names=())
    start = """local game = ... local threads = {}
        for i = 1, 1000 do
          game.add("M" .. i)
          local agent = game.agents[i]
          agent.bb.slow = i % 5 < 2
          threads[i] = coroutine.create(function() agent:tick(0) end)
        end
        return function()
          for i = 1, 1000 do coroutine.resume(threads[i]) end
        end"""
    resume_all = game.runtime.execute(start, game.lua)
    game.attach(1, 2)
    resume_all()
    return game, resume_all


def test_an_edit_reaches_all_of_a_thousand_yielding_agents(tmp_path):
    game, resume_all = yielding_game(tmp_path)
    edit = {"tree": "tree.bt.json", "source": exported(tmp_path, action("bb.v = 2"))}
    assert "reloaded" in [it["type"] for it in game.send("reload", serial=1, trees=[edit])]
    resume_all()
    ticks = [it for it in game.frames(2) if it["type"] == "tick" and it["agent"] == 1]
    assert [it["revision"] for it in ticks] == [1, 2]
    assert game.bb("v") == [2] * 1000


def test_an_edit_that_one_agent_cannot_take_reaches_none(tmp_path):
    game, resume_all = yielding_game(tmp_path)
    game.runtime.execute("for i = 1, 999 do (...).agents[i].actions = { go = type } end", game.lua)
    edit = {"tree": "tree.bt.json", "source": export(node("go"), BOUND, debug=True)}
    assert "rejected" in [it["type"] for it in game.send("reload", serial=1, trees=[edit])]
    resume_all()
    assert not any(agent.tree.bound.go for agent in game.lua.agents.values())


POOLED = node(
    "parallel",
    node("cooldown", act("request('shout')"), args={"seconds": 10}),
    act(
        "bb.n = bb.n + 1 request(bb.n .. ' ' .. now .. ' ' .. random(1000) .. tostring(event('late')))"
        "if self.dies then self.agent:reset(self.heir) end return RUNNING",
        on_exit="self.left = status",
    ),
)


@on_every_lua
@pytest.mark.parametrize("way", ["a:reset(heir)", "first.dies = true a:tick(1)"])
def test_a_reset_agent_does_what_a_new_one_does(lua, way):
    program = f"""local heir = {{}} local first = {{ heir = heir }}
        local function play(agent)
          agent:tick(1) agent:tick(5)
          for _, request in ipairs(agent:requests()) do say(request.name) end
          return said()
        end
        local a = Tree.new(first, {{ seed = 7 }})
        first.agent = a
        a:tick(1) a:send('late', 1, 3)
        {way}
        return play(a), play(Tree.new({{}}, {{ seed = 7 }})), first.left, a.owner == heir"""
    again, new, *rest = run(lua, program, Tree=export(POOLED, blackboard={"n": 0}))
    assert (again, rest) == (new, ["aborted", True])


@on_every_lua
def test_an_agent_without_a_seed_does_not_repeat_itself_after_a_reset(lua):
    program = "local a = Tree.new({}) local first = a:random() a:reset({}) return first ~= a:random()"
    assert run(lua, program, Tree=export(act()))


@on_every_lua
@pytest.mark.parametrize(
    ("binding", "ending"),
    [
        ("{ Update = print }", "`Update`: did you mean `update`?"),
        ("{ udpate = print, speed = 3 }", "`udpate`: did you mean `update`?"),
        ("setmetatable({}, { __index = { OnEnter = print } })", "`OnEnter`: did you mean `on_enter`?"),
        ("{ update = true }", "its `update` is not a function"),
        ("{}", "on_enter, on_exit"),
        ("io.stdout", "on_enter, on_exit"),
    ],
)
def test_a_binding_with_no_known_function_is_refused(lua, binding, ending):
    program = f"return select(2, pcall(Tree.new, {{}}, {{ actions = {{ go = {binding} }} }}))"
    message = run(lua, program, Tree=export(node("go"), BOUND))
    assert message.startswith("Guard: the binding of go has none of") and message.endswith(ending)


@on_every_lua
def test_a_userdatas_functions_are_called_as_its_methods(lua):
    program = """local object, members = io.tmpfile(), {}
        object:close()
        function members:update(owner) say(self == object and owner.name) end
        function members.on_exit() say('exit') end
        debug.setmetatable(object, { __index = function(_, name) return members[name] or error(name) end })
        say(Tree.new({ name = 'orc' }, { actions = { go = object } }):tick(0))
        return said()"""
    assert run(lua, program, Tree=export(node("go"), BOUND)) == "orc, exit, success"


def test_python_has_the_same_lifecycle():
    tree, newer = (LoadedTree(export(node("go"), BOUND, name=name)) for name in ("Old", "New"))
    with pytest.raises(TreeError, match="did you mean `update`"):
        tree.new(actions={"go": {"Update": print}})
    seen = []

    def go(owner, args, state, agent):
        agent.reload(newer)
        seen.append((owner["name"], agent.busy(), agent.tree.name))

    agent = tree.new({"name": "a"}, actions={"go": go})
    agent.tick(1)
    agent.reset({"name": "b"})
    assert (agent.now, agent.busy(), agent.owner) == (0, False, {"name": "b"})
    agent.tick(1)
    assert seen == [("a", True, "Old"), ("b", True, "New")]
