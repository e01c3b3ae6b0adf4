"""What the converters of one import share: the files read, the trees begun, and the declarations."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from treewright.files.disk import shown
from treewright.files.json.reader import TOO_DEEP
from treewright.files.text import WrongEncoding
from treewright.importers.draft import Draft
from treewright.importers.sources import Format, Source, in_file, read_source
from treewright.importers.structure import settle_structure
from treewright.nodetypes import NodeType
from treewright.problems import Problem, TreeError
from treewright.project import Owner


@dataclass(frozen=True, slots=True)
class Options:
    force: bool = False
    # How many units of a behavior3lua game's clock make a second; None if that is not known.
    per_second: float | None = None
    # Puts a sentence of `wording.Look` into the user's language.
    translate: Callable[[str], str] = str
    # Of the files that are refused without one.
    encoding: str = ""


class Converter(Protocol):
    def convert(self, source: Source) -> list[Draft]:
        """Begins the trees of a file that the user named, and takes in its declarations."""


def _mentions_trees(path: Path) -> bool:
    data = path.read_bytes().replace(b"\0", b"")
    return b"<BehaviorTree" in data or b"<TreeNodesModel" in data


class Batch:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.named: list[Source] = []
        self.drafts: list[Draft] = []
        self.errors: list[Problem] = []
        # Types that the sources declare, which are kept even if no node uses them.
        self.declarations: list[NodeType] = []
        self.owner = Owner()
        self._sources: dict[Path, Source | TreeError] = {}
        self._begun: dict[Hashable, Draft] = {}
        self._pending: deque[tuple[Draft, Callable[[Draft], None]]] = deque()

    def read(self, path: Path) -> Source:
        if path not in self._sources:
            try:
                self._sources[path] = read_source(path, self.options.encoding)
            except TreeError as error:
                self._sources[path] = error
        if isinstance(source := self._sources[path], TreeError):
            raise source
        return source

    def wrongly_encoded(self) -> list[Path]:
        """The files whose encoding is among the errors."""
        return [
            path
            for path, source in self._sources.items()
            if isinstance(source, WrongEncoding) and source.problems[0] in self.errors
        ]

    def follow(self, path: Path | None, format: Format, *, quietly: bool = False) -> Source | None:
        """A file that another refers to. With `quietly`, one that merely lies near, and may be anything."""
        try:
            source = self.read(path) if path else None
        except TreeError as error:
            # Its trees and models would be missed in silence, though nothing is wrong with them.
            is_wanted = isinstance(error, WrongEncoding) and path and _mentions_trees(path)
            self.errors += error.problems if is_wanted or not quietly else []
            return None
        return source if source and source.format is format else None

    def begin(self, identity: Hashable, source: Path, title: str, build: Callable[[Draft], None]) -> Draft:
        """A tree's one draft. It is built later, so trees may refer to one another in any order."""
        if (source, identity) not in self._begun:
            draft = self._begun[source, identity] = Draft(source, title, self.options.translate)
            self._pending.append((draft, build))
        return self._begun[source, identity]

    def build_all(self) -> None:
        while self._pending:
            draft, build = self._pending.popleft()
            with self.reporting(draft.source):
                build(draft)
                settle_structure(draft, self.read(draft.source).format)
                self.drafts.append(draft)

    @contextmanager
    def reporting(self, path: Path) -> Iterator[None]:
        """A fault in this file goes among the errors, and the import goes on."""
        try:
            yield
        except RecursionError:
            self.errors.append(Problem(TOO_DEEP, file=shown(path)))
        except TreeError as error:
            self.errors += in_file(error, path).problems
