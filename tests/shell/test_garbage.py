import gc
import threading
import weakref

import pytest
import shiboken6
from PySide6.QtCore import QObject

from treewright_editor.shell.background import Background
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


def test_a_job_that_outlives_its_window_touches_nothing_of_it(qapp, caplog):
    owner, release, delivered = QObject(), threading.Event(), []
    background = Background(owner)
    background.run(lambda: release.wait(60), delivered.append)
    shiboken6.delete(owner)
    release.set()
    background._pool.shutdown()
    qapp.processEvents()
    assert not delivered and not caplog.records
