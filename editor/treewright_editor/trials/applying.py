"""Makes knobs' values the project's own, as one undo step."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from treewright.experiments.knob_edits import knob_edits
from treewright.model import Json
from treewright.problems import Problem, TreeError
from treewright.rosters import load_roster
from treewright.table import Cell
from treewright_editor.document import Workspace, edits
from treewright_editor.document.storage.table_files import TableFile
from treewright_editor.i18n import tr
from treewright_editor.trials.setup import TrialSetup


def apply_values(setup: TrialSetup, values: Mapping[str, Json], label: str) -> None:
    """All of them or none. Raises TreeError or Refused."""
    workspace = setup.workspace
    setup.knobs().check(values)
    needed = knob_edits(workspace.library, setup.trial(), values)
    with workspace.step(label):
        for key, defaults in needed.defaults.items():
            document = workspace.document(workspace.library.path(key))
            params = document.tree.params
            given = {name: replace(params[name], default=it, required=False) for name, it in defaults.items()}
            edits.set_tree_field(document, "params", params | given)
        for roster, cells in needed.cells.items():
            _set_cells(workspace, roster, cells)
        if needed.settings is not None:
            with workspace.edit_project(label) as project:
                project.settings = needed.settings
        if needed.trial is not None:
            setup.edit(needed.trial)


def _set_cells(workspace: Workspace, name: str, cells: dict[Cell, str]) -> None:
    roster = load_roster(workspace.library, name)
    if roster.table.style is None:
        message = tr(
            "Treewright does not write workbooks, so nothing was applied. Type {text} here yourself."
        )
        raise TreeError(
            Problem(message.format(text=text), file=roster.file, field=roster.table.place(*cell))
            for cell, text in cells.items()
            if text
        )
    file = workspace.text_file(workspace.key(roster.path))
    assert isinstance(file, TableFile)
    workspace.history.apply(file, file.holding(file.table.with_cells(cells)))
