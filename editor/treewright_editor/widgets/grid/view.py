"""The table, with a spreadsheet's keys and edits."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QMenu, QTableView

from treewright_editor.document import Refused
from treewright_editor.i18n import tr
from treewright_editor.widgets.grid.bookmark import Bookmark
from treewright_editor.widgets.grid.cell_values import from_clipboard, to_clipboard, truth
from treewright_editor.widgets.grid.choices import ChoicesMenu
from treewright_editor.widgets.grid.delegate import ARROW_WIDTH, CellDelegate, check_box
from treewright_editor.widgets.grid.model import GridModel, Index, has_check_box

_Keys = QKeySequence.StandardKey
_Key = Qt.Key
_Trigger = QAbstractItemView.EditTrigger
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_ARROWS = (_Key.Key_Up, _Key.Key_Down, _Key.Key_Left, _Key.Key_Right)


class GridView(QTableView):
    # Why an edit was not made; empty after one that was.
    refused = Signal(str)
    # The entries of an edit that was made.
    filled = Signal(object)

    def __init__(self, model: GridModel) -> None:
        super().__init__()
        self.cells = model
        self.setModel(model)
        self._delegate = CellDelegate(model, self)
        self.setItemDelegate(self._delegate)
        self._delegate.typed.connect(self._take_typed)
        self._delegate.left_by.connect(self.keyPressEvent)
        self._delegate.closeEditor.connect(self._on_closed)
        self._is_appending = False
        self._typed_in: Bookmark | None = None
        self.setEditTriggers(_Trigger.DoubleClicked | _Trigger.EditKeyPressed | _Trigger.AnyKeyPressed)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.verticalHeader().setSectionResizeMode(self.verticalHeader().ResizeMode.Fixed)
        # To highlight a heading, Qt goes through every cell of a selected column.
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(model, self))

    def refresh(self) -> None:
        at = self.currentIndex()
        if self._typed_in and isinstance(line := self.indexWidget(at), QLineEdit):
            found = self._typed_in.find()
            if self.cells.is_reshaped() or found != (self.cells.rows[at.row()], at.column()):
                self._move_typing(line, found)
                return
        if self.cells.is_reshaped():
            self.arrange()
        else:
            self.cells.reread()

    def _move_typing(self, line: QLineEdit, to: tuple[int, int] | None) -> None:
        """Arranging destroys the line, so a new one takes over wherever its cell now is."""
        text, cursor, before = line.text(), line.cursorPosition(), line.property("before")
        is_replacing, is_selected = self._delegate.is_replacing, line.selectedText() == text
        self.closeEditor(line, CellDelegate.EndEditHint.NoHint)
        self._typed_in = None
        self.arrange()
        if to and to[0] in self.cells.rows and (new := self._open_line(self.cells.rows.index(to[0]), to[1])):
            self._delegate.is_replacing = is_replacing
            if text != before:
                new.setText(text)
            if not is_selected:
                new.setCursorPosition(cursor)
        elif text != before:
            self.refused.emit(tr("The cell is gone in which you were typing “{text}”.").format(text=text))

    def arrange(self) -> None:
        """Sorts and filters afresh, and stays on the current cell."""
        at, scrolled = self.currentIndex(), self.verticalScrollBar().value()
        row = self.cells.rows[at.row()] if at.isValid() else -1
        place, column = at.row(), at.column()
        self.cells.arrange(self._is_appending)
        if row >= 0 and (rows := self.cells.rows):
            place = rows.index(row) if row in rows else min(place, len(rows) - 1)
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)
            self.select(place, min(column, len(self.cells.columns) - 1))

    def select(self, place: int, column: int, height: int = 1, width: int = 1) -> None:
        first, last = (
            self.cells.index(place, column),
            self.cells.index(place + height - 1, column + width - 1),
        )
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(first, flags.NoUpdate)
        self.selectionModel().select(QItemSelection(first, last), flags.ClearAndSelect)

    def selected_places(self) -> list[tuple[int, int]]:
        return sorted(
            {
                (place, column)
                for block in self.selectionModel().selection().toList()
                for place in range(block.top(), block.bottom() + 1)
                for column in range(block.left(), block.right() + 1)
            }
        )

    def selected_rows(self) -> list[int]:
        blocks = self.selectionModel().selection().toList()
        return sorted({row for block in blocks for row in self.cells.rows[block.top() : block.bottom() + 1]})

    def _text(self, place: int, column: int) -> str:
        return self.cells.source.text(self.cells.rows[place], column)

    def copy(self) -> None:
        if chosen := set(self.selected_places()):
            places, columns = (sorted(set(each)) for each in zip(*chosen, strict=True))
            rows = ([self._text(p, c) if (p, c) in chosen else "" for c in columns] for p in places)
            QGuiApplication.clipboard().setText(to_clipboard(rows))

    def cut(self) -> None:
        self.copy()
        self.clear_cells()

    def clear_cells(self) -> None:
        self._put(((*at, "") for at in self.selected_places()), tr("Clear cells"))

    def paste(self) -> None:
        if not (block := from_clipboard(QGuiApplication.clipboard().text())):
            return
        chosen = self.selected_places()
        top, left = chosen[0] if chosen else (len(self.cells.rows), 0)
        height, width = len(block), max(map(len, block))
        if (height, width) == (1, 1) and chosen:
            self._put(((*at, block[0][0]) for at in chosen), tr("Paste"))
            return
        texts = [(top + p, left + c, text) for p, row in enumerate(block) for c, text in enumerate(row)]
        count, room = len(self.cells.rows), len(self.cells.columns)
        if any(text and column >= room for _, column, text in texts):
            self.refused.emit(tr("Not pasted: it would reach past the last column."))
        elif top + height > count and self.cells.source.fixed_rows:
            self.refused.emit(tr("Not pasted: it would reach past the last row."))
        # Cells that went to a spreadsheet and came back unchanged go on following their defaults.
        elif self._put(
            ((p, c, text) for p, c, text in texts if c < room and (p >= count or text != self._text(p, c))),
            tr("Paste"),
        ):
            self.select(top, left, min(height, len(self.cells.rows) - top), min(width, room - left))

    def fill_down(self) -> None:
        """From the first selected cell of each column or, if it is alone, from the cell above."""
        places: dict[int, list[int]] = {}
        for place, column in self.selected_places():
            places.setdefault(column, []).append(place)
        texts = []
        for column, chosen in places.items():
            first, *rest = chosen if len(chosen) > 1 else (chosen[0] - 1, chosen[0])
            if first >= 0:
                text = self._text(first, column)
                texts += [(place, column, text) for place in rest]
        self._put(texts, tr("Fill down"))

    def add_row(self, above: bool = False) -> None:
        source, at = self.cells.source, self.currentIndex()
        count, column = source.row_count(), max(at.column(), 0) if above else 0
        before = self.cells.rows[at.row()] if above and at.isValid() and self.is_in_order else count
        if not source.fixed_rows and self._edit(partial(source.add_row, before), appends=before == count):
            if before in self.cells.rows:
                self.select(self.cells.rows.index(before), column)
            self.setFocus()

    @property
    def is_in_order(self) -> bool:
        return self.cells.sorted_by is None and not self.cells.wanted.strip()

    def remove_rows(self) -> None:
        if (rows := self.selected_rows()) and not self.cells.source.fixed_rows:
            self._edit(partial(self.cells.source.remove_rows, rows))

    def _put(self, texts: Iterable[tuple[int, int, str]], label: str) -> bool:
        def put() -> None:
            if entries := self.cells.entries(texts):
                self.cells.source.set_cells(entries, label)
                self.filled.emit(entries)

        return self._edit(put, appends=True)

    def _edit(self, change: Callable[[], None], appends: bool = False) -> bool:
        if self.cells.source.read_only:
            self.refused.emit(tr("This table is read-only."))
            return False
        # The source may refresh the grid itself, before it returns.
        self._is_appending = appends
        try:
            change()
            self.refresh()
        except Refused as error:
            self.refused.emit(tr(str(error)))
            return False
        finally:
            self._is_appending = False
        self.refused.emit("")
        return True

    def _take_typed(self, place: int, column: int, text: str) -> None:
        self._typed_in = None
        if not self._put([(place, column, text)], tr("Edit cell")):
            QTimer.singleShot(0, self, partial(self._type_again, place, column, text))

    def _on_closed(self, _line: object, hint: CellDelegate.EndEditHint) -> None:
        self._typed_in = None
        if hint == CellDelegate.EndEditHint.RevertModelCache:
            self.refused.emit("")

    def _type_again(self, place: int, column: int, text: str) -> None:
        if self.hasFocus() and (line := self._open_line(place, column)):
            line.setText(text)

    def _open_line(self, place: int, column: int) -> QLineEdit | None:
        self.select(place, column)
        self.edit(self.currentIndex(), _Trigger.AllEditTriggers, None)
        line = self.indexWidget(self.currentIndex())
        return line if isinstance(line, QLineEdit) else None

    def _may_edit(self, index: Index) -> bool:
        return index.isValid() and not self.cells.source.read_only and not self.cells.cell(index).read_only

    def edit(  # type: ignore[override]
        self, index: Index, trigger: _Trigger = _Trigger.AllEditTriggers, event: QEvent | None = None
    ) -> bool:
        if not self._may_edit(index):
            return False
        if trigger == _Trigger.DoubleClicked and has_check_box(self.cells.cell(index)):
            return False
        if self.state() != QAbstractItemView.State.EditingState:
            self._delegate.is_replacing = trigger == _Trigger.AnyKeyPressed
        is_taken = super().edit(index, trigger, event)  # type: ignore[arg-type]
        if self._typed_in is None and self.state() == QAbstractItemView.State.EditingState:
            self._typed_in = Bookmark(self.cells.source, self.cells.rows[index.row()], index.column())
        return is_taken

    def _toggle(self) -> None:
        text = "false" if truth(self.cells.cell(self.currentIndex()).text) else "true"
        boxes = [at for at in self.selected_places() if has_check_box(self.cells.cell(self.cells.index(*at)))]
        self._put(((*at, text) for at in boxes), tr("Edit cell"))

    def open_choices(self) -> QMenu | None:
        at = self.currentIndex()
        if not self._may_edit(at) or not (cell := self.cells.cell(at)).choices:
            return None
        menu = ChoicesMenu(cell, self)
        place, column = at.row(), at.column()
        menu.chosen.connect(lambda text: self._put([(place, column, text)], tr("Edit cell")))
        menu.setMinimumWidth(self.columnWidth(column))
        menu.popup(self.viewport().mapToGlobal(self.visualRect(at).bottomLeft()))
        return menu

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        point = event.position().toPoint()
        at = self.indexAt(point)
        if event.button() != Qt.MouseButton.LeftButton or event.modifiers() or not self._may_edit(at):
            return
        if has_check_box(self.cells.cell(at)):
            if check_box(self.visualRect(at)).adjusted(-3, -3, 3, 3).contains(point):
                self._toggle()
        elif point.x() > self.visualRect(at).right() - ARROW_WIDTH:
            self.open_choices()

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        at = self.currentIndex()
        standard = {
            _Keys.Copy: self.copy,
            _Keys.Cut: self.cut,
            _Keys.Paste: self.paste,
            _Keys.SelectAll: self.selectAll,
        }
        own: dict[str, Callable[[], object]] = {
            "Del": self.clear_cells,
            "Backspace": self.clear_cells,
            "Ctrl+D": self.fill_down,
            "Alt+Down": self.open_choices,
            "Shift+Space": lambda: self.select(at.row(), 0, width=len(self.cells.columns)),
            "Ctrl+Space": lambda: self.select(0, at.column(), height=len(self.cells.rows)),
            "Ctrl+Up": lambda: self.select(0, at.column()),
            "Ctrl+Down": lambda: self.select(len(self.cells.rows) - 1, at.column()),
            "Ctrl+Left": lambda: self.select(at.row(), 0),
            "Ctrl+Right": lambda: self.select(at.row(), len(self.cells.columns) - 1),
        }
        for key in ("Return", "Enter"):
            own[key] = lambda: self.select(min(at.row() + 1, len(self.cells.rows) - 1), at.column())
            own["Shift+" + key] = lambda: self.select(max(at.row() - 1, 0), at.column())
        if at.isValid() and has_check_box(self.cells.cell(at)):
            own["Space"] = self._toggle
        pressed = QKeySequence(event.keyCombination()).toString().replace("Num+", "")
        return own.get(pressed) or next((run for keys, run in standard.items() if event.matches(keys)), None)

    def event(self, event: QEvent) -> bool:
        # The window has commands on some of these keys, and on plain letters.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_plain = not event.modifiers() & _COMMAND_KEYS and bool(event.text())
            if is_plain or event.key() in (*_ARROWS, _Key.Key_F2) or self._command(event):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if command := self._command(event):
            command()
        else:
            super().keyPressEvent(event)
