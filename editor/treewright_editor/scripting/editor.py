"""The script editor."""

from __future__ import annotations

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QWidget

from treewright_editor.scripting.code_view import CodeView
from treewright_editor.scripting.completer import Completer
from treewright_editor.scripting.completions import completions
from treewright_editor.scripting.highlighting import Highlighter
from treewright_editor.scripting.indentation import INDENT, indent_for, leading_space
from treewright_editor.widgets.growing_text import AutoHeight, replace_text
from treewright_editor.widgets.vocabulary import ScriptVocabulary

_RETURN = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_CLOSER = re.compile(r"\s*(?:end|else|elseif|until|[})])")
# Command is Qt's Control on macOS, where Command-Space belongs to the system.
_COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


class ScriptEditor(CodeView):
    edited = Signal(str)

    def __init__(self, role: str = "update", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.role = role
        self.vocabulary = ScriptVocabulary()
        self.completer: Completer | None = None
        self._known = self._shown = ""
        self._showing = False
        self._highlighter = Highlighter(self.document())
        AutoHeight(self)
        self.textChanged.connect(self._report)

    def set_vocabulary(self, vocabulary: ScriptVocabulary) -> None:
        self.vocabulary = vocabulary

    def show_source(self, source: str) -> None:
        if source != self._known:
            self._showing = True
            replace_text(self, self._known, source)
            self._showing = False
            self._known = source
            self._shown = self.source()
            self._complete(False)

    def recolour(self) -> None:
        super().recolour()
        self._highlighter.rehighlight()

    def _report(self) -> None:
        # Colouring also counts as a change of text, and Qt may have tidied the line ends.
        if not self._showing and (source := self.source()) != self._shown:
            self._known = self._shown = source
            self.edited.emit(source)

    @property
    def completing(self) -> bool:
        return self.completer is not None and self.completer.view.isVisible()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            asks = event.modifiers() & _COMMANDS and event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Slash)
            if asks:
                event.accept()
                return True
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return False if self.completing or self._tab_indents() else QWidget.focusNextPrevChild(self, forward)

    def _tab_indents(self) -> bool:
        """Tab indents where that could be meant, and elsewhere moves on to the next field."""
        cursor = self.textCursor()
        if cursor.hasSelection():
            return "\u2029" in cursor.selectedText()
        in_margin = cursor.positionInBlock() <= len(leading_space(cursor.block().text()))
        return in_margin and cursor.blockNumber() > 0

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, command = event.key(), event.modifiers() & _COMMANDS
        if self.completer and self.completing and key in (*_RETURN, Qt.Key.Key_Tab):
            self.completer.accept()
        elif self.completing and key == Qt.Key.Key_Escape:
            self._complete(False)
        elif command and key == Qt.Key.Key_Space:
            self._complete(True, asked=True)
        elif command and key == Qt.Key.Key_Slash:
            self._toggle_comment()
        elif key in _RETURN and not command:
            self._break_line()
        elif key == Qt.Key.Key_Tab:
            self._change_lines(lambda line: INDENT + line)
        elif key == Qt.Key.Key_Backtab:
            self._change_lines(lambda line: re.sub(rf"^(?:\t| {{1,{len(INDENT)}}})", "", line))
        else:
            self._type(event)

    def _type(self, event: QKeyEvent) -> None:
        line = self.textCursor().block().text()
        before = self._known
        super().keyPressEvent(event)
        typed = self._known != before and event.text().isprintable() and event.text() != ""
        now = self.textCursor().block().text()
        # Typing "end" outdents the line, and going on to "endless" indents it again.
        if typed and (_CLOSER.fullmatch(now) or (_CLOSER.fullmatch(line) and now[-1:].isalnum())):
            self._change_lines(lambda text: indent_for(self._text_above(), text) + text.lstrip())
        if event.key() not in (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._complete(typed or (self.completing and event.key() == Qt.Key.Key_Backspace))

    def _text_to(self, position: int) -> str:
        cursor = QTextCursor(self.document())
        cursor.setPosition(position, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText().replace("\u2029", "\n")

    def _text_above(self) -> str:
        return self._text_to(self.textCursor().block().position())

    def _break_line(self) -> None:
        cursor = self.textCursor()
        cursor.beginEditBlock()
        cursor.removeSelectedText()
        rest = QTextCursor(cursor)
        rest.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        indent = indent_for(self._text_to(cursor.position()), rest.selectedText())
        spaces = len(leading_space(rest.selectedText()))
        cursor.setPosition(cursor.position() + spaces, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText("\n" + indent)
        cursor.endEditBlock()
        self.setTextCursor(cursor)

    def _chosen_lines(self) -> range:
        cursor, document = self.textCursor(), self.document()
        end = cursor.selectionEnd() - cursor.hasSelection()
        first = document.findBlock(cursor.selectionStart()).blockNumber()
        return range(first, document.findBlock(end).blockNumber() + 1)

    def _change_lines(self, change: Callable[[str], str]) -> None:
        """Rewrites the beginning of each selected line, and leaves the cursor in the rest of it."""
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for number in self._chosen_lines():
            block = self.document().findBlockByNumber(number)
            old, new = block.text(), change(block.text())
            while old and new and old[-1] == new[-1]:
                old, new = old[:-1], new[:-1]
            cursor.setPosition(block.position())
            cursor.setPosition(block.position() + len(old), QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(new)
        cursor.endEditBlock()

    def _toggle_comment(self) -> None:
        lines = [self.document().findBlockByNumber(number).text() for number in self._chosen_lines()]
        if all(line.lstrip().startswith("--") for line in lines if line.strip()):
            self._change_lines(lambda line: re.sub(r"^(\s*)-- ?", r"\1", line))
        else:
            self._change_lines(lambda line: re.sub(r"^(\s*)(?=\S)", r"\1-- ", line))

    def _complete(self, wanted: bool, asked: bool = False) -> None:
        before = self._text_to(self.textCursor().position()) if wanted else ""
        offers = completions(before, self.role, self.vocabulary, asked) if wanted else []
        if offers and self.completer is None:
            self.completer = Completer(self)
        if self.completer is not None:
            self.completer.offer(offers)
