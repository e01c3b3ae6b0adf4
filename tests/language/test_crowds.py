"""Crowds: rates, errors, joining and leaving, the budget, and events."""

import pytest

from tests.files.making import act, node
from tests.language.playing import LUAS
from tests.language.trees import export, run

TREE = export(act("if self.act then self.act() end return RUNNING"), handlers={"hit": "say('hit')"})
OTHER = export(node("wait", args={"seconds": 100}), handlers={"hit": "say('other hit')"}, name="Other")
START = """
local function named(name, deed)
  local agent = Tree.new({})
  function agent.owner.act()
    say(name .. " " .. string.format("%g", agent.dt))
    if deed then deed(agent) end
  end
  return agent
end
"""


@pytest.fixture(params=LUAS)
def play(request):
    return lambda program: run(request.param, START + program, Tree=TREE, Other=OTHER)


@pytest.mark.parametrize("count", [7, 600, 1001])
def test_a_rate_is_kept_and_spread_evenly(play, count):
    fewest, most, wrong = play(f"""
        local crowd, ticks, wrong, fewest, most, frame = Tree.crowd(), 0, 0, math.huge, 0, 0
        for _ = 1, {count} do
          local agent, last = Tree.new({{}}), nil
          function agent.owner.act()
            if last and (frame - last ~= 6 or math.abs(agent.dt - 0.1) > 1e-9) then wrong = wrong + 1 end
            if math.abs(agent.now - frame / 60) > 1e-9 then wrong = wrong + 1 end
            ticks, last = ticks + 1, frame
          end
          crowd:add(agent, {{ every = 0.1 }})
        end
        while frame < 60 do
          frame, ticks = frame + 1, 0
          crowd:tick(1 / 60)
          fewest, most = math.min(fewest, ticks), math.max(most, ticks)
        end
        return fewest, most, wrong""")
    assert (wrong, count / 6 - 2 <= fewest <= most <= count / 6 + 2) == (0, True)


def test_a_long_call_ticks_once_and_a_new_rate_loses_no_time(play):
    assert play("""
        local crowd, a = Tree.crowd(), named("a")
        crowd:add(a, { every = 1 })
        crowd:tick(5)
        crowd:add(a, { every = 1000 })
        crowd:tick(1)
        crowd:add(a)
        crowd:tick(2)
        crowd:tick(3)
        return said()""") == "a 5, a 3, a 3"  # fmt: skip


def test_an_error_stops_no_other_agent(play):
    agents = """local bad = named("bad", function() error("ouch") end)
        crowd:add(named("a")) crowd:add(bad) crowd:add(named("b")) """
    handled = play(f"""
        local function on_error(agent, text) say(text == agent.failure.message) end
        local crowd = Tree.crowd({{ on_error = on_error }})
        {agents} for _ = 1, 3 do crowd:tick(1) end return said()""")
    assert handled == ", ".join(["a 1, bad 1, true, b 1"] * 3)
    raised = play(f"""local crowd = Tree.crowd() {agents}
        for _ = 1, 2 do say(select(2, pcall(crowd.tick, crowd, 1)) == bad.failure.message) end
        return said()""")
    assert raised == ", ".join(["a 1, bad 1, b 1, true"] * 2)


def test_joining_and_leaving_inside_a_tick(play):
    assert play("""
        local crowd, c, d = Tree.crowd(), named("c"), named("d")
        crowd:add(named("a", function(a)
          if a.now == 2 then crowd:remove(a) crowd:remove(c) crowd:add(d) end
        end))
        crowd:add(named("b"))
        crowd:add(c)
        for _ = 1, 3 do crowd:tick(1) end
        return said(), #crowd:agents()""") == ("a 1, b 1, c 1, a 1, b 1, b 1, d 1", 2)  # fmt: skip


def test_joining_another_crowd_leaves_the_first(play):
    assert play("""
        local first, second, a = Tree.crowd(), Other.crowd(), named("a")
        first:add(a) second:add(a) first:tick(1) second:tick(2)
        return said()""") == "a 2"  # fmt: skip


@pytest.mark.parametrize("options", ["budget = 2", "budget = 20, clock = function() return spent end"])
def test_a_budget_puts_agents_off_in_turn(play, options):
    assert play(f"""
        local spent = 0
        local crowd = Tree.crowd({{ {options} }})
        for name in ("abc"):gmatch(".") do crowd:add(named(name, function() spent = spent + 10 end)) end
        for _ = 1, 4 do crowd:tick(1) end
        return said()""") == "a 1, b 1, c 2, a 1, b 2, c 1, a 2, b 1"  # fmt: skip


def test_events_wake_agents_of_any_export_by_the_crowds_clock(play):
    assert play("""
        local crowd, a, b = Tree.crowd(), named("a"), Other.new({})
        crowd:add(a, { every = 1000 }) crowd:add(b)
        crowd:tick(1) crowd:tick(1)
        a:send("hit", nil, 2) b:send("hit", nil, 3)
        for call = 1, 4 do say(call) crowd:tick(1) end
        a:send("hit")
        crowd:tick(1)
        return said()""") == "1, 2, hit, a 4, 3, other hit, 4, hit, a 3"  # fmt: skip


def test_a_removed_sleeper_goes_on_alone(play):
    assert play("""
        local crowd, agent = Tree.crowd(), Other.new({})
        crowd:add(agent)
        for _ = 1, 50 do crowd:tick(1) end
        crowd:remove(agent)
        crowd:tick(9)
        return agent.now, agent:tick(50), agent:tick(1)""") == (50, "running", "success")  # fmt: skip


@pytest.mark.parametrize("lua", LUAS[1:])
@pytest.mark.parametrize("options", ["", "budget = 5"])
@pytest.mark.parametrize(
    "ending", ["crowd:abandon()", "a:abandon()", "crowd:remove(a) a:abandon() crowd:add(a)"]
)
def test_a_call_whose_coroutine_is_lost_can_be_abandoned(lua, options, ending):
    program = f"""local crowd = Tree.crowd({{ {options} }})
        local a = named("a", function(a) if a.now == 2 then coroutine.yield() end end)
        crowd:add(a)
        crowd:add(named("b"))
        crowd:tick(1)
        coroutine.wrap(crowd.tick)(crowd, 1)
        say(crowd:busy())
        {ending}
        crowd:tick(1)
        return said()"""
    last_call = "a 1, b 2" if not options and "add" not in ending else "b 2, a 1"
    assert run(lua, START + program, Tree=TREE) == "a 1, b 1, a 1, true, " + last_call


@pytest.mark.parametrize("lua", LUAS[1:])
@pytest.mark.parametrize("calls", [0, 3])
def test_an_agent_that_is_busy_elsewhere_is_reported_and_loses_no_time(lua, calls):
    program = f"""local crowd
        local function on_error(agent, text) say(text) agent:abandon() say(crowd:busy()) end
        crowd = Tree.crowd({{ on_error = on_error }})
        local a = named("a", function(a) if a.dt == 0 then coroutine.yield() end end)
        crowd:add(a)
        for _ = 1, {calls} do crowd:tick(1) end
        coroutine.wrap(a.tick)(a, 0)
        crowd:tick(1)
        crowd:tick(1)
        return said(), Tree.name"""
    said, name = run(lua, START + program, Tree=TREE)
    assert said.endswith(
        f"a 0, {name}: the crowd cannot tick an agent that is still inside its own tick, true, a 2"
    )


@pytest.mark.parametrize("tree", ["Tree", "Other"])
@pytest.mark.parametrize("driver", ["copy", "second"])
def test_a_save_keeps_the_time_since_the_last_tick(play, tree, driver):
    said = play(f"""
        local crowd, second, agent = Tree.crowd(), Tree.crowd(), {tree}.new({{}})
        crowd:add(agent, {{ every = 2 }})
        repeat crowd:tick(0.25) until agent.now > 0
        crowd:tick(0.25)
        agent:send("hit", true, 1)
        crowd:tick(0.5)
        local copy = {tree}.new({{}}, {{ restore = {tree}.new({{}}, {{ restore = agent:save() }}):save() }})
        copy:send("hit", true, 1)
        if {driver} == second then second:add(copy, {{ every = 2 }}) end
        for call = 1, 4 do {driver}:tick(0.25) say(call) end
        return said()""")
    assert said.replace("other ", "") == "1, hit, 2, 3, hit, 4"


@pytest.mark.parametrize("tree", ["Tree", "Other"])
def test_a_reset_carries_no_time_over(play, tree):
    assert play(f"""
        local crowd, agent = Tree.crowd(), {tree}.new({{}})
        crowd:add(agent, {{ every = 2 }})
        repeat crowd:tick(0.25) until agent.now > 0
        crowd:tick(1)
        agent:reset({{}})
        crowd:tick(1)
        return agent.now""") == 1  # fmt: skip


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("Tree:crowd()", "call it with a dot"),
        ("Tree.crowd({ budget = 0 })", "the budget is 0"),
        ("Tree.crowd({ on_error = 'log' })", '`on_error` is "log"'),
        ("Tree.crowd({ onerror = print })", 'are `on_error`, `budget`, `clock` and `sleep`, not "onerror"'),
        ("Tree.crowd({ budget = 0.002 })", "not a whole number of ticks; for a time, give a `clock` too"),
        ("crowd:add(Tree)", "add takes an agent"),
        ("crowd:add(named('a'), 0.1)", "such as { every = 0.1 }"),
        ("crowd:add(named('a'), { every = -1 })", "`every` is -1"),
        ("crowd:tick(1 / 0)", "dt is inf"),
        ("crowd:add(named('a', function() crowd:tick() end)) crowd:tick()", "inside its own tick"),
    ],
)
def test_mistakes_are_named(mistake, message):
    program = f"local crowd = Tree.crowd() return (select(2, pcall(function() {mistake} end)))"
    assert message in run("lua54", START + program, Tree=TREE)
