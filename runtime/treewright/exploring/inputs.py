"""What exploring varies in a tree, and the values that it draws."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from weakref import WeakKeyDictionary

from treewright.bundle import Bundle
from treewright.exploring.domains import STATUSES, Domains
from treewright.exploring.guesses import guess_about, guess_about_later_result
from treewright.exploring.hints import CLOCKS, EVENT, OUTPUT, OWNER, ROW, Hints, hints_of
from treewright.exploring.values import Domain, distinct
from treewright.lua.following import Comparison, Use
from treewright.lua.formulas import (
    COMPARE,
    ITEM,
    Formula,
    Name,
    Path,
    is_finite,
    names_in,
    solutions,
    worked_out,
)
from treewright.model import Json
from treewright.scenarios.model import METHOD
from treewright.simulation.dry_run import DryRun
from treewright.worlds.info import declared_events

Current = Mapping[tuple[str, str], Json]
Lookup = Callable[[Path], Json]
_NO_DATA = Domain("choice", (None,))
# How many lists or tables of data an input lists as its telling values.
_EXAMPLES = 8
# Rows that differ only in their numbers share one reading of the scripts.
_READINGS: WeakKeyDictionary[DryRun, dict[str, Hints]] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True, eq=False)
class Input:
    # "owner", "outcomes", "blackboard" or "events", and the key there, as in a scenario's step.
    part: str
    key: str
    # Those around what scripts compare it with, and the ends of its range. An event's are its data.
    values: tuple[Json, ...]
    start: Json
    path: Path = field(repr=False)
    domain: Domain = field(repr=False)


class Inputs:
    """`bench` is the tree's dry run as it starts, and `params` are a row's."""

    def __init__(self, bundle: Bundle, bench: DryRun, params: Mapping[str, Json] | None = None) -> None:
        self._bench, self._events = bench, declared_events(bundle.project) or {}
        self._hints = hints = _shared_hints(bundle, bench, params or {})
        self._domains = Domains(bundle.project, bench.members.declared, hints)
        self._comparisons: dict[Path, list[Comparison]] = defaultdict(list)
        for _, comparisons in hints.scripts:
            for comparison in comparisons:
                for path in dict.fromkeys(_names(comparison)):
                    self._comparisons[path].append(comparison)
        self._starts: dict[Path, Json] = {(ROW, name): it for name, it in (params or {}).items()}
        self._keys: dict[Path, tuple[str, str]] = {}
        self._near: dict[Path, list[Json]] = {}
        self.all: list[Input] = []
        # Where the bench's start does not suit the scripts, what every run sets before its first tick.
        self.opening: list[tuple[Input, Json]] = []
        self._add_members(bool(bundle.project.stubs))
        self._add_offered()
        self._by_key = {(it.part, it.key): it for it in [*(it for it, _ in self.opening), *self.all]}
        self._groups = [
            (inputs, comparisons)
            for paths, comparisons in hints.scripts
            if (inputs := [it for it in self.all if any(path[: len(it.path)] == it.path for path in paths)])
        ]
        self.durations = self._durations()

    def draw(self, input: Input, rng: Random, current: Current | None = None) -> Json:
        """`current` is what has been set so far, for comparisons of one input with another."""
        return self._drawn(input.path, input.domain, rng, self._lookup(current or {}))

    def together(self, rng: Random) -> list[tuple[Input, Json]]:
        """Values for all that one script reads. They aim at making its comparisons true, or most of them."""
        if not self._groups:
            return []
        inputs, comparisons = rng.choice(self._groups)
        chosen: dict[tuple[str, str], Json] = {}
        lookup, is_strict = self._lookup(chosen), rng.random() < 0.5
        aims = [(each, is_strict or rng.random() < 0.6) for each in comparisons]
        for input in rng.sample(inputs, len(inputs)):
            key, own = (input.part, input.key), [it for it in aims if input.path in _names(it[0])]
            values = self._around(input.path, input.domain, [each for each, _ in own], lookup)
            if not values or input.domain.kind == "list":
                chosen[key] = self._drawn(input.path, input.domain, rng, lookup, is_strict)
                continue
            ranked = []
            for chosen[key] in [*values, *input.domain.usual()[:4]]:
                ranked.append((sum(_holds(it, lookup) == aim for it, aim in own), rng.random(), chosen[key]))
            chosen[key] = max(ranked, key=lambda each: each[:2])[2]
        return [(input, chosen[input.part, input.key]) for input in inputs]

    def guess(self, part: str, key: str, value: Json) -> str:
        """What about this value no declaration vouches for, and how to declare it; else empty."""
        input = self._by_key.get((part, key))
        if input is None or not input.path:
            return ""
        return guess_about(input.path, input.domain, value, self._domains, key in self._events, part)

    def guesses_in(self, text: str) -> Iterator[str]:
        """For the variables in a fault's text that are nil because the bench's methods have one result."""
        words = re.findall(r"\w+", text)
        for method, variable in self._hints.later_results:
            if variable in words and variable != "_" and method[1] not in self._bench.stubbed:
                yield guess_about_later_result(method, variable)

    def _add_members(self, has_stubs: bool) -> None:
        members, uses = self._bench.members, self._hints.uses
        # Code whose text is not known may read any field.
        reads_any = has_stubs or Use.PASSED in uses.get((OWNER,), ())
        paths = {path[:end] for path in uses if path[0] == OWNER for end in range(2, len(path) + 1)}
        for offer in self._bench.offers:
            # Only a stub would read the fields of an object that scripts just pass on.
            may_be_read = offer.used and has_stubs if "." in offer.key else offer.used or reads_any
            if offer.part == "owner" and may_be_read:
                paths.add((OWNER, *offer.key.split(".")))
        objects: set[Path] = {(OWNER,)}
        found = []
        for path in sorted(each for each in paths if ITEM not in each):
            name = ".".join(path[1:])
            if path[:-1] not in objects:
                continue
            given = members.get(name)
            kind = self._bench.stage.sandbox.lupa.lua_type(given)
            if kind == "function":
                continue
            is_method = name in members.methods or Use.CALLED in uses.get(path, ())
            start = given if kind is None else {}
            domain = self._domains.of(path, start)
            if domain and self._is_the_trees_own(path):
                if domain.optional:
                    continue
                # A count starts at 0.
                domain = replace(domain, most=0) if domain.guessed and domain.is_numeric else domain
            elif domain and domain.kind == "object":
                objects.add(path)
            # A table from the stubs could not be put back.
            if domain is None or (kind and not is_method and path[1] in self._bench.stubbed):
                continue
            start = [] if kind and domain.kind == "list" else start
            self._keys[path] = ("outcomes", METHOD + name) if is_method else ("owner", name)
            self._starts[path] = start if _suits(start, domain) else _first(domain)
            found.append((path, domain, start))
        for path, domain, start in found:
            input = self._input(*self._keys[path], path, domain)
            if not _suits(start, domain):
                self.opening.append((input, input.start))
            is_read = uses.get(path, set()) != {Use.CALLED} or self._domains.keys(path)
            if len(input.values) > 1 and is_read and not self._is_the_trees_own(path):
                self.all.append(input)

    def _is_the_trees_own(self, path: Path) -> bool:
        """Whether the tree, and not the game, keeps this field: a flag, or a count that nobody declared."""
        written = self._hints.written.get(path)
        if not written:
            return False
        constants = {each for each in written if isinstance(each, str | int | float)}
        is_undeclared = self._domains.member(path) is None
        return path not in self._hints.deciding or len(constants) > 1 or (is_undeclared and any(written))

    def _add_offered(self) -> None:
        for offer in self._bench.offers:
            key, path = offer.key, (EVENT, offer.key)
            if offer.part == "events":
                is_internal = key in self._hints.sent and key not in self._events
                is_used = offer.used or path in self._hints.uses
                if is_used and not is_internal and not self._domains.has_methods(path):
                    self.all.append(self._input("events", key, path, self._domains.of(path) or _NO_DATA))
            elif offer.part == "outcomes" and key in self._bench.kinds and not offer.has_code:
                results = STATUSES[:2] if offer.type == "condition" else STATUSES
                self.all.append(Input("outcomes", key, results, results[0], (), Domain("choice", results)))
            elif offer.part == "blackboard":
                self._add_output(key)

    def _add_output(self, key: str) -> None:
        """A key that one of the game's nodes fills. Its stand-in does not, so it has a value at the start."""
        path = (OUTPUT, key)
        if self._domains.has_methods(path) or not (domain := self._domains.of(path)):
            return
        self._keys[path] = ("blackboard", key)
        is_data = self._is_data(path, domain)
        self._starts[path] = (
            self._drawn(path, domain, Random(0), self._starts.get, True) if is_data else _first(domain)
        )
        input = self._input("blackboard", key, path, domain)
        self.opening.append((input, input.start))
        self.all.append(input)

    def _input(self, part: str, key: str, path: Path, domain: Domain) -> Input:
        if self._is_data(path, domain):
            rng = Random(0)
            values = [self._drawn(path, domain, rng, self._starts.get) for _ in range(_EXAMPLES)]
            values += [[]] * (domain.kind == "list")
        else:
            values = [*self._near_starts(path, domain), *domain.usual()]
        values += [self._starts.get(path)] * (path in self._starts) + [None] * domain.optional
        return Input(part, key, tuple(distinct(values)), self._starts.get(path), path, domain)

    @staticmethod
    def _is_data(path: Path, domain: Domain) -> bool:
        """Whether it is a table that is set whole. An owner's object has an input for each field."""
        return domain.kind == "list" or (domain.kind == "object" and (path[0] != OWNER or ITEM in path))

    def _lookup(self, current: Current) -> Lookup:
        return lambda path: current.get(self._keys.get(path, ("", "")), self._starts.get(path))

    def _near_starts(self, path: Path, domain: Domain) -> list[Json]:
        if path not in self._near:
            self._near[path] = self._around(path, domain, self._comparisons[path], self._starts.get)
        return self._near[path]

    def _around(
        self, path: Path, domain: Domain, comparisons: list[Comparison], lookup: Lookup
    ) -> list[Json]:
        limits = list(_limits(path, comparisons, lookup))
        # A remainder has a solution near each of the other limits.
        cyclic = [each for each in comparisons if _has_remainder(each.left) or _has_remainder(each.right)]
        for limit in distinct(limits)[:20] if cyclic else ():
            limits += _limits(path, cyclic, lambda it, at=limit: at if it == path else lookup(it))  # type: ignore[misc]
        return domain.around(limits)

    def _drawn(self, path: Path, domain: Domain, rng: Random, lookup: Lookup, is_there: bool = False) -> Json:
        if domain.optional and not is_there and rng.random() < (0.2 if domain.is_numeric else 0.4):
            return None
        if domain.kind == "object" and self._is_data(path, domain):
            inner = {key: self._inner((*path, key), rng, lookup) for key in self._domains.keys(path)}
            return {key: each for key, each in inner.items() if each is not None}
        near, comparisons = self._near_starts(path, domain), self._comparisons[path]
        if any(each != path for comparison in comparisons for each in _names(comparison)):
            near = self._around(path, domain, comparisons, lookup)
        usual, chance = domain.usual(), rng.random()
        if domain.is_numeric and usual and chance > (0.85 if near else 0.5):
            return domain.any_number([*near, *usual], rng)
        value: Json = rng.choice(near if near and chance < 0.6 else usual or [self._starts.get(path)])
        if domain.kind != "list":
            return value
        item = (*path, ITEM)
        items = [
            self._inner(item, rng, lookup) for _ in range(0 if self._domains.has_methods(item) else value)
        ]
        return [True if each is None else each for each in items]

    def _inner(self, path: Path, rng: Random, lookup: Lookup) -> Json:
        domain = self._domains.of(path)
        return domain and self._drawn(path, domain, rng, lookup, is_there=path[-1] == ITEM)

    def _durations(self) -> tuple[float, ...]:
        largest = {it.path: max(filter(is_finite, it.values), default=None) for it in self.all}
        clocks = dict.fromkeys(CLOCKS, 0)
        tables = (self._starts | clocks, self._starts | largest | clocks)
        found = (worked_out(term, table.get) for term in self._hints.seconds for table in tables)
        return tuple(sorted({round(each, 6) for each in found if is_finite(each) and each > 1e-6}))


def _shared_hints(bundle: Bundle, bench: DryRun, params: Mapping[str, Json]) -> Hints:
    given = {name: Name((ROW, name)) if is_finite(it) else it for name, it in params.items()}
    readings, key = _READINGS.setdefault(bench, {}), repr(given)
    if key not in readings:
        readings[key] = hints_of(bundle, given)
    return readings[key]


def _names(comparison: Comparison) -> list[Path]:
    return [*names_in(comparison.left), *names_in(comparison.right)]


def _limits(path: Path, comparisons: list[Comparison], lookup: Lookup) -> Iterator[Json]:
    for _, left, right in comparisons:
        for one, other in ((left, right), (right, left)):
            yield from solutions(one, worked_out(other, lookup), path, lookup)


def _has_remainder(term: object) -> bool:
    return isinstance(term, Formula) and (term.sign == "%" or any(map(_has_remainder, term.operands)))


def _holds(comparison: Comparison, lookup: Lookup) -> bool:
    left, right = worked_out(comparison.left, lookup), worked_out(comparison.right, lookup)
    can_tell = comparison.sign in ("==", "~=") or (is_finite(left) and is_finite(right))
    return can_tell and COMPARE[comparison.sign](left, right)


def _first(domain: Domain) -> Json:
    return [] if domain.kind == "list" else next(iter(domain.usual()), None)


def _suits(start: Json, domain: Domain) -> bool:
    """Whether a run may begin with the bench's value. What scripts look inside is there at first."""
    if start is None:
        return domain.optional and domain.kind == "choice"
    return not domain.guessed or domain.kind != "choice" or start in domain.choices
