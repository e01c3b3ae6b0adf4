"""What a game sees of an export."""

from itertools import pairwise

import pytest

from tests.checkout import STORED
from tests.files.making import act, node
from tests.language.playing import LUAS
from tests.language.trees import export, run

on_every_lua = pytest.mark.parametrize("lua", LUAS)
GAME = {"globals": ["say"]}


def logged(id_, update="return RUNNING", **keys):
    return act(update, id=id_, on_enter=f"say('+{id_}')", on_exit=f"say('-{id_} ' .. status)", **keys)


def failure_of(lua, root, **keys):
    program = "local agent = Tree.new({}) return select(2, pcall(agent.tick, agent, 0.1))"
    return run(lua, program, Tree=export(root, **keys))


@on_every_lua
@pytest.mark.parametrize(
    ("keys", "place"),
    [
        ({"update": ["local a = 1", "", "return self.missing.x"]}, "update:3: "),
        ({"update": ["for i = 1, 2 do", "  if self.missing.x then return end", "end"]}, "update:2: "),
        ({"update": ["local _a = 1", "error('no')"]}, "update:2: no"),
        ({"update": ["local function f()", "  error('deep')", "end", "f()"]}, "update:2: deep"),
        ({"update": "return 3"}, "update:1: returned 3, not SUCCESS"),
        ({"precondition": "self.hp < 20"}, "precondition:1: "),
        ({"on_enter": "\r\nself:missing()"}, "on_enter:2: "),
        ({"on_exit": "error({})"}, "on_exit:1: table"),
    ],
)
def test_an_error_names_the_tree_the_node_the_script_and_the_line(lua, keys, place):
    leaf = node("action", id="bite", name="Bite", **{"update": "return true"} | keys)
    assert failure_of(lua, node("sequence", leaf)).startswith(f"Guard: Bite (bite): {place}")


@on_every_lua
def test_an_error_in_a_subtree_or_an_argument_says_so(lua):
    inner = {"format": "treewright/1", "name": "Rest"}
    inner["root"] = node("wait", id="nap", args={"seconds": {"lua": "self.nap"}})
    message = failure_of(lua, node("subtree", tree="rest"), subtrees={"rest": inner})
    assert message == "Guard > Rest: wait (nap): args.seconds: gave nil, not a number"


@on_every_lua
def test_a_runaway_recursion_is_an_error_that_still_cleans_up(lua):
    tree = export(logged("a", "local function f() return f() + 1 end f()"), GAME)
    program = "local agent = Tree.new({}) return pcall(agent.tick, agent, 0) or said()"
    assert run(lua, program, Tree=tree) == "+a, -a aborted"


@on_every_lua
@pytest.mark.parametrize("call", ["tick(0)", "save()"])
def test_an_agent_cannot_be_used_inside_its_own_tick(lua, call):
    program = """local owner = {} owner.agent = Tree.new(owner)
        return select(2, pcall(owner.agent.tick, owner.agent, 0))"""
    assert "inside its own tick" in run(lua, program, Tree=export(act(f"self.agent:{call}")))


@on_every_lua
def test_a_script_may_tick_another_agent_of_the_same_tree(lua):
    first = act("if self.pet then self.pet:tick(5) end", id="first")
    tree = export(node("sequence", first, act("say(self.name .. ' ' .. math.floor(dt))")), GAME)
    program = "Tree.new({ name = 'lord', pet = Tree.new({ name = 'dog' }) }):tick(1) return said()"
    assert run(lua, program, Tree=tree) == "dog 5, lord 1"


@on_every_lua
def test_one_agents_stop_does_not_stop_another_that_it_ticks(lua):
    first = act("if self.pet then self.agent:stop() say(self.pet:tick(0)) end")
    tree = export(node("sequence", first, act("say(self.name)")), GAME)
    program = """local lord = { name = 'lord', pet = Tree.new({ name = 'dog' }) }
        lord.agent = Tree.new(lord)
        say(lord.agent:tick(0))
        return said()"""
    assert run(lua, program, Tree=tree) == "dog, success, failure"


@pytest.mark.parametrize("lua", LUAS[1:])
def test_a_script_may_yield_while_other_agents_go_on(lua):
    tree = export(act("if self.slow then coroutine.yield() end say(self.name)"), GAME)
    program = """local slow, quick = Tree.new({ name = 'slow', slow = true }), Tree.new({ name = 'quick' })
        local resume = coroutine.wrap(function() return slow:tick(0) end)
        resume()
        say(pcall(slow.tick, slow, 0)) quick:tick(0) say(resume())
        return said()"""
    assert run(lua, program, Tree=tree) == "false, quick, slow, success"


@on_every_lua
def test_new_lists_every_missing_binding(lua):
    types = {name: {"kind": "action"} for name in ("hide", "bark", "sit")}
    tree = export(node("sequence", *map(node, types)), {"types": types})
    message = run(lua, "return select(2, pcall(Tree.new, {}, { actions = { sit = print } }))", Tree=tree)
    assert message.endswith("has no function or table for: bark, hide")


@on_every_lua
def test_requests_that_nobody_takes_are_an_error_at_ten_thousand(lua):
    program = """local agent, ticks = Tree.new({}), 0
        while pcall(agent.tick, agent, 0) do ticks = ticks + 1 end
        return ticks, #agent:requests(), agent:tick(0)"""
    assert run(lua, program, Tree=export(node("request", args={"name": "go"}))) == (10000, 10000, "success")


@on_every_lua
def test_agents_share_only_shared_and_modules(lua):
    update = (
        "for _, t in ipairs({ bb.bag, args.bag, params.bag, shared, tally }) do t[#t + 1] = 1 say(#t) end"
    )
    project = GAME | {"modules": {"tally": "tally.lua"}}
    project["types"] = {"fill": {"kind": "action", "args": {"bag": {"default": []}}, "update": update}}
    keys = {"blackboard": {"bag": []}, "params": {"bag": {"default": []}}}
    tree = export(node("fill"), project, modules={"tally": "return {}"}, **keys)
    program = "local o = { shared = {} } Tree.new({}, o):tick(0) Tree.new({}, o):tick(0) return said()"
    assert run(lua, program, Tree=tree) == "1, 1, 1, 1, 1, 1, 1, 1, 2, 2"


@on_every_lua
@pytest.mark.parametrize("write", ["args.t = args.t + 1", "local own = args own.t = own.t + 1"])
@pytest.mark.parametrize("ending", ["", "self.agent:stop()", "error('oh')"])
def test_each_entry_gets_fresh_arguments_however_the_last_ended(lua, write, ending):
    tree = export(act(f"{write} say(args.t) {ending}", args={"t": 0}), GAME)
    program = """local owner = {} owner.agent = Tree.new(owner)
        for _ = 1, 3 do pcall(owner.agent.tick, owner.agent, 0) end return said()"""
    assert run(lua, program, Tree=tree) == "1, 1, 1"


@on_every_lua
@pytest.mark.parametrize("wrapper", ["invert", "sequence"])
def test_a_nodes_own_exit_comes_before_its_ancestors_when_its_types_raises(lua, wrapper):
    project = GAME | {"types": {"clumsy": {"kind": "action", "update": "return", "on_exit": "error('oh')"}}}
    leaf = node("clumsy", on_exit="say('leaf ' .. status)")
    root = node("sequence", node(wrapper, node(wrapper, leaf)), on_exit="say('root ' .. status)")
    program = "local agent = Tree.new({}) pcall(agent.tick, agent, 0) return said()"
    assert run(lua, program, Tree=export(root, project)) == "leaf success, root aborted"


@on_every_lua
def test_a_refusal_leaves_no_change_in_the_arguments(lua):
    shy = {"kind": "action", "args": {"t": {"default": 0}}, "update": "return RUNNING"}
    shy["precondition"] = "args.t = args.t + 1 say(args.t) return false"
    tree = export(node("shy"), GAME | {"types": {"shy": shy}})
    assert run(lua, "local a = Tree.new({}) a:tick(0) a:tick(0) return said()", Tree=tree) == "1, 1"


@on_every_lua
def test_a_save_holds_no_argument_of_a_finished_node(lua):
    tree = export(act("say(args.n, args.foe)", id="hit", args={"n": 2, "foe": {"lua": "'orc'"}}), GAME)
    assert run(lua, "local a = Tree.new({}) a:tick(0) return next(a:save().nodes)", Tree=tree) is None


@on_every_lua
@pytest.mark.parametrize("delay", ["math.huge", "-math.huge", "0/0", "'1'", "false"])
def test_a_bad_delay_is_refused_and_sends_nothing(lua, delay):
    program = f"""local agent = Tree.new({{}})
        local _, message = pcall(agent.send, agent, "ping", nil, {delay})
        agent:tick(1)
        return message, said()"""
    message, said = run(lua, program, Tree=export(act("say(event('ping'))"), GAME))
    assert (message.endswith("not a finite number of seconds"), said) == (True, "nil")


@on_every_lua
def test_a_save_keeps_the_requests_that_were_not_taken(lua):
    program = """local agent = Tree.new({}) agent:tick(0)
        local waiting = Tree.new({}, { restore = agent:save() }):requests()
        agent:requests()
        return waiting[1].name, waiting[1].data, #Tree.new({}, { restore = agent:save() }):requests()"""
    assert run(lua, program, Tree=export(act("request('drop', 3)"))) == ("drop", 3, 0)


@on_every_lua
def test_an_events_data_may_be_false(lua):
    heard = node("on_event", act("say(bb.lit) say(event('lamp'))"), args={"event": "lamp", "into": "lit"})
    tree = export(heard, GAME, handlers={"lamp": "say(data)"})
    program = "local agent = Tree.new({}) agent:send('lamp', false) agent:tick(0) return said()"
    assert run(lua, program, Tree=tree) == "false, false, false"


@on_every_lua
@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ("seen gone", "-idle aborted, to chase, to idle, +idle"),
        ("gone seen", "-idle aborted, to chase, +chase"),
        ("seen other gone seen", "-idle aborted, to chase, to idle, to chase, +chase"),
    ],
)
def test_events_reach_a_state_machine_in_order(lua, events, expected):
    transitions = [
        {"from": "idle", "to": "chase", "event": "seen", "action": "say('to chase')"},
        {"from": "chase", "to": "idle", "event": "gone", "action": "say('to idle')"},
    ]
    tree = export(node("state_machine", logged("idle"), logged("chase"), transitions=transitions), GAME)
    program = f"""local agent = Tree.new({{}}) agent:tick(0) said()
        for name in ("{events}"):gmatch("%a+") do agent:send(name) end
        agent:tick(0)
        return said()"""
    assert run(lua, program, Tree=tree) == expected


@on_every_lua
def test_a_script_reaches_neither_generated_names_nor_another_scripts_locals(lua):
    names = ["_a", "_r", "_v", "_k", "_f", "_rt", "_n", "_carried", "secret", "nodes"]
    peek = act("\n".join(f"say({name})" for name in names))
    tree = export(node("sequence", act("local secret = 1"), peek), {"globals": ["say", *names]})
    assert run(lua, "Tree.new({}):tick(0) return said()", Tree=tree) == ", ".join(["nil"] * len(names))


@on_every_lua
def test_a_callback_keeps_its_own_agent(lua):
    tree = export(act("self.later = function() request('late', random(5, 5)) end"))
    program = """local one, two = {}, {}
        local first, second = Tree.new(one), Tree.new(two)
        first:tick(0) second:tick(0) one.later()
        return first:requests()[1].data, #second:requests()"""
    assert run(lua, program, Tree=tree) == (5, 0)


def test_seeds_agree_on_every_lua_and_neighbours_are_unrelated():
    program = """local drawn = {}
        for seed = -500, 499 do drawn[#drawn + 1] = Tree.new({}, { seed = seed }):random(0, 9) end
        return table.concat(drawn)"""
    tree = export(act())
    (digits,) = {run(lua, program, Tree=tree) for lua in LUAS}
    steps = [(int(after) - int(before)) % 10 for before, after in pairwise(digits)]
    assert all(70 < digits.count(str(n)) < 130 and 70 < steps.count(n) < 130 for n in range(10))


@on_every_lua
def test_agents_without_a_seed_all_differ(lua):
    program = """local seen, count = {}, 0
        for _ = 1, 200 do seen[A.new({}):random()], seen[B.new({}):random()] = true, true end
        for _ in pairs(seen) do count = count + 1 end
        return count"""
    assert run(lua, program, A=export(act()), B=export(act())) == 400


@on_every_lua
def test_a_save_copies_plain_data_and_refers_to_the_rest(lua):
    program = """local owner, object, kept = {}, setmetatable({}, {}), {}
        local blackboard = { me = owner, object = object, kept = kept, loop = {} }
        local agent = Tree.new(owner, { blackboard = blackboard })
        agent.bb.loop.again = agent.bb.loop
        local saved = agent:save(function(value) return value == kept end)
        agent.bb.loop.later = true
        local bb = Tree.new(owner, { restore = saved }).bb
        return bb.me == owner, bb.object == object, bb.kept == kept,
          bb.loop.again == bb.loop, not bb.loop.later"""
    assert run(lua, program, Tree=export(act())) == (True,) * 5


SAVED_TREE = node(
    "parallel",
    node("cooldown", act("say('shout')", id="shout"), id="rest", args={"seconds": 10}),
    node("sequence", node("wait", id="nap", args={"seconds": 2}), act("say('awake')", id="wake"), id="sleep"),
    act("state.n = (state.n or 0) + 1 say(state.n .. bb.word .. random(1000)) return RUNNING", id="count"),
    node("repeat", act("if event('bell') then say(event('bell')) end", id="hear"), id="listen"),
    id="all",
)


@on_every_lua
def test_an_agent_saved_in_format_1_goes_on(lua):
    saved = (STORED / "agent-1.lua").read_text(encoding="utf-8")
    program = f"""local agent = Tree.new({{}}, {{ restore = (function() {saved} end)() }})
        agent:tick(1) agent:tick(1) agent:stop()
        return said(), agent:tick(1)"""
    tree = export(SAVED_TREE, GAME, blackboard={"word": "?"})
    assert run(lua, program, Tree=tree) == ("2字28, awake, 3字899, dong", "failure")


@on_every_lua
def test_a_save_in_a_newer_format_is_refused(lua):
    program = "return select(2, pcall(Tree.new, {}, { restore = { format = 'treewright-save/3' } }))"
    assert "cannot read" in run(lua, program, Tree=export(act()))


@on_every_lua
def test_a_reload_keeps_deadlines_and_the_blackboard_and_gains_defaults(lua):
    def tree(seconds, word, **blackboard):
        nap = node("wait", id="nap", args={"seconds": seconds}, on_exit=f"say('{word} ' .. status)")
        return export(node("sequence", nap, id="root"), GAME, blackboard=blackboard)

    program = """local agent = Old.new({})
        agent:tick(0) agent.bb.hp = 3
        agent:reload(New)
        say(agent:tick(1)) say(agent:tick(1)) say(agent.bb.hp) say(agent.bb.mana)
        return said()"""
    said = run(lua, program, Old=tree(2, "old", hp=9), New=tree(50, "new", hp=7, mana=4))
    assert said == "running, new success, success, 3, 4"


@on_every_lua
def test_a_parent_stays_live_when_a_reload_replaces_its_only_child(lua):
    old = export(node("sequence", logged("a"), id="root"), GAME)
    new = export(node("sequence", logged("b"), id="root", on_enter="say('+root')"), GAME)
    program = "local agent = Old.new({}) agent:tick(0) agent:reload(New) agent:tick(0) return said()"
    assert run(lua, program, Old=old, New=new) == "+a, -a aborted, +b"


@on_every_lua
@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize(("steps", "live"), [(3, 1), (3, 2), (60, 40)])
@pytest.mark.parametrize("way", ["agent:reload(New)", "agent = New.new({}, { restore = agent:save() })"])
def test_a_sequence_goes_on_once_from_a_live_child_that_can_no_longer_keep_running(
    lua, watched, steps, live, way
):
    def tree(ending):
        work = [act(f"say({at}) {ending if at == live else ''}", id=f"a{at}") for at in range(steps)]
        return export(node("sequence", *work, id="root"), GAME, debug=watched)

    program = f"""local agent, other = Old.new({{}}), New.new({{}})
        agent:tick(0) said()
        {way}
        if New.debug then agent:trace(function() end) end
        other:tick(0) agent:tick(0) agent:tick(0)
        return said()"""
    said = run(lua, program, Old=tree("return RUNNING"), New=tree(""))
    assert said == ", ".join(map(str, [*range(steps), *range(live, steps), *range(steps)]))


@on_every_lua
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_a_child_that_finishes_after_a_reload_starts_afresh_in_the_same_tick(lua, is_wrapped):
    twice = "if children.tick(1) == RUNNING then return RUNNING end return children.tick(1)"
    project = GAME | {"types": {"twice": {"kind": "control", "update": twice}}}

    def tree(ending):
        work = node(
            "sequence",
            act("say('a')", id="a"),
            act(f"say('b') {ending}", id="b"),
            id="s",
            on_enter="say('+s')",
        )
        child = node("force_success", work, id="wrap", on_exit="say('-wrap')") if is_wrapped else work
        return export(node("twice", child, id="root"), project)

    program = "local agent = Old.new({}) agent:tick(0) said() agent:reload(New) agent:tick(0) return said()"
    said = run(lua, program, Old=tree("return RUNNING"), New=tree(""))
    assert said == ("b, -wrap, +s, a, b, -wrap" if is_wrapped else "b, +s, a, b")


@on_every_lua
def test_a_reload_relies_on_nothing_that_another_version_may_keep_differently(lua):
    tree = export(act("say(event('ping')) return RUNNING", id="a"), GAME)
    program = """local agent, adopt = Old.new({}), New.hot_fix.adopt
        function New.hot_fix.adopt(...) say(agent[1] or agent[2] or "no slots") return adopt(...) end
        agent:tick(0) agent:send("ping") agent:reload(New) agent:tick(0)
        Old.hot_fix.format = "treewright-save/2"
        say(select(2, pcall(agent.reload, agent, Old)))
        say(agent:tick(0))
        return said()"""
    assert run(lua, program, Old=tree, New=tree) == (
        'nil, no slots, true, Guard: the new tree takes "treewright-save/2", which this export cannot give, '
        "nil, running"
    )


@on_every_lua
def test_scripts_see_each_ticks_own_dt_whether_or_not_it_repeats(lua):
    program = """local agent = Tree.new({})
        for _, dt in ipairs({ 2, 2, 3, 2, 2 }) do agent:tick(dt) end
        agent:tick() agent:tick() agent:tick(2)
        agent = Tree.new({}, { restore = agent:save() })
        agent:tick(0)
        say((pcall(agent.tick, agent, -1))) say((pcall(agent.tick, agent, -1)))
        agent:send("ping")
        say((pcall(agent.tick, agent, "waiting")))
        agent:tick(0)
        return said()"""
    said = run(lua, program, Tree=export(act("say(dt .. '/' .. now)"), GAME))
    assert said == "2/2, 2/4, 3/7, 2/9, 2/11, 0/11, 0/11, 2/13, 0/13, false, false, false, 0/13"


@on_every_lua
@pytest.mark.parametrize("dt", ["-1", "0/0", "math.huge", "'0.1'", "false", "{}"])
@pytest.mark.parametrize("has_mail", [False, True])
@pytest.mark.parametrize("watched", [False, True])
def test_a_bad_dt_is_refused_at_the_callers_line_and_changes_nothing(lua, dt, has_mail, watched):
    program = f"""local agent = Tree.new({{}})
        if Tree.debug then agent:trace(function() end) end
        if {str(has_mail).lower()} then agent:send("ping") end
        local _, message = pcall(function() agent:tick({dt}) end)
        agent:tick(1)
        return message, said()"""
    tree = export(act("say(event('ping')) say(now == 1)"), GAME, debug=watched)
    message, said = run(lua, program, Tree=tree)
    assert ":4: Guard: dt is " in message
    assert said == ("true, true" if has_mail else "nil, true")


def test_an_export_is_the_same_whatever_the_layout_and_reads_like_the_tree():
    script = ["-- Keep away from it", "request('move', self.home)"]
    root = node("selector", act(script, id="f0aq", name="Flee", precondition="self.hp < 20"), id="top")
    source = export(root)
    assert source == export(root, layout={"top": [5, 5], "f0aq": [9, 9]})
    assert all(text in source for text in ("-- Flee [action f0aq]", "if self.hp < 20 then", *script))
