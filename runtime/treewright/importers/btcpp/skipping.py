"""BehaviorTree.CPP 4's SKIPPED, which is no status here.

A skipped node gives the status that makes its parent go on. A parent whose children are all skipped is
skipped too. Where it would then give the wrong status, an "If all skipped" node stands above it.
"""

from __future__ import annotations

from typing import NamedTuple

from treewright.importers.btcpp.models import KINDS
from treewright.importers.values import as_boolean
from treewright.importers.xml_reader import Element

_SEQUENCES = ("Sequence", "ReactiveSequence", "AsyncSequence", "SequenceStar", "SequenceWithMemory")
_FALLBACKS = ("Fallback", "FallbackStar", "ReactiveFallback", "AsyncFallback")
_TRANSPARENT = ("Root", "Timeout", "Delay", "Precondition")
_OPPOSITE = {"success": "failure", "failure": "success"}
# What a node gives when all its children are skipped; "" if it would keep running.
_GIVES = {
    **dict.fromkeys((*_SEQUENCES, "Parallel", "ParallelAll", "ForceSuccess"), "success"),
    **dict.fromkeys((*_FALLBACKS, "ForceFailure"), "failure"),
    **dict.fromkeys(
        ("Repeat", "RetryUntilSuccessful", "RetryUntilSuccesful", "AsyncSequence", "AsyncFallback"), ""
    ),
}


class Context(NamedTuple):
    # The status that a skipped node gives.
    skipped: str = "success"
    # Whether a node above needs to be told that something ran.
    reports: bool = False
    # Whether the parent is known to treat a skipped child so.
    is_known: bool = True


def type_name(element: Element) -> str:
    return element.get("ID").strip() if element.tag in KINDS else element.tag


def skips_itself(element: Element) -> bool:
    name = type_name(element)
    return (name == "RunOnce" and as_boolean(element.get("then_skip")) is not False) or (
        name == "Precondition" and element.get("else").strip().upper() == "SKIPPED"
    )


class Skipping:
    def __init__(self, tree: Element) -> None:
        self.through_children: set[Element] = set()
        self.skippable: set[Element] = set()
        for element in reversed(list(tree.walk())):
            name = type_name(element)
            passes_on = name in _GIVES or name in _TRANSPARENT or name == "Inverter"
            if passes_on and element.children and self.skippable.issuperset(element.children):
                self.through_children.add(element)
            has_script = element.get("_skipIf").strip() or element.get("_while").strip()
            if has_script or skips_itself(element) or element in self.through_children:
                self.skippable.add(element)

    def needs_watcher(self, element: Element, context: Context) -> bool:
        gives = _GIVES.get(type_name(element), context.skipped)
        return element in self.through_children and gives != context.skipped

    def below(self, element: Element, context: Context) -> Context:
        name = type_name(element)
        reports = element in self.through_children and (
            context.reports or self.needs_watcher(element, context)
        )
        if name == "Inverter":
            return Context(_OPPOSITE[context.skipped], reports, context.is_known)
        if name in _TRANSPARENT:
            return context._replace(reports=reports)
        # A parallel that wants a number of successes does not count skipped children among them.
        is_counted = name == "Parallel" and not element.get("success_count", "-1").startswith("-")
        return Context(
            "failure" if name in _FALLBACKS else "success", reports, name in _GIVES and not is_counted
        )
