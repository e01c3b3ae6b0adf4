"""The knobs of a project: what each is, what it may be, and what it is now."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from treewright.checks.arguments import check_parameter
from treewright.enums import resolved
from treewright.experiments.knob_edits import trial_library, with_trial_settings
from treewright.experiments.knob_effects import Overrides
from treewright.experiments.knob_places import (
    KnobPlace,
    RowParam,
    SettingAt,
    TreeParam,
    find_place,
    tree_holder,
)
from treewright.experiments.trial import Trial
from treewright.files import Library
from treewright.knob_names import SETTINGS, SettingPath, part_names, setting_value, split_knob
from treewright.model import ARG_TYPES, ArgSpec, Json
from treewright.parameters import Demands, parameter_demands
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.rosters import load_roster, load_rosters, read_cell
from treewright.simulation.declared_check import RecordParameters
from treewright.simulation.settings_check import awaits_consent, inspect_settings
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
        self._settings_of: dict[Library, dict[SettingPath, Knob]] = {}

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
        # Points, maps and the like can be named, but would bury the rest.
        whole = {
            each.path
            for each in each_setting(self.declared, library.project.settings)
            if each.spec.many or each.spec.type not in (*ARG_TYPES, "params")
        }
        settings = [
            knob
            for path, knob in self._settings(library).items()
            if not isinstance(knob.value, dict | list)
            and (knob.value is not None or knob.spec.type != "any")
            and whole.isdisjoint((path[:1], path[:3]))
        ]
        return knobs + sorted(settings, key=lambda knob: knob.name)

    def why_no_effect(self, knob: Knob) -> str:
        """Empty unless the files show that no agent of this trial reads the knob."""
        return self._overrides.why_no_effect(knob.name, knob.place)

    @cached_property
    def _overrides(self) -> Overrides:
        return Overrides(self._library, self.declared)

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
            if isinstance(place, TreeParam):
                return replace(
                    next(it for it in _tree_knobs(library, "", place.key) if it.place == place), name=name
                )
            settings = self._settings(library)
            if place.path in settings:
                return replace(settings[place.path], name=name)
            if not self._trust and awaits_consent(library.project):
                # The world may declare it, but may not be asked.
                return Knob(name, place, ArgSpec(), None)
            dotted = split_knob(name)[1]
            hint = did_you_mean(dotted, (split_knob(each.name)[1] for each in settings.values()))
            raise TreeError(Phrase('there is no setting "{name}"', name=dotted) + hint)
        except TreeError as error:
            raise TreeError(it if it.file else replace(it, field=name) for it in error.problems) from None

    def _settings(self, library: Library) -> dict[SettingPath, Knob]:
        if library not in self._settings_of:
            self._settings_of[library] = _setting_knobs(library, self.declared)
        return self._settings_of[library]


def _setting_knobs(library: Library, declared: Declared) -> dict[SettingPath, Knob]:
    """Each that the settings hold or the world declares, at every depth."""
    project, settings = library.project, library.project.settings
    names = dict(_parts(settings, (), f"{SETTINGS}:"))
    specs = {path: _spec_like(setting_value(settings, path)) for path in names}
    parameters = RecordParameters(project, library)
    for setting in each_setting(declared, settings):
        spec = resolved(with_table_choices(setting.spec, declared, settings), project)
        specs[setting.path] = (
            spec if spec.type in ARG_TYPES else replace(spec, type="any", many=False, choices=())
        )
        if spec.type == "params" and isinstance(setting.value, dict | None):
            table = declared[str(setting.path[0])]
            demands = parameters.of(table.columns if isinstance(table, Table) else declared, setting.record)
            specs |= {(*setting.path, name): each.narrowest for name, each in (demands or {}).items()}

    def name_of(path: SettingPath) -> str:
        return names.get(path) or (
            f"{name_of(path[:-1])}.{path[-1]}" if path[1:] else f"{SETTINGS}:{path[0]}"
        )

    knobs = {}
    for path, spec in specs.items():
        value = setting_value(settings, path)
        knobs[path] = Knob(name_of(path), SettingAt(path), spec, spec.default if value is None else value)
    return knobs


def _tree_knobs(library: Library, holder: str, key: str) -> list[Knob]:
    return [
        Knob(f"{holder}:{param}", TreeParam(key, param), demands.narrowest, demands.declared.default)
        for param, demands in parameter_demands(library.bundle(library.path(key))).items()
    ]


def _parts(value: Json, path: SettingPath, start: str) -> Iterator[tuple[SettingPath, str]]:
    for step, name in part_names(value).items():
        yield (*path, step), start + name
        yield from _parts(value[step], (*path, step), f"{start}{name}.")


def _spec_like(value: Json) -> ArgSpec:
    """For a setting that the world does not declare."""
    return ArgSpec({bool: "boolean", int: "number", float: "number", str: "string"}.get(type(value), "any"))
