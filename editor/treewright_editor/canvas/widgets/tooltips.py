"""What the canvas says about the thing under the pointer."""

from __future__ import annotations

from treewright.enums import resolved_type
from treewright_editor.canvas.editing.hits import Hit, Part
from treewright_editor.canvas.layout.faces import node_summary, transition_summary
from treewright_editor.canvas.paint.marks import Marks
from treewright_editor.document import Document
from treewright_editor.i18n import tr, translatable

_LONGEST_LINE = 200
_MOST_LINES = 30
_STATUSES = {
    "running": translatable("Running"),
    "success": translatable("Success"),
    "failure": translatable("Failure"),
    "turned_away": translatable("Turned away"),
    "interrupted": translatable("Interrupted"),
}
_ADVICE = {
    Part.PORT: translatable("Click to add a child, or drag to connect one"),
    Part.FOLD: translatable("Fold or unfold"),
    Part.EXIT: translatable("Drag to another state to add a transition"),
    Part.ANY_STATE: translatable("Drag to a state to add a transition from any state"),
    Part.INITIAL: translatable("Drag to the state that the machine starts in"),
}


def tooltip_for(hit: Hit, document: Document, marks: Marks) -> str:
    """Plain text."""
    card = hit.card
    if hit.part in _ADVICE:
        return tr(_ADVICE[hit.part])
    if card is not None and hit.part is Part.ARROW:
        lines = transition_summary(card.node, card.node.transitions[hit.transition], document.project)
    elif card is not None and hit.part is Part.CARD:
        lines = node_summary(card.node, resolved_type(document.project, card.node.type))
    else:
        frame = document.frame(hit.frame)
        lines = [frame.text] if frame else []
    lines = [line for text in lines for line in text.splitlines()]
    lines = [line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…" for line in lines]
    lines = lines if len(lines) <= _MOST_LINES else [*lines[:_MOST_LINES], "…"]
    if card is not None and hit.part is Part.CARD:
        status = _STATUSES.get(marks.statuses.get(card.id, ""))
        lines += [tr("Detached: saved, but never run")] if document.is_loose(card.id) else []
        lines += filter(None, [status and tr(status), marks.hints.get(card.id)])
        lines += [f"▲ {tr(problem.message)}" for problem in marks.problems.get(card.id, [])[:5]]
    return "\n".join(lines)
