"""The owner of a dry run, made from the declarations where the stubs have nothing."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from treewright.enums import resolved
from treewright.model import Json
from treewright.project import Member, Owner, Project
from treewright.simulation.bench.needs import Needs
from treewright.simulation.bench.starting import blank_value, starting_value
from treewright.simulation.stage import LuaStage
from treewright.worlds.info import declared_owner

METHOD = "self:"
# Optional objects end at this depth, so that a script which follows a chain of them ends too.
_DEEPEST = 3


class StandInOwner:
    """Members go by their path, as "target.hp". A path through a method leads into its result."""

    def __init__(self, stage: LuaStage, table: Any, outcomes: Any, make: Any) -> None:
        self._stage, self.table, self._outcomes, self._make = stage, table, outcomes, make
        self._project, self.declared = Project(), Owner()
        # The fields that have been given a start, and the methods that an outcome answers for.
        self.fields: set[str] = set()
        self.methods: set[str] = set()
        self._heard: set[str] = set()
        self._by_hand: dict[str, Json] = {}
        self._field_starts: dict[str, Json] = {}
        self._method_starts: dict[str, Json] = {}
        self._is_whole = False

    def adopt(self, project: Project, needs: Needs, whole: bool) -> None:
        """Add what is missing: blanks for what scripts name or, if `whole`, all that is declared."""
        self._project, self.declared = project, declared_owner(project) or Owner()
        start: Callable[[str], Json] = partial(self._start, needs=needs) if whole else self._blank
        fields = {*needs.fields, *(self.declared.fields if whole else ())} - needs.methods
        methods = {*needs.methods, *(self.declared.methods if whole else ())}
        self._field_starts = {name: start(name) for name in sorted(fields) if "." not in name}
        self._method_starts = {path: start(path) for path in sorted(methods)}
        self._fill(whole)

    def adopt_as(self, other: StandInOwner) -> None:
        """Take all that another has adopted, without working through the declarations again."""
        self._project, self.declared = other._project, other.declared
        self._field_starts, self._method_starts = other._field_starts, other._method_starts
        self._fill(whole=True)

    def _fill(self, whole: bool) -> None:
        self._is_whole = whole
        for name, value in self._field_starts.items():
            if name not in self._by_hand and name not in self.fields:
                self.fields.add(name)
                if self.table[name] is None:
                    self.table[name] = self._to_lua(name, value)
        for path, value in self._method_starts.items():
            if path in self.methods or path in self._heard or path in self._by_hand:
                continue
            holder, name = self._holder(path) if whole or "." not in path else (None, "")
            if holder is None:
                continue
            if (stub := holder[name]) is None:
                self.stand_in(path, value)
            elif whole and path not in self.methods and self._lua_type(stub) == "function":
                self._heard.add(path)
                holder[name] = self._method(path, stub)

    def member(self, path: str) -> Member | None:
        return self.declared.member_at(path)

    def class_of(self, path: str) -> Owner | None:
        return self.declared.class_at(path)

    def _blank(self, path: str) -> Json:
        member = self.member(path)
        return blank_value(member.spec) if member else None

    def _start(self, path: str, needs: Needs | None = None) -> Json:
        if (member := self.member(path)) is None:
            return None
        if (value := starting_value(resolved(member, self._project))) is not None:
            return value
        if needs and any(each.startswith(path + ".") for each in needs.fields | needs.methods):
            return {}
        return {} if member.class_name and not (member.optional and path.count(".") >= _DEEPEST) else None

    def _to_lua(self, path: str, value: Json) -> Any:
        """If all that is declared is stood in for, an object gets the members of its class that it lacks."""
        members = self.class_of(path) if self._is_whole and isinstance(value, dict) else None
        if members is None or value.keys() & {"in_turn", "after_seconds"}:
            return self._stage.table(value)
        plain = [name for name in members.fields if self.class_of(f"{path}.{name}") is None]
        fields = self._stage.table({name: self._start(f"{path}.{name}") for name in plain})
        for name, given in value.items():
            fields[name] = self._to_lua(f"{path}.{name}", given)
        return self._make["object"](fields, partial(self._supply, path, members))

    def _supply(self, above: str, members: Owner, name: str) -> Any:
        path = f"{above}.{name}"
        if name not in members.methods:
            return self._to_lua(path, self._start(path))
        if path not in self.methods:
            self.methods.add(path)
            self.set_result(path, self._start(path))
        return self._method(path)

    def _method(self, path: str, stub: Any = None) -> Any:
        member = self.member(path)
        return self._make["method"](path, bool(member and member.static), stub)

    def _lua_type(self, value: Any) -> str | None:
        kind: str | None = self._stage.sandbox.lupa.lua_type(value)
        return kind

    def _holder(self, path: str) -> tuple[Any, str]:
        """The table that has this member, or None, and its key there."""
        above, _, name = path.rpartition(".")
        holder = self.get(above) if above else self.table
        return holder if self._lua_type(holder) == "table" else None, name

    def get(self, path: str) -> Any:
        holder, name = self._holder(path)
        value = None if holder is None else holder[name]
        return self._outcomes[METHOD + path] if path in self.methods else value

    def set_field(self, path: str, value: Json) -> None:
        """A field of an object that is nil for now gets its value when the object is back."""
        self._by_hand[path] = value
        above = path.rpartition(".")[0]
        is_blank = above and above not in self.methods and self.get(above) is None
        if is_blank and value is not None and self.member(above) is None:
            self.set_field(above, {})
        self._write(path)
        if isinstance(value, dict | list):
            self._restore_inner(path)

    def _write(self, path: str) -> None:
        holder, name = self._holder(path)
        if holder is not None:
            holder[name] = self._to_lua(path, self._by_hand[path])

    def _restore_inner(self, path: str) -> None:
        for inner in sorted(each for each in {*self._by_hand, *self.methods} if each.startswith(path + ".")):
            if inner in self._by_hand:
                self._write(inner)
            else:
                self._install(inner)

    def _install(self, path: str) -> None:
        holder, name = self._holder(path)
        # The object of a declared class supplies its own.
        if holder is not None and ("." not in path or holder[name] is None):
            holder[name] = self._method(path)

    def stand_in(self, path: str, result: Json) -> None:
        self.methods.add(path)
        self._install(path)
        self.set_result(path, result)

    def set_result(self, path: str, result: Json) -> None:
        self._outcomes[METHOD + path] = self._to_lua(path, result)
        if isinstance(result, dict | list):
            self._restore_inner(path)
