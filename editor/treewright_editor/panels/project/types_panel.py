"""The panel in which a project's own node types are made and edited."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QMenu, QPushButton

from treewright.files.usage import TYPE_SCRIPTS
from treewright.model import ArgSpec
from treewright.nodes import BUILTIN_TYPES
from treewright.nodetypes import Kind, NodeType
from treewright.refactoring import uses_of_type
from treewright_editor import icons
from treewright_editor.document.renames import read_sources
from treewright_editor.i18n import tr
from treewright_editor.panels.fields.declarations import SpecInput
from treewright_editor.panels.fields.translations import TranslationsInput
from treewright_editor.panels.project.settings_panel import project_problems
from treewright_editor.panels.search.refactor import Refactor
from treewright_editor.scripting.condition_builder import ConditionField
from treewright_editor.scripting.script_field import ScriptField
from treewright_editor.shell.files.text_editor import open_in_text_editor
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.drop_down import DropDown
from treewright_editor.widgets.entries import EntriesInput
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.form import Form, is_within
from treewright_editor.widgets.input import example
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.panels import FormPanel
from treewright_editor.widgets.value_inputs import (
    ChoiceInput,
    NameInput,
    NoteInput,
    SuggestingInput,
    TextInput,
)
from treewright_editor.widgets.vocabulary import vocabulary_for

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


class TypesPanel(FormPanel):
    def __init__(self, shell: Shell, refactor: Refactor) -> None:
        super().__init__()
        self._shell, self._refactor = shell, refactor
        self.name = ""
        self._listed: list[tuple[str, Kind, str]] = []
        self.chooser = DropDown()
        self.chooser.activated.connect(lambda: self.choose(self.chooser.currentText()))
        self.add_button = tool_button("add", tr("New type"), self._add)
        self.more = tool_button("more", tr("More"))
        self.menu = QMenu(self)
        self.menu.addAction(icons.icon("search"), tr("Find uses"), lambda: refactor.find_type(self.name))
        self.menu.addAction(
            icons.icon("duplicate"), tr("Duplicate"), lambda: self._add(self._types[self.name])
        )
        self.menu.addAction(icons.icon("delete"), tr("Remove"), self._remove)
        self.more.setMenu(self.menu)
        self.note = wrapping_label(role="caption")
        self.open_button = QPushButton(tr("Open its Lua file"))
        self.open_button.clicked.connect(lambda: self.open_file())
        # The line of its node file at which the chosen type last raised an error; else 0.
        self._error_line = 0
        self.messages = ProblemsLabel()
        self.form = Form(self._write)
        self._add_rows(self.form)
        self.column.addLayout(hbox(self.chooser, self.add_button, self.more))
        for widget in (self.note, self.open_button, self.messages, self.form):
            self.column.addWidget(widget)
        for signal in (shell.project_changed, shell.document_changed, shell.problems_changed):
            signal.connect(self.refresh_if_visible)

    def _add_rows(self, form: Form) -> None:
        kinds = {Kind.ACTION: tr("Action"), Kind.CONDITION: tr("Condition"), Kind.CONTROL: tr("Control")}
        form.add("name", tr("Name"), NameInput(), tr("What files and the game call it"))
        form.add("kind", tr("Kind"), ChoiceInput((label, kind) for kind, label in kinds.items()))
        form.add("title", tr("Title"), TextInput(), tr("What the palette calls it"))
        form.add(
            "caption",
            tr("Caption"),
            TextInput(example("Cast {skill}")),
            tr("Arguments in braces are filled in"),
        )
        form.add("category", tr("Category"), SuggestingInput(self._categories))
        pictures = [(tr("Usual"), ""), *((name, name) for name in sorted(icons.names()))]
        form.add(
            "icon",
            tr("Icon"),
            ChoiceInput(pictures, lambda name: icons.icon(name) if name in icons.names() else None),
        )
        form.add("doc", tr("Help"), NoteInput())
        form.add("translations", "", TranslationsInput("title", "caption", "category"))
        first = ("argument", ArgSpec("number", 0))
        self.arguments = EntriesInput("args", SpecInput, tr("Add argument"), first, stacked=True)
        self.arguments.rename = lambda old, new: self._refactor.rename_argument(self.name, old, new)
        form.add("args", tr("Arguments"), self.arguments, stacked=True)
        form.add("precondition", tr("Precondition"), ConditionField(), stacked=True)
        form.add("on_enter", tr("On enter"), ScriptField("on_enter"), stacked=True)
        self._update = form.add("update", tr("Update"), ScriptField("update"), stacked=True)
        form.add("test", tr("Test"), ConditionField("test"), stacked=True)
        form.add("on_exit", tr("On exit"), ScriptField("on_exit"), stacked=True)

    @property
    def _types(self) -> dict[str, NodeType]:
        project = self._shell.workspace.project
        in_files = project.from_lua.types.items()
        return project.types | {name: it for name, it in in_files if it.file and name not in project.types}

    def open_file(self) -> None:
        node_type = self._types[self.name]
        path = self._shell.workspace.library.path(node_type.file)
        open_in_text_editor(self._shell, path, self._error_line or node_type.line)

    def _categories(self) -> list[str]:
        return sorted({each.category for each in self._types.values()} - {""})

    def choose(self, name: str) -> None:
        if name != self.name:
            self.name, self._error_line = name, 0
            self.form.forget()
        self.refresh()

    def focus(self, field: str = "", line: int = 0) -> None:
        """`field` is as in "types.cast.update"."""
        if names := [name for name in self._types if is_within(field, f"types.{name}")]:
            self.choose(max(names, key=len))
            self._error_line = line
            if self._types[self.name].file:
                self.refresh()
                self.open_button.setFocus()
                return
            self.form.focus(field.removeprefix(f"types.{self.name}")[1:] or "title", line)
            self.scroll_to_focus()

    def refresh(self) -> None:
        workspace, document, types = self._shell.workspace, self._shell.document, self._types
        self._list_types()
        self.add_button.setEnabled(workspace.folder is not None)
        self.chooser.setEnabled(bool(types))
        self.form.setVisible(bool(types))
        node_type = types.get(self.name)
        file = node_type.file if node_type else ""
        self.more.setEnabled(bool(types) and not file)
        self.form.setEnabled(not file)
        self.open_button.setVisible(bool(file))
        if node_type and file:
            text = tr("This type is written in {file}, line {line}. Change it there.")
            self.note.setText(text.format(file=file, line=self._error_line or node_type.line))
        elif workspace.folder is None:
            self.note.setText(tr("Types belong to a project, and this tree is in none."))
        elif node_type is None:
            self.note.setText(tr("A type is a node of your own that appears in the palette."))
        else:
            self.note.setText(
                tr("With no scripts, this type is bound by the game.") if node_type.is_bound else ""
            )
        self.note.setVisible(bool(self.note.text()))
        problems = project_problems(workspace)
        prefix = f"types.{self.name}"
        own = [each for each in problems if is_within(each.field, prefix)]
        if file:
            found = workspace.problems(document) if document else problems
            own = [replace(each, field="") for each in found if each.file == file]
        if node_type is not None:
            unused = "update" if node_type.kind is Kind.CONDITION else "test"
            values = {
                key: getattr(node_type, key) for key in self.form.rows if not (file and key in TYPE_SCRIPTS)
            }
            self._update.editor.role = "control" if node_type.kind is Kind.CONTROL else "update"
            self.arguments.field = f"{prefix}.args"
            vocabulary = vocabulary_for(
                workspace.project, document.tree if document else None, node_type.args
            )
            self.form.show_values({k: v for k, v in values.items() if k != unused or v}, vocabulary)
        self.messages.show_problems(self.form.show_problems(own, prefix + "."))

    def _list_types(self) -> None:
        types = self._types
        if self.name not in types:
            # After a rename, or its undoing, the type is where it was.
            place = min(max(self.chooser.currentIndex(), 0), len(types) - 1)
            self.name = list(types)[place] if types else ""
        listed = [(name, each.kind, each.icon) for name, each in types.items()]
        if listed != self._listed:
            self._listed = listed
            self.chooser.clear()
            for name, node_type in types.items():
                self.chooser.addItem(icons.type_icon(node_type), name)
        self.chooser.setCurrentIndex(list(types).index(self.name) if types else -1)

    def _write(self, key: str, value: Any, gesture: Hashable | None) -> None:
        if key == "name":
            self._refactor.rename_type(self.name, value)
            return
        with self._shell.workspace.edit_project(tr("Edit type"), gesture) as project:
            node_type = project.types[self.name]
            if key == "kind":
                value, main = Kind(value), node_type.update or node_type.test
                if not (node_type.update and node_type.test):
                    node_type.update, node_type.test = ("", main) if value is Kind.CONDITION else (main, "")
            setattr(node_type, key, value)

    def _add(self, like: NodeType | None = None) -> None:
        stem = like.name if like else "new_type"
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if name not in self._types and name not in BUILTIN_TYPES)
        with self._shell.workspace.edit_project(tr("New type")) as project:
            project.types[name] = replace(
                like or NodeType("", Kind.ACTION, update="return SUCCESS"), name=name
            )
        self.choose(name)
        self.form.focus("name")

    def _remove(self) -> None:
        name = self.name
        if uses := uses_of_type(read_sources(self._shell.workspace)[0], name):
            text = tr("Nodes of the type “{name}” would be left with an error: {count}.")
            choices = {"uses": tr("Show them"), "remove": tr("Remove")}
            answer = self._shell.dialogs.ask(
                tr("Remove type"), text.format(name=name, count=len(uses)), choices
            )
            if answer == "uses":
                self._refactor.find_type(name)
            if answer != "remove":
                return
        with self._shell.workspace.edit_project(tr("Remove type")) as project:
            del project.types[name]
