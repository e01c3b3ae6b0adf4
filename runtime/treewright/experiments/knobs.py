"""The knobs of a project: what each is, what it may be, and what it is now."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from treewright.checks.arguments import check_parameter
from treewright.enums import resolved
from treewright.experiments.knob_edits import trial_library, with_trial_settings
from treewright.experiments.knob_places import (
    SETTINGS,
    KnobPlace,
    RowParam,
    SettingAt,
    SettingPath,
    TreeParam,
    find_place,
    named_parts,
    setting_value,
    tree_holder,
)
from treewright.experiments.trial import Trial
from treewright.files import Library
from treewright.model import ARG_TYPES, ArgSpec, Json
from treewright.parameters import Demands, parameter_demands
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.rosters import load_roster, load_rosters, read_cell
from treewright.simulation.declared_check import RecordParameters
from treewright.simulation.settings_check import inspect_settings
from treewright.table import Table as Sheet
from treewright.worlds.declared import Declared, Table, each_setting, with_table_choices
from treewright.worlds.info import world_info


@dataclass(frozen=True, slots=True)
class Knob:
    # As it was asked for, or as a list gives it.
    name: str
    place: KnobPlace
    # Its type, range, choices and doc.
    spec: ArgSpec
    # What the trial runs with.
    value: Json

    @property
    def is_numeric(self) -> bool:
        if self.spec.type == "any":
            return type(self.value) in (int, float)
        return self.spec.type in ("number", "integer") and not self.spec.many

    def parse(self, text: str) -> Json:
        """A value as it is typed. Raises TreeError if the knob cannot have it."""
        try:
            value = read_cell(text, self.spec, Sheet())
        except ValueError as error:
            raise TreeError(Problem(error.args[0], field=self.name)) from None
        self.check(value)
        return value

    def check(self, value: Json) -> None:
        findings = check_parameter(self.name, self.name, value, Demands(self.spec))
        problems = [Problem(each.message, each.severity, field=self.name) for each in findings]
        if errors := [each for each in problems if each.is_error]:
            raise TreeError(errors)


class Knobs:
    """`trust` lets a project's own world be asked what settings it declares, unless `declared` says."""

    def __init__(
        self, library: Library, trial: Trial, trust: bool = False, declared: Declared | None = None
    ) -> None:
        self._source, self._trial, self._trust, self._given = library, trial, trust, declared
        self._unset = with_trial_settings(library, trial)

    def find(self, name: str) -> Knob:
        """Raises TreeError, with the near match."""
        return self._find(name, self._library)

    def check(self, values: Mapping[str, Json] | None = None) -> None:
        """Raises TreeError with all that is wrong with the trial's own values, and with these."""
        problems = []
        for given, prefix in ((self._trial.set, "set."), (values or {}, "")):
            seen: dict[KnobPlace, str] = {}
            for name, value in given.items():
                try:
                    knob = self._find(name, self._unset)
                    knob.check(value)
                    if (other := seen.setdefault(knob.place, name)) != name:
                        raise TreeError(Phrase('this is the same knob as "{other}"', other=other))
                except TreeError as error:
                    problems += [it if it.file else replace(it, field=prefix + name) for it in error.problems]
        if problems:
            raise TreeError(problems)

    def all(self) -> list[Knob]:
        """Those of the trees, then the rows, then the settings. Files that cannot be read have none."""
        library, knobs = self._library, []
        for path in library.tree_paths():
            with contextlib.suppress(TreeError):
                key = library.key(path)
                if library.tree(path).params:
                    knobs += _tree_knobs(library, tree_holder(library, key), key)
        for roster in load_rosters(library):
            for row in roster.rows.values():
                for param, spec in roster.specs.get(row.tree, {}).items():
                    name, place = f"{roster.name}/{row.id}:{param}", RowParam(roster.name, row.id, param)
                    knobs.append(Knob(name, place, spec, row.params.get(param, spec.default)))
        return knobs + [each for each in self._settings(library) if not isinstance(each.value, dict | list)]

    def why_no_effect(self, knob: Knob) -> str:
        """Empty unless the files show that no agent of this trial reads the knob."""
        return ""

    @cached_property
    def _library(self) -> Library:
        self.check()
        return trial_library(self._source, self._trial)

    @cached_property
    def declared(self) -> Declared:
        if self._given is not None:
            return self._given
        project = self._unset.project
        info = world_info(project.world)
        if info and info.declared_settings:
            return info.declared_settings
        return inspect_settings(project, self._trust, self._unset).declared

    def _find(self, name: str, library: Library) -> Knob:
        try:
            place = find_place(library, name)
            if isinstance(place, RowParam):
                roster = load_roster(library, place.roster)
                row = roster.row(place.id)
                spec = roster.specs[row.tree][place.param]
                return Knob(name, place, spec, row.params.get(place.param, spec.default))
            knobs = (
                _tree_knobs(library, "", place.key)
                if isinstance(place, TreeParam)
                else self._settings(library)
            )
            if found := next((each for each in knobs if each.place == place), None):
                return replace(found, name=name)
            dotted = name.partition(":")[2].strip()
            hint = did_you_mean(dotted, (each.name.partition(":")[2] for each in knobs))
            raise TreeError(Phrase('there is no setting "{name}"', name=dotted) + hint)
        except TreeError as error:
            raise TreeError(it if it.file else replace(it, field=name) for it in error.problems) from None

    def _settings(self, library: Library) -> list[Knob]:
        """Each that the settings hold or the world declares, at every depth."""
        project, declared = library.project, self.declared
        settings = project.settings
        specs = {path: _spec_like(value) for path, value in _parts(settings, ())}
        parameters = RecordParameters(project, library)
        for setting in each_setting(declared, settings):
            spec = resolved(with_table_choices(setting.spec, declared, settings), project)
            specs[setting.path] = spec if spec.type in ARG_TYPES else replace(spec, type="any", many=False)
            if spec.type == "params" and isinstance(setting.value, dict | None):
                table = declared[str(setting.path[0])]
                demands = parameters.of(
                    table.columns if isinstance(table, Table) else declared, setting.record
                )
                specs |= {(*setting.path, name): each.narrowest for name, each in (demands or {}).items()}
        knobs = []
        for path, spec in specs.items():
            value = setting_value(settings, path)
            name = f"{SETTINGS}:{_dotted(settings, path)}"
            knobs.append(Knob(name, SettingAt(path), spec, spec.default if value is None else value))
        return knobs


def _tree_knobs(library: Library, holder: str, key: str) -> list[Knob]:
    return [
        Knob(f"{holder}:{param}", TreeParam(key, param), demands.narrowest, demands.declared.default)
        for param, demands in parameter_demands(library.bundle(library.path(key))).items()
    ]


def _parts(value: Json, path: SettingPath) -> Iterator[tuple[SettingPath, Json]]:
    for _, step in named_parts(value):
        yield (*path, step), value[step]
        yield from _parts(value[step], (*path, step))


def _spec_like(value: Json) -> ArgSpec:
    """For a setting that the world does not declare."""
    return ArgSpec({bool: "boolean", int: "number", float: "number", str: "string"}.get(type(value), "any"))


def _dotted(settings: Json, path: SettingPath) -> str:
    words = []
    for step in path:
        words.append(step if isinstance(step, str) else list(named_parts(settings))[step][0])
        settings = setting_value(settings, (step,))
    return ".".join(words)
