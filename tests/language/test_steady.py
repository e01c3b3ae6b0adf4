"""The shortcut to a running leaf, on nests of sequences, which the other random trees seldom have."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.language.playing import LUAS, ExportPlayer, OraclePlayer
from tests.language.strategies import Case, Grower, edited, make_ticks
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
