"""behavior3's built-in nodes."""

from __future__ import annotations

from treewright.importers.draft import Draft
from treewright.importers.wording import Look
from treewright.model import Argument, Node

_SAME: dict[str, tuple[str, dict[str, Argument]]] = {
    "Sequence": ("sequence", {"reactive": True}),
    "Priority": ("selector", {}),
    "MemSequence": ("sequence", {}),
    "MemPriority": ("selector", {"reactive": False}),
    "Inverter": ("invert", {}),
}
_CONSTANTS = {"Succeeder": "success", "Failer": "failure", "Runner": "running", "Error": "failure"}
_LOOPS = {"Repeater": None, "RepeatUntilFailure": "failure", "RepeatUntilSuccess": "success"}
BUILT_IN = {*_SAME, *_CONSTANTS, *_LOOPS, "Limiter", "MaxTime", "Wait"}
_TIMES = {"Wait": "milliseconds", "MaxTime": "maxTime"}


def is_redefined(node: Node, name: str, given: dict[str, Argument]) -> bool:
    """Games replace built-ins without declaring it. Children under a leaf show it, or other settings."""
    if node.children and name in (*_CONSTANTS, "Wait"):
        return True
    return name in _TIMES and not given.get(_TIMES[name]) and bool(given.keys() - {_TIMES[name]})


def convert_built_in(draft: Draft, node: Node, name: str, given: dict[str, Argument]) -> None:
    given = dict(given)
    if name in _SAME:
        draft.become(node, _SAME[name][0], **_SAME[name][1])
    elif name in _CONSTANTS:
        draft.constant(node, _CONSTANTS[name])
        if name == "Error":
            draft.note(node, Look.ERROR_STATUS)
    elif name in _LOOPS:
        times = draft.count(node, "maxLoop", given.pop("maxLoop", None))
        draft.become(node, "behavior3_repeat", times=times, until=_LOOPS[name])
        if times == 0:
            draft.note(node, Look.NO_PASSES)
    elif name == "Limiter":
        times = draft.count(node, "maxLoop", given.pop("maxLoop", None), 1)
        draft.become(node, "behavior3_limiter", times=times, memory=draft.memory(node))
        draft.note(node, Look.LIMITER)
    elif name == "MaxTime":
        seconds = draft.seconds(node, "maxTime", given.pop("maxTime", None), 1000)
        draft.become(node, "behavior3_max_time", seconds=seconds)
        draft.note(node, Look.MAX_TIME)
    else:
        seconds = draft.seconds(node, "milliseconds", given.pop("milliseconds", None), 1000)
        draft.become(node, "wait", seconds=seconds)
    draft.unused(node, given)
