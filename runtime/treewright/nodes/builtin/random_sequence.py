"""A sequence that shuffles its children."""

from __future__ import annotations

from treewright.nodes.behaviour import built_in
from treewright.nodes.ranking import Shuffling
from treewright.nodetypes import Kind


@built_in(
    135, "random_sequence", Kind.CONTROL, "Random sequence", "Each in random order",
    "Shuffles its children by their weights on entry, then runs them until one does not succeed.",
    child_keys=("weight",), added_later=True,
)  # fmt: skip
class RandomSequence(Shuffling):
    onward = "success"
    blames_child = True
    words = {
        "success": "{node} succeeded because all its steps did",
        "tried": "{node} did not run because {other} has already finished in this run of {parent}",
    }
