"""Gives converted nodes the types that hear of a skip, where `skipping` found a need for them."""

from __future__ import annotations

from treewright.importers.btcpp.site import BtcppNode
from treewright.importers.btcpp.skipping import Kept, Skipping, has_count_or_timer, skips_itself
from treewright.importers.btcpp.vocabulary import (
    FALLBACKS,
    LOOPS,
    PARALLELS,
    POST_CONDITIONS,
    REPEATS,
    SEQUENCES,
    WITH_MEMORY,
    has,
)
from treewright.importers.draft import joined, when
from treewright.importers.xml_reader import Element
from treewright.model import Node


def hear_skips(site: BtcppNode, element: Element, skipping: Skipping, after: str) -> Node:
    """The node, under what its skips need above it. `after` runs when it ends, unless it was skipped."""
    draft, node, context = site.draft, site.node, site.context
    gives, reports = skipping.gives(element, context), skipping.reports(element, context)
    has_after = has(element, *POST_CONDITIONS)
    if not node.type:
        # The game binds it, so nothing is known of its skips.
        reports = False
    elif skipping.listens(element, context):
        _listen(site, element)
        reports |= skips_itself(element)
    elif skips_itself(element) and (context.reports or has_after or reports):
        gives, reports = _report_own_skip(site, element), True
    node.on_exit = joined(node.on_exit, when("not bb._skipped", after) if after and reports else after)

    ends_memory = site.name in (*PARALLELS, "KeepRunningUntilFailure") or (
        element in skipping.called and context.kept is not Kept.YES
    )
    if ends_memory and skipping.has_keeping_child(element):
        node = draft.wrap(node, "btcpp_kept_through_skips")
    if reports and (has_after or not context.reports or not (context.is_free or gives == context.skipped)):
        node = draft.wrap(node, "btcpp_if_skipped")
        draft.become(node, node.type, result=context.skipped, reports=context.reports or None)
    return node


def _listen(site: BtcppNode, element: Element) -> None:
    draft, node, name = site.draft, site.node, site.name
    keeps = site.context.kept is Kept.YES and has_count_or_timer(element)
    memory = draft.memory(node) if keeps or name in (*WITH_MEMORY, "RunOnce") else None
    if name in (*SEQUENCES, *FALLBACKS):
        node.name = node.name or name
        site.become(
            "btcpp_skipping_series",
            goes_on="failure" if name in FALLBACKS else "success",
            reactive=name.startswith("Reactive") or None,
            yields=name.startswith("Async") or name in WITH_MEMORY or None,
            memory=memory,
        )
    elif name == "TryCatch":
        draft.become(node.children[0], "btcpp_skipping_series", goes_on="success")
    elif name in PARALLELS:
        node.type = node.type.replace("btcpp_", "btcpp_skipping_")
    elif name in REPEATS:
        site.become("btcpp_skipping_repeat", times=node.args["times"], on=node.args["on"], memory=memory)
    elif name == "RunOnce":
        site.become("btcpp_skipping_once", then_skip=skips_itself(element), memory=memory)
    elif name == "Timeout":
        site.become("btcpp_skipping_timeout", seconds=node.args["seconds"], memory=memory)
    else:
        site.become("btcpp_skipping_delay", seconds=node.children.pop(0).args["seconds"], memory=memory)


def _report_own_skip(site: BtcppNode, element: Element) -> str:
    """Returns the status that goes with the report."""
    node = site.node
    if site.name == "Precondition":
        node.type = "btcpp_skip"
        return site.context.skipped
    if site.name in LOOPS:
        # A loop succeeds in no other way.
        node.args["if_empty"], node.on_exit = "success", when("status == SUCCESS", "bb._skipped = true")
    else:
        _listen(site, element)
    return "success"
