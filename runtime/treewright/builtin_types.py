"""The node types that every project has."""

from __future__ import annotations

from typing import Any

from treewright.model import ArgSpec, Node
from treewright.nodetypes import Kind, NodeType

_CATEGORIES = {
    Kind.CONTROL: "Control",
    Kind.DECORATOR: "Decorators",
    Kind.ACTION: "Actions",
    Kind.CONDITION: "Actions",
}
BUILTIN_TYPES: dict[str, NodeType] = {}
# What each of these makes of its child's success and failure.
CHANGED_RESULTS = {
    "invert": {"success": "failure", "failure": "success"},
    "force_success": {"failure": "success"},
    "force_failure": {"success": "failure"},
}


def _define(name: str, kind: Kind, title: str, caption: str, doc: str, **rest: Any) -> None:
    BUILTIN_TYPES[name] = NodeType(
        name, kind, title, caption, _CATEGORIES[kind], icon=name, doc=doc, builtin=True, **rest
    )


def _seconds(doc: str) -> ArgSpec:
    return ArgSpec("number", required=True, minimum=0, doc=doc)


def _reactive(default: bool) -> dict[str, ArgSpec]:
    doc = "Start from the first child at every tick, instead of resuming at the running one."
    return {"reactive": ArgSpec("boolean", default, doc=doc)}


def _counted_from() -> ArgSpec:
    doc = "What counts: a success, being entered, or being left in any way."
    return ArgSpec("choice", "success", choices=("success", "enter", "exit"), doc=doc)


_define(
    "selector", Kind.CONTROL, "Selector", "First that works",
    "Tries its children in order until one does not fail.",
    args=_reactive(True),
)  # fmt: skip
_define(
    "sequence", Kind.CONTROL, "Sequence", "Each in turn",
    "Runs its children in order until one does not succeed.",
    args=_reactive(False),
)  # fmt: skip
_define(
    "parallel", Kind.CONTROL, "Parallel", "All at once",
    "Runs all its unfinished children at every tick, until enough have succeeded or failed.",
    args={
        "success": ArgSpec("integer", minimum=1, doc="How many must succeed; all if empty."),
        "failure": ArgSpec("integer", 1, minimum=1, doc="How many failures make it fail."),
    },
)  # fmt: skip
_define(
    "random_selector", Kind.CONTROL, "Random selector", "In random order",
    "Shuffles its children by their weights on entry, then tries them until one does not fail.",
    child_keys=("weight",),
)  # fmt: skip
_define(
    "utility", Kind.CONTROL, "Utility", "Best score first",
    "Tries its children from the highest score down, leaving out scores of 0 or less.",
    args={
        "every": ArgSpec("number", minimum=0, doc="Seconds between scorings; only on entry if empty."),
        "margin": ArgSpec("number", 0, minimum=0, doc="By how much a child must beat the running one."),
    },
    child_keys=("score",),
)  # fmt: skip
_define(
    "state_machine", Kind.CONTROL, "State machine", "One state at a time",
    "Runs one child, its current state, and moves between them by transitions.",
    args={"resume": ArgSpec("boolean", False, doc="After an interruption, go on in the same state.")},
    own_keys=("transitions",), child_keys=("final",),
)  # fmt: skip
_define(
    "action", Kind.ACTION, "Action", "Run a script",
    "Runs its update script, which returns SUCCESS, FAILURE or RUNNING.",
    own_keys=("update",),
)  # fmt: skip
_define(
    "condition", Kind.CONDITION, "Condition", "Test a condition",
    "Succeeds if its test is true, and fails otherwise.",
    own_keys=("test",),
)  # fmt: skip
_define(
    "wait", Kind.ACTION, "Wait", "Wait {seconds} s",
    "Keeps running for a time, then succeeds.",
    args={"seconds": _seconds("How long to wait.")},
)  # fmt: skip
_define(
    "set", Kind.ACTION, "Set", "Set {key} to {value}",
    "Writes a value to the blackboard, and succeeds.",
    args={
        "key": ArgSpec("key", required=True, doc="The blackboard key to write."),
        "value": ArgSpec("any", doc="The value; empty clears the key."),
    },
)  # fmt: skip
_define(
    "request", Kind.ACTION, "Request", "Request {name}",
    "Asks the game to do something, and succeeds.",
    args={
        "name": ArgSpec("string", required=True, doc="What the game is asked for."),
        "data": ArgSpec("any", doc="Goes to the game with the request."),
    },
)  # fmt: skip
_define(
    "subtree", Kind.ACTION, "Subtree", "Run {tree}",
    "Runs another tree on the same blackboard. Its arguments are that tree's parameters.",
    own_keys=("tree",),
)  # fmt: skip
_define("invert", Kind.DECORATOR, "Invert", "Swap the result", "Turns success into failure, and back.")
_define(
    "force_success", Kind.DECORATOR, "Force success", "Always succeed",
    "Succeeds when its child finishes, whatever the result.",
)  # fmt: skip
_define(
    "force_failure", Kind.DECORATOR, "Force failure", "Always fail",
    "Fails when its child finishes, whatever the result.",
)  # fmt: skip
_define(
    "repeat", Kind.DECORATOR, "Repeat", "Repeat {times} times",
    "Runs its child again after each success, once a tick, and fails when the child fails.",
    args={"times": ArgSpec("integer", 0, minimum=0, doc="Successes needed; 0 repeats for ever.")},
)  # fmt: skip
_define(
    "retry", Kind.DECORATOR, "Retry", "Try {times} times",
    "Runs its child again after each failure, once a tick, and succeeds when the child succeeds.",
    args={"times": ArgSpec("integer", 0, minimum=0, doc="Failures allowed; 0 tries for ever.")},
)  # fmt: skip
_define(
    "timeout", Kind.DECORATOR, "Timeout", "Give up after {seconds} s",
    "Aborts its child and fails once the time is up.",
    args={"seconds": _seconds("How long the child may run.")},
)  # fmt: skip
_define(
    "cooldown", Kind.DECORATOR, "Cooldown", "Cool down for {seconds} s",
    "Fails without running its child until some time has passed since the last use.",
    args={
        "seconds": _seconds("How long it stays closed."),
        "from": _counted_from(),
        "key": ArgSpec("string", doc="An agent's cooldowns with the same key share one deadline."),
    },
)  # fmt: skip
_define(
    "limit", Kind.DECORATOR, "Limit", "At most {times} times",
    "Fails without running its child once it has been used often enough in the agent's life.",
    args={
        "times": ArgSpec("integer", required=True, minimum=1, doc="How many uses are allowed."),
        "from": _counted_from(),
    },
)  # fmt: skip
_define(
    "on_event", Kind.DECORATOR, "On event", "On {event}",
    "Starts its child only in a tick that has the event.",
    args={
        "event": ArgSpec("string", required=True, doc="The event that opens it."),
        "into": ArgSpec("key", doc="A blackboard key that receives the event's data."),
    },
)  # fmt: skip

# Captions for a `times` of 0, which means no end.
ENDLESS_CAPTIONS = {"repeat": "Repeat for ever", "retry": "Try until it works"}


def caption_template(node: Node, node_type: NodeType) -> str:
    """The caption that fits this node, before translation and before its arguments are filled in."""
    if node.type in ENDLESS_CAPTIONS and node.args.get("times", 0) == 0:
        return ENDLESS_CAPTIONS[node.type]
    return node_type.caption or node_type.title or node_type.name


def present_children(node: Node) -> list[Node]:
    return [child for child in node.children if is_present(child)]


def is_present(node: Node) -> bool:
    """False for a disabled node, and for a decorator whose child is absent."""
    while not node.disabled:
        node_type = BUILTIN_TYPES.get(node.type)
        if node_type is None or node_type.kind is not Kind.DECORATOR or len(node.children) != 1:
            return True
        node = node.children[0]
    return False
