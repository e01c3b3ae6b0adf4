"""The heat map as a table, with the branches that never ran."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSizePolicy, QTreeWidgetItem

from treewright.debugging.chart import Chart, ChartNode
from treewright_editor import icons, theme
from treewright_editor.debugger.focus import Focus
from treewright_editor.debugger.lighting import Lighting
from treewright_editor.i18n import tr, translatable
from treewright_editor.widgets.buttons import icon_button
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.panels import LivePanel
from treewright_editor.widgets.tables import DATA, table

MEASURES = {
    "": translatable("No heat map"),
    "runs": translatable("Colour by runs"),
    "active_seconds": translatable("Colour by time running"),
    "processor_seconds": translatable("Colour by processor time"),
}
_MOST_ROWS = 1000


class HeatPanel(LivePanel):
    def __init__(self, focus: Focus, lighting: Lighting) -> None:
        super().__init__(500)
        self._focus = focus
        self._lighting = lighting
        self._chart: Chart | None = None
        self._items: list[tuple[QTreeWidgetItem, ChartNode]] = []
        self.measure = QComboBox()
        for measure, label in MEASURES.items():
            self.measure.addItem(tr(label), measure)
        self.measure.activated.connect(lambda: lighting.set_measure(self.measure.currentData()))
        self.summary = plain_label(role="caption")
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        counts = (tr("Runs"), tr("Succeeded"), tr("Failed"), tr("Aborted"))
        headings = (*counts, tr("Running, s"), tr("Processor, ms"))
        self.view = table(tr("Node"), *headings)
        self.view.header().setStretchLastSection(False)
        self.view.header().setSectionResizeMode(self.view.header().ResizeMode.Interactive)
        self.view.setColumnWidth(0, 200)
        for place, heading in enumerate(headings, 1):
            self.view.setColumnWidth(place, max(60, self.fontMetrics().horizontalAdvance(heading) + 28))
            self.view.headerItem().setTextAlignment(place, Qt.AlignmentFlag.AlignRight)
        self.view.setSortingEnabled(True)
        self.view.sortByColumn(1, Qt.SortOrder.DescendingOrder)
        self.view.itemActivated.connect(lambda item: focus.show(self._items[item.data(0, DATA)][1]))
        reset = icon_button("reset", tr("Start counting again"), self._clear)
        bar = hbox(self.measure, self.summary, reset, gap=8, margin=4, grow=self.summary)
        self.setLayout(vbox(bar, self.view))
        focus.session.updated.connect(self.invalidate)
        lighting.measure_changed.connect(self.invalidate)

    def _clear(self) -> None:
        self._focus.session.history.heat.clear()
        self.invalidate()

    def _list(self, chart: Chart | None) -> None:
        self._chart, self._items = chart, []
        self.view.clear()
        nodes = {(node.tree, node.id): node for node in chart.nodes} if chart else {}
        for position, node in enumerate(list(nodes.values())[:_MOST_ROWS]):
            item = QTreeWidgetItem(self.view, [node.title(tr)])
            item.setIcon(0, icons.type_icon(node.node_type))
            item.setData(0, DATA, position)
            item.setToolTip(0, theme.plain_tooltip(node.tree))
            for place in range(1, self.view.columnCount()):
                item.setTextAlignment(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self._items.append((item, node))

    def refresh(self) -> None:
        session = self._focus.session
        heat, chart = session.history.heat, session.history.chart_of(session.agent)
        self.measure.setCurrentIndex(self.measure.findData(self._lighting.measure))
        self.view.setSortingEnabled(False)
        if chart is not self._chart:
            self._list(chart)
        for item, node in self._items:
            counts = heat.of(node.tree, node.id)
            times = (round(counts.active_seconds, 1), round(counts.processor_seconds * 1000, 1))
            values = (counts.runs, counts.successes, counts.failures, counts.aborts, *times)
            for place, value in enumerate(values, 1):
                item.setData(place, Qt.ItemDataRole.DisplayRole, value)
            item.setForeground(0, theme.colour("text" if counts.has_run else "warning"))
        self.view.setSortingEnabled(True)
        never = [node.title(tr) for node in heat.never_reached(chart)] if chart else []
        text = (
            tr("Never ran: {nodes}").format(nodes=", ".join(never)) if never else tr("Every branch has run.")
        )
        self.summary.setText(text if chart and heat.ticks else "")
        self.summary.setToolTip(theme.plain_tooltip(self.summary.text()))
