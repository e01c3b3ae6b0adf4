"""Collects garbage on the window's thread only.

Python would collect on whichever thread is running, and Qt crashes if a worker destroys a widget.
"""

from __future__ import annotations

import gc

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 250
_PARTIAL_COLLECTIONS_PER_FULL = 100


class Collector(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_INTERVAL_MS)
        gc.disable()
        # What was made at the start lives as long as the editor, so collections need not look at it.
        gc.freeze()
        self.timeout.connect(self.collect)
        self.start()

    def collect(self) -> None:
        new_objects, _, partial_collections = gc.get_count()
        if new_objects > gc.get_threshold()[0]:
            gc.collect(2 if partial_collections >= _PARTIAL_COLLECTIONS_PER_FULL else 1)
