"""The list of a trial's measures."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker

from treewright_editor.i18n import tr
from treewright_editor.trials.setup import TrialSetup
from treewright_editor.widgets.drop_down import DropDown


class MeasureChoice(DropDown):
    def __init__(self, setup: TrialSetup) -> None:
        super().__init__()
        self._setup = setup
        self.setAccessibleName(tr("Measure"))
        self.setMinimumContentsLength(10)
        setup.measures_changed.connect(self._fill)
        self._fill()

    @property
    def measure(self) -> str:
        """Empty until a run has shown what the world measures."""
        return str(self.currentData() or "")

    def _fill(self) -> None:
        chosen = self.measure
        with QSignalBlocker(self):
            self.clear()
            for name in self._setup.measures:
                self.addItem(self._setup.caption(name), name)
            self.setCurrentIndex(max(self.findData(chosen), 0))
        self.setEnabled(self.count() > 0)
        if self.measure != chosen:
            self.currentIndexChanged.emit(self.currentIndex())
