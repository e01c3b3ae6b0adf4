"""The part of Search that previews a replacement, and makes it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from treewright.refactoring import Hit, Sources
from treewright.refactoring.replacing import Occurrence, Replacement
from treewright.rosters import is_workbook
from treewright_editor.document import Refused, edits
from treewright_editor.document.renames import apply_changes, read_sources, refusing_taken_names
from treewright_editor.i18n import tr
from treewright_editor.panels.results import Results
from treewright_editor.widgets.layouts import hbox

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


class ReplaceBar(QWidget):
    def __init__(
        self,
        shell: Shell,
        results: Results,
        plan: Callable[[Sources], Replacement],
        again: Callable[[], None],
    ) -> None:
        """`again` searches afresh, which leads to `preview`."""
        super().__init__()
        self._shell, self._results, self._plan, self._again = shell, results, plan, again
        self._places: list[Occurrence] = []
        self._left: list[Hit] = []
        self._unticked: set[Occurrence] = set()
        self.text = QLineEdit(placeholderText=tr("Replace with"))
        self.button = QPushButton()
        self.setLayout(hbox(self.text, self.button, gap=4))
        self.text.textChanged.connect(self._show)
        self.button.clicked.connect(self._replace)
        results.ticked.connect(self._on_ticked)
        self.clear()

    def clear(self) -> None:
        self._places, self._left, self._unticked = [], [], set()
        self._count()

    def preview(self, sources: Sources) -> str:
        """Gives the summary."""
        plan = self._plan(sources)
        self._places = plan.places
        self._left = [hit._replace(text=f"{_why_left(sources, hit)}  {hit.text}") for hit in plan.left]
        self._show()
        found = tr("{count} found").format(count=len(self._places))
        return found + (" · " + tr("{count} not changed").format(count=len(self._left)) if self._left else "")

    def _show(self, *_: object) -> None:
        new = self.text.text()
        rows = [place.hit._replace(text=" → ".join(place.shown(new))) for place in self._places]
        ticks = [place not in self._unticked for place in self._places]
        self._results.show_entries(rows + self._left, tr("Nothing found."), ticks)
        self._count()

    def _on_ticked(self, row: int) -> None:
        self._unticked ^= {self._places[row]}
        self._count()

    def _chosen(self) -> list[Occurrence]:
        return [place for place in self._places if place not in self._unticked]

    def _count(self) -> None:
        count = len(self._chosen())
        self.button.setText(tr("Replace {count}").format(count=count))
        self.button.setEnabled(count > 0)

    def _replace(self) -> None:
        shell, workspace, label = self._shell, self._shell.workspace, tr("Replace")
        shell.watching.look()
        plan, chosen = self._plan(read_sources(workspace)[0]), self._chosen()
        with shell.reporting():
            if plan.places != self._places:
                raise Refused(tr("The places have changed, so nothing was replaced. Look them over again."))
            with refusing_taken_names():
                replaced = plan.replaced(chosen, self.text.text())
            with workspace.step(label):
                apply_changes(workspace, replaced.changes, label, ())
                for (file, frame_id), text in replaced.frames.items():
                    edits.set_frame(workspace.document(workspace.library.path(file)), frame_id, text=text)
            files = {place.hit.file for place in chosen}
            shell.notify(tr("Replaced: {count}. Files: {files}.").format(count=len(chosen), files=len(files)))
        self._again()


def _why_left(sources: Sources, hit: Hit) -> str:
    if hit.file in sources.code:
        return tr("Not changed (a module or other code):")
    if is_workbook(hit.file):
        return tr("Not changed (a workbook):")
    return tr("Not changed (an id, a path, a declaration or other data):")
