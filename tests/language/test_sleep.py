"""A sleeping agent does exactly what a polled one does."""

import random

import pytest

from tests.files.making import act, node
from tests.language.oracle import DECORATORS
from tests.language.playing import LUAS, runtime
from tests.language.strategies import EVENTS, Grower, edited
from tests.language.trees import export, run
from treewright.compiler import compile_bundle
from treewright.model import Node
from treewright.nodes import BUILTIN_TYPES

# Plays a seeded game with a few agents. Gives all that could be seen, and how many calls they slept through.
PLAY = """
local game, seed, mode, every, trees = ...
local function roll(count) seed = seed * 16807.0 % 2147483647 return math.floor(seed % count) + 1 end
local seen, agents, slept = {}, {}, 0
local function see(...)
  for place = 1, select("#", ...) do seen[#seen + 1] = game.show((select(place, ...))) end
end
local crowd = trees[1].crowd({ sleep = mode == "sleeping", on_error = function(_, message) see(message) end })
for number = 1, 4 do
  local owner = game.owner()
  owner.log = seen
  -- Scripts tell each other things, and look at each other's clocks, in the middle of a call.
  function owner:note(...)
    local other = agents[roll(4)]
    see(number, self.agent.now, self.agent.dt, other.now, other.dt)
    if roll(6) == 1 then other:send("ping", number, every and roll(2) == 1 and 0.5 or nil) end
    return getmetatable(self).note(self, ...)
  end
  agents[number] = trees[1].new(owner, { seed = number, actions = game.actions })
  owner.agent = agents[number]
  if mode ~= "alone" then crowd:add(owner.agent, { every = every and every * (number % 3) }) end
end
local picks = { "success", "failure", "running", true }
for _ = 1, 300 do
  for _, agent in ipairs(agents) do
    local flags = {}
    for place = 1, 6 do flags[place] = roll(5) > 1 end
    local pick, raise_at = picks[roll(4)], roll(40) == 1 and 1 or nil
    agent.owner:begin(flags, { pick, true, pick, false }, { roll(30), roll(3), roll(9), 2 }, raise_at)
  end
  local agent, deed, ok, result = agents[roll(4)], roll(60), true, nil
  if deed <= 4 then agent:send(deed <= 2 and "ping" or "pong", deed, roll(2) == 1 and roll(64) / 64 or nil)
  elseif deed == 5 then ok, result = pcall(agent.stop, agent)
  elseif deed == 6 then ok, result = pcall(agent.reload, agent, trees[roll(#trees)])
  elseif deed == 7 then result = game.serialise(agent:save())
  elseif deed == 8 then result = agent:live()
  elseif deed == 9 and agent.trace then agent:trace(roll(3) == 1 and function(_, ...) see(...) end or nil)
  elseif deed == 10 and every then crowd:add(agent, { every = every * (roll(3) - 1) })
  elseif deed == 11 then agent.bb.slot = 77
  elseif deed == 12 then ok, result = pcall(agent.reset, agent, agent.owner)
  end
  see(ok, result)
  -- These add up without rounding.
  local dt = (roll(4) - 1) / 256
  if roll(12) == 1 then dt = roll(8) / 16 end
  if mode == "alone" then
    for _, each in ipairs(agents) do
      local done, message = pcall(each.tick, each, dt)
      if not done then see(message) end
    end
  else
    crowd:tick(dt)
  end
  for _, each in ipairs(agents) do
    if rawget(each, "now") == nil then slept = slept + 1 end
    see(each.now, each.dt, each.bb, each:requests())
  end
end
for _, agent in ipairs(agents) do see(game.serialise(agent:save())) end
return table.concat(seen, "\\n"), slept
"""


class Drowsy(Grower):
    """Trees with many waits and gates, and few scripts that run at every tick."""

    def __init__(self, rng):
        super().__init__(rng)
        self.busyness = rng.choice((0.02, 0.1, 0.25))

    def node(self, size):
        grown = super().node(size)
        if size == 1 and self.sometimes(0.55):
            self.fit(grown, "wait")
        if self.sometimes(0.3):
            self.count += 1
            grown = Node(f"g{self.count}", "sequence", children=[grown])
            self.fit(grown, self.pick("on_event", "on_event", "cooldown", "limit", "timeout"))
        return grown

    def arguments(self, kind):
        given = super().arguments(kind)
        for name in given.keys() & {"seconds", "every", "remember"}:
            if self.sometimes(0.7):
                given[name] = self.pick(0.4, 0.7, 1.1) * (3 if kind == "wait" else 1)
        return given

    def transitions(self, node):
        arrows = super().transitions(node)
        for arrow in arrows:
            if not arrow.on and self.sometimes(0.8):
                arrow.event = self.pick(*EVENTS)
        return arrows


def over_waits(grower, kind):
    """A node of this type that has every chance to sleep."""
    waits = [Node(f"w{place}", "wait") for place in range(1 if kind in DECORATORS else 3)]
    for each in waits:
        each.args, each.on_exit = {"seconds": grower.pick(0.6, 2, 3)}, f"self:note('{each.id}', status)"
    root = Node("top", kind, children=waits)
    grower.fit(root, kind)
    return root


def check(seed, kind=""):
    """Gives how many calls were slept through."""
    rng = random.Random(seed)
    bundle = Drowsy(rng).bundle(rng.randint(1, 12))
    if kind:
        bundle.trees[bundle.main].root = over_waits(Drowsy(rng), kind)
    lua, game = runtime(LUAS[seed % 6])
    sources = [compile_bundle(each, seed % 5 == 0).source for each in (bundle, edited(bundle, rng, "e"))]
    trees = lua.table_from([lua.execute(source) for source in sources])

    def play(mode, every):
        seen, slept = lua.execute(PLAY, game, seed + 1, mode, every, trees)
        return seen.splitlines(), slept

    (alone, _), (sleeping, slept) = play("alone", None), play("sleeping", None)
    assert sleeping == alone, seed
    (polled, never), (sleeping, slept_at_rates) = play("polled", 1 / 64), play("sleeping", 1 / 64)
    assert sleeping == polled, seed
    assert never == 0
    return slept, slept_at_rates


def test_random_trees_do_the_same_asleep_as_polled():
    slept = [check(seed) for seed in range(40)]
    assert sum(min(counts) > 100 for counts in slept) >= 12


@pytest.mark.parametrize("kind", [name for name, each in BUILTIN_TYPES.items() if each.min_children])
def test_so_does_each_type_over_waits(kind):
    slept = sum(check(seed, kind)[0] for seed in range(3))
    assert slept > 0 or kind == "for_each"


def wait(seconds, **keys):
    return node("wait", args={"seconds": seconds}, **keys)


def on(event, child):
    return node("on_event", child, args={"event": event})


SLEEPS = """local agent, crowd = Tree.new({}), Tree.crowd()
    crowd:add(agent)
    for _ = 1, 50 do crowd:tick(0.01) end
    return rawget(agent, "now") == nil"""
IDLE = {
    "a wait": wait(5, on_enter="say(1)", on_exit="say(2)"),
    "gates over a wait": node("selector", on("hit", act("say(1)")), wait(5)),
    "nothing but gates": node("selector", on("hit", act("say(1)")), on("seen", act("say(2)"))),
    "a cooldown": node("cooldown", act("say(1)"), args={"seconds": 5}),
    "a used limit": node("limit", act("say(1)"), args={"times": 1}),
    "a loop": node("repeat", node("sequence", act("say(1)"), wait({"lua": "2 + 3"}))),
    "a parallel": node("timeout", node("parallel", act("say(1)"), wait(5), wait(6)), args={"seconds": 3}),
    "a state": node(
        "state_machine", wait(5, id="a"), act("say(1)", id="b"),
        transitions=[{"from": "a", "to": "b", "event": "hit", "when": "self.x"}],
    ),
    "a wide selector": node(
        "selector", *(node("cooldown", act("say(1)"), args={"seconds": 1 + extra}) for extra in range(40)),
        wait(5),
    ),
    "a wide parallel": node("parallel", *(wait(5 + extra) for extra in range(400))),
}  # fmt: skip


@pytest.mark.parametrize("name", IDLE)
def test_these_sleep(name):
    tree = export(IDLE[name])
    assert all(run(lua, SLEEPS, Tree=tree) for lua in ("lua51", "lua54", "luajit21"))


def test_a_tree_that_always_runs_a_script_holds_no_code_for_sleep():
    assert "_quiet_until =" in export(wait(5))
    assert "_quiet_until =" not in export(wait(5, precondition="self.calm"))


@pytest.mark.parametrize("lua", LUAS)
def test_a_timer_ends_in_the_same_call_despite_rounding(lua):
    tree = export(node("sequence", wait(2), act("self.ended = self.ended or self.frame")))
    program = """local crowd, owner = Tree.crowd(), {}
        local twin = Tree.new({})
        for _ = 1, 1000 do crowd:tick(1234.5678) end
        crowd:add(Tree.new(owner))
        for frame = 1, 200 do
          owner.frame, twin.owner.frame = frame, frame
          crowd:tick(1 / 60)
          twin:tick(1 / 60)
        end
        return owner.ended, twin.owner.ended"""
    assert run(lua, program, Tree=tree) == (121, 121)
