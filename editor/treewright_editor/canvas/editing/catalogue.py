"""What can be added to a tree, and choosing among it by typing."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Any

from treewright.enums import items_of, resolved_type
from treewright.model import TREE_SUFFIX, ArgSpec, Argument, Lua, Node
from treewright.nodes.calls import TIME_STEP, method_of
from treewright.nodetypes import Kind, NodeType, show_argument
from treewright.project import Member, Project
from treewright.worlds.info import declared_owner
from treewright_editor.canvas.layout.faces import type_title, type_titles
from treewright_editor.i18n import tr, translator
from treewright_editor.translations.argument_labels import argument_word
from treewright_editor.widgets.typed_values import (
    Mistyped,
    may_be_share,
    plain_marks,
    read_number,
    read_value,
    starts_as_number,
)

# The units that may follow a number of seconds, in milliseconds.
_TIME_UNITS = (
    dict.fromkeys(("ms", "毫秒"), 1)
    | dict.fromkeys(("s", "sec", "secs", "second", "seconds", "秒"), 1000)
    | dict.fromkeys(("min", "minute", "minutes", "分钟"), 60_000)
)
_AS_SPACES = str.maketrans("_/", "  ")
_MOST_LISTED = 12


class _NoSuchChoiceError(Mistyped):
    """A word is none of an argument's choices."""


@dataclass(frozen=True)
class Entry:
    """A kind of new node, with the fields that it starts with."""

    node_type: NodeType
    title: str
    category: str
    doc: str
    fields: dict[str, Any] = field(default_factory=dict)
    # What was typed after the title, as it is understood.
    detail: str = ""
    # Why it cannot be added as it was typed.
    refusal: str = ""

    def sample(self) -> Node:
        return Node("", self.node_type.name, **self.fields)


def entry_of(node_type: NodeType, tree: str = "") -> Entry:
    if tree:
        doc = tr("Runs {tree} as a subtree.").format(tree=tree)
        return Entry(node_type, tree.removesuffix(TREE_SUFFIX), tr("Trees"), doc, {"tree": tree})
    if node_type.builtin:
        return Entry(node_type, type_title(node_type), tr(node_type.category), tr(node_type.doc))
    words = node_type.translated(tr)
    if method_of(node_type.name):
        asks = node_type.kind is Kind.CONDITION
        category = tr("Ask the owner") if asks else tr("The owner's methods")
        return Entry(node_type, type_title(node_type), category, tr(node_type.doc))
    return Entry(node_type, type_title(node_type), words.category or tr("This project"), words.doc)


def entries(project: Project, trees: Iterable[str] = ()) -> list[Entry]:
    """`trees` are the references by which subtree nodes would name the project's other trees."""
    types = {name: resolved_type(project, name) or each for name, each in project.node_types().items()}
    owner = declared_owner(project)
    offered = {name for name, each in (owner.methods if owner else {}).items() if _is_offered(name, each)}
    # Where a type and a method have one name, the type was made for the purpose, so it comes first.
    return [
        *(entry_of(each) for name, each in types.items() if not method_of(name)),
        *(entry_of(types["subtree"], tree) for tree in trees),
        *(entry_of(each) for name, each in types.items() if method_of(name) in offered),
    ]


def _is_offered(name: str, method: Member) -> bool:
    return method.deprecated is None and not method.is_internal(name)


def _folded(text: str) -> str:
    """An input method may give full-width letters."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_AS_SPACES)


def _names(entry: Entry, query: str) -> list[str]:
    """What an entry is found by: its title in any language, and its type's own name."""
    node_type = entry.node_type
    if method := method_of(node_type.name):
        others = [entry.title.removesuffix("?"), method]
    else:
        others = [] if entry.fields else [node_type.name, *type_titles(node_type, query)]
    return [_folded(name) for name in dict.fromkeys([entry.title, *others])]


def _rank(query: str, names: Sequence[str]) -> int | None:
    """Lower is better."""
    query = _folded(query)
    tests = (
        query in names,
        any(name.startswith(query) for name in names),
        any(f" {query}" in name for name in names),
        any(query == "".join(word[0] for word in name.split()) for name in names),
        len(query) > 2 * query.isascii() and any(query in name for name in names),
    )
    return tests.index(True) if True in tests else None


def matching(query: str, among: Sequence[Entry], with_values: bool = True) -> list[Entry]:
    """Best first. Words after a type's name fill it in, as in "wait 2" or "seq Attack"."""
    words = query.split()
    if not words:
        return list(among)
    # Splitting only so far keeps the spaces inside a script.
    splits = [query.split(maxsplit=count) for count in range(min(len(words) - 1, 4), 0, -1) if with_values]
    readings = [(" ".join(words), ""), *((" ".join(parts[:-1]), parts[-1].strip()) for parts in splits)]
    found: list[tuple[tuple[float, int, int], Entry]] = []
    for place, entry in enumerate(among):
        names = _names(entry, query)
        for reading, (head, rest) in enumerate(
            [*readings, *(_unspaced(query, names) if with_values else ())]
        ):
            if (rank := _rank(head, names)) is not None:
                found.append(((reading, rank, place), _filled(entry, rest) if rest else entry))
                break
        else:
            if all(word in f"{entry.category} {entry.doc}".casefold() for word in map(str.casefold, words)):
                found.append(((math.inf, 0, place), entry))
    return [entry for _, entry in sorted(found, key=lambda pair: pair[0])]


def _unspaced(query: str, names: Sequence[str]) -> list[tuple[str, str]]:
    """Chinese puts no space after a title, as in "等待2秒". Gives the title and the rest, if there is one."""
    query = query.strip()
    titles = [name for name in names if not name[-1:].isascii() and query.casefold().startswith(name)]
    return [(title, query[len(title) :].strip()) for title in sorted(titles, key=len)[-1:]]


def _filled(entry: Entry, rest: str) -> Entry:
    """The words go to the arguments that the caption shows, or to a condition's test, or name the node."""
    node_type = entry.node_type.translated(tr)
    names = [name for name in re.findall(r"\{(\w+)\}", node_type.caption) if name in node_type.args]
    if method_of(node_type.name):
        names = [name for name, spec in node_type.args.items() if spec.default != TIME_STEP]
    fields: dict[str, Any] = {"name": rest}
    if node_type.script_key == "test":
        fields = {"test": rest}
    doc, refusal = entry.doc, ""
    for order in permutations(names[:3]) if names else ():
        given = dict(zip(order, rest.split(maxsplit=len(order) - 1), strict=False))
        try:
            args = {name: _value(name, text, node_type.args[name]) for name, text in given.items()}
        except _NoSuchChoiceError as error:
            refusal = refusal or str(error)
            continue
        except Mistyped as error:
            doc = tr("This only names the node. {cause}").format(cause=error)
            continue
        if None not in args.values():
            for name, value in args.items():
                if (spec := node_type.args[name]).type == "choice" and not isinstance(value, Lua):
                    given[name] = ", ".join(map(show_argument, items_of(spec.shown(value), spec)))
            words = {name: argument_word(name, node_type.args[name], node_type.builtin) for name in given}
            detail = ", ".join(f"{words[name]} {text}" for name, text in given.items())
            return replace(entry, fields=entry.fields | {"args": args}, detail=detail)
    if refusal:
        return replace(entry, detail=f"⚠ {rest}", doc=refusal, refusal=refusal)
    return replace(entry, fields=entry.fields | fields, detail=f"“{rest}”", doc=doc)


def _seconds(text: str) -> int | float | None:
    found = re.fullmatch(r"(.*[0-9]) *(\D+)", plain_marks(text).casefold())
    if not found or found[2] not in _TIME_UNITS or not starts_as_number(text):
        return None
    seconds = round(read_number(found[1]) * _TIME_UNITS[found[2]] / 1000, 12)
    return int(seconds) if seconds.is_integer() else seconds


def _choice(name: str, text: str, spec: ArgSpec) -> Argument:
    """A whole name or value comes before the start of one. A number must be whole: 1 is not 10."""
    spelled = [*spec.names.items(), *((show_argument(each), each) for each in spec.choices)]
    spelled += (
        pair for code in spec.translations for pair in spec.translated(translator(code)).names.items()
    )
    folded = text.casefold()
    fitting = [
        *(each for word, each in spelled if word == text),
        *(each for word, each in spelled if word.casefold() == folded),
        *(
            each
            for word, each in spelled
            if word.casefold().startswith(folded) and not starts_as_number(word)
        ),
    ]
    if fitting:
        return fitting[0]
    listed = [show_argument(spec.shown(each)) for each in spec.choices[:_MOST_LISTED]]
    choices = ", ".join(listed + ["…"] * (len(spec.choices) > _MOST_LISTED))
    message = tr("“{text}” is not one of the choices for {name}: {choices}")
    raise _NoSuchChoiceError(message.format(text=text, name=name, choices=choices))


def _value(name: str, text: str, spec: ArgSpec) -> Argument:
    """None if the text is no value of that type. Raises Mistyped for a bad number or choice."""
    if text.startswith("=") and text[1:].strip():
        return Lua(text[1:].strip())
    if spec.many:
        # Between digits a comma may be a decimal mark.
        words = filter(None, map(str.strip, re.split(r"[;|，]|(?<!\d),|,(?!\d)", text)))
        items = [_value(name, word, replace(spec, many=False)) for word in words]
        return None if any(item is None or isinstance(item, Lua) for item in items) else items
    if spec.type in ("string", "key"):
        return text
    if spec.type == "choice":
        return _choice(name, text, spec)
    if name == "seconds" and (seconds := _seconds(text)) is not None:
        return seconds
    takes_percent = may_be_share(spec.default if spec.maximum is None else spec.maximum)
    if spec.type in ("number", "integer") and starts_as_number(text):
        number = read_number(text, takes_percent)
        if spec.type == "integer" and type(number) is not int:
            raise Mistyped(tr("This needs a whole number."))
        return number
    try:
        value = read_value(text, takes_percent)
    except Mistyped:
        return None
    kinds = {"number": (int, float), "integer": (int,), "boolean": (bool,)}.get(spec.type)
    return value if kinds is None or type(value) in kinds else None
