"""A tree as plain data. An empty script is an absent one."""

from __future__ import annotations

import json
import random
import string
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from treewright.phrases import LANGUAGE_CODE
from treewright.problems import Problem

Json: TypeAlias = Any
ANY_STATE = "*"
# The key in a node's `extra` that holds its transitions while it is in no state machine.
AS_STATE = "x-as-state"
TREE_SUFFIX = ".bt.json"
SCENARIO_SUFFIX = ".scenario.json"
TRIAL_SUFFIX = ".trial.json"


@dataclass(frozen=True, slots=True)
class Lua:
    """An argument that is a Lua expression instead of a JSON value."""

    source: str


Argument: TypeAlias = "Lua | Json"

# Pairs that a file held and the reader could not use (an unknown or repeated key, a wrong kind of
# value). They are errors, and are written back as they were so that a save loses nothing.
Unread: TypeAlias = list[tuple[str, Json]]


@dataclass(frozen=True, slots=True)
class Translation:
    """A type's or an argument's words in one language. Where one is empty, the original stands."""

    title: str = ""
    caption: str = ""
    category: str = ""
    doc: str = ""
    # The words for an argument's choices, by `choice_key`.
    choices: dict[str, str] = field(default_factory=dict)


def choice_key(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@dataclass(slots=True)
class ArgSpec:
    """One declared argument of a node type, or one parameter of a tree."""

    type: str = "any"
    default: Argument = None
    # True when no default is declared. A declared default of null makes the argument optional.
    required: bool = False
    choices: tuple[Json, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    doc: str = ""
    extra: dict[str, Json] = field(default_factory=dict)
    # The enum that gives a choice its values. `enums.resolved` looks them up.
    enum: str = ""
    # The value is a list of that type.
    many: bool = False
    # The values of its enum by the names that people know them by. From `enums.resolved`, and never saved.
    names: dict[str, Json] = field(default_factory=dict)
    # By language code.
    translations: dict[str, Translation] = field(default_factory=dict)

    def translation(self, translate: Callable[[str], str]) -> Translation:
        return self.translations.get(translate(LANGUAGE_CODE)) or Translation()

    def translated(self, translate: Callable[[str], str]) -> ArgSpec:
        """For showing, never for saving. Translated choices become names, before those that they have."""
        if not self.translations:
            return self
        words = self.translation(translate)
        names = {word: each for each in self.choices if (word := words.choices.get(choice_key(each)))}
        return replace(self, doc=words.doc or self.doc, names=names | self.names)

    def shown(self, value: Any) -> Any:
        """The value's name if it has one, else the value; for a list, each item's."""
        if self.many and isinstance(value, list):
            return [self.shown(item) for item in value]
        names = (name for name, each in self.names.items() if each == value and not isinstance(value, bool))
        return next(names, value)

    def named(self, text: str) -> Json:
        """The value with this name, or None. Capitals matter only where they tell two values apart."""
        if text in self.names:
            return self.names[text]
        found = [each for name, each in self.names.items() if name.casefold() == text.casefold()]
        return found[0] if found and all(each == found[0] for each in found) else None


ARG_TYPES = ("number", "integer", "boolean", "string", "choice", "key", "any")


@dataclass(slots=True)
class Transition:
    source: str
    target: str
    event: str = ""
    on: str = ""
    when: str = ""
    action: str = ""
    extra: dict[str, Json] = field(default_factory=dict)
    unread: Unread = field(default_factory=list)


@dataclass(slots=True)
class Node:
    id: str
    type: str
    name: str = ""
    note: str = ""
    disabled: bool = False
    precondition: str = ""
    recheck: bool = True
    on_enter: str = ""
    on_exit: str = ""
    args: dict[str, Argument] = field(default_factory=dict)
    children: list[Node] = field(default_factory=list)
    update: str = ""
    test: str = ""
    tree: str = ""
    transitions: list[Transition] = field(default_factory=list)
    weight: float = 1
    score: str = ""
    final: bool = False
    # Keys that start with "x-".
    extra: dict[str, Json] = field(default_factory=dict)
    unread: Unread = field(default_factory=list)

    @property
    def label(self) -> str:
        """What messages call this node."""
        return self.name or self.type

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first, in run order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.children:
                pending += node.children[::-1]


@dataclass(slots=True)
class Frame:
    """A titled group of nodes, or a sticky note.

    A frame is drawn around its members. Its `rect` is room that it was given by hand, and may have no size.
    """

    id: str
    kind: str = "frame"
    text: str = ""
    rect: tuple[float, float, float, float] = (0, 0, 240, 120)
    colour: str = ""
    # None for a note, and for a frame whose file gives only its rectangle.
    members: tuple[str, ...] | None = None
    # The cards in that rectangle, once a canvas has measured them. They are not saved.
    enclosed: tuple[str, ...] | None = field(default=None, compare=False, repr=False)

    @property
    def held(self) -> tuple[str, ...]:
        return (self.enclosed or ()) if self.members is None else self.members


@dataclass(slots=True)
class Layout:
    """All that is only drawn. A position is the centre of a card; a node may have none."""

    positions: dict[str, tuple[float, float]] = field(default_factory=dict)
    folded: set[str] = field(default_factory=set)
    frames: list[Frame] = field(default_factory=list)
    direction: str = "down"
    extra: dict[str, Json] = field(default_factory=dict)


@dataclass(slots=True)
class Tree:
    root: Node | None = None
    name: str = ""
    note: str = ""
    blackboard: dict[str, Json] = field(default_factory=dict)
    params: dict[str, ArgSpec] = field(default_factory=dict)
    handlers: dict[str, str] = field(default_factory=dict)
    loose: list[Node] = field(default_factory=list)
    conflicts: list[Json] = field(default_factory=list)
    layout: Layout = field(default_factory=Layout)
    extra: dict[str, Json] = field(default_factory=dict)
    unread: Unread = field(default_factory=list)
    # Set if the tree was resolved from a variant, and then it is saved as one.
    origin: Origin | None = field(default=None, compare=False, repr=False)
    # Lua expressions that must be true after every tick.
    always: list[str] = field(default_factory=list)
    # Why each of these findings of `explore` is no fault, by the finding's key.
    dismissed: dict[str, str] = field(default_factory=dict)

    def walk(self) -> Iterator[Node]:
        """Every node, those of detached branches last."""
        for top in [self.root, *self.loose]:
            if top is not None:
                yield from top.walk()


# The parents, in a variant, of the root and of the detached branches.
ROOT = "$root"
LOOSE = "$loose"


@dataclass(frozen=True, slots=True)
class ChildPosition:
    parent: str
    # The id of the next sibling; with none, the node comes last.
    before: str = ""
    extra: dict[str, Json] = field(default_factory=dict)


@dataclass(slots=True)
class NodeChange:
    """What a variant does to one of its base's nodes. To replace it and move it inside is to wrap it."""

    # As they are saved. None removes the base's key, and `args` merge by name.
    keys: dict[str, Json] = field(default_factory=dict)
    remove: bool = False
    replace: Node | None = None
    move: ChildPosition | None = None


@dataclass(slots=True)
class Addition:
    place: ChildPosition
    node: Node


@dataclass(slots=True)
class Variant:
    """A tree as its differences from another."""

    base: str
    name: str = ""
    # The tree's own keys that differ, and those of its layout, as they are saved.
    keys: dict[str, Json] = field(default_factory=dict)
    layout: dict[str, Json] = field(default_factory=dict)
    changes: dict[str, NodeChange] = field(default_factory=dict)
    added: list[Addition] = field(default_factory=list)
    conflicts: list[Json] = field(default_factory=list)
    unread: Unread = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Origin:
    """What a tree was resolved from. Nobody changes these."""

    variant: Variant
    base: Tree
    # The variant's own errors, with no file, and the fields of those that are about a node that is gone.
    problems: tuple[Problem, ...] = ()
    unsettled: tuple[str, ...] = ()


def all_nodes(branches: Iterable[Node]) -> list[Node]:
    """These nodes and all below them, level by level."""
    nodes = list(branches)
    for node in nodes:
        nodes += node.children
    return nodes


_ID_LENGTH = 6
# Its own generator, so that no program's `random.seed` makes two people's ids alike.
_ID_CHANCE = random.Random()


def fresh_id(taken: Container[str] = ()) -> str:
    """A random id, long enough that two people's edits to one tree will not collide."""
    return fresh_ids(1, taken)[0]


def fresh_ids(count: int, taken: Container[str] = ()) -> list[str]:
    """All different: a letter, then letters and digits."""
    ids: dict[str, None] = {}
    while len(ids) < count:
        rest = _ID_CHANCE.choices(string.ascii_lowercase + string.digits, k=_ID_LENGTH - 1)
        if (candidate := _ID_CHANCE.choice(string.ascii_lowercase) + "".join(rest)) not in taken:
            ids[candidate] = None
    return list(ids)
