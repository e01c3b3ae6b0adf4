"""Exports of random trees against the plain interpreter, on every Lua."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings

from tests.language.oracle import is_present
from tests.language.playing import LUAS, ExportPlayer, OraclePlayer
from tests.language.strategies import TYPES, cases, edited, make_case
from treewright.compiler import compile_bundle
from treewright.files import bundle_from_json, bundle_to_json
from treewright.nodes import BUILTIN_TYPES


def play(player, case):
    return [player.play(tick) for tick in case.ticks]


def expected(case):
    return play(OraclePlayer(case.bundle, case.seed), case)


def open_entries(lines):
    """How many entries of each node still wait for their exit. No exit may come without one."""
    waiting = Counter()
    for word, node, *_ in (line.split() for line in lines if line.startswith(("enter ", "exit "))):
        waiting[node] += 1 if word == "enter" else -1
        assert waiting[node] >= 0, f"{node} was left once too often"
    return +waiting


def test_the_random_trees_run_every_type_to_every_end():
    ends = set()
    for seed in range(60):
        case = make_case(seed, 30)
        player = OraclePlayer(case.bundle, seed)
        types = {use.key: use.node.type for use in player.agent.root.walk()}
        for tick in case.ticks:
            player.play(tick)
            ends |= {(types[key], "finished") for key in player.agent.story.visits}
            ends |= {(types[key], "aborted") for key in player.agent.story.aborted}
    every_type = {*BUILTIN_TYPES, *TYPES}
    assert {kind for kind, end in ends if end == "finished"} == every_type
    instant = {"condition", "set", "request", "reset", "quick", "near", "asked"}
    assert {kind for kind, end in ends if end == "aborted"} >= every_type - instant


@given(cases())
@settings(max_examples=120)
def test_an_export_does_what_the_interpreter_does_on_every_lua(case):
    source, seen = compile_bundle(case.bundle).source, expected(case)
    for lua in LUAS:
        assert play(ExportPlayer(source, lua, case.seed), case) == seen, lua


@given(cases(largest=300))
@settings(max_examples=12)
def test_so_does_a_tree_that_is_split_into_many_functions(case):
    source = compile_bundle(case.bundle).source
    assert play(ExportPlayer(source, LUAS[case.seed % 6], case.seed), case) == expected(case)


@pytest.mark.parametrize("is_watched", [False, True])
@given(cases())
@settings(max_examples=40)
def test_a_debug_export_behaves_as_a_release(is_watched, case):
    lua = LUAS[case.seed % 6]
    debug = ExportPlayer(compile_bundle(case.bundle, debug=True).source, lua, case.seed)
    if is_watched:
        debug.watch()
    assert play(debug, case) == play(ExportPlayer(compile_bundle(case.bundle).source, lua, case.seed), case)


@given(cases())
@settings(max_examples=20)
def test_a_json_export_compiles_to_the_same_behaviour(case):
    source = compile_bundle(bundle_from_json(bundle_to_json(case.bundle))).source
    assert play(ExportPlayer(source, "lua54", case.seed), case) == expected(case)


@given(cases())
@settings(max_examples=60)
def test_each_entry_gets_one_exit_even_when_scripts_raise(case):
    player = ExportPlayer(compile_bundle(case.bundle).source, LUAS[case.seed % 6], case.seed)
    log = []
    for tick in case.ticks:
        seen = player.play(tick)
        log += seen.log
        assert set(open_entries(log)) <= {key.rpartition("/")[2] for key in seen.live}
        assert not (seen.result.endswith("error") and seen.live)
    player.stop()
    assert not open_entries(log + player.take_log())


@given(cases())
@settings(max_examples=30)
def test_saving_and_restoring_on_another_lua_at_every_tick_changes_nothing(case):
    source = compile_bundle(case.bundle).source
    player, rng = ExportPlayer(source, "lua54", case.seed), random.Random(case.seed)
    for tick, seen in zip(case.ticks, expected(case), strict=True):
        player = ExportPlayer(source, rng.choice(LUAS), None, player.save())
        assert player.play(tick) == seen


@given(cases())
@settings(max_examples=30)
def test_reloading_the_same_tree_at_every_tick_changes_nothing(case):
    sources = [compile_bundle(case.bundle, debug).source for debug in (False, True)]
    player = ExportPlayer(sources[0], LUAS[case.seed % 6], case.seed)
    for number, (tick, seen) in enumerate(zip(case.ticks, expected(case), strict=True)):
        player.reload(sources[number % 2])
        assert player.play(tick) == seen


def lineages(player):
    """For each node's key, the keys and types of it and its ancestors."""
    found = {0: ()}
    for node in player.tree.nodes.values():
        found[node.index] = found[node.key] = (*found[node.parent], node.key, node.type)
    return found


def check_reloads(case):
    rng, bundle, log = random.Random(case.seed), case.bundle, []
    player = ExportPlayer(compile_bundle(bundle).source, LUAS[case.seed % 6], case.seed)
    for number, tick in enumerate(case.ticks):
        seen = player.play(tick)
        log += seen.log
        assert set(open_entries(log)) <= {key.rpartition("/")[2] for key in seen.live}
        if number % 4 == 1:
            before, bundle = lineages(player), edited(bundle, rng, f"e{number}x")
            assert is_present(bundle.trees[bundle.main].root)
            player.owner.stop_at = None
            player.reload(compile_bundle(bundle).source)
            after = lineages(player)
            assert set(player.live()) == {key for key in seen.live if before[key] == after.get(key)}
    player.stop()
    assert not open_entries(log + player.take_log())


@given(cases(largest=25))
@settings(max_examples=50)
def test_a_reload_into_an_edited_tree_keeps_what_fits_and_loses_no_exit(case):
    check_reloads(case)


def check_restores(case):
    rng = random.Random(case.seed)
    old = ExportPlayer(compile_bundle(case.bundle).source, "lua54", case.seed)
    live = [old.play(tick) for tick in case.ticks[:8]][-1].live
    new = ExportPlayer(compile_bundle(edited(case.bundle, rng, "e")).source, "lua51", None, old.save())
    before, after = lineages(old), lineages(new)
    assert set(new.live()) == {key for key in live if before[key] == after.get(key)}
    assert not new.take_log()
    for tick in case.ticks[8:]:
        new.play(tick)


@given(cases(largest=25))
@settings(max_examples=40)
def test_a_saved_agent_opens_in_an_edited_tree(case):
    check_restores(case)
