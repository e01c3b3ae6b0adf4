"""What is known of an installed world without importing its code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from treewright.problems import Problem
from treewright.project import EnumSource, Member, Owner, Project
from treewright.worlds.declared import Declared
from treewright.worlds.matchups import Matchups


@dataclass(frozen=True)
class WorldInfo:
    title: str
    doc: str
    # "MODULE:CLASS" of the World, imported only by the process that runs it.
    factory: str
    # The project that `treewright new --sample` copies.
    sample: Path
    owner: Owner | None = None
    events: dict[str, str] = field(default_factory=dict)
    # Stands in for the World's `check_settings`, so that a check need not start a process to import it.
    check_settings: Callable[[Project], Iterable[Problem]] | None = None
    enums: dict[str, EnumSource] = field(default_factory=dict)
    # Likewise for its `declared_settings`. They are then for `check_settings` to check.
    declared_settings: Declared = field(default_factory=dict)
    # Cuts the sample's project down to what `treewright new --world` starts from.
    stand_in: Callable[[Project], None] | None = None
    # Lets a trial be set up by picking who fights whom.
    matchups: Matchups | None = None
    # How long a new trial's runs last, if not the usual time.
    trial_seconds: float | None = None
    # The key of the tree that a project opens on, if not its first driver's.
    first_tree: Callable[[Project], str] | None = None
    # A folder with a LANGUAGE.json for each language: the sample's names and notes, and their translations.
    glossaries: Path | None = None
    # What trials call its measures. One that is not here has its name spelled out.
    captions: Mapping[str, str] = field(default_factory=dict)


def installed_worlds() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group="treewright.worlds").names)


@cache
def world_info(name: str) -> WorldInfo | None:
    """The world that a package registers under this name in the `treewright.worlds` entry points."""
    if not name:
        return None
    from importlib.metadata import entry_points

    for entry in entry_points(group="treewright.worlds", name=name):
        info: WorldInfo = entry.load()
        return info
    return None


def declared_owner(project: Project) -> Owner | None:
    """The owner's members, from the world, the annotations and the project; None if none declares any."""
    info = world_info(project.world)
    own = project.owner
    # Only naming a class declares nothing, should that class be missing.
    if own and own.class_name and own == Owner(class_name=own.class_name):
        own = None
    if own and (annotated := project.from_lua.owner):
        fields, methods = _refined(own.fields, annotated.fields), _refined(own.methods, annotated.methods)
        own = replace(own, fields=fields, methods=methods)
    owners = [owner for owner in (info.owner if info else None, project.from_lua.owner, own) if owner]
    if not owners:
        return None
    # Copying annotated classes would work all of them out.
    classes = [owner.classes for owner in owners if owner.classes]
    return Owner(
        {name: member for owner in owners for name, member in owner.fields.items()},
        {name: member for owner in owners for name, member in owner.methods.items()},
        owners[-1].class_name,
        classes[0] if len(classes) == 1 else {name: it for each in classes for name, it in each.items()},
        any(owner.is_open for owner in owners),
    )


def _refined(own: dict[str, Member], annotated: dict[str, Member]) -> dict[str, Member]:
    """The project adds to an annotated member, such as the range that annotations cannot give."""
    blank, refined = Member(), {}
    for name, member in own.items():
        base = annotated.get(name)
        if base is None or member.type not in ("any", base.type):
            base = blank
        said = {key: it for key in Member.__slots__ if (it := getattr(member, key)) != getattr(blank, key)}
        refined[name] = replace(base, **said)
    return refined


def declared_events(project: Project) -> dict[str, str] | None:
    """The game's events, from the project and its world; None if neither declares any."""
    info = world_info(project.world)
    if info is None or not info.events:
        return project.events
    return info.events | (project.events or {})
