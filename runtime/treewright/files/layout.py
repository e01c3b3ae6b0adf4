"""A tree's `layout`. It cannot change what a tree does, so an odd entry is kept and is no error."""

from __future__ import annotations

from collections.abc import Container

from treewright.files.json.fields import LINES, NAMES, WRONG, is_number, lines_to_json
from treewright.model import Frame, Json, Layout

RESERVED_IDS = ("$direction", "$folded", "$frames")


def layout_from_json(data: dict[str, Json]) -> Layout:
    layout = Layout()
    for key, value in data.items():
        if key == "$direction" and value in ("down", "right"):
            layout.direction = value
        elif key == "$folded" and (folded := NAMES.take(value)) is not WRONG:
            layout.folded = set(folded)
        elif key == "$frames" and isinstance(value, list) and all(map(_is_frame, value)):
            layout.frames = [_frame(frame) for frame in value]
        elif key not in RESERVED_IDS and _is_numbers(value, 2):
            layout.positions[key] = (value[0], value[1])
        else:
            layout.extra[key] = value
    return layout


def _is_numbers(value: Json, count: int) -> bool:
    return isinstance(value, list) and len(value) == count and all(map(is_number, value))


def _is_frame(data: Json) -> bool:
    return (
        isinstance(data, dict)
        and {"id", "rect"} <= data.keys() <= {"id", "kind", "text", "rect", "colour", "members"}
        and _is_numbers(data["rect"], 4)
        and LINES.take(data.get("text", "")) is not WRONG
        and NAMES.take(data.get("members", [])) is not WRONG
        and all(isinstance(data.get(key, ""), str) for key in ("id", "kind", "colour"))
    )


def _frame(data: dict[str, Json]) -> Frame:
    text = LINES.take(data.get("text", ""))
    members = tuple(data["members"]) if "members" in data else None
    kind, colour = data.get("kind", "frame"), data.get("colour", "")
    return Frame(data["id"], kind, text, tuple(data["rect"]), colour, members)


def layout_to_json(layout: Layout, ids: Container[str] | None) -> dict[str, Json]:
    """Positions go by id, so that reordering nodes moves no line. Those not in `ids` are left out."""
    data: dict[str, Json] = {}
    if layout.direction != "down":
        data["$direction"] = layout.direction
    if folded := sorted(key for key in layout.folded if ids is None or key in ids):
        data["$folded"] = folded
    if layout.frames:
        data["$frames"] = [_frame_to_json(frame) for frame in layout.frames]
    for key in sorted(layout.positions):
        if ids is None or key in ids:
            data[key] = [_rounded(number) for number in layout.positions[key]]
    return data | {key: value for key, value in layout.extra.items() if key not in data}


def _frame_to_json(frame: Frame) -> dict[str, Json]:
    optional = {
        "kind": "" if frame.kind == "frame" else frame.kind,
        "text": lines_to_json(frame.text),
        "colour": frame.colour,
    }
    rect = [_rounded(number) for number in frame.rect]
    data = {"id": frame.id, **{key: value for key, value in optional.items() if value}, "rect": rect}
    return data if frame.members is None else data | {"members": list(frame.members)}


def _rounded(number: float) -> float:
    rounded = round(float(number), 2)
    return int(rounded) if rounded.is_integer() else rounded
