"""Choosing the parameter that a column gives, and the columns that the project's world reads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from treewright.enums import resolved
from treewright.model import ArgSpec, Json
from treewright.project import Project, RosterSpec
from treewright.rosters import Roster
from treewright.rosters.headings import folded
from treewright.worlds.declared import Declared, with_table_choices
from treewright_editor.i18n import tr


def world_columns(declared: Declared, project: Project) -> dict[str, Sequence[Json]]:
    """The heading of each, with the values that its cells may have."""
    found: dict[str, Sequence[Json]] = {}
    for name, spec in declared.items():
        if isinstance(spec, ArgSpec) and spec.type == "column":
            heading = project.settings.get(name) or spec.default
            if isinstance(heading, str) and heading.strip():
                choice = with_table_choices(replace(spec, type="choice"), declared, project.settings)
                found[heading.strip()] = resolved(choice, project).choices
    return found


def parameters_given(roster: Roster, column: int) -> list[str]:
    given = roster.layout.params if roster.layout else {}
    return [name for name, columns in given.items() if column in columns]


def free_heading(roster: Roster, column: int) -> str:
    """Empty for a column that cannot give a parameter."""
    layout = roster.layout
    if layout is None or column in (layout.id, layout.tree, layout.parent):
        return ""
    return roster.table.text(*layout.headings.get(column, (layout.heading, column))).strip()


def add_parameter_menu(menu: QMenu, roster: Roster, column: int, take: Callable[[RosterSpec], None]) -> None:
    """`take` gets the roster's declaration as the choice leaves it."""
    if not (heading := free_heading(roster, column)):
        return
    names = sorted({name for specs in roster.specs.values() for name in specs})
    given = parameters_given(roster, column)
    others = {key: each for key, each in roster.spec.columns.items() if folded(key) != folded(heading)}
    choices = QMenu(tr("Gives the parameter…"), menu)
    menu.addMenu(choices)

    def offer(label: str, columns: dict[str, str | list[str]], is_chosen: bool) -> None:
        action = choices.addAction(label.replace("&", "&&"))
        action.setCheckable(True)
        action.setChecked(is_chosen)
        if not is_chosen:
            spec = replace(roster.spec, columns=columns)
            action.triggered.connect(partial(lambda spec, *_: take(spec), spec))

    # A column that is named like a parameter always gives one.
    if folded(heading) not in map(folded, names):
        offer(tr("None"), others, not given)
    for name in names:
        offer(name, others if folded(name) == folded(heading) else others | {heading: name}, name in given)
