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
    for _ in range(20_000):
        Knot()
    assert first() is not None
    qtbot.waitUntil(lambda: first() is None)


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


def test_a_full_collection_waits_until_the_window_rests(collector, clock):
    knot = old_garbage(collector, 100_000)
    clock[0] += 1
    collector.look()
    assert knot() is not None
    collector.look()
    assert knot() is None


def test_a_window_that_never_rests_gets_one_when_its_memory_has_grown(collector, clock, monkeypatch):
    knot, blocks = old_garbage(collector, 1000), garbage.sys.getallocatedblocks()
    clock[0] += 1
    collector.look()
    assert knot() is not None
    monkeypatch.setattr(garbage.sys, "getallocatedblocks", lambda: 1.5 * blocks + 500_000)
    clock[0] += 1
    collector.look()
    assert knot() is None
