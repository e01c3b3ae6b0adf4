"""From the trees and rosters that were asked for, to the trees that are run."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from treewright.bundle import Bundle
from treewright.enums import resolved
from treewright.exploring.rows import rows_to_try
from treewright.files import Library
from treewright.files.usage import used_trees
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, TreeError
from treewright.rosters import load_roster
from treewright.simulation.bench.starting import starting_value


@dataclass(slots=True)
class Target:
    key: str
    # The keys of the tree and of its subtrees.
    uses: list[str] = field(default_factory=list)
    # Parameters by the row's name, such as "monsters/1003". Those under "" are no row's.
    rows: dict[str, dict[str, Json]] = field(default_factory=dict)


def targets_of(
    library: Library, trees: Iterable[Path], rosters: Iterable[str]
) -> tuple[list[Target], list[Problem]]:
    """A subtree is left to the trees that use it: alone, it would lack what they prepare for it."""
    targets: dict[str, Target] = {}
    problems: list[Problem] = []
    for name in rosters:
        roster = load_roster(library, name)
        problems += [each for each in roster.problems if each.is_error]
        for key, rows in rows_to_try(roster).items():
            targets.setdefault(key, Target(key)).rows |= {f"{name}/{row.id}": row.params for row in rows}
    named = list(dict.fromkeys(map(library.key, trees)))
    bundles = {}
    for key in [*named, *targets]:
        try:
            bundles[key] = library.bundle(library.path(key))
        except TreeError as error:
            problems += error.problems
    inner = {key for bundle in bundles.values() for key in used_trees(bundle)[1:]}
    # Trees that use each other in a circle are all inner ones, and must still be told so.
    inner &= {key for top in bundles.keys() - inner for key in used_trees(bundles[top])}
    inner -= {library.key(library.path(path)) for path in library.project.drivers.values()}
    for key in named:
        if key not in bundles or key in inner:
            continue
        params = _required_params(bundles[key])
        if key in targets:
            if not params:
                targets[key].rows = {"": {}} | targets[key].rows
        elif unknown := [name for name, value in params.items() if value is None]:
            message = Phrase('the tree was not explored, as this parameter needs a "type" or a "default"')
            problems += [Problem(message, Severity.WARNING, key, field=f"params.{it}") for it in unknown]
        else:
            targets[key] = Target(key, rows={"": params})
    for key in targets.keys() & bundles.keys():
        targets[key].uses = used_trees(bundles[key])
    return [targets[key] for key in sorted(targets)], problems


def _required_params(bundle: Bundle) -> dict[str, Json]:
    """The game must give these, so a finding that rests on their being nil would be false."""
    specs = bundle.trees[bundle.main].params
    return {name: starting_value(resolved(it, bundle.project)) for name, it in specs.items() if it.required}
