"""Checks a world's settings against what it has declared of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from treewright.checks.arguments import check_parameter
from treewright.enums import resolved
from treewright.files import Library
from treewright.model import ARG_TYPES, ArgSpec, Json
from treewright.parameters import Demands, parameter_demands
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, TreeError, did_you_mean
from treewright.project import Project
from treewright.simulation.roster_rows import find_row
from treewright.worlds import Table, setting_problem
from treewright.worlds.declared import (
    Declared,
    Setting,
    each_setting,
    place_of,
    records,
    references,
    with_table_choices,
)

_WANTED = {"point": "[x, y]", "colour": '"#rrggbb"', "lines": Phrase("a list"), "params": Phrase("an object")}


def has_type(value: Json, kind: str) -> bool:
    """For the types that only settings have."""
    match kind:
        case "point":
            return isinstance(value, list) and len(value) == 2 and all(type(n) in (int, float) for n in value)
        case "colour":
            return isinstance(value, str) and bool(re.fullmatch(r"#[0-9a-fA-F]{6}", value))
        case "lines":
            return isinstance(value, list) and all(isinstance(line, str) for line in value)
    return isinstance(value, dict if kind == "params" else str)


def check_values(declared: Declared, project: Project) -> Iterator[Problem]:
    """Shapes, types, ranges and choices."""
    settings = project.settings
    yield from _unknown_keys((), settings, declared)
    for name, table in declared.items():
        if not isinstance(table, Table) or settings.get(name) is None:
            continue
        if not isinstance(settings[name], dict if table.named else list):
            yield _must_be(place_of((name,)), Phrase("an object") if table.named else Phrase("a list"))
        for key, record in records(table, settings[name]):
            if isinstance(record, dict):
                yield from _unknown_keys((name, key), record, table.columns)
            else:
                yield _must_be(place_of((name, key)), Phrase("an object"))
    for setting in each_setting(declared, settings):
        yield from _check_value(
            setting, resolved(with_table_choices(setting.spec, declared, settings), project)
        )


def _unknown_keys(path: tuple[str | int, ...], record: dict[str, Json], known: Declared) -> Iterator[Problem]:
    for key in record:
        # A world need not declare all that it reads, so only a near miss is suspect.
        if key not in known and (hint := did_you_mean(key, known)):
            message = Phrase('unknown key "{key}"', key=key) + hint
            yield setting_problem(place_of((*path, key)), message, Severity.WARNING)


def _check_value(setting: Setting, spec: ArgSpec) -> Iterator[Problem]:
    name, value, place = str(setting.path[-1]), setting.value, setting.place
    if value is None:
        if spec.required:
            yield setting_problem(place, Phrase('"{key}" is missing', key=name))
    elif spec.type in ARG_TYPES:
        for finding in check_parameter(place, name, value, Demands(spec)):
            yield setting_problem(place, finding.message, finding.severity)
    elif spec.many and not isinstance(value, list):
        yield _must_be(place, Phrase("a list"))
    elif not all(has_type(item, spec.type) for item in (value if spec.many else [value])):
        yield _must_be(place, _WANTED.get(spec.type, Phrase("text")))


def _must_be(place: str, wanted: str) -> Problem:
    return setting_problem(place, Phrase("must be {wanted}", wanted=wanted))


def check_references(declared: Declared, project: Project, library: Library) -> Iterator[Problem]:
    """The rows that the settings name, and the parameters that they give."""
    finder = RecordParameters(project, library)
    for setting in each_setting(declared, project.settings):
        kind, value = setting.spec.type, setting.value
        if not value or kind not in ("row", "params") or not has_type(value, kind):
            continue
        if kind == "row":
            try:
                find_row(library, value)
            except TreeError as error:
                yield from (setting_problem(setting.place, each.message) for each in error.problems[:1])
            continue
        table = declared[str(setting.path[0])]
        demands = finder.of(table.columns if isinstance(table, Table) else declared, setting.record)
        for name, given in value.items() if demands is not None else ():
            place = f"{setting.place}.{name}"
            if demands and name in demands:
                for finding in check_parameter(place, name, given, demands[name]):
                    yield setting_problem(place, finding.message, finding.severity)
            else:
                message = Phrase('its tree has no parameter "{name}"', name=name)
                yield setting_problem(place, message + did_you_mean(name, demands or ()), Severity.WARNING)


class RecordParameters:
    """Finds the parameters of the tree, or the row, that a record of the settings names."""

    def __init__(self, project: Project, library: Library) -> None:
        self._project, self._library = project, library
        self._by_tree: dict[str, dict[str, Demands]] = {}

    def of(self, columns: Declared, record: dict[str, Json]) -> dict[str, Demands] | None:
        """A row's values stand as the defaults. None if the tree cannot be read."""
        named = references(columns, record)
        try:
            if "row" not in named:
                return (
                    self._of_tree(self._project.drivers.get(named["tree"], named["tree"]))
                    if "tree" in named
                    else {}
                )
            row = find_row(self._library, named["row"])
            return {
                name: replace(
                    each, declared=replace(each.declared, default=row.params.get(name, each.declared.default))
                )
                for name, each in self._of_tree(row.tree).items()
            }
        except (TreeError, OSError):
            return None

    def _of_tree(self, key: str) -> dict[str, Demands]:
        if key not in self._by_tree:
            self._by_tree[key] = parameter_demands(self._library.bundle(self._library.path(key)))
        return self._by_tree[key]
