"""Finds the nodes that meet faults of behavior3lua's, which are not copied.

It keeps one "last result" for a whole tree, and two kinds of node read that when it is another branch's.
An IfElse that is entered while it is "running" does nothing. A RepeatUntil… that waits for its next try
takes it for its child's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from treewright import limits
from treewright.importers.behavior3lua.leaves import LEAVES
from treewright.importers.behavior3lua.nodes import RETRIES
from treewright.importers.values import as_boolean, as_number, as_text
from treewright.importers.wording import Look
from treewright.model import Json

Data = dict[str, Json]


class _End(NamedTuple):
    succeeds: bool
    # Whether it comes in a later tick than the entry.
    is_late: bool


class _Branch(NamedTuple):
    ends: frozenset[_End]
    # The IfElse nodes that it can enter before any node has finished.
    leading: tuple[Data, ...] = ()
    # The RepeatUntil… nodes that can wait between tries, with whether they want a success.
    waiting: tuple[tuple[Data, bool], ...] = ()


def _ends(results: Iterable[bool], times: Iterable[bool]) -> frozenset[_End]:
    lates = set(times)
    return frozenset(_End(result, late) for result in results for late in lates)


_EITHER = (False, True)
_UNKNOWN = _Branch(_ends(_EITHER, _EITHER))
_NEVER_FAIL = ("Calculate", "Clear", "Let", "Log", "Now", "Random")
# What a decorator makes of its child's failure, and of its success.
_RESULTS = {
    **dict.fromkeys(("Invert", "Inverter", "Not"), ((True,), (False,))),
    "AlwaysSuccess": ((True,), (True,)),
    "AlwaysFail": ((False,), (False,)),
    "Once": ((True,), (True,)),
    "Filter": (_EITHER, _EITHER),
}


class Faults:
    """`resolved` applies overrides to a node, and `subtree` gives the root that a path names."""

    def __init__(
        self, resolved: Callable[[Data], Data], subtree: Callable[[str], Json], conditions: set[str]
    ) -> None:
        self._resolved, self._subtree, self._conditions = resolved, subtree, conditions
        self._subtrees: dict[str, _Branch] = {}
        self._found: list[tuple[Data, Look]] = []

    def find(self, root: Json) -> list[tuple[Data, Look]]:
        """Where a subtree's node meets a fault because of its caller, the call is given."""
        self._branch(root, 1)
        return self._found

    def _branch(self, data: Json, level: int) -> _Branch:
        if not isinstance(data, dict) or level > limits.LEVELS:
            return _UNKNOWN
        item = self._resolved(data)
        listed = item["children"] if isinstance(item.get("children"), list) else []
        if item.get("path") and not listed:
            return self._call(data, as_text(item["path"]), level)
        children = [
            self._branch(child, level + 1)
            for child in listed
            if isinstance(child, dict) and not as_boolean(self._resolved(child).get("disabled"))
        ]
        name = as_text(item.get("name"))
        if name == "Parallel":
            return self._parallel(children)
        if name in ("Sequence", "Selector"):
            return _in_turn(children, goes_on=name == "Sequence")
        if not children:
            return self._leaf(name)
        if name in RETRIES:
            return self._retry(data, item, children[0], wanted=RETRIES[name] == "success")
        if name == "IfElse":
            return _if_else(data, children)
        return _decorator(name, children)

    def _call(self, data: Data, path: str, level: int) -> _Branch:
        if path not in self._subtrees:
            self._subtrees[path], known = _UNKNOWN, len(self._found)
            self._subtrees[path] = self._branch(self._subtree(path), level + 1)
            # The subtree notes these itself.
            del self._found[known:]
        inner = self._subtrees[path]
        waiting = tuple((data, wanted) for wanted in {wanted for _, wanted in inner.waiting})
        return _Branch(inner.ends, (data,) * bool(inner.leading), waiting)

    def _leaf(self, name: str) -> _Branch:
        if name in ("Wait", "WaitForCount"):
            return _Branch(_ends([True], [True]))
        if name in LEAVES or name in _RESULTS or name in self._conditions:
            return _Branch(_ends([True] if name in _NEVER_FAIL else _EITHER, [False]))
        return _UNKNOWN

    def _parallel(self, children: list[_Branch]) -> _Branch:
        # The results with which an earlier child can finish late, and whether the one just before can run.
        seen: set[bool] = set()
        late: set[bool] = set()
        for child in children:
            self._found += [(each, Look.STUCK_IF_ELSE) for each in child.leading if late]
            self._found += [(each, Look.SIBLINGS_RESULT) for each, wanted in child.waiting if wanted in seen]
            late = {end.succeeds for end in child.ends if end.is_late}
            seen |= late
        is_instant = all(any(not end.is_late for end in child.ends) for child in children)
        ends = _ends([True], [False] * is_instant + [True] * bool(seen))
        return _Branch(ends, children[0].leading if children else (), _waiting(children))

    def _retry(self, data: Data, item: Data, child: _Branch, *, wanted: bool) -> _Branch:
        args = item["args"] if isinstance(item.get("args"), dict) else {}
        most = as_number(args.get("maxLoop", args.get("count")))
        is_variable = isinstance(item.get("input"), list) and any(item["input"])
        ends = {_End(True, end.is_late) for end in child.ends if end.succeeds == wanted}
        if any(end.succeeds != wanted for end in child.ends):
            # One that never ends counts as ending late too, since it keeps running.
            ends |= _ends(_EITHER if is_variable or most is not None else [True], [True])
        if _End(not wanted, False) not in child.ends:
            return child._replace(ends=frozenset(ends))
        if is_variable or most is None or most > 1:
            self._found += [(each, Look.STUCK_IF_ELSE) for each in child.leading]
        return _Branch(frozenset(ends), child.leading, (*child.waiting, (data, wanted)))


def _waiting(children: list[_Branch]) -> tuple[tuple[Data, bool], ...]:
    return tuple(each for child in children for each in child.waiting)


def _after(first: Iterable[_End], result: bool, then: Iterable[_End]) -> set[_End]:
    """The ends of what runs once `first` has given that result."""
    lates = {end.is_late for end in first if end.succeeds == result}
    return {_End(end.succeeds, end.is_late or late) for end in then for late in lates}


def _in_turn(children: list[_Branch], *, goes_on: bool) -> _Branch:
    ends, reached = {_End(goes_on, False)}, []
    for child in children:
        if more := _after(ends, goes_on, child.ends):
            reached.append(child)
            ends = {end for end in ends if end.succeeds != goes_on} | more
    return _Branch(frozenset(ends), children[0].leading if children else (), _waiting(reached))


def _if_else(data: Data, children: list[_Branch]) -> _Branch:
    missing = _Branch(_ends([False], [False]))
    test, then, otherwise = [*children, missing, missing][:3]
    ends = _after(test.ends, True, then.ends) | _after(test.ends, False, otherwise.ends)
    return _Branch(frozenset(ends), (data,), _waiting(children[:3]))


def _decorator(name: str, children: list[_Branch]) -> _Branch:
    child = children[0]
    if name in _RESULTS:
        ends = {_End(each, end.is_late) for end in child.ends for each in _RESULTS[name][end.succeeds]}
        ends |= {_End(False, False)} if name in ("Once", "Filter") else set()
    elif name in ("Repeat", "Loop", "ForEach"):
        ends = {_End(True, False), *child.ends, *_after(child.ends, True, child.ends)}
    else:
        return _Branch(_UNKNOWN.ends, child.leading, _waiting(children))
    return child._replace(ends=frozenset(ends))


def changed_constants(nodes: list[Data]) -> Iterator[tuple[Data, str]]:
    """Each SetField on a variable that a Let fills with an object, which there is the tree's own copy."""
    constants = {
        _first(each.get("output"))
        for each in nodes
        if each.get("name") == "Let"
        and isinstance(each.get("args"), dict)
        and isinstance(each["args"].get("value"), dict)
    }
    for each in nodes:
        if each.get("name") == "SetField" and (name := _first(each.get("input"))) and name in constants:
            yield each, name


def _first(names: Json) -> str:
    return as_text(names[0]) if isinstance(names, list) and names else ""
