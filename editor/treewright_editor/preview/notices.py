"""What the preview has to say to the user, and the node that it is about."""

from __future__ import annotations

from dataclasses import dataclass

from treewright.debugging.history import History, Message
from treewright.model import Json
from treewright.phrases import phrase_from_json
from treewright_editor.i18n import tr, translatable

_BREAKS = {
    "enter": translatable("Breakpoint: {agent} entered “{node}”."),
    "success": translatable("Breakpoint: “{node}” succeeded for {agent}."),
    "failure": translatable("Breakpoint: “{node}” failed for {agent}."),
    "abort": translatable("Breakpoint: “{node}” was aborted for {agent}."),
}


@dataclass(frozen=True, slots=True)
class NodeLocation:
    tree: str
    node_id: str = ""
    field: str = ""
    line: int = 0


@dataclass(frozen=True, slots=True)
class RunNotice:
    text: str
    # The theme's name for its colour, which is also its icon's: "error", "warning" or "breakpoint".
    tone: str
    # What it is about, which decides when it goes: "halt", "edit", "command" or "end".
    topic: str
    place: NodeLocation | None = None


def garbled(detail: str) -> RunNotice:
    return RunNotice(tr("Ignored a bad message: {detail}").format(detail=detail), "warning", "command")


def sent_text(message: Message, key: str) -> str:
    """A world's words, in the user's language if it wrote them as a phrase."""
    return tr(phrase_from_json(message["phrase"])) if "phrase" in message else str(message.get(key) or "")


def from_message(message: Message, history: History) -> RunNotice:
    """For a "break", "error", "rejected", "problem" or "ended" message."""
    kind, text = message["type"], str(message.get("message") or "")
    agent = history.agents.get(_integer(message.get("agent")))
    who = agent.name if agent else ""
    if kind == "break":
        chart = history.charts.get(_integer(message.get("revision")))
        index = _integer(message.get("node"))
        label = chart[index].title(tr) if chart and 0 < index <= len(chart) else message.get("id")
        text = tr(_BREAKS.get(str(message.get("on")), _BREAKS["enter"])).format(agent=who, node=label)
        return RunNotice(text, "breakpoint", "halt", _place(message | {"file": message.get("tree")}))
    if kind == "error":
        text = text.partition("\nstack traceback")[0]
        if rule := message.get("rule"):
            text = tr("This should always be true, and now is not: {rule}").format(rule=rule)
        named = not who or text.startswith(f"{who}: ")
        return RunNotice(text if named else f"{who}: {text}", "error", "halt", _place(message))
    problems = message.get("problems")
    first = problems[0] if isinstance(problems, list) and problems and isinstance(problems[0], dict) else {}
    if kind == "rejected":
        error, place = first.get("message") or text, _place(first)
        # A line with no field is a line of a file, such as a node file.
        if place and place.line and not place.field:
            error = f"{place.tree}:{place.line}: {error}"
        text = tr("The old tree runs on, because the edit has an error: {error}").format(error=error)
        return RunNotice(text, "warning", "edit", place)
    if kind == "ended":
        return RunNotice(text, "error", "end", _place(first or message))
    return RunNotice(text, "warning", "command")


def _integer(value: Json) -> int:
    return value if isinstance(value, int) else 0


def _place(source: Message) -> NodeLocation | None:
    if not source.get("file"):
        return None
    node_id = source.get("id") or source.get("node_id") or ""
    return NodeLocation(
        str(source["file"]), str(node_id), str(source.get("field") or ""), _integer(source.get("line"))
    )
