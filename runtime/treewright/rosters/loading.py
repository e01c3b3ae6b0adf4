"""A project's rosters, read once and again whenever their tables or their trees' parameters change."""

from __future__ import annotations

from dataclasses import replace

from treewright.files import Library
from treewright.files.text import read_bytes
from treewright.phrases import Phrase
from treewright.problems import TreeError, did_you_mean
from treewright.project import RosterSpec
from treewright.rosters.model import Roster
from treewright.rosters.reading import parse_table
from treewright.rosters.rows import Template, Templates, build_roster
from treewright.table import Table


def _spec(library: Library, name: str) -> RosterSpec:
    specs = library.project.rosters
    if name not in specs:
        message = Phrase('the project has no roster "{name}"', name=name) + did_you_mean(name, specs)
        raise TreeError(library.project_problems or message)
    return specs[name]


def roster_table(library: Library, name: str) -> Table:
    """The unsaved or cached table. Raises TreeError."""
    spec = _spec(library, name)
    path = library.path(spec.file)
    if path in library.tables:
        return library.tables[path]
    kind = repr(("table", spec.sheet, spec.id, spec.tree, spec.encoding))
    return library.cached(path, kind, lambda file: parse_table(read_bytes(path, file), spec, file))


def load_roster(library: Library, name: str) -> Roster:
    """Which the caller must not change. Raises TreeError only if the project lists no such roster."""
    spec = _spec(library, name)
    try:
        table = roster_table(library, name)
    except TreeError as error:
        path = library.path(spec.file)
        return Roster(name, spec, path, library.name(path), problems=error.problems)
    templates = Templates(library)
    known: tuple[Roster | None, dict[str, Template]] = library.derived.get(("roster", name), (None, {}))
    old, old_templates = known
    if (
        old
        and old.table is table
        and old.spec == spec
        and all(templates[key] == each for key, each in old_templates.items())
    ):
        return replace(old, bundles=templates.bundles())
    templates = Templates(library)
    roster = build_roster(library, name, replace(spec, columns=dict(spec.columns)), table, templates)
    library.derived["roster", name] = roster, dict(templates)
    return roster


def load_rosters(library: Library) -> list[Roster]:
    return [load_roster(library, name) for name in library.project.rosters]
