"""A table of an agent's values, in which a click plots a number along the timeline."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem

from treewright.debugging.series import is_number
from treewright.model import Json
from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.preview.session import DebugSession
from treewright_editor.widgets.tables import ValueTable

PLOT_COLUMN = 2


class WatchTable(ValueTable):
    plot_added = Signal()

    def __init__(
        self, session: DebugSession, scope: str, heading: str, set_value: Callable[[str, str], None]
    ) -> None:
        super().__init__(heading, set_value)
        self._session, self._scope = session, scope
        self.setHeaderLabels([heading, tr("Value"), ""])
        self.setColumnWidth(0, 120)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(
            PLOT_COLUMN, 16 + max(map(self.fontMetrics().horizontalAdvance, (tr("Plot"), tr("Hide"))))
        )
        # Before the name, since in a wide dock the far end is too far from it.
        self.header().moveSection(PLOT_COLUMN, 0)
        self.itemClicked.connect(self._toggle_plot)

    def _toggle_plot(self, item: QTreeWidgetItem, column: int) -> None:
        if column == PLOT_COLUMN and item.text(PLOT_COLUMN):
            self._session.toggle_plot(self._scope, item.text(0))
            if (self._scope, item.text(0)) in self._session.plotted:
                self.plot_added.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (item := self.currentItem()):
            self._toggle_plot(item, PLOT_COLUMN)
        else:
            super().keyPressEvent(event)

    def show_values(
        self, values: Mapping[str, Json], changed: Collection[str] = (), first: Collection[str] = ()
    ) -> None:
        plotted = [key for scope, key in self._session.plotted if scope == self._scope]
        # A plotted key stays listed when it is nil, or its plot could not be hidden.
        super().show_values({**dict.fromkeys(plotted), **values}, changed, first)
        with QSignalBlocker(self):
            for item in filter(None, map(self.topLevelItem, range(self.topLevelItemCount()))):
                key = item.text(0)
                offer = tr("Plot") if is_number(values.get(key)) else ""
                item.setText(PLOT_COLUMN, tr("Hide") if key in plotted else offer)
                item.setForeground(PLOT_COLUMN, theme.colour("accent"))
