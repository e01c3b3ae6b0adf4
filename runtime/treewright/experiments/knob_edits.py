"""Gives knobs their values: in memory for a run, or in the project's files."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from treewright.experiments.knob_places import (
    KnobPlace,
    RowParam,
    SettingAt,
    TreeParam,
    find_place,
)
from treewright.experiments.setups import Setup
from treewright.experiments.trial import Trial, dump_trial
from treewright.files import Library, dump_project, dump_tree, write_all
from treewright.files.formats import PROJECT_FORMAT, TREE_FORMAT, TRIAL_FORMAT, savable
from treewright.files.json.fields import describe
from treewright.files.variants import stored_form
from treewright.knob_names import with_setting
from treewright.model import Json, Tree
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE, Project
from treewright.rosters import cell_text, csv_bytes, load_roster
from treewright.table import Cell
from treewright.worlds.declared import place_of


@dataclass(slots=True)
class KnobEdits:
    """What it takes to give knobs their values for good."""

    # By a tree's key, its parameters' new defaults. Bases come before their variants.
    defaults: dict[str, dict[str, Json]] = field(default_factory=dict)
    # By a roster's name, its cells' new texts. They include the heading of a column that is added.
    cells: dict[str, dict[Cell, str]] = field(default_factory=dict)
    # All of the project's settings, and the trial; each None if it stays as it is.
    settings: dict[str, Json] | None = None
    trial: Trial | None = None


def trial_setup(
    library: Library, trial: Trial, values: Mapping[str, Json] | None = None, trust: bool = False
) -> Setup:
    return Setup.of(trial_library(library, trial, values), trial.seconds, trust=trust)


def trial_library(library: Library, trial: Trial, values: Mapping[str, Json] | None = None) -> Library:
    """The project as the trial runs it, with `values` over the trial's own. Raises TreeError.

    Types and ranges are for `Knobs.check`.
    """
    staged = with_trial_settings(library, trial)
    given = [*trial.set.items(), *(values or {}).items()]
    places = {find_place(staged, knob): value for knob, value in given}
    _make(staged, _edits(staged, places), places)
    return staged


def _make(library: Library, edits: KnobEdits, values: Mapping[KnobPlace, Json]) -> None:
    """In memory, as unsaved edits."""
    for key, defaults in edits.defaults.items():
        path = library.path(key)
        library.stand_in(path, stored_form(_with_defaults(library.tree(path), defaults)))
    for name, cells in edits.cells.items():
        roster = load_roster(library, name)
        # Two rosters may read two sheets of one workbook, and a library holds one table for a file.
        paths = [library.path(each.file) for each in library.project.rosters.values()]
        if roster.table.style is None and paths.count(roster.path) > 1:
            library.project = _with_own_file(library, name)
        library.tables[library.path(library.project.rosters[name].file)] = roster.table.with_cells(cells)
    if edits.settings is not None:
        library.project = replace(library.project, settings=edits.settings)
    for place, value in values.items():
        if isinstance(place, RowParam):
            roster = load_roster(library, place.roster)
            row = roster.row(place.id)
            if row.params.get(place.param, roster.specs[row.tree][place.param].default) != value:
                message = Phrase(
                    'its cell cannot give "{name}" the value {value}', name=place.param, value=describe(value)
                )
                raise TreeError(Problem(message, file=roster.file, field=f"{place.roster}/{place.id}"))


def _with_own_file(library: Library, name: str) -> Project:
    """The project, in which this roster's table is known by a name that no other shares."""
    project = library.project
    spec = project.rosters[name]
    file = PurePath(spec.file)
    own = replace(spec, file=file.with_stem(f"{file.stem} ({name})").as_posix())
    return replace(project, rosters=project.rosters | {name: own})


def with_trial_settings(library: Library, trial: Trial) -> Library:
    """A snapshot with the trial's settings and drivers, but not yet its knobs."""
    if library.project_problems:
        raise TreeError(library.project_problems)
    staged, project = library.snapshot(), library.project
    staged.derived = dict(library.derived)
    if library.in_project:
        staged.project = replace(
            project, settings=project.settings | trial.settings, drivers=project.drivers | trial.drivers
        )
    return staged


def knob_edits(library: Library, trial: Trial, values: Mapping[str, Json]) -> KnobEdits:
    """A setting changes in the trial if that has its own copy. The trial stops setting these knobs."""
    staged = with_trial_settings(library, trial)
    places = {find_place(staged, knob): value for knob, value in values.items()}
    edits = _edits(staged, places)
    touched = {str(place.path[0]) for place in places if isinstance(place, SettingAt)}
    changed = {key: value for key, value in (edits.settings or {}).items() if key in touched}
    shared = {key: value for key, value in changed.items() if key not in trial.settings}
    edits.settings = library.project.settings | shared if shared else None
    after = replace(
        trial,
        settings={key: changed.get(key, value) for key, value in trial.settings.items()},
        set={knob: value for knob, value in trial.set.items() if find_place(staged, knob) not in places},
    )
    edits.trial = None if after == trial else after
    return edits


def write_knobs(library: Library, trial: Trial, trial_path: Path, values: Mapping[str, Json]) -> list[Path]:
    """Writes all of the files or none, and gives their paths. Raises TreeError or OSError."""
    files = knob_files(library, trial, trial_path, values)
    write_all(files)
    return list(files)


def knob_files(
    library: Library, trial: Trial, trial_path: Path, values: Mapping[str, Json]
) -> dict[Path, bytes]:
    """What `write_knobs` would write. Raises TreeError for a workbook's cell."""
    edits = knob_edits(library, trial, values)
    for name, cells in edits.cells.items():
        roster = load_roster(library, name)
        if roster.table.style is None:
            message = Phrase("Treewright does not write workbooks; change this cell in a spreadsheet")
            raise TreeError(Problem(message, file=roster.file, field=roster.table.place(*at)) for at in cells)
    after = with_trial_settings(library, trial)
    _make(after, edits, {find_place(after, knob): value for knob, value in values.items()})
    files = {}
    for path in map(library.path, edits.defaults):
        files[path] = savable(path, dump_tree(after.overlay[path]), TREE_FORMAT)
    for roster in (load_roster(after, name) for name in edits.cells):
        files[roster.path] = csv_bytes(roster.table, roster.file)
    if edits.settings is not None:
        path = library.folder / PROJECT_FILE
        text = dump_project(replace(library.project, settings=edits.settings))
        files[path] = savable(path, text, PROJECT_FORMAT)
    if edits.trial:
        files[trial_path] = savable(trial_path, dump_trial(edits.trial), TRIAL_FORMAT)
    return files


def _edits(library: Library, values: Mapping[KnobPlace, Json]) -> KnobEdits:
    edits = KnobEdits()
    paths = {place.path for place in values if isinstance(place, SettingAt)}
    for outer in {path[:count] for path in paths for count in range(len(path))} & paths:
        raise TreeError(Phrase('"{name}" is set both as a whole and in part', name=place_of(outer)))
    for place, value in values.items():
        match place:
            case TreeParam(key, param):
                edits.defaults.setdefault(key, {})[param] = value
            case RowParam():
                _set_cell(library, place, value, edits.cells.setdefault(place.roster, {}))
            case SettingAt(path):
                edits.settings = with_setting(edits.settings or library.project.settings, path, value)
    edits.defaults = dict(
        sorted(edits.defaults.items(), key=lambda it: _bases(library.tree(library.path(it[0]))))
    )
    return edits


def _bases(tree: Tree) -> int:
    return 1 + _bases(tree.origin.base) if tree.origin else 0


def _set_cell(library: Library, place: RowParam, value: Json, cells: dict[Cell, str]) -> None:
    roster = load_roster(library, place.roster)
    table, layout, line = roster.table, roster.layout, roster.row(place.id).line
    assert layout is not None
    columns = layout.params.get(place.param)
    if not columns:
        added = {text: column for (row, column), text in cells.items() if row == layout.heading}
        columns = [added.get(place.param, table.width + len(added))]
        cells[layout.heading, columns[0]] = place.param
    filled = [column for column in columns if table.text(line, column).strip()] or columns[:1]
    cells |= {(line, column): "" for column in filled}
    cells[line, filled[0]] = cell_text(value, table)


def _with_defaults(tree: Tree, defaults: Mapping[str, Json]) -> Tree:
    specs = {name: replace(tree.params[name], default=it, required=False) for name, it in defaults.items()}
    return replace(tree, params=tree.params | specs)
