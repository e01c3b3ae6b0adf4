"""Problems, written under the field that they are about."""

from __future__ import annotations

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from treewright.problems import Problem
from treewright_editor import theme
from treewright_editor.i18n import tr

_MOST = 4


class ProblemsLabel(QLabel):
    def __init__(self) -> None:
        super().__init__()
        self.problems: list[Problem] = []
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        self.setProperty("role", "caption")
        self.hide()
        theme.signals.changed.connect(self._write)

    def show_problems(self, problems: list[Problem]) -> None:
        if problems != self.problems:
            self.problems = problems
            self._write()
            self.setVisible(bool(problems))

    def _write(self) -> None:
        self.setText("".join(map(_paragraph, self.problems[:_MOST])))


def _paragraph(problem: Problem) -> str:
    text = tr(problem.message)
    if problem.line and problem.field:
        text = tr("Line {line}: {message}").format(line=problem.line, message=text)
    return f'<div style="color: {theme.hex_colour(problem.severity)}">{html.escape(text)}</div>'
