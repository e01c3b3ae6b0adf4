"""A script editor with its problems marked at their lines."""

from __future__ import annotations

from treewright.problems import Problem
from treewright_editor.scripting.editor import ScriptEditor
from treewright_editor.widgets.input import FieldInput, example
from treewright_editor.widgets.vocabulary import ScriptVocabulary


class ScriptField(FieldInput):
    def __init__(self, role: str = "update", sample: str = "") -> None:
        super().__init__()
        self.editor = ScriptEditor(role)
        self.editor.setPlaceholderText(example(sample))
        self.box.addWidget(self.editor)
        self.setFocusProxy(self.editor)
        self.watch_typing(self.editor)
        self.editor.edited.connect(self.report_typed)

    def set_vocabulary(self, vocabulary: ScriptVocabulary) -> None:
        super().set_vocabulary(vocabulary)
        self.editor.set_vocabulary(vocabulary)

    def display(self, value: str) -> None:
        self.editor.show_source(value)

    def show_problems(self, problems: list[Problem]) -> list[Problem]:
        worst_last = sorted(problems, key=lambda problem: problem.is_error)
        self.editor.mark_lines({problem.line: problem.severity for problem in worst_last if problem.line})
        return problems

    def focus(self, part: str = "", line: int = 0) -> None:
        self.editor.setFocus()
        if line:
            self.editor.go_to_line(line)
        else:
            self.editor.moveCursor(self.editor.textCursor().MoveOperation.End)
