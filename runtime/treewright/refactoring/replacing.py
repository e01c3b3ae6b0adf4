"""Replacing text across a project. Ids, paths, declared names and the shape of files are left alone."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from treewright.model import TREE_SUFFIX, Lua, Node, Tree
from treewright.refactoring.scenarios import Word, scenarios
from treewright.refactoring.searching import Titles, search
from treewright.refactoring.sources import (
    AttributePath,
    Changes,
    Hit,
    Holder,
    Sources,
    line_hit,
    scripts,
    strings,
)
from treewright.rosters import Roster, csv_text
from treewright.table import Cell

_TEXT_TYPES = ("string", "choice", "key", "any")
_FILE_SUFFIXES = (TREE_SUFFIX, ".lua", ".lua.txt", ".py")
# A scenario's values that are the format's own words, by the keys that lead to them.
_KEYWORDS = (("format",), ("tree",), ("expect", "status"), ("expect", "results"), ("force", "status"))
_KEYWORDS_OF_INPUTS = ("inputs", "kind")
_NODE_LISTS = (("expect", "runs"), ("expect", "skips"), ("expect", "running"), ("force", "node"))
_OUTCOME = re.compile(r"(node|self):")


class Occurrence(NamedTuple):
    """One match. It stays equal for as long as the text that holds it is unchanged."""

    hit: Hit
    # Names that text within its file.
    slot: tuple[object, ...]
    text: str
    start: int
    end: int

    def shown(self, new: str, margin: int = 30) -> tuple[str, str]:
        """The words around it, before and after."""
        head = self.text[: self.start].rpartition("\n")[2].lstrip()
        tail = self.text[self.end :].partition("\n")[0]
        head = "…" + head[-margin:] if len(head) > margin else head
        tail = tail[:margin] + "…" if len(tail) > margin else tail
        return head + self.text[self.start : self.end] + tail, head + new + tail


@dataclass(slots=True)
class Replaced:
    changes: Changes = field(default_factory=Changes)
    # The new texts of frames and sticky notes, by file and id.
    frames: dict[tuple[str, str], str] = field(default_factory=dict)


def pattern_for(text: str, match_case: bool = False, whole_word: bool = False) -> re.Pattern[str]:
    before = r"(?<!\w)" if whole_word and re.match(r"\w", text) else ""
    after = r"(?!\w)" if whole_word and re.match(r"\w", text[-1:]) else ""
    return re.compile(before + re.escape(text) + after, 0 if match_case else re.IGNORECASE)


def matching(
    sources: Sources,
    text: str,
    match_case: bool = False,
    whole_word: bool = False,
    titles: Titles | None = None,
) -> list[Hit]:
    pattern = pattern_for(text, match_case, whole_word)
    return [
        hit for hit in search(sources, text, match_case, titles) if not whole_word or pattern.search(hit.text)
    ]


class Replacement:
    """The `places` where a text can be replaced, and those where it is `left` as it is."""

    def __init__(
        self,
        sources: Sources,
        text: str,
        match_case: bool = False,
        whole_word: bool = False,
        rosters: Sequence[Roster] = (),
    ) -> None:
        self._sources = sources
        self._pattern = pattern_for(text, match_case, whole_word)
        self._folders = {key[:at] for key in sources.trees for at, char in enumerate(key) if char == "/"}
        self._holders = {(each.file, each.position): each for each in sources.holders()}
        self._scenarios = {each.file: each for each in scenarios(sources)}
        # A variant's inherited texts are its base's places. By holder and path: where each comes from.
        self._inherited: dict[tuple[str, int, AttributePath], tuple[str, int]] = {}
        self._positions = {(file, _id_of(each)): at for (file, at), each in self._holders.items()}
        self._followers: set[tuple[object, ...]] = set()
        self.places = [*self._in_models(), *self._in_frames(), *self._in_scenarios()] if text else []
        self._tables = {roster.file: roster.table for roster in rosters}
        found = matching(sources, text, match_case, whole_word)
        in_cells: list[Occurrence] = []
        for roster in rosters if text else ():
            for place, is_free in self._in_cells(roster):
                found.append(place.hit)
                in_cells += [place] if is_free else []
        # Two rosters may read one table.
        self.places += dict.fromkeys(in_cells)
        reached = {_spot(place.hit) for place in self.places} | self._followers
        self.left = list({(_spot(hit), hit.line): hit for hit in found if _spot(hit) not in reached}.values())

    def _in_cells(self, roster: Roster) -> Iterator[tuple[Occurrence, bool]]:
        """Each match, and whether it may change: only in a csv, and there only in a text parameter."""
        table = roster.table
        for row, cells in enumerate(table.rows):
            for column in (at for at, stored in enumerate(cells) if self._pattern.search(stored)):
                text, given = table.text(row, column), roster.spec_at(row, column)
                is_free = bool(table.style and given and given[1].type in _TEXT_TYPES) and not _is_path(text)
                hit = Hit(roster.file, "", "", table.place(row, column), 0, text)
                for match in self._pattern.finditer(text):
                    yield Occurrence(hit, ("cell", row, column), text, *match.span()), is_free

    def _in_models(self) -> Iterator[Occurrence]:
        for holder in self._holders.values():
            for path, text in _texts(holder):
                for match in self._pattern.finditer(text):
                    # A list's items are one field.
                    shown = path[:2] if path[0] in ("args", "blackboard", "params") else path
                    hit = holder.hit(shown, text, text.count("\n", 0, match.start()) + 1)
                    if origin := self._origin(holder, path, text):
                        self._inherited[holder.file, holder.position, path] = origin
                        self._followers.add(_spot(hit))
                    else:
                        yield Occurrence(hit, ("model", holder.position, path), text, *match.span())

    def _origin(self, holder: Holder, path: AttributePath, text: str) -> tuple[str, int] | None:
        """The holder in the furthest base that has this same text."""
        tree = self._sources.trees.get(holder.file)
        if tree is None or tree.origin is None or (holder.model is tree and path == ("name",)):
            return None
        file = self._sources.resolve(holder.file, tree.origin.variant.base)
        position = self._positions.get((file, _id_of(holder)))
        if position is None or (path, text) not in _texts(base := self._holders[file, position]):
            return None
        return self._origin(base, path, text) or (file, position)

    def _in_frames(self) -> Iterator[Occurrence]:
        for file, tree in self._sources.trees.items():
            for frame in tree.layout.frames:
                for match in self._pattern.finditer(frame.text):
                    hit = line_hit(file, frame.text, match.start())._replace(node_id=frame.id, field="layout")
                    yield Occurrence(hit, ("frame", frame.id), frame.text, *match.span())

    def _in_scenarios(self) -> Iterator[Occurrence]:
        ids = {each.model.id for each in self._holders.values() if isinstance(each.model, Node)}
        for scenario in self._scenarios.values():
            for word in scenario.words:
                if self._pattern.search(word.text) and (start := self._free_from(word, ids)) is not None:
                    hit = line_hit(scenario.file, scenario.text, word.start)
                    for match in self._pattern.finditer(word.text, start):
                        yield Occurrence(hit, ("scenario", word), word.text, *match.span())

    def _free_from(self, word: Word, ids: set[str]) -> int | None:
        """Where the user's own words begin in a scenario's string, if it has any."""
        keys = tuple(step for step in word.place if isinstance(step, str))
        if word.is_key and keys == ("outcomes",) and (prefix := _OUTCOME.match(word.text)):
            return None if prefix[1] == "node" and word.text[prefix.end() :] in ids else prefix.end()
        if keys == ("expect", "results") if word.is_key else keys in _NODE_LISTS:
            return None if ids.issuperset(word.text.split("/")) else 0
        is_keyword = any(keys[: len(each)] == each for each in (*_KEYWORDS, _KEYWORDS_OF_INPUTS))
        is_result = keys[:1] == ("outcomes",) and word.text in ("success", "failure", "running")
        is_folder = keys[:1] in (("settings",), ("set",)) and word.text.strip("/") in self._folders
        return None if word.is_key or is_keyword or is_result or is_folder or _is_path(word.text) else 0

    def replaced(self, chosen: Iterable[Occurrence], new: str) -> Replaced:
        """Raises NameTaken if two keys of a scenario would become one."""
        by_text = defaultdict(list)
        for place in chosen:
            by_text[place.hit.file, place.slot].append(place)
        result = Replaced()
        fresh = {}
        cells: dict[str, dict[Cell, str]] = defaultdict(dict)
        words: dict[str, list[tuple[Word, str]]] = defaultdict(list)
        for (file, slot), places in by_text.items():
            text = places[0].text
            for place in sorted(places, key=lambda each: -each.start):
                text = text[: place.start] + new + text[place.end :]
            match slot:
                case ("model", int(position), tuple(path)):
                    result.changes.set(self._holders[file, position], path, text)
                    fresh[file, position, path] = text
                case ("frame", str(frame_id)):
                    result.frames[file, frame_id] = text
                case ("cell", int(row), int(column)):
                    cells[file][row, column] = text
                case ("scenario", Word() as word):
                    words[file].append((word, text))
        for (file, position, path), origin in self._inherited.items():
            # Where a variant's arguments are set as a whole, an old inherited one would become its own.
            is_set = path[0] in result.changes.files.get(file, {}).get(position, ())
            if is_set and (*origin, path) in fresh:
                result.changes.set(self._holders[file, position], path, fresh[*origin, path])
        for file, edits in words.items():
            self._scenarios[file].rewrite(result.changes, edits)
        for file, texts in cells.items():
            table = self._tables[file]
            result.changes.texts[file] = csv_text(table), csv_text(table.with_cells(texts))
        return result


def _id_of(holder: Holder) -> str:
    return holder.model.id if isinstance(holder.model, Node) else ""


def _spot(hit: Hit) -> tuple[object, ...]:
    """Search shows a value with its name and on one line, so only a whole file goes by lines."""
    return hit.file, hit.node_id, hit.field or hit.line


def _is_path(text: str) -> bool:
    return text.lower().endswith(_FILE_SUFFIXES)


def _texts(holder: Holder) -> Iterator[tuple[AttributePath, str]]:
    model = holder.model
    yield ("name",), model.name
    yield ("note",), model.note
    values: list[tuple[AttributePath, object]] = []
    if isinstance(model, Node):
        values += [(("args", name), value) for name, value in model.args.items()]
    elif isinstance(model, Tree):
        values += [(("blackboard", key), value) for key, value in model.blackboard.items()]
        values += [(("params", name, "default"), spec.default) for name, spec in model.params.items()]
    else:
        for name, node_type in model.types.items():
            yield from ((("types", name, key), getattr(node_type, key)) for key in ("title", "doc"))
    for start, value in values:
        if not isinstance(value, Lua):
            yield from ((path, text) for path, text in strings(value, start) if not _is_path(text))
    yield from ((path, source) for path, source, _ in scripts(model))
