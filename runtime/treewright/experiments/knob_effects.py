"""Finds knobs that no agent reads, because each use of their tree or row gives a value of its own."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import cached_property

from treewright.bundle import Bundle
from treewright.experiments.knob_places import KnobPlace, RowParam, TreeParam
from treewright.files import Library, present_nodes
from treewright.model import Json, Tree
from treewright.nodes import runs_tree
from treewright.phrases import Phrase, joined
from treewright.problems import TreeError
from treewright.rosters import load_roster, load_rosters
from treewright.worlds.declared import Declared, Table, place_of, records, references
from treewright.worlds.info import world_info
from treewright.worlds.matchups import Cast

_MOST_NAMED = 3
# What a message calls a use, and whether it gives a value of its own.
_Use = tuple[str, bool]


class Overrides:
    """Of a trial's library. A world's code may use a tree in ways that no file shows."""

    def __init__(self, library: Library, declared: Declared) -> None:
        self._library, self._declared = library, declared

    def why_no_effect(self, name: str, place: KnobPlace) -> str:
        match place:
            case TreeParam(key, param):
                uses = list(self._of_tree(key, param))
                if not uses and self._cast:
                    return Phrase('"{knob}" can have no effect: that tree is not in this trial', knob=name)
            case RowParam():
                uses = list(self._of_row(place))
                if not uses and self._cast:
                    return Phrase('"{knob}" can have no effect: that row is not in this trial', knob=name)
            case _:
                return ""
        if not uses or not all(overrides for _, overrides in uses):
            return ""
        users = list(dict.fromkeys(user for user, _ in uses))
        return Phrase(
            '"{knob}" can have no effect: every use gives its own value ({users})',
            knob=name,
            users=joined(", ", users[:_MOST_NAMED] + ["…"] * (len(users) > _MOST_NAMED)),
        )

    def _of_tree(self, key: str, param: str) -> Iterator[_Use]:
        library = self._library
        yield from self._direct(key, param)
        for other, tree in self._trees.items():
            variant = tree.origin.variant if tree.origin else None
            if variant and library.key(library.base_path(library.path(other), variant)) == key:
                inherited = list(self._of_tree(other, param))
                if param in (variant.keys.get("params") or {}):
                    yield from [(other, True)] if inherited else ()
                else:
                    yield from inherited

    def _direct(self, key: str, param: str) -> Iterator[_Use]:
        library = self._library
        for place, named, given in self._records:
            if "row" not in named and self._key(named["tree"]) == key:
                yield place, param in given
        listed = {named.get("tree") for _, named, _ in self._records}
        roles = () if self._cast else library.project.drivers
        yield from ((role, False) for role in roles if role not in listed and self._key(role) == key)
        for user, target, args in self._subtree_nodes:
            if target == key and user in self._running:
                yield user, param in args
        for roster in load_rosters(library):
            for row in roster.rows.values():
                if row.tree == key:
                    name = f"{roster.name}/{row.id}"
                    for user, overrides in self._row_uses(name, param):
                        yield (name, True) if param in row.params else (user, overrides)

    def _of_row(self, place: RowParam) -> Iterator[_Use]:
        """Also through the rows below it, whichever of them the cell reaches."""
        roster = load_roster(self._library, place.roster)
        yield from self._row_uses(f"{place.roster}/{place.id}", place.param)
        column = roster.layout.parent if roster.layout else None
        rows = {part.row for part in self._cast.values()} - {f"{place.roster}/{place.id}"}
        if self._cast and not any(row.startswith(f"{place.roster}/") for row in rows):
            return
        if column is not None and any(
            roster.table.text(line, column).strip().removesuffix(".0") == str(place.id)
            for line in roster.by_line
        ):
            yield place.roster, False

    def _row_uses(self, row: str, param: str) -> list[_Use]:
        uses = [(place, param in given) for place, named, given in self._records if named.get("row") == row]
        return uses if uses or self._cast else [(row, False)]

    @cached_property
    def _cast(self) -> Cast:
        """Empty unless the trial is a fight, and then nobody else is in it."""
        project = self._library.project
        info = world_info(project.world)
        return info.matchups.cast(project.settings) if info and info.matchups else {}

    @cached_property
    def _running(self) -> set[str]:
        """The keys of the trees that may run in this trial."""
        if not self._cast:
            return set(self._trees)
        rows = {f"{it.name}/{row.id}": row for it in load_rosters(self._library) for row in it.rows.values()}
        found = {self._key(part.tree) for part in self._cast.values() if part.tree and not part.row}
        found |= {rows[part.row].tree for part in self._cast.values() if part.row in rows}
        while more := {target for user, target, _ in self._subtree_nodes if user in found} - found:
            found |= more
        return found

    def _key(self, written: str) -> str:
        library = self._library
        return library.key(library.path(library.project.drivers.get(written, written)))

    @cached_property
    def _records(self) -> list[tuple[str, dict[str, str], dict[str, Json]]]:
        """Those of the settings that name a tree or a row: the place, those names, and its parameters."""
        if self._cast:
            return [
                (place_of(path), {"row": part.row} if part.row else {"tree": part.tree}, dict(part.params))
                for path, part in self._cast.items()
                if part.row or part.tree
            ]
        settings, found = self._library.project.settings, []
        parts: list[tuple[tuple[str | int, ...], Declared, Json]] = [((), self._declared, settings)]
        for name, table in self._declared.items():
            if isinstance(table, Table):
                parts += [((name, key), table.columns, it) for key, it in records(table, settings.get(name))]
        for path, columns, record in parts:
            if isinstance(record, dict) and (named := references(columns, record)).keys() & {"tree", "row"}:
                tables = [
                    record.get(key) for key, it in columns.items() if getattr(it, "type", "") == "params"
                ]
                given = {key: it for each in tables if isinstance(each, dict) for key, it in each.items()}
                found.append((place_of(path), named, given))
        return found

    @cached_property
    def _trees(self) -> dict[str, Tree]:
        trees = {}
        for path in self._library.tree_paths():
            with contextlib.suppress(TreeError):
                trees[self._library.key(path)] = self._library.tree(path)
        return trees

    @cached_property
    def _subtree_nodes(self) -> list[tuple[str, str, dict[str, Json]]]:
        """The tree that each is in, the tree that it runs, and its arguments."""
        project = self._library.project
        paths = Bundle("", {}, paths_from_root=self._library.in_project)
        return [
            (key, paths.resolve(key, node.tree), node.args)
            for key, tree in self._trees.items()
            for node in present_nodes(tree.root, project)
            if runs_tree(node) and node.tree
        ]
