"""behaviac's JSON export, turned into the exported XML that it mirrors."""

from __future__ import annotations

from collections.abc import Iterator

from treewright.importers.draft import require_level
from treewright.importers.values import as_list, as_name, as_object, as_text
from treewright.importers.xml_reader import Element
from treewright.model import Json


def is_json_form(data: Json) -> bool:
    behavior = data.get("behavior") if isinstance(data, dict) else None
    if not isinstance(behavior, dict):
        return False
    return "agenttype" in behavior or (isinstance(node := behavior.get("node"), dict) and "class" in node)


def read_json_form(data: Json) -> Element:
    return _element("behavior", as_object(data, "")["behavior"], "behavior", 0)


def _element(tag: str, value: Json, place: str, level: int) -> Element:
    require_level(level)
    data = as_object(value, place)
    if tag == "node":
        as_name(data.get("class"), f"{place}.class")
    element = Element(tag, {key: as_text(it) for key, it in data.items() if not isinstance(it, dict | list)})
    for key, inner in (("properties", "property"), ("pars", "par"), ("attachments", "attachment")):
        for each, where in _entries(data, key, place):
            element.children.append(_element(inner, each, where, level + (inner == "attachment")))
    element.children += _below(data, place, level)
    for each, where in _entries(data, "children", place):
        # A disabled child leaves an empty entry.
        entry = as_object(each, where)
        element.children += _below({"node": entry} if "class" in entry else entry, where, level)
    return element


def _below(data: dict[str, Json], place: str, level: int) -> Iterator[Element]:
    for tag, deeper in (("custom", level), ("node", level + 1)):
        for each, where in _entries(data, tag, place):
            yield _element(tag, each, where, deeper)


def _entries(data: dict[str, Json], key: str, place: str) -> list[tuple[Json, str]]:
    """Each with its place. A lone entry may stand without its list."""
    value, place = data.get(key), f"{place}.{key}"
    if value and isinstance(value, dict):
        return [(value, place)]
    return [(each, f"{place}[{index}]") for index, each in enumerate(as_list(value, place))]
