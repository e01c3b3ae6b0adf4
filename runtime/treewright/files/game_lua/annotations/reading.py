"""Reads a project's annotated files, and says what is wrong with them."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from treewright.file_names import relative
from treewright.files.game_lua.annotations.classes import Classes
from treewright.files.game_lua.annotations.scanning import Facts
from treewright.files.game_lua.annotations.store import Store
from treewright.files.game_lua.cache import FileCache
from treewright.files.game_lua.finding import lua_files
from treewright.files.text import read_text
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, TreeError, did_you_mean
from treewright.project import PROJECT_FILE, FromLua

_NOT_LUA = Phrase("this is not valid Lua, so annotations near it may be missed")


class ClassSize(NamedTuple):
    name: str
    # With those of its parents.
    fields: int
    methods: int
    # The first that defines it, from the folder that was searched.
    file: str


def read_annotations(paths: list[Path], class_name: str, files: FileCache) -> FromLua:
    """Every problem is a warning: an export does not depend on the owner's class."""
    store = Store(files.folder)
    by_file: dict[str, Facts] = {}
    by_digest: dict[str, Facts] = {}
    problems = []
    for path in paths:
        try:
            digest, facts = files.cached(path, "annotations", _reader(store, path))
        except TreeError as error:
            problems += [replace(each, severity=Severity.WARNING) for each in error.problems]
            continue
        by_file[files.name(path)] = by_digest[digest] = facts
        if facts.error:
            line, column = facts.error
            problems.append(Problem(_NOT_LUA, Severity.WARNING, files.name(path), line=line, column=column))
    store.save(by_digest)
    classes = Classes(by_file)
    owner = classes.owner(class_name) if class_name in classes.parts else None
    if owner:
        problems += _unknown_names(classes, class_name)
    elif class_name:
        hint = did_you_mean(class_name, classes.parts) or Phrase('; list its file in "annotations"')
        message = Phrase('unknown class "{name}"', name=class_name) + hint
        file = files.name(files.folder / PROJECT_FILE)
        problems.append(Problem(message, Severity.WARNING, file, field="owner.class"))
    return FromLua(
        owner=owner,
        enums=dict(classes.enums),
        enum_names=classes.enum_names,
        classes=tuple(sorted(classes.parts)),
        problems=tuple(problems),
    )


def _reader(store: Store, path: Path) -> Callable[[str], tuple[str, Facts]]:
    return lambda name: store.facts(read_text(path, name))


def _unknown_names(classes: Classes, class_name: str) -> Iterator[Problem]:
    """Parents that are missing, and types of fields that look misspelt. Other types may be the engine's."""
    line, parents = classes.lineage(class_name)
    for use in (*parents, *(each for name in line for each in classes.unknown_types(name))):
        hint = did_you_mean(use.name, classes.type_names())
        if use.name not in ("table", "any") and (hint or use in parents):
            hint = hint or Phrase('; list its file in "annotations"')
            message = Phrase('unknown class "{name}"', name=use.name) + hint
            yield Problem(message, Severity.WARNING, use.file, line=use.line)


def list_classes(folder: Path, places: Iterable[str] = (".",)) -> list[ClassSize]:
    """The classes in these files or folders of a game, largest first. Unreadable files are left out."""
    store = Store(folder)
    by_file: dict[str, Facts] = {}
    by_digest: dict[str, Facts] = {}
    for place in (folder / each for each in places):
        for path in lua_files(place) if place.is_dir() else [str(place)]:
            with contextlib.suppress(OSError, TreeError):
                digest, facts = store.facts(read_text(path))
                by_file[relative(path, folder)] = by_digest[digest] = facts
    store.save(by_digest)
    classes = Classes(by_file)
    sizes = [
        ClassSize(name, len(members.fields), len(members.methods), parts[0][0])
        for name, parts in classes.parts.items()
        for members in [classes.members(name)]
    ]
    return sorted(sizes, key=lambda each: (-each.fields - each.methods, each.name))
