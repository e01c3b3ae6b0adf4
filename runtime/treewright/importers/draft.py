"""A tree while it is converted, with what can be settled only once all the others are known."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from treewright import limits
from treewright.files.json.reader import TOO_DEEP, TOO_MANY, containers
from treewright.importers.editor_only import is_editor_setting, without_editor_settings
from treewright.importers.values import as_number, as_text, is_plain, show_settings, whole
from treewright.importers.wording import Look
from treewright.lua.literals import lua_string, lua_value
from treewright.model import Argument, Json, Lua, Node, Tree
from treewright.nodetypes import Kind, NodeType
from treewright.phrases import Phrase
from treewright.problems import TreeError

# Marks a blackboard key in a script until its final name is known. `lua_string` escapes both ends,
# so the user's text cannot look like one.
MARK = re.compile("\ue000([0-9]+)\ue001")


class Slot(NamedTuple):
    name: str
    # Whether the script wants the key's name, and not its value.
    is_key: bool
    # A private key belongs to one use of the tree, and no caller can share it.
    is_private: bool


@dataclass(slots=True)
class Use:
    """A node of a type that the game binds."""

    node: Node
    name: str
    declaration: NodeType | None = None
    kind: Kind = Kind.ACTION
    # Whether the format writes numbers and booleans as text.
    is_textual: bool = False


@dataclass(slots=True)
class Call:
    """A subtree node. Where the subtree has its own blackboard, this says how the two are joined."""

    node: Node
    name: str
    target: Draft | None
    shares: Callable[[str], bool] = lambda _key: True
    # By the subtree's key: the caller's key, a first value, and Lua that is assigned at each entry.
    remapped: dict[str, str] = field(default_factory=dict)
    initial: dict[str, Json] = field(default_factory=dict)
    assigned: dict[str, str] = field(default_factory=dict)


class Draft:
    def __init__(self, source: Path, title: str, translate: Callable[[str], str]) -> None:
        self.source = source
        # The file's name. Empty for a source's only tree, which is named after the source.
        self.title = title
        self.key = ""
        self.is_requested = False
        self.tree = Tree()
        self.notes: list[tuple[Node | None, Look, str]] = []
        self.uses: list[Use] = []
        self.calls: list[Call] = []
        self.slots: dict[Slot, int] = {}
        # The blackboard's keys, with their first values.
        self.variables: dict[str, Json] = {}
        # The keys that stand for the game's constants, which every tree sees.
        self.constants: set[str] = set()
        # What each node's type was called in the source.
        self.origins: dict[str, str] = {}
        # What can be done only once the trees that it calls are converted.
        self.once_built: list[Callable[[], None]] = []
        # What its callers need to know of it, in its importer's own words.
        self.traits: set[str] = set()
        self._translate = translate
        self._ids: dict[str, int] = {}

    def node(self, wanted_id: str, type: str = "", origin: str = "", **fields: Any) -> Node:
        if len(self._ids) >= limits.NODES:
            raise TreeError(TOO_MANY)
        unique = stem = re.sub(r"[^\w-]", "", wanted_id, flags=re.ASCII)[:40] or "n"
        while unique in self._ids:
            self._ids[stem] += 1
            unique = f"{stem}_{self._ids[stem]}"
        self._ids[unique] = 1
        self.origins[unique] = origin or type
        return Node(unique, type, **fields)

    def wrap(self, child: Node, type: str, name: str = "", **args: Argument) -> Node:
        """A new parent, which takes the child's place."""
        parent = self.node(f"{child.id}_up", type, name=name, args=args, children=[child])
        parent.disabled, child.disabled = child.disabled, False
        return parent

    def become(self, node: Node, type: str, /, **args: Argument) -> Node:
        node.type = type
        node.args = {name: value for name, value in args.items() if value is not None}
        return node

    def action(self, node: Node, script: str, name: str = "") -> Node:
        node.type, node.args, node.update = "action", {}, script
        node.name = node.name or name or self.origins[node.id]
        return node

    def constant(self, node: Node, status: str) -> Node:
        return self.action(node, f"return {status.upper()}")

    def condition(self, node: Node, test: str, name: str = "") -> Node:
        node.type, node.args, node.test = "condition", {}, test
        node.name = node.name or name or self.origins[node.id]
        return node

    def bind(self, node: Node, name: str, args: Mapping[str, Argument], **rest: Any) -> Node:
        """Makes the node one of a type for the game to bind."""
        use = Use(node, name, **rest)
        declared = use.declaration.args if use.declaration else {}
        kept = {key: value for key, value in args.items() if key in declared or not is_editor_setting(key)}
        node.type, node.args = "", {key: self.argument(node, key, value) for key, value in kept.items()}
        self.uses.append(use)
        return node

    def call(self, node: Node, name: str, target: Draft | None, **rest: Any) -> Node:
        node.type = "subtree"
        self.calls.append(Call(node, name, target, **rest))
        return node

    def note(self, node: Node | None, look: Look, /, **values: object) -> None:
        """Says, in the report and on the node or else the tree, what needs a look."""
        text = Phrase(self._translate(look), **values)
        owner = node or self.tree
        line = self._translate(Look.PREFIX).format(text=text)
        if line not in owner.note:
            self.notes.append((node, look, text))
            owner.note = f"{owner.note}\n{line}".lstrip("\n")

    def unused(self, node: Node | None, settings: Mapping[str, Argument]) -> None:
        settings = without_editor_settings(settings)
        if given := {name: value for name, value in settings.items() if value not in (None, "", [], {})}:
            self.note(node, Look.UNUSED, settings=show_settings(given))

    def untranslated(self, node: Node, source: str, reason: object) -> str:
        self.note(node, Look.UNTRANSLATED, source=source, reason=reason)
        return f"imported.untranslated({lua_string(source[:500])})"

    def value_of(self, key: str) -> str:
        """Lua that reads or writes a key of the source's blackboard."""
        self.variables.setdefault(key, None)
        return self._mark(Slot(key, False, False))

    def key_of(self, key: str) -> Lua:
        self.variables.setdefault(key, None)
        return Lua(self._mark(Slot(key, True, False)))

    def memory(self, node: Node, purpose: str = "") -> Lua:
        """A key for what a node remembers from one entry to the next."""
        return Lua(self._mark(Slot(node.id + purpose, True, True)))

    def remembers(self, node: Node, purpose: str = "") -> bool:
        return Slot(node.id + purpose, True, True) in self.slots

    def _mark(self, slot: Slot) -> str:
        return f"\ue000{self.slots.setdefault(slot, len(self.slots))}\ue001"

    def argument(self, node: Node, name: str, value: Argument) -> Argument:
        if isinstance(value, Lua) or is_plain(value):
            return value
        is_shallow = all(level < 20 for _, level in containers(value))
        self.note(node, Look.ODD_VALUE if is_shallow else Look.AS_TEXT, setting=name)
        return Lua(lua_value(value)) if is_shallow else as_text(value)

    def data(self, name: str, value: Json) -> Json:
        """A default, which cannot be Lua."""
        if is_plain(value):
            return value
        self.note(None, Look.AS_TEXT, setting=name)
        return as_text(value)

    def number(self, node: Node, setting: str, value: Argument, default: float) -> float | Lua:
        """A setting that should be a number. It may be infinite."""
        if isinstance(value, Lua):
            return value
        number = as_number(value)
        if number is None and value not in (None, ""):
            self.note(node, Look.BAD_SETTING, setting=setting, value=as_text(value), instead=default)
        return default if number is None else number

    def count(self, node: Node, setting: str, value: Argument, default: int = -1) -> int | Lua:
        """A number of passes, where -1 is for ever."""
        number = self.number(node, setting, value, default)
        if isinstance(number, Lua):
            return number
        return math.ceil(number) if 0 <= number < 2**53 else -1

    def seconds(self, node: Node, setting: str, value: Argument, per_second: float) -> float | Lua:
        number = self.number(node, setting, value, 0)
        if isinstance(number, Lua):
            return number if per_second == 1 else Lua(f"{number.source} / {whole(per_second)}")
        if number < 0:
            self.note(node, Look.BAD_SETTING, setting=setting, value=number, instead=0)
            return 0
        return whole(seconds) if math.isfinite(seconds := number / per_second) else Lua("math.huge")


def require_level(level: int) -> None:
    if level > limits.LEVELS:
        raise TreeError(TOO_DEEP)


def lua_source(value: Argument) -> str:
    if isinstance(value, list):
        return "{ " + ", ".join(map(lua_source, value)) + " }" if value else "{}"
    return value.source if isinstance(value, Lua) else lua_value(value)


def list_argument(items: list[Argument]) -> Argument:
    return Lua(lua_source(items)) if any(isinstance(item, Lua) for item in items) else items


def when(test: str, script: str) -> str:
    if "\n" not in script:
        return f"if {test} then {script} end"
    return "\n".join([f"if {test} then", *(f"  {line}" for line in script.split("\n")), "end"])


def joined(*scripts: str) -> str:
    return "\n".join(filter(None, scripts))


def as_block(test: str) -> str:
    """A precondition, written so that statements can come before it."""
    return test if test.rpartition("\n")[2].startswith("return ") else f"return {test}"
