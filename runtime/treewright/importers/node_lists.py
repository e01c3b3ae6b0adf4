"""Finds the node declarations in a JSON file, however a fork of an editor has wrapped or grouped them."""

from __future__ import annotations

from treewright.model import Json

_FAMILIES = ("action", "condition", "composite", "decorator")
_DEEPEST = 4


def family_of(word: Json) -> str:
    """ "action" for "Action" or "actions", and so on; "" for any other word."""
    family = word.lower().removesuffix("s") if isinstance(word, str) else ""
    return family if family in _FAMILIES else ""


def find_declarations(data: Json, key: str = "", depth: int = 0) -> list[Json]:
    """The entries of every list of declarations in `data`, and of every object that has them by name.

    Damaged entries beside sound ones are among them, so that they can be reported.
    """
    if depth > _DEEPEST or not isinstance(data, list | dict):
        return []
    pairs = list(data.items()) if isinstance(data, dict) else [("", each) for each in data]
    entries = [_completed(value, name, key) for name, value in pairs]
    is_list_of_them = isinstance(data, list) and any(map(_is_declaration, entries))
    found = []
    for (name, value), entry in zip(pairs, entries, strict=True):
        if _is_declaration(entry):
            found.append(entry)
        else:
            found += find_declarations(value, name, depth + 1) or ([value] if is_list_of_them else [])
    return found


def _completed(value: Json, name: str, group: str) -> Json:
    """With the name and the family that its place implies."""
    if not isinstance(value, dict):
        return value
    implied = {"name": name} if name else {}
    return implied | ({"type": group} if family_of(group) and "category" not in value else {}) | value


def _is_declaration(entry: Json) -> bool:
    return (
        isinstance(entry, dict)
        and isinstance(entry.get("name"), str)
        and bool(family_of(entry.get("type")) or family_of(entry.get("category")))
        # These make it a node of some tree, or a group.
        and not any(isinstance(entry.get(key), list) for key in ("children", "nodes"))
    )
