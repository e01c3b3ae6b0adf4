"""The decorators that only change their child's result."""

from __future__ import annotations

from treewright.nodes.behaviour import built_in
from treewright.nodes.wrapper import Wrapper
from treewright.nodetypes import Kind


@built_in(300, "invert", Kind.DECORATOR, "Invert", "Swap the result", "Turns success into failure, and back.")
class Invert(Wrapper):
    is_transparent = True
    changes = {"success": "failure", "failure": "success"}
    words = {
        "child_failure": "{node} succeeded because {other} failed",
        "child_success": "{node} failed because {other} succeeded",
    }


@built_in(
    310, "force_success", Kind.DECORATOR, "Force success", "Always succeed",
    "Succeeds when its child finishes, whatever the result.",
)  # fmt: skip
class ForceSuccess(Wrapper):
    is_transparent = True
    changes = {"failure": "success"}


@built_in(
    320, "force_failure", Kind.DECORATOR, "Force failure", "Always fail",
    "Fails when its child finishes, whatever the result.",
)  # fmt: skip
class ForceFailure(Wrapper):
    is_transparent = True
    blames_child = False
    changes = {"success": "failure"}
