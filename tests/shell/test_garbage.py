import gc
import weakref

import pytest
from PySide6.QtCore import QObject

from treewright_editor.shell import garbage


class Knot:
    def __init__(self):
        self.itself = self


@pytest.fixture
def clock(monkeypatch):
    worked = [0.0]
    monkeypatch.setattr(garbage.time, "thread_time", lambda: worked[0])
    return worked


@pytest.fixture
def collector(qapp, clock):
    thresholds, owner = gc.get_threshold(), QObject()
    gc.collect()
    yield garbage.Collector(owner)
    gc.unfreeze()
    gc.set_threshold(*thresholds)


def old_garbage(collector, count):
    """Knots that have outlived a sweep, so that only a full collection frees them."""
    knots = [Knot() for _ in range(count)]
    collector.sweep()
    return weakref.ref(knots[0])


def test_new_garbage_is_freed_after_the_work_and_not_during_it(collector, qtbot):
    first = weakref.ref(Knot())
    for _ in range(2000):
        Knot()
    assert first() is not None
    qtbot.waitUntil(lambda: first() is None)


def test_what_a_large_edit_has_made_is_not_looked_through_until_a_full_collection(collector):
    first = weakref.ref(Knot())
    for _ in range(20_000):
        Knot()
    before = gc.get_stats()
    collector.sweep()
    assert gc.get_stats() == before and gc.get_count()[0] < 100
    collector.collect()
    assert first() is None


def test_a_long_piece_of_work_does_not_pile_up_garbage(collector):
    first = weakref.ref(Knot())
    for _ in range(500_000):
        Knot()
    assert first() is None


def test_a_long_piece_of_work_sets_off_no_full_collection(collector):
    # Enough sweeps since the last one that Python would think another due.
    gc.collect()
    for _ in range(12):
        old_garbage(collector, 1000)
    full = gc.get_stats()[2]["collections"]
    kept = [[] for _ in range(400_000)]
    assert kept and gc.get_stats()[2]["collections"] == full


def test_a_full_collection_waits_until_the_user_has_been_away_for_half_a_minute(collector, clock):
    knot = old_garbage(collector, 100_000)
    for _ in range(2):
        clock[0] += 1
        for _ in range(10):
            collector.look()
        assert knot() is not None
    collector.look()
    assert knot() is None


@pytest.mark.parametrize(("growth", "work"), [(1, 0), (2, 1)])
def test_the_more_memory_has_grown_the_less_rest_a_full_collection_needs(
    collector, clock, monkeypatch, growth, work
):
    knot, blocks = old_garbage(collector, 1000), garbage.sys.getallocatedblocks()
    for share, is_kept in ((growth - 0.1, True), (growth + 0.1, False)):
        grown = blocks + share * max(blocks / 2, 1_000_000)
        monkeypatch.setattr(garbage.sys, "getallocatedblocks", lambda grown=grown: grown)
        clock[0] += work
        collector.look()
        assert (knot() is not None) == is_kept
