"""Finds the nodes that meet a fault of BehaviorTree.CPP 4.10 which is not copied, and so can differ."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from treewright.importers.btcpp.entries import Entries
from treewright.importers.btcpp.models import entry_name
from treewright.importers.btcpp.skipping import Context, Kept, Skipping, has_count_or_timer, skips_itself
from treewright.importers.btcpp.vocabulary import (
    CHOICES,
    FALLBACKS,
    LOOPS,
    ON_ENTRY,
    PARALLELS,
    REPEATS,
    RETRIES,
    SEQUENCES,
    SWITCHES,
    count_port,
    has,
    type_name,
)
from treewright.importers.values import as_flag, as_number
from treewright.importers.wording import Look
from treewright.importers.xml_reader import Element

_INSTANT = ("AlwaysSuccess", "AlwaysFailure", "Script", "ScriptCondition", "SetBlackboard", "UnsetBlackboard")
# These keep running only if a child does.
_PROMPT = (
    "Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "Inverter", "ForceSuccess",
    "ForceFailure", "Timeout", "RunOnce", "TryCatch", "ParallelAll", *CHOICES, *SWITCHES,
)  # fmt: skip


class Exposure(NamedTuple):
    """What the nodes above can do to a node while it runs."""

    is_halted: bool = False
    # Whether other nodes run in a tick before it does.
    is_preceded: bool = False
    # Whether a tick may pass it by and leave it running.
    is_passed_by: bool = False
    # Whether it is halted by a Timeout's own thread, ahead of nodes that precede that Timeout here.
    is_halted_early: bool = False


class Faults:
    def __init__(self, tree: Element, skipping: Skipping, entries: Entries) -> None:
        self._tree, self._skipping, self._entries = tree, skipping, entries
        self._runs: dict[Element, bool] = {}
        # Nodes that are ticked again with their last result still set, and with their parents' names.
        self._not_reset: dict[Element, str] = {}
        self._exposures = dict(self._expose(tree, Exposure()))

    def of(self, element: Element, context: Context) -> list[Look]:
        looks = [*self._when_halted(element, self._exposures[element]), *self._when_skipped(element, context)]
        name = type_name(element)
        if root := self._skipping.called.get(element):
            # The subtree's own nodes have the notes that do not depend on its caller.
            alone = dict(self._expose(root, Exposure()))
            for inner, exposure in self._expose(root, self._inside(element, self._exposures[element])):
                if set(self._when_halted(inner, exposure)) - set(self._when_halted(inner, alone[inner])):
                    looks.append(Look.HALTED_SUBTREE)
        if element in self._not_reset and self._minds_last_result(element):
            looks.append(Look.NOT_RESET)
        if name in CHOICES and not self._skipping.skippable.isdisjoint(element.children[:1]):
            looks.append(Look.SKIPPED_TEST)
        if name == "TryCatch" and as_flag(element.get("catch_on_halt").strip() or "0") is not False:
            looks += [Look.CATCH_ON_HALT] * any(map(self._can_run, element.children[:-1]))
        if name in REPEATS:
            looks += self._when_count_changes(element)
        return looks

    def _when_halted(self, element: Element, exposure: Exposure) -> Iterator[Look]:
        name, runs = type_name(element), any(map(self._can_run, element.children))
        if name == "Precondition" and runs and self._inside(element, exposure).is_halted:
            yield Look.STAYS_OPEN
        if name == "Timeout" and runs and exposure.is_passed_by and has_count_or_timer(element):
            yield Look.OWN_THREAD
        if has(element, "_onHalted") and exposure.is_halted_early and self._can_run(element):
            yield Look.OWN_THREAD

    def _when_skipped(self, element: Element, context: Context) -> Iterator[Look]:
        """A node that is skipped through its children still counts as running there, until it is halted."""
        skipping, name = self._skipping, type_name(element)
        is_empty_loop = name in LOOPS and skips_itself(element)
        if element not in skipping.through_children and not is_empty_loop:
            return
        if name == "Precondition":
            yield Look.STAYS_OPEN
        is_unsure = context.kept is Kept.SOMETIMES and element in skipping.keeping
        is_timed = name == "Timeout" and has_count_or_timer(element)
        if (
            has(element, "_onHalted")
            or (context.kept is not Kept.NO and (has(element, *ON_ENTRY) or is_empty_loop))
            or (is_unsure and (has_count_or_timer(element) or element in skipping.called))
            or (context.kept is Kept.YES and element in skipping.keeping and has(element, "_while"))
            or (context.kept is Kept.YES and is_timed and element.children[0] in skipping.through_children)
        ):
            yield Look.STILL_RUNNING

    def _minds_last_result(self, element: Element) -> bool:
        name = type_name(element)
        counts_skips = name in (*SEQUENCES, *FALLBACKS, "TryCatch") and not name.startswith("Reactive")
        return (
            has(element, *ON_ENTRY, "_while")
            or name in LOOPS
            or (name == "Sleep" and self._not_reset[element] == "WhileDoElse" and self._can_run(element))
            or (counts_skips and not self._skipping.skippable.isdisjoint(element.children))
        )

    def _when_count_changes(self, repeat: Element) -> Iterator[Look]:
        port, entries = count_port(repeat), self._entries
        if not (name := entry_name(port, repeat.get(port))):
            return
        key, nesting = (self._tree, name), entries.nesting
        changers = entries.changers(key)
        if any(map(self._can_run, repeat.children)) and (
            entries.is_the_games(key) or any(nesting.can_overlap(each, repeat) for each in changers)
        ):
            yield Look.CHANGING_COUNT
        if type_name(repeat) in RETRIES and any(nesting.is_under(each, repeat) for each in changers):
            yield Look.RECOUNTED

    def _can_run(self, element: Element) -> bool:
        if element not in self._runs:
            for each in reversed(list(element.walk())):
                name = type_name(each)
                if name in _PROMPT or (name == "Precondition" and each.get("else").strip() != "RUNNING"):
                    self._runs[each] = any(self._runs[child] for child in each.children)
                else:
                    is_instant = name in _INSTANT or (name == "Sleep" and as_number(each.get("msec")) == 0)
                    self._runs[each] = not is_instant and each.tag != "Condition"
        return self._runs[element]

    def _expose(self, top: Element, exposure: Exposure) -> Iterator[tuple[Element, Exposure]]:
        """Goes on into subtrees, whose nodes come once for each way in which they are exposed."""
        pending, seen = [(top, exposure, True)], set()
        own = set(top.walk())
        merged: dict[Element, Exposure] = {}
        while pending:
            element, exposure, is_own = pending.pop()
            if (element, exposure) in seen or (element in own and not is_own):
                continue
            seen.add((element, exposure))
            merged[element] = Exposure(*map(max, exposure, merged.get(element, exposure)))
            children = self._skipping.children(element)
            name = type_name(element)
            if children and name in CHOICES:
                is_left = (
                    any(map(self._can_run, children[1:])) if name == "WhileDoElse" else len(children) == 2
                )
                self._not_reset |= {children[0]: name} if is_left else {}
            is_own &= element not in self._skipping.called
            pending += [
                (child, self._below(element, at, exposure), is_own) for at, child in enumerate(children)
            ]
        yield from merged.items()

    def _inside(self, element: Element, exposure: Exposure) -> Exposure:
        return exposure._replace(is_halted=True, is_preceded=True) if has(element, "_while") else exposure

    def _below(self, element: Element, index: int, exposure: Exposure) -> Exposure:
        name, exposure = type_name(element), self._inside(element, exposure)
        if name == "Timeout" and has_count_or_timer(element):
            return exposure._replace(is_halted=True, is_halted_early=exposure.is_preceded)
        if name in PARALLELS and len(element.children) > 1:
            is_halted = exposure.is_halted or name == "Parallel"
            return exposure._replace(is_halted=is_halted, is_preceded=exposure.is_preceded or index > 0)
        if name in SWITCHES or (
            index > 0 and name in ("ReactiveSequence", "ReactiveFallback", "WhileDoElse")
        ):
            is_passed_by = exposure.is_passed_by or (
                name == "WhileDoElse" and self._can_run(element.children[0])
            )
            return exposure._replace(is_halted=True, is_preceded=True, is_passed_by=is_passed_by)
        return exposure
