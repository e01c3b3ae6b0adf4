"""Who can fight whom in the arena, as the `fight` setting that stages it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from treewright.model import Json
from treewright.phrases import Phrase
from treewright.project import Project
from treewright.worlds import Matchup, Matchups
from treewright.worlds.matchups import Cast, Part


def _spawns(project: Project) -> list[dict[str, Json]]:
    """The editor asks while the settings may have faults."""
    listed = project.settings.get("spawns")
    return [spawn for spawn in listed if isinstance(spawn, dict)] if isinstance(listed, list) else []


def _fighters(project: Project) -> dict[str, dict[str, Json]]:
    """By name: each kind that is spawned, and again for each further tree that it is spawned with."""
    fighters: dict[str, dict[str, Json]] = {}
    first_trees: dict[str, Json] = {}
    for spawn in _spawns(project):
        kind, tree = spawn.get("kind"), spawn.get("tree", "")
        if not kind or not isinstance(kind, str) or spawn.get("row"):
            continue
        if first_trees.setdefault(kind, tree) == tree:
            fighters[kind] = {"kind": kind}
        elif tree:
            fighters[f"{kind} ({tree})"] = {"kind": kind, "tree": tree}
    return fighters


def _player(project: Project) -> dict[str, int]:
    for spawn in _spawns(project):
        if spawn.get("name") and spawn["name"] == project.settings.get("player"):
            with_tree = f"{spawn.get('kind')} ({spawn.get('tree')})"
            name = with_tree if with_tree in _fighters(project) else spawn.get("row") or spawn.get("kind")
            return {name: 1} if isinstance(name, str) else {}
    return {}


def _usual(project: Project) -> Matchup:
    """The player against the boss, or else against the first monster."""
    names = list(_fighters(project))
    ours = _player(project) or dict.fromkeys(names[:1], 1)
    others = [name for name in names if name not in ours]
    return Matchup(ours, dict.fromkeys(["boss"] if "boss" in others else others[:1], 1))


def _write(project: Project, matchup: Matchup) -> dict[str, Json]:
    own = _fighters(project)

    def side(fighters: Mapping[str, int], marks: dict[str, Json]) -> list[Json]:
        return [own.get(name, {"row": name}) | {"count": count} | marks for name, count in fighters.items()]

    ours = [] if matchup.ours == _player(project) else side(matchup.ours, {"ours": True})
    return {"fight": side(matchup.theirs, {}) + ours}


def _read(project: Project, settings: Mapping[str, Json]) -> Matchup | None:
    own, fight = _fighters(project), settings.get("fight")
    if not fight or not isinstance(fight, list):
        return None
    ours, theirs = Counter[str](), Counter[str]()
    for entry in fight:
        if not isinstance(entry, dict):
            return None
        who = {key: value for key, value in entry.items() if key not in ("count", "ours")}
        row = who.get("row") if len(who) == 1 else None
        name, count = next((name for name in own if own[name] == who), row), entry.get("count", 1)
        if not isinstance(name, str) or type(count) is not int:
            return None
        (ours if entry.get("ours") else theirs)[name] += count
    return Matchup(dict(ours) or _player(project), dict(theirs))


def _cast(settings: Mapping[str, Json]) -> Cast:
    """Whom `line_up` would stand on the map."""
    spawns, fight = _parts(settings, "spawns"), _parts(settings, "fight")
    cast = {}
    for path, (entry, part) in fight.items():
        alike = (
            it
            for spawn, it in spawns.values()
            if spawn.get("kind") == entry.get("kind") and not it.row and part.tree in ("", it.tree)
        )
        model = part if part.row else next(alike, part)
        cast[path] = Part(model.tree, part.row, {**model.params, **part.params})
    if fight and (player := settings.get("player")) and not any(it.get("ours") for it, _ in fight.values()):
        cast |= {path: part for path, (spawn, part) in spawns.items() if spawn.get("name") == player}
    return cast


def _parts(settings: Mapping[str, Json], table: str) -> dict[tuple[str | int, ...], tuple[Json, Part]]:
    """Each record by its path, with what it says itself."""
    listed = settings.get(table)
    parts: dict[tuple[str | int, ...], tuple[Json, Part]] = {}
    for index, record in enumerate(listed if isinstance(listed, list) else ()):
        if isinstance(record, dict):
            tree, row = (str(record.get(key) or "") for key in ("tree", "row"))
            params = record.get("params")
            parts[table, index] = record, Part(tree, row, params if isinstance(params, dict) else {})
    return parts


MATCHUPS = Matchups(
    fighters=lambda project: list(_fighters(project)),
    usual=_usual,
    write=_write,
    read=_read,
    cast=_cast,
    variety={"player_skill": 0.4, "scatter": 1.5, "reaction": 0.3, "damage_spread": 0.25},
    measures={
        "won": Phrase("Win rate"),
        "time_to_kill": Phrase("Time to kill"),
        "damage_taken": Phrase("Damage taken"),
        "damage_dealt": Phrase("Damage dealt"),
    },
)
