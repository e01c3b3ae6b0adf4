"""Starts a project: from a game's Lua, a world as a stand-in, a world's sample, or one small tree."""

from __future__ import annotations

import os
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from treewright.file_names import relative
from treewright.files.disk import absolute, write_all
from treewright.files.game_lua.survey import Game
from treewright.files.library import Library
from treewright.files.projects import dump_project
from treewright.files.sample_words import read_glossary, translated_files
from treewright.files.trees import dump_tree
from treewright.model import TREE_SUFFIX, Node, Tree
from treewright.phrases import LANGUAGE_CODE, Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import PROJECT_FILE, Owner, Project
from treewright.worlds.info import WorldInfo, installed_worlds, world_info


@dataclass(frozen=True, slots=True)
class Start:
    """A world as a stand-in, or a game with the class that trees drive; with neither, nothing."""

    world: str = ""
    game: Game | None = None
    owner: str = ""
    # Empty for the game's likely one, or the default.
    lua: str = ""


FROM_NOTHING = Start()
# For the small tree that a project starts with.
GLOSSARIES = Path(__file__).with_name("glossaries")


def stand_ins() -> dict[str, WorldInfo]:
    return {name: info for name in installed_worlds() if (info := world_info(name)) and info.stand_in}


def require_no_project(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise TreeError(Problem(Phrase("this is a file; name a folder"), file=str(folder)))
    if (folder / PROJECT_FILE).exists():
        raise TreeError(
            Problem(Phrase("there is a project here already; choose another folder"), file=str(folder))
        )


def create_project(
    folder: Path | str, sample: str = "", start: Start = FROM_NOTHING, translate: Callable[[str], str] = str
) -> Path:
    """Returns what to open first. The folder may exist, but no file in it is ever overwritten.

    The names and notes in the new trees are in the language of `translate`.
    """
    folder = Path(folder)
    require_no_project(folder)
    contents = _sample_files(sample) if sample else _own_files(absolute(folder), start)
    info = world_info(sample or start.world)
    glossary = read_glossary(info.glossaries if info else GLOSSARIES, translate(LANGUAGE_CODE))
    # A project of the user's own is called after its folder, which is not ours to translate.
    contents |= translated_files({k: v for k, v in contents.items() if sample or k != PROJECT_FILE}, glossary)
    if taken := [folder / name for name in contents if (folder / name).exists()]:
        raise TreeError(
            Problem(Phrase("this would be overwritten; choose another folder"), file=str(p)) for p in taken
        )
    write_all({folder / name: data for name, data in contents.items()})
    library = Library(folder)
    return first_tree(library) or library.folder


def first_tree(library: Library) -> Path | None:
    """What a project opens on: its world's choice, or else its first driver, or else any tree."""
    project = library.project
    info = world_info(project.world)
    keys = [*([info.first_tree(project)] if info and info.first_tree else ()), *project.drivers.values()]
    wanted = next(filter(os.path.isfile, map(library.path, keys)), None)
    return wanted or next(iter(library.tree_paths()), None)


def _own_files(folder: Path, start: Start) -> dict[str, bytes]:
    if start.world:
        project, files = _stand_in(start.world)
    elif start.game:
        project, files = _game_project(folder, start.game, start.owner), {}
    else:
        # Trees that were here first only need a project around them.
        project, files = Project(), {} if any(folder.glob(f"*{TREE_SUFFIX}")) else _small_tree()
    project.name = folder.resolve().name
    project.lua = (start.lua,) if start.lua else project.lua
    return {PROJECT_FILE: dump_project(project).encode("utf-8"), **files}


def _game_project(folder: Path, game: Game, owner: str) -> Project:
    def from_project(place: str) -> str:
        return relative(absolute(game.folder / place), folder)

    return Project(
        lua=(game.lua,),
        nodes=tuple(map(from_project, game.nodes)),
        annotations=tuple(map(from_project, game.annotations)),
        owner=Owner(class_name=owner) if owner else None,
    )


def _stand_in(world: str) -> tuple[Project, dict[str, bytes]]:
    """The sample's project as its world cuts it down, with its Lua and the trees that it still drives."""
    info = world_info(world)
    if info is None or info.stand_in is None:
        names = ", ".join(stand_ins())
        raise TreeError(Phrase('"{world}" cannot stand in for a game; use {names}', world=world, names=names))
    library = Library(info.sample)
    project = deepcopy(library.project)
    project.note = ""
    info.stand_in(project)
    trees = {key for main in project.drivers.values() for key in library.bundle(library.path(main)).trees}
    files = _sample_files(world).items()
    return project, {name: data for name, data in files if name in trees or name.endswith(".lua")}


def _sample_files(sample: str) -> dict[str, bytes]:
    info = world_info(sample)
    if info is None:
        known = installed_worlds()
        hint = did_you_mean(sample, known) or Phrase("; there are {names}", names=", ".join(known))
        raise TreeError(Phrase('there is no sample called "{sample}"', sample=sample) + hint)
    paths = (
        path for path in sorted(info.sample.rglob("*")) if path.is_file() and "__pycache__" not in path.parts
    )
    return {path.relative_to(info.sample).as_posix(): path.read_bytes() for path in paths}


def _small_tree() -> dict[str, bytes]:
    react = [
        Node("shout", "request", "Shout", args={"name": "shout", "data": "Who goes there?"}),
        Node("listen", "wait", "Listen", args={"seconds": 1}),
        Node("calm", "set", "Calm down", args={"key": "alert", "value": False}),
    ]
    patrol = [
        Node("walk", "action", "Walk", update='bb.steps = bb.steps + 1\nrequest("walk", bb.steps)'),
        Node("rest", "wait", "Rest", args={"seconds": 2}),
    ]
    branches = [
        Node("react", "sequence", "React", precondition="bb.alert", children=react),
        Node("patrol", "sequence", "Patrol", children=patrol),
    ]
    tree = Tree(
        Node("root", "selector", "Guard", children=branches),
        name="Guard",
        note='Patrols until the game sends the event "noise".',
        blackboard={"alert": False, "steps": 0},
        handlers={"noise": "bb.alert = true"},
    )
    return {f"guard{TREE_SUFFIX}": dump_tree(tree).encode("utf-8")}
