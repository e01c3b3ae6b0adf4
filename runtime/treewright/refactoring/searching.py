"""Text search through all that a project's files hold."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from treewright.model import Lua, Node, Tree
from treewright.nodetypes import show_argument
from treewright.refactoring.rosters import cells_with
from treewright.refactoring.sources import (
    AttributePath,
    Hit,
    Holder,
    Sources,
    scripts,
    strings,
    transition_texts,
)

# What a node is shown as, which no file holds.
Titles = Callable[[Node], Iterable[str]]


def search(sources: Sources, text: str, match_case: bool = False, titles: Titles | None = None) -> list[Hit]:
    """A hit for each line that holds the text, for the node whose id it is, and else for a node's title."""
    if not text:
        return []
    fold = str if match_case else str.casefold
    wanted = fold(text)

    def lines(value: str) -> list[tuple[int, str]]:
        return [(number, line) for number, line in enumerate(value.split("\n"), 1) if wanted in fold(line)]

    hits: list[Hit] = []
    for holder in sources.holders():
        before = len(hits)
        if isinstance(holder.model, Node) and holder.model.id == text:
            hits.append(holder.hit(("id",), text))
        for path, value in _texts(holder):
            hits += [holder.hit(path, value, number) for number, _ in lines(value)]
        if titles and isinstance(holder.model, Node) and len(hits) == before:
            hits += [holder.hit(("type",), title) for title in titles(holder.model) if lines(title)][:1]
    for file, tree in sources.trees.items():
        for frame in tree.layout.frames:
            hits += [Hit(file, frame.id, "", "layout", number, line) for number, line in lines(frame.text)]
    found = set(hits)
    hits = [hit for hit in hits if not _is_inherited(sources, hit, found)]
    hits += cells_with(sources, lambda cell: wanted in fold(cell))
    for file, value in (sources.scenarios | sources.code).items():
        hits += [Hit(file, "", "", "", number, line.strip()) for number, line in lines(value)]
    return hits


def _is_inherited(sources: Sources, hit: Hit, found: set[Hit]) -> bool:
    """What a variant only inherits is listed once, in the base."""
    origin = sources.trees[hit.file].origin if hit.file in sources.trees else None
    if origin is None:
        return False
    change = origin.variant.changes.get(hit.node_id)
    own = (change.keys if change else {}) if hit.node_id else origin.variant.keys
    key, _, rest = hit.field.partition(".")
    if key in own and (not isinstance(own[key], dict) or rest.partition(".")[0] in own[key]):
        return False
    base = sources.base_of(hit.file) or ""
    # The tree's own name and base are never inherited.
    return (hit.node_id, key) not in (("", "name"), ("", "base")) and hit._replace(file=base) in found


def _texts(holder: Holder) -> Iterator[tuple[AttributePath, str]]:
    model = holder.model
    yield ("name",), model.name
    yield ("note",), model.note
    if isinstance(model, Node):
        yield ("type",), model.type
        yield ("tree",), model.tree
        for name, value in model.args.items():
            if not isinstance(value, Lua):
                yield ("args", name), f"{name} = {show_argument(value)}"
        yield from transition_texts(model, "event")
    elif isinstance(model, Tree):
        yield ("base",), model.origin.variant.base if model.origin else ""
        for key, value in model.blackboard.items():
            yield ("blackboard", key), key if value is None else f"{key} = {show_argument(value)}"
        yield from ((("params", name), f"{name} {spec.doc}") for name, spec in model.params.items())
        yield from ((("handlers", event), event) for event in model.handlers)
    else:
        for name, node_type in model.types.items():
            yield ("types", name), name
            yield from (
                (("types", name, key), getattr(node_type, key)) for key in ("title", "caption", "doc")
            )
            yield from ((("types", name, "args", arg), arg) for arg in node_type.args)
        yield from ((("drivers", role), f"{role} = {path}") for role, path in model.drivers.items())
        yield from strings(model.settings, ("settings",), keys=True)
    for path, source, _ in scripts(model):
        yield path, source
