"""A selector that shuffles its children."""

from __future__ import annotations

from treewright.nodes.behaviour import built_in
from treewright.nodes.ranking import Shuffling
from treewright.nodetypes import Kind


@built_in(
    130, "random_selector", Kind.CONTROL, "Random selector", "In random order",
    "Shuffles its children by their weights on entry, then tries them until one does not fail.",
    child_keys=("weight",),
)  # fmt: skip
class RandomSelector(Shuffling):
    words = {
        "failure": "{node} failed because every child that it tried failed",
        "tried": "{node} did not run because {other} has already failed in this run of {parent}",
    }
