"""Looks over a game's folder for what a new project can take from it. No file is run."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from treewright.files.game_lua.annotations import ClassSize, list_classes
from treewright.files.game_lua.finding import lua_files
from treewright.files.game_lua.node_files import read_node_file
from treewright.files.text import read_text
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError
from treewright.project import DEFAULT_LUA

_ANNOTATION = re.compile(r"---\s*@(class|alias|enum|field|param|return)\b")
# A table with only `update` or `test` is more likely one of the game's classes than a node.
_NODE_WORD = re.compile(r"\b(behavior|precondition|caption)\s*[=(]")
_OUR_OWN = re.compile(r"(?m)^-- *(Exported|Written|Lets the) (by )?Treewright")
_LUARC_VERSION = re.compile(r'version"\s*:\s*"Lua ?(JIT|5\.[1-5])"')
# LÖVE, Luanti (a game, and a mod) and Defold.
_ENGINES = {"conf.lua": "jit", "game.conf": "jit", "mod.conf": "jit", "game.project": "5.1"}


@dataclass(frozen=True, slots=True)
class Game:
    folder: Path
    # Files and folders, from the game's folder.
    annotations: tuple[str, ...]
    nodes: tuple[str, ...]
    node_count: int
    # Largest first.
    classes: tuple[ClassSize, ...]
    lua: str


def survey_game(folder: Path) -> Game:
    if not folder.is_dir():
        raise TreeError(Problem(Phrase("there is no such folder; name the game's"), file=str(folder)))
    every, annotated, node_counts = [], [], {}
    for path in map(Path, lua_files(folder)):
        every.append(key := PurePosixPath(path.relative_to(folder).as_posix()))
        with contextlib.suppress(OSError, TreeError):
            text = read_text(path)
            if _OUR_OWN.search(text, 0, 2000):
                continue
            if _ANNOTATION.search(text):
                annotated.append(key)
            if _NODE_WORD.search(text) and (types := read_node_file(text, str(key)).types):
                node_counts[key] = len(types)
    # Whole folders where that is safe, so that files which are added later count too.
    annotations = _once(key.parts[0] for key in annotated)
    mixed = {PurePosixPath(), *(parent for key in every if key not in node_counts for parent in key.parents)}
    nodes = _once(str(next((it for it in key.parents[::-1] if it not in mixed), key)) for key in node_counts)
    classes = tuple(each for each in list_classes(folder, annotations) if each.fields or each.methods)
    return Game(folder, annotations, nodes, sum(node_counts.values()), classes, _likely_lua(folder))


def _once(places: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(places))


def _likely_lua(folder: Path) -> str:
    with contextlib.suppress(OSError, TreeError):
        if found := _LUARC_VERSION.search(read_text(folder / ".luarc.json")):
            return found[1].lower()
    return next((lua for file, lua in _ENGINES.items() if (folder / file).is_file()), DEFAULT_LUA)
