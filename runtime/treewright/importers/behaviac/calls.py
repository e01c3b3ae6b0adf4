"""What a reference means for the tree that it runs, and what that tree means for the reference."""

from __future__ import annotations

from collections.abc import Iterator

from treewright.importers.behaviac.attachments import RESULTS, RUN, VISITS, remembered
from treewright.importers.behaviac.flow import Plan
from treewright.importers.draft import Draft, joined, when
from treewright.importers.wording import Look
from treewright.model import Node

# The traits of a tree: it can keep running; it has a running node with effectors of failure; it
# remembers something from one entry to the next.
MAY_RUN, ACTS_ON_ABORT, KEEPS_MEMORY = "may run", "acts on abort", "keeps memory"


def settle_call(caller: Draft, node: Node, plan: Plan, target: Draft) -> None:
    _reset_on_entry(target)
    trees, is_guarded = list(_reached(target)), bool(node.precondition and node.recheck)
    if plan.resumes and MAY_RUN in target.traits:
        caller.note(node, Look.STARTS_AFRESH)
    elif (plan.can_be_aborted or plan.can_be_cut or is_guarded) and any(
        ACTS_ON_ABORT in each.traits for each in trees
    ):
        caller.note(node, Look.SUBTREE_ABORTED)


def _reached(draft: Draft) -> Iterator[Draft]:
    found = [draft]
    for each in found:
        yield each
        found += {call.target for call in each.calls if call.target and call.target not in found}


def _reset_on_entry(draft: Draft) -> None:
    """behaviac resets a tree at each entry from a reference, but not an agent's own tree."""
    if not (root := draft.tree.root) or KEEPS_MEMORY not in draft.traits:
        return
    kept = [(node, purpose) for node in root.walk() for purpose in (RUN, VISITS, RESULTS)]
    lines = [f"{remembered(draft, *each)} = nil" for each in kept if draft.remembers(*each)]
    root.on_enter = when('params.scope ~= ""', joined(*lines))
