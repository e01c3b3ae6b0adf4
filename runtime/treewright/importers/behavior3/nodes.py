"""behavior3's built-in nodes."""

from __future__ import annotations

import math

from treewright.importers.draft import Draft
from treewright.importers.wording import Look
from treewright.model import Argument, Lua, Node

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
        # The number 0 is no count at all there, though the text "0" is one.
        times = draft.count(node, "maxLoop", given.pop("maxLoop", None) or None)
        draft.become(node, "behavior3_loop", times=times, until=_LOOPS[name])
        if times == 0 and _LOOPS[name]:
            draft.note(node, Look.ERROR_STATUS)
    elif name == "Limiter":
        _convert_limiter(draft, node, given.pop("maxLoop", None))
    elif name == "MaxTime":
        seconds = _seconds(draft, node, "maxTime", given.pop("maxTime", None), 0)
        draft.become(node, "behavior3_time_limit", seconds=-1 if seconds is None else seconds)
        draft.note(node, Look.MAX_TIME)
    else:
        # It ends only past its time, on a clock of whole milliseconds.
        seconds = _seconds(draft, node, "milliseconds", given.pop("milliseconds", None), 1)
        draft.become(node, "wait", seconds=seconds or 0)
    draft.unused(node, given)


def _convert_limiter(draft: Draft, node: Node, given: Argument) -> None:
    limit = draft.number(node, "maxLoop", given, 1)
    assert not isinstance(limit, Lua)
    times = draft.count(node, "maxLoop", min(max(limit, 0), 2**31 - 1))
    # The count starts again at each entry there, so only a limit that allows nothing has an effect.
    draft.become(node, "behavior3_limit", times=times, enforced=not times or None, memory=draft.memory(node))
    if times:
        draft.note(node, Look.LIMITER)


def _seconds(draft: Draft, node: Node, setting: str, given: Argument, extra: int) -> float | Lua | None:
    """`extra` milliseconds are added. None for a negative time, which is past from the start."""
    milliseconds = draft.number(node, setting, given, 0)
    assert not isinstance(milliseconds, Lua)
    if milliseconds < 0:
        return None
    if math.isfinite(milliseconds):
        milliseconds = math.floor(milliseconds) + extra
    return draft.seconds(node, setting, milliseconds, 1000)
