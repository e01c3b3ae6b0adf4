"""Works out where BehaviorTree.CPP 4's SKIPPED, which is no status here, can arise and who must hear of it.

A skipped node gives the status that makes its parent go on. Where that is not enough, it also *reports*:
it sets `bb._skipped`, which the nearest node above that *listens* reads and clears.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from treewright.importers.btcpp.vocabulary import (
    CHOICES,
    FALLBACKS,
    LOOPS,
    PARALLELS,
    POST_CONDITIONS,
    REPEATS,
    SEQUENCES,
    SUBTREES,
    SWITCHES,
    WITH_MEMORY,
    count_port,
    has,
    type_name,
)
from treewright.importers.values import as_flag, as_number
from treewright.importers.xml_reader import Element

FORCED = {"ForceSuccess": "success", "ForceFailure": "failure"}

# These give the status of the child that was skipped.
_TRANSPARENT = ("Root", "Inverter", "Timeout", "Delay", "Precondition", *SWITCHES, *CHOICES)
# To these, a skipped child is neither a success nor a failure.
_LISTENERS = ("AsyncSequence", "AsyncFallback", "RunOnce", *WITH_MEMORY, *PARALLELS, *REPEATS)
# These halt a skipped child before they tick it again.
_RESETTING = (*SEQUENCES, *FALLBACKS, *REPEATS, *CHOICES, "TryCatch")
_OPPOSITE = {"success": "failure", "failure": "success"}
_DEEPEST_CALL = 20


class Kept(Enum):
    """Whether a node's count or timer outlasts a skip, which it does unless a node above halts it."""

    NO = auto()
    YES = auto()
    SOMETIMES = auto()


class Context(NamedTuple):
    """What the nodes above ask of a node. The default is the root's, which any tree may call."""

    # The status that a skipped node gives.
    skipped: str = "success"
    reports: bool = True
    # Whether a node that reports may give either status.
    is_free: bool = False
    # Whether the parent is known to treat a skipped child so.
    is_known: bool = True
    kept: Kept = Kept.YES


def skips_afterwards(then_skip: str) -> bool:
    return as_flag(then_skip) is not False


def skips_itself(element: Element) -> bool:
    name = type_name(element)
    if name == "RunOnce":
        return skips_afterwards(element.get("then_skip"))
    port = "else" if name == "Precondition" else "if_empty" if name in LOOPS else ""
    return element.get(port).strip().upper() == "SKIPPED"


class Skipping:
    def __init__(self, tree: Element, find_tree: Callable[[str, bool], Element | None]) -> None:
        self._find_tree = find_tree
        # The root of the tree that a subtree node runs.
        self.called: dict[Element, Element] = {}
        self.skippable: set[Element] = set()
        self.through_children: set[Element] = set()
        # Nodes that take a count or a timer through a skip, and those that pass such a skip on.
        self.keeping: set[Element] = set()
        self._seen: set[Element] = set()
        self._survey(tree, 0)

    def children(self, element: Element) -> list[Element]:
        if element in self.called:
            return [self.called[element]]
        return [child for child in element.children if child.tag != "remap"]

    def _survey(self, tree: Element, depth: int) -> None:
        self._seen.add(tree)
        for element in reversed(list(tree.walk())):
            name = type_name(element)
            if self._is_skipped_by_call(element, depth) or self._is_skipped_by_children(element):
                self.through_children.add(element)
                passes_on = name not in (*_RESETTING, *PARALLELS) and self.has_keeping_child(element)
                if passes_on or has_count_or_timer(element):
                    self.keeping.add(element)
            if has(element, "_skipIf", "_while") or skips_itself(element) or element in self.through_children:
                self.skippable.add(element)

    def _is_skipped_by_call(self, element: Element, depth: int) -> bool:
        if type_name(element) not in SUBTREES:
            return False
        # A subtree's own calls may lead where this file cannot see. To listen in vain does no harm.
        tree = self._find_tree(element.get("ID"), depth == 0) if depth < _DEEPEST_CALL else None
        if tree is None or not tree.children:
            return depth > 0
        if tree not in self._seen:
            self._survey(tree, depth + 1)
        self.called[element] = tree.children[0]
        return tree.children[0] in self.skippable

    def _is_skipped_by_children(self, element: Element) -> bool:
        name = type_name(element)
        skips = [child in self.skippable for child in self.children(element)]
        if name in (*SWITCHES, *CHOICES):
            return any(skips[name in CHOICES :])
        if name == "Parallel" and element.get("success_count", "-1").strip().startswith("-"):
            # It counts skipped children as successes.
            return False
        skips = skips[:-1] if name == "TryCatch" else skips
        return name in (*_TRANSPARENT, *_LISTENERS, *_RESETTING, *FORCED) and bool(skips) and all(skips)

    def has_keeping_child(self, element: Element) -> bool:
        return not self.keeping.isdisjoint(self.children(element))

    def gives(self, element: Element, context: Context) -> str:
        """The status of the converted node when it is skipped through its children."""
        name = type_name(element)
        if self.listens(element, context) or element in self.called:
            return "success"
        if self._is_transparent(element):
            return context.skipped
        return FORCED.get(name, "failure" if name in FALLBACKS else "success")

    def listens(self, element: Element, context: Context) -> bool:
        name = type_name(element)
        if name in _LISTENERS:
            return not self.skippable.isdisjoint(element.children)
        if name in ("Timeout", "Delay"):
            return element in self.keeping and has_count_or_timer(element) and context.kept is Kept.YES
        return (
            name in (*SEQUENCES, *FALLBACKS, "TryCatch")
            and not self._is_transparent(element)
            and self._must_report(element, context, "failure" if name in FALLBACKS else "success")
        )

    def reports(self, element: Element, context: Context) -> bool:
        """Whether the converted node reports that it was skipped through its children."""
        if element not in self.through_children:
            return False
        is_given = self.listens(element, context) or element in self.called
        return is_given or self._must_report(element, context, self.gives(element, context))

    def _must_report(self, element: Element, context: Context, gives: str) -> bool:
        return element in self.through_children and (
            context.reports or gives != context.skipped or has(element, *POST_CONDITIONS)
        )

    def _is_transparent(self, element: Element) -> bool:
        name = type_name(element)
        is_lone = name in (*SEQUENCES, *FALLBACKS) and name not in _LISTENERS and len(element.children) == 1
        return name in _TRANSPARENT or is_lone

    def below(self, element: Element, index: int, context: Context) -> Context:
        """The context of one child."""
        name, kept = type_name(element), self._kept_below(element, context)
        is_catch = name == "TryCatch" and index == len(element.children) - 1
        if is_catch or (name in CHOICES and index == 0):
            return Context(reports=False, kept=kept)
        if self.listens(element, context):
            return Context(is_free=True, kept=kept)
        reports = self.reports(element, context)
        if self._is_transparent(element):
            skipped = _OPPOSITE[context.skipped] if name == "Inverter" else context.skipped
            return context._replace(skipped=skipped, reports=reports, kept=kept)
        is_known = name in (*_RESETTING, *_LISTENERS, *FORCED, *LOOPS, "KeepRunningUntilFailure")
        return Context("failure" if name in FALLBACKS else "success", reports, reports, is_known, kept)

    def _kept_below(self, element: Element, context: Context) -> Kept:
        name = type_name(element)
        if name in _RESETTING:
            return Kept.NO
        # These may end without halting a skipped child.
        if name in (*SWITCHES, *LOOPS, "Precondition"):
            return Kept.SOMETIMES
        if name in (*PARALLELS, "KeepRunningUntilFailure"):
            is_skipped_again = element in self.through_children and context.kept is not Kept.NO
            return Kept.SOMETIMES if is_skipped_again else Kept.YES
        if context.kept is Kept.YES and (name == "Timeout" or has(element, "_while")):
            return Kept.SOMETIMES
        return context.kept


def has_count_or_timer(element: Element) -> bool:
    name = type_name(element)
    if name in REPEATS:
        count = as_number(element.get(count_port(element)) or "-1")
        return count is None or count > 1
    return name == "Delay" or (name == "Timeout" and as_number(element.get("msec")) != 0)
