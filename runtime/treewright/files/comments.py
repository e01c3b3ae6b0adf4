"""JSON has no comments to save, so each goes into the note or the doc of what it stood beside."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from treewright.files.json.fields import LINES, WRONG
from treewright.files.json.reader import Comment, PathPart
from treewright.model import ARG_TYPES, Json

# For each kind of object: its key for prose, and the kinds that it holds. "*" is any name or index.
_KINDS: Mapping[str, tuple[str, Mapping[str, str]]] = {
    "tree": ("", {"root": "node", "loose": "nodes", "params": "declarations"}),
    "variant": ("", {"changes": "changes", "added": "additions", "params": "declarations"}),
    "changes": ("", {"*": "change"}),
    "change": ("note", {"replace": "node"}),
    "additions": ("", {"*": "addition"}),
    "addition": ("", {"node": "node"}),
    "nodes": ("", {"*": "node"}),
    "node": ("note", {"children": "nodes"}),
    "project": ("", {"types": "types", "owner": "owner", "events": "events"}),
    "types": ("", {"*": "type"}),
    "type": ("doc", {"args": "declarations"}),
    "owner": ("", {"fields": "declarations", "methods": "declarations"}),
    "declarations": ("", {"*": "declaration"}),
    "declaration": ("doc", {}),
    "events": ("", {"*": "event"}),
    "event": ("", {}),
    "trial": ("", {}),
}
_HEADING_KEYS = ("format", "name", "note", "root", "base", "$schema")


def place_comments(data: Json, kind: str, comments: Iterable[Comment]) -> list[str]:
    """Writes them into a "tree", a "variant", a "project" or a "trial". Returns those for its own note."""
    left = []
    gathered: dict[tuple[int, PathPart], tuple[Json, PathPart, list[str]]] = {}
    for text, path in comments:
        holder, key, depth = _nearest_prose(data, kind, path)
        rest = path[depth:]
        # Beside one of its own keys, a comment is about the object itself.
        is_own = not rest or (len(rest) == 1 and (holder is not None or rest[0] in _HEADING_KEYS))
        line = text if is_own else f"{_subject(holder or data, rest)}: {text}"
        if holder is None:
            left.append(line)
        else:
            gathered.setdefault((id(holder), key), (holder, key, []))[2].append(line)
    for holder, key, lines in gathered.values():
        holder[key] = "\n".join(filter(None, [LINES.take(holder.get(key) or ""), *lines]))
    return left


def _nearest_prose(data: Json, kind: str, path: tuple[PathPart, ...]) -> tuple[Json, PathPart, int]:
    """The innermost object on the path that has room for prose, the key for it, and the steps to it."""
    found: tuple[Json, PathPart, int] = (None, "", 0)
    for depth, step in enumerate(path, 1):
        inner = _KINDS[kind][1]
        kind = inner.get(str(step)) or inner.get("*", "")
        if not kind or str(step).startswith("x-"):
            break
        parent, data = data, _at(data, step)
        if kind == "declaration" and isinstance(step, str) and data in ARG_TYPES:
            data = parent[step] = {"type": data}
        if kind == "event" and isinstance(step, str) and LINES.take(data) is not WRONG:
            return parent, step, depth
        if (key := _KINDS[kind][0]) and isinstance(data, dict) and _has_room(data.get(key)):
            found = (data, key, depth)
    return found


def _has_room(prose: Json) -> bool:
    return prose is None or LINES.take(prose) is not WRONG


def _at(data: Json, step: PathPart) -> Json:
    """None where the path leads through the second of a repeated key."""
    if isinstance(data, list):
        return data[step] if isinstance(step, int) and step < len(data) else None
    return data.get(step) if isinstance(data, dict) else None


def _subject(data: Json, path: tuple[PathPart, ...]) -> str:
    """What a comment was about, where that has no prose of its own."""
    if path[0] == "transitions" and len(path) > 1:
        transition = _at(_at(data, path[0]), path[1])
        states = data.get("children") if isinstance(data.get("children"), list) else []
        names = {str(_at(state, "id")): _at(state, "name") for state in states}
        ends = [str(_at(transition, end) or "?") for end in ("from", "to")]
        return " → ".join(str(names.get(end) or end) for end in ends)
    words = []
    for step in path:
        data = _at(data, step)
        is_name = isinstance(step, int) and isinstance(data, str) and data.isidentifier()
        words.append(data if is_name else str(step + 1) if isinstance(step, int) else step)
    return ".".join(words)
