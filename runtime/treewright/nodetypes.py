"""The one definition of each node type: palette, inspector, checks, schema and manual all read it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from treewright.model import ArgSpec, Argument, Json, Lua, Node, Translation
from treewright.phrases import LANGUAGE_CODE

# What English captions count, and the word for one of it.
_SINGULARS = {
    "entries": "entry",
    "failures": "failure",
    "frames": "frame",
    "runs": "run",
    "seconds": "second",
    "successes": "success",
    "ticks": "tick",
    "tiles": "tile",
}


class Kind(StrEnum):
    ACTION = "action"
    CONDITION = "condition"
    CONTROL = "control"
    DECORATOR = "decorator"


@dataclass(slots=True)
class NodeType:
    name: str
    kind: Kind
    # The type's name for people; `caption` is a template over the arguments, as in "Wait {seconds} s".
    title: str = ""
    caption: str = ""
    category: str = ""
    icon: str = ""
    doc: str = ""
    args: dict[str, ArgSpec] = field(default_factory=dict)
    # The node keys that only this type has, and those that only its children have.
    own_keys: tuple[str, ...] = ()
    child_keys: tuple[str, ...] = ()
    builtin: bool = False
    # A built-in that was not in the first release. A project's own type of that name wins.
    added_later: bool = False
    # A node with this argument at this value has no end, and this caption instead.
    endless: tuple[str, Json, str] | None = None
    # What a card adds for each of these arguments, when it is not at its default.
    details: dict[str, str] = field(default_factory=dict)
    # Whether its closed gate reports the seconds until it opens.
    counts_down: bool = False
    # The argument that names an event, and the one that a node with no end can do without.
    event_arg: str = ""
    end_arg: str = ""
    precondition: str = ""
    on_enter: str = ""
    update: str = ""
    test: str = ""
    on_exit: str = ""
    # The key of the node file that defines it, and the line there.
    file: str = ""
    line: int = 0
    extra: dict[str, Json] = field(default_factory=dict)
    # By language code. A built-in type's words are in the editor's catalogue instead.
    translations: dict[str, Translation] = field(default_factory=dict)

    def translated(self, translate: Callable[[str], str]) -> NodeType:
        """With its own and its arguments' translations in place. For showing, never for saving."""
        if not (self.translations or any(spec.translations for spec in self.args.values())):
            return self
        words = self.translations.get(translate(LANGUAGE_CODE)) or Translation()
        return replace(
            self,
            title=words.title or self.title,
            caption=words.caption or self.caption,
            category=words.category or self.category,
            doc=words.doc or self.doc,
            args={name: spec.translated(translate) for name, spec in self.args.items()},
        )

    @property
    def min_children(self) -> int:
        return 1 if self.kind in (Kind.CONTROL, Kind.DECORATOR) else 0

    @property
    def max_children(self) -> int | None:
        return None if self.kind is Kind.CONTROL else self.min_children

    @property
    def is_bound(self) -> bool:
        """Whether its behaviour is a table of functions, from the `actions` option or from a node file."""
        scripts = (self.precondition, self.on_enter, self.update, self.test, self.on_exit)
        return not self.builtin and not any(script.strip() for script in scripts)

    @property
    def is_machine(self) -> bool:
        """Whether its children are states, joined by transitions."""
        return "transitions" in self.own_keys

    @property
    def runs_tree(self) -> bool:
        return "tree" in self.own_keys

    @property
    def script_key(self) -> str:
        """The key in which each node of this type has its own step, "update" or "test"; else empty."""
        return next((key for key in self.own_keys if key in ("update", "test")), "")

    @property
    def captions(self) -> list[str]:
        return [self.caption, *(self.endless[2:] if self.endless else ()), *self.details.values()]

    @property
    def shows_arguments(self) -> bool:
        """Whether its caption depends on a node's arguments."""
        return "{" in (self.caption or self.title or self.name) or self.endless is not None

    def is_endless(self, node: Node) -> bool:
        return self.endless is not None and self.arguments(node)[self.endless[0]] == self.endless[1]

    def caption_template(self, node: Node) -> str:
        """The caption that fits this node, before translation and before its arguments are filled in."""
        if self.endless and self.is_endless(node):
            return self.endless[2]
        return self.caption or self.title or self.name

    def specs_for(self, node: Node) -> dict[str, ArgSpec]:
        """The declarations that this node's arguments must meet."""
        if self.end_arg and self.is_endless(node):
            return self.args | {self.end_arg: replace(self.args[self.end_arg], required=False)}
        return self.args

    def arguments(self, node: Node) -> dict[str, Argument]:
        """The node's arguments over this type's defaults."""
        return {name: spec.default for name, spec in self.args.items()} | node.args

    def caption_for(self, node: Node, template: str | None = None) -> str:
        """The caption with the node's arguments filled in. `template` is a translation of it."""
        values = self.arguments(node) | ({"tree": node.tree} if "tree" in self.own_keys else {})

        def fill(match: re.Match[str]) -> str:
            name, unit = match[1], match[2] or ""
            if name not in values:
                return match[0]
            value, spec = values[name], self.args.get(name)
            value = spec.shown(value) if spec else value
            if spec and spec.many and value and isinstance(value, list):
                shown = ", ".join(map(show_argument, value))
            else:
                shown = show_argument(value)
            if match.start() == 0 and spec and spec.type == "choice" and isinstance(value, str):
                shown = shown[:1].upper() + shown[1:]
            if value == 1 and value is not True:
                if unit == "times":
                    return "once"
                unit = _SINGULARS.get(unit, unit)
            return f"{shown} {unit}" if unit else shown

        template = template or self.caption or self.title or self.name
        # The capital is the template's, so that Lua at the start keeps its spelling.
        return re.sub(r"\{([^{}]+)\}(?: ([a-z]+)\b)?", fill, template[:1].upper() + template[1:])


def show_argument(value: Argument) -> str:
    if isinstance(value, Lua):
        return " ".join(value.source.split())
    if value is None:
        return "…"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
