"""Tells a run in plain words: "`seen`, then `lost` during Wind up, then 20 s"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from treewright.engine.agent import LoadedNode
from treewright.engine.bounded_json import show
from treewright.exploring.runs import Change, Step, Trace
from treewright.model import Json
from treewright.phrases import Phrase, joined, translatable
from treewright.scenarios.model import DEFAULT_DT, METHOD

_LONGEST_VALUE = 60
_HOLDERS = {"owner": "self", "blackboard": "bb"}
_RESULTS = {
    "success": translatable("{name} succeeds"),
    "failure": translatable("{name} fails"),
    "running": translatable("{name} keeps running"),
    "own": translatable("{name} runs its own code"),
}


def story(trace: Trace, nodes: Sequence[LoadedNode], long_ticks: bool = False) -> str:
    """`long_ticks` says that the jumps in time matter as single ticks, and not only for their length."""
    first, *others = [*_moments(trace, nodes, long_ticks)] or [Phrase("at the start")]
    for moment in others:
        first = Phrase("{first}, then {second}", first=first, second=moment)
    if not trace.run.params:
        return first
    params = joined(", ", (f"`{name}` = {_value(it)}" for name, it in trace.run.params.items()))
    return Phrase("with {params}: {steps}", params=params, steps=first)


def _moments(trace: Trace, nodes: Sequence[LoadedNode], long_ticks: bool) -> Iterator[str]:
    # The seconds since the last change, and the node that the tree was in after it.
    waited, during, has_changed = 0.0, "", False
    # The trace lacks a step that never ended.
    ends = (courses[-1].live for _, courses in trace.by_step())
    for number, step in enumerate(trace.run.steps):
        is_jump = step.dt > DEFAULT_DT
        if is_jump and long_ticks:
            yield from _wait(waited)
            yield _long_ticks(step)
            waited = 0
        elif step.changes:
            # The clock moves before the tree sees the changes.
            yield from _wait(waited + is_jump * step.dt)
            told = _changes(step.changes)
            yield Phrase("{changes} during {node}", changes=told, node=during) if during else told
            waited = (step.ticks - 1) * step.dt
        else:
            is_start = number == 0 and not is_jump
            waited += (step.ticks - is_start) * step.dt
        # What the tree does when left alone is no news, and nor is its root.
        has_changed |= bool(step.changes)
        live = next(ends, ())
        during = nodes[live[-1] - 1].name if has_changed and len(live) > 1 else ""
    yield from _wait(waited)


def _long_ticks(step: Step) -> str:
    ticks = (
        Phrase("one tick of {seconds} s", seconds=_value(step.dt))
        if step.ticks == 1
        else Phrase("{count} ticks of {seconds} s", count=step.ticks, seconds=_value(step.dt))
    )
    return (
        Phrase("{changes} in {ticks}", changes=_changes(step.changes), ticks=ticks) if step.changes else ticks
    )


def _wait(seconds: float) -> Iterator[str]:
    if seconds:
        yield Phrase("{seconds} s", seconds=_value(round(seconds, 6)))


def _changes(changes: Sequence[Change]) -> str:
    *others, last = map(_change, changes)
    return Phrase("{first} and {second}", first=joined(", ", others), second=last) if others else last


def _change(change: Change) -> str:
    part, key, value = change
    if part in _HOLDERS:
        return f"`{_HOLDERS[part]}.{key}` = {_value(value)}"
    if part == "events":
        return f"`{key}`" if value is None else Phrase("`{event}` with {data}", event=key, data=_value(value))
    if isinstance(value, dict) and "after_seconds" in value:
        result = _change(change._replace(value=value["result"]))
        return Phrase("{result} after {seconds} s", result=result, seconds=_value(value["after_seconds"]))
    if key.startswith(METHOD):
        holder, _, name = f"self.{key.removeprefix(METHOD)}".rpartition(".")
        return Phrase("`{call}` gives {value}", call=f"{holder}:{name}()", value=_value(value))
    return Phrase(_RESULTS[value], name=f"`{key}`")


def _value(value: Json) -> str:
    if value is None:
        return "nil"
    if value == {}:
        return Phrase("an object")
    text = show(int(value) if isinstance(value, float) and value.is_integer() else value)
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"
