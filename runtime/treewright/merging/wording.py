"""Differences and conflicts in words. The editor hands `Words` its `i18n.tr`, and so says the same."""

from __future__ import annotations

import difflib
import json
from collections.abc import Callable, Mapping

from treewright.merging.conflicts import Conflict, Side
from treewright.merging.differences import Difference, NodePosition
from treewright.merging.flat import Top
from treewright.merging.values import ABSENT, Field, as_lines
from treewright.model import Json

_LONGEST_VALUE = 60


def value_lines(field: Field, value: Json) -> list[str]:
    """A script as its lines, and any other value as JSON."""
    if (lines := as_lines(field, value)) is not None or value is ABSENT:
        return lines or []
    text = json.dumps(value, ensure_ascii=False)
    if len(text) <= _LONGEST_VALUE:
        return [text]
    if isinstance(value, list):
        return [json.dumps(item, ensure_ascii=False) for item in value]
    return json.dumps(value, ensure_ascii=False, indent=2).split("\n")


def is_long(difference: Difference) -> bool:
    """Whether it is a change whose values do not fit in a sentence."""
    values = (difference.before, difference.after) if difference.kind == "changed" else ()
    both = (value_lines(difference.field, value) for value in values)
    return any(len(lines) > 1 or len("".join(lines)) > _LONGEST_VALUE for lines in both)


def changed_lines(difference: Difference) -> list[str]:
    """A changed value as lines that start with "-", "+" or " "."""
    old, new = (value_lines(difference.field, value) for value in (difference.before, difference.after))
    lines = list(difflib.unified_diff(old, new, n=2, lineterm=""))[3:]
    return ["  …" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in lines]


def _in_a_sentence(field: Field, value: Json) -> str:
    text = "".join(value_lines(field, value))
    return text if as_lines(field, value) is None else f"`{text}`"


class Words:
    def __init__(self, labels: Mapping[str, str] | None = None, tr: Callable[[str], str] = str) -> None:
        """`labels` has what to call each node that a conflict names."""
        self._labels = labels or {}
        self._tr = tr

    def difference(self, difference: Difference) -> str:
        """What happened to the node, without its name."""
        tr, before, after = self._tr, difference.before, difference.after
        if difference.kind == "changed":
            return self._change(difference)
        if difference.kind == "moved":
            if before.parent_id and before.parent_id == after.parent_id:
                text = tr("moved from place {old} to place {new} under {parent}")
                return text.format(old=before.number, new=after.number, parent=after.parent_label)
            return tr("moved: was {old}, is now {new}").format(
                old=self._place(before), new=self._place(after)
            )
        if difference.kind == "added":
            text = tr("added as {place}").format(place=self._place(after))
        else:
            text = tr("removed: was {place}").format(place=self._place(before))
        if not difference.below:
            return text
        more = tr("{what}, with 1 node below it") if len(difference.below) == 1 else ""
        return (more or tr("{what}, with {count} nodes below it")).format(
            what=text, count=len(difference.below)
        )

    def _place(self, place: NodePosition) -> str:
        tr = self._tr
        if place.top:
            return tr("the root") if place.top is Top.ROOT else tr("a loose node")
        return tr("child {number} of {parent}").format(number=place.number, parent=place.parent_label)

    def _change(self, difference: Difference) -> str:
        tr, before, after = self._tr, difference.before, difference.after
        if is_long(difference):
            texts = tr("{field} added"), tr("{field} removed"), tr("{field} changed")
        else:
            texts = (
                tr("{field} set to {new}"),
                tr("{field} removed: was {old}"),
                tr("{field} changed from {old} to {new}"),
            )
        old, new = _in_a_sentence(difference.field, before), _in_a_sentence(difference.field, after)
        text = texts[0 if before is ABSENT else 1 if after is ABSENT else 2]
        return text.format(field=".".join(difference.field), old=old, new=new)

    def conflict(self, conflict: Conflict) -> str:
        """What the two sides disagree on, without the node's name."""
        tr = self._tr
        match conflict.kind:
            case "field":
                return tr("{field} differs between the sides").format(field=".".join(conflict.field))
            case "move":
                return tr("each side put it elsewhere")
            case "order":
                return tr("each side reordered its children")
            case "child" if conflict.node_id:
                return tr("each side gave it a different child")
            case "child":
                return tr("each side has a different root")
            case "removal" if conflict.ours is ABSENT:
                return tr("they removed it, we edited it")
            case "removal":
                return tr("we removed it, they edited it")
        return tr("this entry of the conflicts cannot be read")

    def side(self, conflict: Conflict, side: Side) -> list[str]:
        """The lines that show what taking this side gives."""
        tr, value = self._tr, conflict.value(side)
        match conflict.kind:
            case "field":
                return [tr("(not set)")] if value is ABSENT else value_lines(conflict.field, value)
            case "move" if "top" in value:
                return [self._place(NodePosition(Top(value["top"])))]
            case "move":
                return [self._place(NodePosition(None, "", self._label(value["parent"]), value["index"] + 1))]
            case "order":
                return [f"{number}. {self._label(child)}" for number, child in enumerate(value, 1)]
            case "child":
                return [self._label(value), tr("(the other one is left loose)")]
            case "removal" if value is ABSENT:
                return [tr("Keep the branch.")]
            case "removal":
                return [tr("Remove:"), *(f"  {self._label(node_id)}" for node_id in value["remove"])]
        return []

    def _label(self, node_id: str) -> str:
        return self._labels.get(node_id, node_id)
