"""Edits to what is only drawn: positions, folds, frames and notes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from treewright.model import Frame, fresh_id
from treewright_editor.document.document import Document
from treewright_editor.document.undo.operations import Point, SetLayoutField, SetPositions, ToggleFolded
from treewright_editor.i18n import tr


def whole_rect(rect: Sequence[float]) -> tuple[float, float, float, float]:
    x, y, width, height = map(round, rect)
    return x, y, width, height


def move(document: Document, positions: Mapping[str, Point | None], merge: Hashable | None = None) -> None:
    """Positions are rounded, to keep files readable. None leaves a node to the automatic layout."""
    saved, nodes = document.tree.layout.positions.get, document.nodes
    places: dict[str, Point | None] = {
        node_id: at and (round(at[0]), round(at[1]))
        for node_id, at in positions.items()
        if at != saved(node_id) and node_id in nodes
    }
    with document.step(tr("Move"), merge):
        document.apply(SetPositions(document, places))


def set_folded(document: Document, ids: Iterable[str], folded: bool) -> None:
    now = document.tree.layout.folded
    toggled = {node_id for node_id in ids if node_id in document and (node_id in now) != folded}
    with document.step(tr("Fold") if folded else tr("Unfold")):
        document.apply(ToggleFolded(document, toggled))


def set_direction(document: Document, direction: str) -> None:
    with document.step(tr("Change direction")):
        document.apply(SetLayoutField(document.tree.layout, "direction", direction))


def add_frame(
    document: Document, kind: str, rect: Sequence[float], text: str = "", members: Iterable[str] = ()
) -> str:
    layout = document.tree.layout
    frame = Frame(fresh_id(document), kind, text, whole_rect(rect))
    frame.members = None if kind == "note" else tuple(sorted(members))
    with document.step(tr("Add note") if kind == "note" else tr("Add frame")):
        document.apply(SetLayoutField(layout, "frames", [*layout.frames, frame]))
        document.select([frame.id])
    return frame.id


def set_frame(document: Document, frame_id: str, merge: Hashable | None = None, **fields: Any) -> None:
    layout = document.tree.layout
    if "rect" in fields:
        fields["rect"] = whole_rect(fields["rect"])
    frames = [replace(frame, **fields) if frame.id == frame_id else frame for frame in layout.frames]
    with document.step(tr("Edit frame"), merge):
        document.apply(SetLayoutField(layout, "frames", frames))


def move_frames(document: Document, rects: Mapping[str, Sequence[float]]) -> None:
    layout = document.tree.layout
    if rects:
        frames = [
            replace(each, rect=whole_rect(rects[each.id])) if each.id in rects else each
            for each in layout.frames
        ]
        with document.step(tr("Edit frame")):
            document.apply(SetLayoutField(layout, "frames", frames))
