"""Compares what an agent did with what a step expects, and words the differences."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from treewright.files.fields import is_number
from treewright.model import Json
from treewright.protocol.bounded_json import plain, show
from treewright.scenarios.model import Expectation, Values
from treewright.scenarios.observing import Observer, Seen

_LISTED = 8


def matches(wanted: Json, found: Json) -> bool:
    """An object matches a table that has at least its keys, and numbers may differ by rounding."""
    if wanted in ([], {}):
        return found in ([], {})
    if isinstance(wanted, dict):
        return isinstance(found, dict) and all(matches(it, found.get(key)) for key, it in wanted.items())
    if isinstance(wanted, list):
        return isinstance(found, list) and len(found) == len(wanted) and all(map(matches, wanted, found))
    if is_number(wanted) and is_number(found):
        return math.isclose(wanted, found, rel_tol=1e-12, abs_tol=1e-6)
    return type(wanted) is type(found) and bool(wanted == found)


def differences(expect: Expectation, seen: Seen, observer: Observer) -> Iterator[str]:
    def among(name: str, numbers: Iterable[int]) -> bool:
        return not set(observer.find(name)).isdisjoint(numbers)

    def leaves(numbers: Iterable[int]) -> str:
        parents = {node.parent for node in observer.nodes}
        return _listing(f'"{observer.nodes[n - 1].name}"' for n in numbers if n not in parents)

    for name in expect.runs:
        if not among(name, seen.ran):
            yield f'"{name}" should run; what ran: {leaves(seen.ran)}'
    for name in expect.skips:
        if among(name, seen.ran):
            yield f'"{name}" should not run, but it did'
    for name in expect.running:
        if not among(name, observer.live):
            yield f'"{name}" should still be running; what is: {leaves(sorted(observer.live))}'
    for name, wanted in expect.results.items():
        results = [result for node in observer.find(name) for result in seen.results.get(node, ())]
        if wanted not in results:
            yield f'"{name}" should give {wanted}; it gave: {_listing(results)}'
    yield from _out_of_order("request", "data", expect.requests, seen.requests)
    yield from _out_of_order("call", "args", expect.calls, seen.calls)
    for name in expect.no_requests:
        if any(made == name for made, _ in seen.requests):
            yield f'there should be no request "{name}", but there was'
    if expect.status and expect.status != observer.status:
        yield f"the tree should give {expect.status}; it gave: {observer.status or 'nothing'}"
    for key, wanted in expect.blackboard.items():
        if not matches(wanted, found := plain(observer.bb[key])):
            yield f"bb.{key} should be {show(wanted)}, but is {show(found)}"


def _out_of_order(noun: str, key: str, wanted: list[Values], made: list[tuple[str, Json]]) -> Iterator[str]:
    rest = iter(made)
    for position, item in enumerate(wanted):
        if not any(name == item["name"] and (key not in item or matches(item[key], it)) for name, it in rest):
            detail = f" with {show(item[key])}" if key in item else ""
            after = f' after "{wanted[position - 1]["name"]}"' if position else ""
            found = _listing(f'"{name}"' + ("" if it in (None, []) else f" {show(it)}") for name, it in made)
            yield f'there should be a {noun} "{item["name"]}"{detail}{after}; there were: {found}'
            return


def _listing(words: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(words))
    more = f" and {len(distinct) - _LISTED} more" if len(distinct) > _LISTED else ""
    return ", ".join(distinct[:_LISTED]) + more or "none"
