"""Compares what an agent did with what a step expects, and words the differences."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from treewright.debugging.wording import one_line
from treewright.engine.bounded_json import show, to_bounded_json
from treewright.files.json.fields import is_number
from treewright.model import Json
from treewright.phrases import Phrase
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
            yield Phrase('"{name}" should run; what ran: {ran}', name=name, ran=leaves(seen.ran)) + _reasons(
                name, seen, observer
            )
    for name in expect.skips:
        if among(name, seen.ran):
            yield Phrase('"{name}" should not run, but it did', name=name)
    for name in expect.running:
        if not among(name, observer.live):
            yield Phrase(
                '"{name}" should still be running; what is: {live}',
                name=name,
                live=leaves(sorted(observer.live)),
            ) + _reasons(name, seen, observer)
    for name, wanted in expect.results.items():
        results = [result for node in observer.find(name) for result in seen.results.get(node, ())]
        if wanted not in results:
            yield Phrase(
                '"{name}" should give {wanted}; it gave: {results}',
                name=name,
                wanted=wanted,
                results=_listing(results),
            ) + _reasons(name, seen, observer)
    yield from _out_of_order(Phrase("request"), "data", expect.requests, seen.requests)
    yield from _out_of_order(Phrase("call"), "args", expect.calls, seen.calls)
    for name in expect.no_requests:
        if any(made == name for made, _ in seen.requests):
            yield Phrase('there should be no request "{name}", but there was', name=name)
    if expect.status and expect.status != observer.status:
        yield Phrase(
            "the tree should give {status}; it gave: {other}",
            status=expect.status,
            other=observer.status or Phrase("nothing"),
        )
    for key, wanted in expect.blackboard.items():
        if not matches(wanted, found := to_bounded_json(observer.bb[key])):
            yield Phrase(
                "bb.{key} should be {wanted}, but is {found}", key=key, wanted=show(wanted), found=show(found)
            )


def _reasons(name: str, seen: Seen, observer: Observer) -> str:
    """What was said by the node, by those above and below it, and by the steps that lead up to it."""
    named = set(observer.find(name))
    above = {each for node in named for each in observer.lineage(node)}
    told = ""
    for node, said in seen.reasons.items():
        lineage = observer.lineage(node)
        fork = next((each for each in lineage if each in above), 0)
        is_earlier_step = fork and observer.nodes[fork - 1].type == "sequence" and node < max(named)
        if fork == node or fork in named or is_earlier_step:
            told += Phrase(
                '; "{name}" said: {reason}', name=observer.nodes[node - 1].name, reason=one_line(said)
            )
    return told


def _out_of_order(noun: str, key: str, wanted: list[Values], made: list[tuple[str, Json]]) -> Iterator[str]:
    rest = iter(made)
    for position, item in enumerate(wanted):
        if not any(name == item["name"] and (key not in item or matches(item[key], it)) for name, it in rest):
            detail = Phrase(" with {item}", item=show(item[key])) if key in item else ""
            after = Phrase(' after "{wanted}"', wanted=wanted[position - 1]["name"]) if position else ""
            found = _listing(f'"{name}"' + ("" if it in (None, []) else f" {show(it)}") for name, it in made)
            yield Phrase(
                'there should be a {noun} "{item}"{detail}{after}; there were: {found}',
                noun=noun,
                item=item["name"],
                detail=detail,
                after=after,
                found=found,
            )
            return


def _listing(words: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(words))
    more = Phrase(" and {count} more", count=len(distinct) - _LISTED) if len(distinct) > _LISTED else ""
    return ", ".join(distinct[:_LISTED]) + more or Phrase("none")
