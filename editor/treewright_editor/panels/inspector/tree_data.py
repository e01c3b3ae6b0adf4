"""The panels for a tree's blackboard, parameters and handlers."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from treewright.model import ArgSpec
from treewright_editor.document import Change, Document, edits
from treewright_editor.i18n import tr
from treewright_editor.panels.fields.declarations import SpecInput
from treewright_editor.scripting.script_field import ScriptField
from treewright_editor.widgets.entries import EntriesInput
from treewright_editor.widgets.form import is_within
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.panels import FormPanel
from treewright_editor.widgets.value_inputs import JsonInput
from treewright_editor.widgets.vocabulary import vocabulary_for

if TYPE_CHECKING:
    from treewright_editor.panels.search.refactor import Refactor
    from treewright_editor.shell import Shell


class TreeDataPanel(FormPanel):
    """Edits the dictionary of the current tree that `entries.field` names."""

    def __init__(self, shell: Shell, title: str, purpose: str, entries: EntriesInput) -> None:
        super().__init__()
        self._shell, self._title = shell, title
        self._document: Document | None = None
        self.entries = entries
        self._purpose = wrapping_label(purpose, "caption")
        self.column.addWidget(self._purpose)
        self.column.addWidget(entries)
        entries.edited.connect(self._write)
        for signal in (shell.document_changed, shell.project_changed, shell.problems_changed):
            signal.connect(self.refresh_if_visible)
        shell.edited.connect(self._on_edited)

    def _on_edited(self, change: Change) -> None:
        if change.reset or change.tree_fields:
            self.refresh_if_visible()

    def refresh(self) -> None:
        document, field = self._shell.document, self.entries.field
        if document is not self._document:
            self.entries.forget()
        self._document = document
        self.entries.setVisible(document is not None)
        if document is not None:
            self.entries.set_vocabulary(vocabulary_for(document.project, document.tree))
            self.entries.show_value(getattr(document.tree, field))
            self._purpose.setVisible(not self.entries.value)
            problems = self._shell.workspace.own_problems(document).get("", [])
            self.entries.show_problems([each for each in problems if is_within(each.field, field)])

    def focus(self, field: str = "", line: int = 0) -> None:
        self.refresh()
        self.entries.focus(field.partition(".")[2], line)
        self.scroll_to_focus()

    def _write(self, value: dict[str, Any], gesture: Hashable | None) -> None:
        assert self._document is not None
        with self._document.step(tr("Edit {field}").format(field=self._title), gesture):
            edits.set_tree_field(self._document, self.entries.field, value)


def blackboard_panel(shell: Shell, refactor: Refactor) -> TreeDataPanel:
    entries = EntriesInput("blackboard", JsonInput, tr("Add key"), ("key", None))
    entries.rename, entries.find_uses = refactor.rename_key, refactor.find_key
    entries.suggest(refactor.keys_in_use)
    purpose = tr("What each agent remembers, and the values that it starts with. Scripts read it as bb.name.")
    return TreeDataPanel(shell, tr("Blackboard"), purpose, entries)


def parameters_panel(shell: Shell, refactor: Refactor) -> TreeDataPanel:
    first = ("parameter", ArgSpec("number", 0))
    entries = EntriesInput("params", SpecInput, tr("Add parameter"), first, stacked=True)
    entries.rename, entries.find_uses = refactor.rename_parameter, refactor.find_parameter
    purpose = tr("What a subtree node or the game can set for this tree. Scripts read it as params.name.")
    return TreeDataPanel(shell, tr("Parameters"), purpose, entries)


def handlers_panel(shell: Shell, _refactor: Refactor) -> TreeDataPanel:
    def script() -> ScriptField:
        return ScriptField("handler", "bb.target = data")

    entries = EntriesInput("handlers", script, tr("Add handler"), ("event", ""), stacked=True)
    entries.suggest(lambda: entries.vocabulary.events)
    purpose = tr("Scripts that run for an event before the root does, whatever else is running.")
    return TreeDataPanel(shell, tr("Handlers"), purpose, entries)
