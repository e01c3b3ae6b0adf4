"""The steady tick: the shortcut to a running leaf, on nests of sequences, and a crowd's inner loop."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.language.playing import LUAS, ExportPlayer, OraclePlayer
from tests.language.strategies import Case, Grower, edited, make_ticks
from tests.language.trees import export, run
from treewright.compiler import compile_bundle


class NestGrower(Grower):
    def node(self, size):
        """A nest `size` deep, with random nodes before and after each level."""
        node = super().node(1)
        self.fit(node, self.pick("action", "action", "action", "wait"))
        for _ in range(size - 1):
            before, after = ([self.other() for _ in range(self.pick(0, 0, 1, 2))] for _ in range(2))
            inner, node = node, super().node(1)
            node.children = [*before, inner, *after]
            self.fit(node, self.pick("sequence", "sequence", "sequence", "selector"))
            node.args = {"reactive": self.sometimes(0.1)}
        return node

    def other(self):
        return super().node(1) if self.sometimes(0.8) else self.node(3)

    def test(self, label):
        # Each test draws a number, so one that ran twice would change all that follows.
        return self.pick(f"random() < 0.9 or {self.flag()}", "random() < 0.9", super().test(label))


def nest(seed):
    rng = random.Random(seed)
    depth = rng.choice((3, 3, 4, 5, 7, 14))
    return Case(seed, depth, NestGrower(rng).bundle(depth), make_ticks(rng, 30, traps=True))


def test_most_nests_get_a_shortcut():
    assert sum("local _known" in compile_bundle(nest(seed).bundle).source for seed in range(20)) > 10


@given(st.integers(0, 2**32))
@settings(max_examples=60)
def test_a_nest_does_what_the_interpreter_does(seed):
    case = nest(seed)
    oracle = OraclePlayer(case.bundle, seed)
    export = ExportPlayer(compile_bundle(case.bundle).source, LUAS[seed % 6], seed)
    for tick in case.ticks:
        assert export.play(tick) == oracle.play(tick)


@given(st.integers(0, 2**32))
@settings(max_examples=15)
def test_through_edits_it_does_what_the_watched_copy_does_with_no_shortcut(seed):
    case, rng = nest(seed), random.Random(seed)
    bundle = case.bundle
    source = compile_bundle(bundle, debug=True).source
    plain, watched = (ExportPlayer(source, LUAS[seed % 6], seed) for _ in range(2))
    watched.watch()
    for number, tick in enumerate(case.ticks[:16]):
        assert plain.play(tick) == watched.play(tick)
        if number % 4 == 2:
            bundle = edited(bundle, rng, f"e{number}x")
            source = compile_bundle(bundle, debug=True).source
            for player in (plain, watched):
                player.owner.stop_at = None
                player.reload(source)


CROWDED = """
local owners, agents, errors = {}, {}, {}
local crowd = A.crowd({ on_error = function(agent, message) errors[#errors + 1] = message end })
for number = 1, 4 do
  owners[number] = { n = 0, act = function() end }
  agents[number] = (number % 2 == 1 and A or B).new(owners[number])
  crowd:add(agents[number])
end
for _ = 1, 3 do crowd:tick(0.5) end
local function counts() return owners[1].n .. owners[2].n .. owners[3].n .. owners[4].n end
"""


def in_a_settled_crowd(lua, program):
    """After its first tick an agent is run by the crowd's own loop. A and B are separate exports."""

    def tree(name, update):
        work = {"id": name.lower(), "type": "action", "update": update, "on_exit": "say(status)"}
        return export(work, name=name, debug=True)

    update = "self:act()\nself.n = self.n + 1\nreturn RUNNING"
    return run(lua, CROWDED + program, A=tree("A", update), B=tree("B", "\n" + update))


@pytest.mark.parametrize("lua", LUAS)
def test_an_error_under_the_crowds_one_xpcall_is_that_of_a_lone_tick(lua):
    program = """owners[2].act = function() error("ouch", 0) end
    owners[3].act = owners[2].act
    crowd:tick(0.5)
    return table.concat(errors, "|"), said(), counts(), agents[2].failure.line, agents[2]:busy()"""
    errors = "B: action (b): update:2: ouch|A: action (a): update:1: ouch"
    assert in_a_settled_crowd(lua, program) == (errors, "aborted, aborted", "4334", 2, False)


@pytest.mark.parametrize("lua", LUAS)
def test_stop_and_send_inside_a_tick_work_there(lua):
    program = """owners[1].act = function() agents[1]:stop() end
    owners[2].act = function() say(agents[2]:event("ping")) agents[2]:send("ping", 7) end
    crowd:tick(0.5)
    owners[1].act = function() end
    crowd:tick(0.5)
    return #errors, said(), counts(), agents[1].now"""
    assert in_a_settled_crowd(lua, program) == (0, "aborted, nil, 7", "5555", 2.5)


@pytest.mark.parametrize("lua", LUAS)
def test_the_crowd_notices_a_hook_and_a_reload(lua):
    program = """agents[1]:trace(function(_, kind) if kind == "tick" then say(kind) end end)
    agents[3]:reload(B)
    for _ = 1, 3 do crowd:tick(0.5) end
    owners[3].act = function() error("ouch", 0) end
    crowd:tick(0.5)
    return said(), errors[1]"""
    log = "aborted, tick, tick, tick, tick, aborted"
    assert in_a_settled_crowd(lua, program) == (log, "B: action (b): update:2: ouch")
