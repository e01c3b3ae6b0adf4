"""The table with its filter, its buttons and its menu."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.grid.delegate import ARROW_WIDTH
from treewright_editor.widgets.grid.model import GridModel
from treewright_editor.widgets.grid.source import Entry, GridSource
from treewright_editor.widgets.grid.view import GridView
from treewright_editor.widgets.labels import plain_label, wrapping_label
from treewright_editor.widgets.layouts import hbox, vbox

_MEASURED_ROWS = 30
_WIDEST = 260
# Past this many rows, the filter waits for a pause in the typing.
_FILTERED_AT_ONCE = 1000


class Grid(QWidget):
    """Its methods and signals count rows as the source does."""

    current_changed = Signal(int, int)
    row_clicked = Signal(int)
    # The menu, to add to, and the row and column that it is for.
    menu_opening = Signal(QMenu, int, int)

    def __init__(self, source: GridSource) -> None:
        super().__init__()
        self.source = source
        self.model = GridModel(source)
        self.view = view = GridView(self.model)
        self.model.setParent(view)
        self.filter = QLineEdit(placeholderText=tr("Filter rows"), clearButtonEnabled=True)
        self.filter.setMaximumWidth(240)
        self.add_button = tool_button("add", tr("Add a row"), lambda: view.add_row())
        self.remove_button = tool_button("delete", tr("Remove the selected rows"), view.remove_rows)
        self.count = plain_label(role="caption")
        self.message = wrapping_label()
        self.message.hide()
        self.bar = hbox(self.filter, self.add_button, self.remove_button, self.count, None)
        self.setLayout(vbox(self.bar, view, self.message, gap=4))
        self.setFocusProxy(view)
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._apply_filter)
        self._measured: list[str] = []
        self._fitted: dict[int, int] = {}
        self.filter.textChanged.connect(self._on_filter)
        headings = view.horizontalHeader()
        headings.setSortIndicatorShown(True)
        headings.setSortIndicatorClearable(True)
        headings.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        headings.sectionPressed.disconnect()
        headings.sectionEntered.disconnect()
        headings.sortIndicatorChanged.connect(self._sort)
        view.verticalHeader().sectionClicked.connect(lambda n: self.row_clicked.emit(self.model.rows[n]))
        view.selectionModel().currentChanged.connect(self._on_current)
        view.filled.connect(self._fit_entries)
        view.refused.connect(self._say)
        for widget in (view, view.verticalHeader()):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(self._open_menu)
        self.model.modelReset.connect(self._show_shape)
        theme.signals.changed.connect(self._style)
        self._style()
        self._show_shape()

    def refresh(self) -> None:
        """To be called when the source has changed."""
        self.view.refresh()
        self._show_shape()

    def current(self) -> tuple[int, int] | None:
        at = self.view.currentIndex()
        return (self.model.rows[at.row()], at.column()) if at.isValid() else None

    def selected_rows(self) -> list[int]:
        return self.view.selected_rows()

    def go_to(self, row: int, column: int = 0) -> None:
        """Drops the filter if it hides the row."""
        if row not in self.model.rows:
            self.filter.clear()
            self._apply_filter()
        if row in self.model.rows:
            self.view.select(self.model.rows.index(row), column)
            self.view.scrollTo(self.view.currentIndex())
            self.view.setFocus()

    def _on_current(self) -> None:
        if at := self.current():
            self.current_changed.emit(*at)

    def _on_filter(self) -> None:
        if self.source.row_count() > _FILTERED_AT_ONCE:
            self._pause.start()
        else:
            self._apply_filter()

    def _apply_filter(self) -> None:
        self._pause.stop()
        self.model.wanted = self.filter.text()
        self.view.arrange()

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self.model.sorted_by = (column, order == Qt.SortOrder.DescendingOrder) if column >= 0 else None
        self.view.arrange()
        self.view.scrollToTop()

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def _style(self) -> None:
        colour = theme.hex_colour
        self.message.setStyleSheet(f"color: {colour('error')}")
        self.view.setStyleSheet(
            f"QTableView {{ background: {colour('field')}; gridline-color: {colour('grid')}; }}"
            f"QHeaderView, QTableCornerButton::section {{ background: {colour('panel')}; border: none; }}"
        )

    def _show_shape(self) -> None:
        shown, count = len(self.model.rows), self.source.row_count()
        self.count.setText(
            tr("{shown} of {count} rows").format(shown=shown, count=count) if shown < count else ""
        )
        for button in (self.add_button, self.remove_button):
            button.setHidden(self.source.read_only or self.source.fixed_rows)
        titles = [column.title for column in self.model.columns]
        if titles != self._measured:
            self._measured, self._fitted = titles, {}
        for column, title in enumerate(titles):
            texts = [self.source.text(row, column) for row in range(min(count, _MEASURED_ROWS))]
            self._fit(column, [title, *texts])

    def _fit_entries(self, entries: Sequence[Entry]) -> None:
        self.refresh()
        for column in {each.column for each in entries}:
            self._fit(column, {each.text for each in entries if each.column == column})

    def _fit(self, column: int, texts: Iterable[str]) -> None:
        """A width that the user has set stays, until a text comes that is longer than any before."""
        advance = self.view.fontMetrics().horizontalAdvance
        width = min(max(max(advance(text[:80]) for text in texts) + ARROW_WIDTH + 14, 64), _WIDEST)
        if width > self._fitted.get(column, 0):
            least = self.view.columnWidth(column) if column in self._fitted else 0
            self._fitted[column] = width
            self.view.setColumnWidth(column, max(width, least))

    def make_menu(self) -> QMenu:
        view, menu = self.view, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Copy") + "\tCtrl+C", view.copy)
        if not self.source.read_only:
            menu.addAction(tr("Cut") + "\tCtrl+X", view.cut)
            menu.addAction(tr("Paste") + "\tCtrl+V", view.paste)
            menu.addAction(tr("Fill down") + "\tCtrl+D", view.fill_down)
            menu.addAction(tr("Clear cells") + "\tDel", view.clear_cells)
            if not self.source.fixed_rows:
                menu.addSeparator()
                if view.is_in_order:
                    menu.addAction(tr("Insert a row above"), partial(view.add_row, True))
                menu.addAction(tr("Add a row"), partial(view.add_row, False))
                menu.addAction(tr("Remove the selected rows"), view.remove_rows)
        if at := self.current():
            menu.addSeparator()
            self.menu_opening.emit(menu, *at)
        return menu

    def _open_menu(self, point: QPoint) -> None:
        headings = self.view.verticalHeader()
        on_heading = self.sender() is headings
        place = self.view.rowAt(point.y())
        if on_heading and place >= 0 and self.model.rows[place] not in self.selected_rows():
            self.view.selectRow(place)
        self.make_menu().popup((headings if on_heading else self.view.viewport()).mapToGlobal(point))
