"""The project's settings."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtWidgets import QPushButton, QToolButton

from treewright.file_names import relative
from treewright.problems import Problem
from treewright.project import LUA_VERSIONS, Member, Module, Owner
from treewright.refactoring import PROJECT
from treewright.worlds.info import installed_worlds
from treewright_editor.document import Workspace
from treewright_editor.i18n import tr
from treewright_editor.panels.fields.declarations import ModuleInput
from treewright_editor.panels.fields.enums import EnumInput
from treewright_editor.panels.fields.members import AnnotatedRangesInput, MethodInput, PlacesInput, ValueInput
from treewright_editor.panels.fields.unread import (
    UnreadInput,
    has_faults,
    is_unread,
    mend_project,
    without_unread,
)
from treewright_editor.widgets.entries import EntriesInput
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.form import Form, is_within
from treewright_editor.widgets.input import FieldInput, example
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.panels import FormPanel
from treewright_editor.widgets.value_inputs import (
    JsonInput,
    ListInput,
    NoteInput,
    PathInput,
    SuggestingInput,
    TextInput,
)
from treewright_editor.widgets.vocabulary import vocabulary_for

if TYPE_CHECKING:
    from treewright_editor.panels.search.refactor import Refactor
    from treewright_editor.panels.world.window import SettingsWindow
    from treewright_editor.shell import Shell


def project_problems(workspace: Workspace) -> list[Problem]:
    """They come with the current tree's; with no tree open, nothing else looks for them."""
    if workspace.current is not None:
        return [problem for problem in workspace.problems(workspace.current) if problem.file == PROJECT]
    from treewright.checks import check_project

    return check_project(workspace.project)


class VersionsInput(FieldInput):
    """Its value is a tuple of Lua versions, never empty, in the order that they were chosen."""

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {version: QToolButton() for version in LUA_VERSIONS}
        for version, button in self.buttons.items():
            button.setText("JIT" if version == "jit" else version)
            button.setCheckable(True)
            button.clicked.connect(partial(self._toggle, version))
        self._previewed = wrapping_label(role="caption")
        self.box.addLayout(hbox(*self.buttons.values(), None))
        self.box.addWidget(self._previewed)

    def display(self, value: tuple[str, ...]) -> None:
        for version, button in self.buttons.items():
            button.setChecked(version in value)
        text = tr("Checks use all of these, and the preview {version}.")
        self._previewed.setText(text.format(version=self.buttons[value[0]].text()))
        self._previewed.setVisible(len(value) > 1)

    def _toggle(self, version: str, _checked: bool = False) -> None:
        others = tuple(each for each in self.value if each != version)
        versions = (others or self.value) if version in self.value else (*others, version)
        self.display(versions)
        self.report(versions)


class SettingInput(JsonInput):
    """A setting that the world has not declared, which may be a large table on one line."""

    def show_problems(self, problems: list[Problem]) -> list[Problem]:
        return [
            replace(each, message=f"{inner}: {tr(each.message)}")
            if (inner := ".".join(each.field.split(".")[2:]))
            else each
            for each in problems
        ]


class ProjectPanel(FormPanel):
    def __init__(self, shell: Shell, refactor: Refactor) -> None:
        super().__init__()
        self._shell = shell
        self._none = wrapping_label(tr("This tree is in no project."), "caption")
        self.messages = ProblemsLabel()
        self.form = form = Form(self._write)
        lua_file = partial(self._browse, False)
        form.add("unread", "", UnreadInput(partial(mend_project, shell.workspace)))
        form.add("name", tr("Name"), TextInput())
        form.add("note", tr("Note"), NoteInput())
        tip = tr("Each save also exports the project's trees to this folder.")
        form.add(
            "export_on_save",
            tr("Export on save"),
            PathInput(partial(self._browse, True, tr("Export on save")), tr("off")),
            tip,
        )
        form.add("lua", tr("The game's Lua"), VersionsInput(), stacked=True)
        form.add(
            "globals",
            tr("Globals"),
            ListInput(example("Vector3, Time")),
            tr("The game's own, so that checks know them"),
        )
        tip = tr("Lua files or folders whose node tables appear in the palette")
        nodes = PlacesInput(partial(self._browse, True, tr("Node files")), "ai/nodes")
        form.add("nodes", tr("Node files"), nodes, tip)
        modules = EntriesInput(
            "modules", lambda: ModuleInput(lua_file), tr("Add module"), ("module", Module()), True
        )
        form.add("modules", tr("Modules"), modules, stacked=True)
        self._refactor = refactor
        enum = partial(EnumInput, lambda: list(shell.workspace.project.settings), self._rename_value)
        self.enums = EntriesInput("enums", enum, tr("Add enum"), ("enum", ("value1",)), True)
        form.add("enums", tr("Enums"), self.enums, stacked=True)
        form.box.addWidget(wrapping_label(tr("Preview"), "section"))
        form.add(
            "world",
            tr("World"),
            SuggestingInput(installed_worlds, tr("none")),
            tr("A name, or FILE.py:CLASS"),
        )
        tip = tr("A Lua file that stands in for the game in the preview")
        form.add("stubs", tr("Stubs"), PathInput(lua_file, tr("none")), tip)
        self._add_entries(
            "drivers", tr("Drivers"), lambda: SuggestingInput(self._trees), tr("Add driver"), "role", ""
        )
        self.world_button = QPushButton(tr("World settings…"))
        self.world_button.clicked.connect(lambda: self.world_window.open_at())
        self.world_messages = ProblemsLabel()
        form.box.insertWidget(form.box.indexOf(form.rows["stubs"]), self.world_button)
        form.box.insertWidget(form.box.indexOf(form.rows["stubs"]), self.world_messages)
        self._add_entries("settings", tr("Other settings"), SettingInput, tr("Add setting"), "setting", None)
        self._add_entries("events", tr("Events"), lambda: TextInput(tr("Help")), tr("Add event"), "event", "")
        form.box.addWidget(wrapping_label(tr("Owner"), "section"))
        places = PlacesInput(partial(self._browse, True, tr("Annotations")), "game/types")
        form.add(
            "annotations",
            tr("Annotations"),
            places,
            tr("Lua files or folders with LuaLS or EmmyLua comments"),
        )
        classes = SuggestingInput(lambda: shell.workspace.project.from_lua.classes, tr("none"))
        tip = tr("The annotated class that gives the owner its fields and methods")
        form.add("owner.class", tr("Owner's class"), classes, tip)
        tip = tr("A number with both ends gets a slider on the bench.")
        self.ranges = form.add(
            "ranges", tr("Ranges of annotated fields"), AnnotatedRangesInput(), tip, stacked=True
        )
        self._add_entries(
            "owner.fields", tr("Owner's fields"), ValueInput, tr("Add field"), "field", Member("number")
        )
        self._add_entries(
            "owner.methods", tr("Owner's methods"), MethodInput, tr("Add method"), "method", Member()
        )
        renames: dict[str, Callable[[str, str], None]] = {
            "events": refactor.rename_event,
            "enums": refactor.rename_enum,
            "modules": refactor.rename_module,
            "owner.fields": partial(refactor.rename_owner_member, "fields"),
            "owner.methods": partial(refactor.rename_owner_member, "methods"),
        }
        for key, rename in renames.items():
            cast(EntriesInput, form[key]).rename = rename
        for widget in (self._none, self.messages, form):
            self.column.addWidget(widget)
        shell.project_changed.connect(self.refresh_if_visible)
        shell.problems_changed.connect(self.refresh_if_visible)

    @cached_property
    def world_window(self) -> SettingsWindow:
        from treewright_editor.panels.world.window import SettingsWindow

        return SettingsWindow(self._shell, self._refactor.rename_setting)

    def _is_declared(self, field: str) -> bool:
        return any(is_within(field, f"settings.{name}") for name in self._shell.world_check.declared)

    def _add_entries(self, key: str, title: str, make: Any, add_label: str, name: str, first: Any) -> None:
        entries = EntriesInput(key, make, add_label, (name, first), stacked=isinstance(first, Member))
        self.form.add(key, title, entries, stacked=True)

    def refresh(self) -> None:
        workspace = self._shell.workspace
        project = workspace.project
        self._none.setVisible(workspace.folder is None)
        self.form.setVisible(workspace.folder is not None)
        owner, world = project.owner or Owner(), self._shell.world_check
        self.world_button.setVisible(bool(world.declared))
        self.world_messages.show_problems([each for each in world.problems if self._is_declared(each.field)])
        values = {key: getattr(project, key, None) for key in self.form.rows}
        values |= {
            "owner.class": owner.class_name,
            "owner.fields": owner.fields,
            "owner.methods": owner.methods,
            "events": project.events or {},
            "settings": {key: it for key, it in project.settings.items() if key not in world.declared},
        }
        self.ranges.offer((project.from_lua.owner or Owner()).fields)
        values["ranges"] = owner.fields
        if not self.ranges.numbers:
            del values["ranges"]
        if not has_faults(project.unread):
            del values["unread"]
        self.form.show_values(values, vocabulary_for(project))
        own = [each for each in project_problems(workspace) if not each.field.startswith("types.")]
        own += [each for each in world.problems if not self._is_declared(each.field)]
        self.messages.show_problems(self.form.show_problems(without_unread(own, project.unread)))

    def focus(self, field: str = "", line: int = 0) -> None:
        self.refresh()
        if self._is_declared(field):
            self.world_window.open_at(field)
            return
        self.form.focus(
            "unread" if is_unread(field, self._shell.workspace.project.unread) else field or "name", line
        )
        self.scroll_to_focus()

    def _write(self, key: str, value: Any, gesture: Hashable | None) -> None:
        if key == "ranges":
            key = "owner.fields"
        if key == "export_on_save":
            self._shell.exporting.choose_folder(value)
        with self._shell.workspace.edit_project(tr("Edit project settings"), gesture) as project:
            # With nothing declared nothing is checked, so an empty list must become none at all.
            if key.startswith("owner."):
                name = "class_name" if key == "owner.class" else key.removeprefix("owner.")
                owner = replace(project.owner or Owner(), **{name: value})
                project.owner = owner if owner != Owner() else None
            elif key == "settings":
                declared = self._shell.world_check.declared
                kept = {
                    name: it for name, it in project.settings.items() if name in declared or name in value
                }
                project.settings = kept | value
            else:
                setattr(project, key, (value or None) if key == "events" else value)

    def _rename_value(self, editor: FieldInput, old: Any, new: Any) -> None:
        enum = next(row.name.value for row in self.enums.rows if row.input is editor)
        self._refactor.rename_enum_value(enum, old, new)

    def _trees(self) -> list[str]:
        return [self._shell.workspace.key(path) for path in self._shell.workspace.tree_paths()]

    def _browse(self, wants_folder: bool, title: str = "") -> str | None:
        dialogs = self._shell.dialogs
        path = dialogs.folder(title) if wants_folder else dialogs.open_file("Lua", "Lua (*.lua)")
        return relative(path, self._shell.workspace.library.folder) if path else None
