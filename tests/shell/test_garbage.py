import gc
import threading
import weakref

import pytest
from PySide6.QtCore import QObject

from treewright_editor.shell.garbage import Collector


class Knot:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collector(qapp):
    owner = QObject()
    collector = Collector(owner)
    yield collector
    collector.stop()
    gc.unfreeze()
    gc.enable()


def test_garbage_that_a_worker_makes_is_freed_on_the_windows_thread(collector, qtbot):
    freed_on = []
    weakref.finalize(Knot(), lambda: freed_on.append(threading.current_thread()))
    worker = threading.Thread(target=lambda: [Knot() for _ in range(300_000)])
    worker.start()
    worker.join()
    qtbot.waitUntil(lambda: bool(freed_on))
    assert freed_on == [threading.main_thread()]


def test_garbage_that_has_grown_old_is_freed_too(collector):
    knot = Knot()
    gc.collect()
    knot = weakref.ref(knot)
    for _ in range(200):
        for _ in range(2000):
            Knot()
        collector.collect()
    assert knot() is None
