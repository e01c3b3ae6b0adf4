"""Which nodes belong to which frames, through every edit."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from treewright.model import Frame, Node, all_nodes
from treewright_editor.document.document import Document
from treewright_editor.document.undo.operations import SetLayoutField
from treewright_editor.i18n import tr


def _change(document: Document, members_of: Callable[[Frame, set[str]], Collection[str]]) -> None:
    """A frame that loses its last member goes too."""
    layout, frames = document.tree.layout, []
    for frame in layout.frames:
        held = set(frame.held)
        members = held if frame.kind == "note" else set(members_of(frame, held))
        if members == held:
            frames.append(frame)
        elif members:
            frames.append(replace(frame, members=tuple(sorted(members))))
    if frames != layout.frames:
        document.apply(SetLayoutField(layout, "frames", frames))


def _ids(branches: Iterable[Node]) -> set[str]:
    return {node.id for node in all_nodes(branches)}


def set_members(document: Document, members: Mapping[str, Iterable[str]]) -> None:
    """By frame. A frame that is given none stays, empty."""
    layout = document.tree.layout
    frames = [
        replace(frame, members=tuple(sorted(members[frame.id]))) if frame.id in members else frame
        for frame in layout.frames
    ]
    if frames != layout.frames:
        with document.step(tr("Edit frame")):
            document.apply(SetLayoutField(layout, "frames", frames))


def arrive(document: Document, branches: Sequence[Node]) -> None:
    """For branches that were just added or moved, side by side.

    They join the frames of their parent, and those that hold the siblings on both sides. They leave the
    others, unless they are still beside a fellow member, or the whole frame has come with them.
    """
    if not (branches and document.tree.layout.frames):
        return
    ids, parent = _ids(branches), document.parent(branches[0].id)
    row = ["", *(child.id for child in parent.children), ""] if parent else []
    places = [place for place, key in enumerate(row) if key in ids]
    sides = {row[places[0] - 1], row[places[-1] + 1]} if places else {""}

    def members(_: Frame, held: set[str]) -> set[str]:
        if (parent and parent.id in held) or sides <= held:
            return held | ids
        return held if held <= ids or sides & held else held - ids

    _change(document, members)


def join(document: Document, branches: Sequence[Node], fellows: Iterable[str]) -> None:
    """Puts the branches in each frame that holds all of `fellows`."""
    if document.tree.layout.frames:
        ids, wanted = _ids(branches), set(fellows)
        _change(document, lambda _, held: held | ids if wanted <= held else held)


def leave(document: Document, branches: Sequence[Node]) -> None:
    if document.tree.layout.frames:
        ids = _ids(branches)
        _change(document, lambda _, held: held - ids)
