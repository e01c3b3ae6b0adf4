"""Starts a project: a copy of a world's sample, or one small tree to build on."""

from __future__ import annotations

from pathlib import Path

from treewright.files.disk import write_all
from treewright.files.library import Library
from treewright.files.projects import dump_project
from treewright.files.trees import dump_tree
from treewright.model import TREE_SUFFIX, Node, Tree
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import PROJECT_FILE, Project
from treewright.worlds.info import installed_worlds, world_info


def create_project(folder: Path | str, sample: str = "") -> Path:
    """Returns the tree to open first. The folder may exist, but no file in it is ever overwritten."""
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise TreeError(Problem(Phrase("this is a file; name a folder"), file=str(folder)))
    contents = _sample_files(sample) if sample else _starter_files(folder.resolve().name)
    if (folder / PROJECT_FILE).exists():
        raise TreeError(
            Problem(Phrase("there is a project here already; choose another folder"), file=str(folder))
        )
    if not sample and any(folder.glob(f"*{TREE_SUFFIX}")):
        # Trees that were here first only need a project around them.
        contents = {PROJECT_FILE: contents[PROJECT_FILE]}
    if taken := [folder / name for name in contents if (folder / name).exists()]:
        raise TreeError(
            Problem(Phrase("this would be overwritten; choose another folder"), file=str(p)) for p in taken
        )
    write_all({folder / name: data for name, data in contents.items()})
    library = Library(folder)
    drivers = [library.path(key) for key in library.project.drivers.values()]
    return next((path for path in (*drivers, *library.tree_paths()) if path.is_file()), library.folder)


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


def _starter_files(name: str) -> dict[str, bytes]:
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
    texts = {PROJECT_FILE: dump_project(Project(name=name)), f"guard{TREE_SUFFIX}": dump_tree(tree)}
    return {file: text.encode("utf-8") for file, text in texts.items()}
