"""What the trees show of each blackboard entry, where a Lua value cannot show it.

BehaviorTree.CPP tells 5 from 5.0 when it makes text, and stores as text the literals that are numbers and
booleans here. Which of those matter depends on who else writes and reads the entry.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto

from treewright.importers.btcpp.models import KINDS, Model, entry_name
from treewright.importers.btcpp.syntax import ASSIGNMENTS, COMPARISONS, Term, parse
from treewright.importers.expressions import Untranslatable
from treewright.importers.values import as_text, from_text
from treewright.importers.xml_reader import Element
from treewright.model import Json

_SCRIPTS = re.compile("code|if|_while|_(?:skip|success|failure)If|_on(?:Success|Failure|Halted)|_post")
_SHARING = ("_autoremap", "__autoremap", "__shared_blackboard")
# What BehaviorTree.CPP can read a number from.
NUMERIC = re.compile(r"-?\.?[0-9]|(?i:true|false)$")


class Form(Enum):
    INTEGER = auto()
    DECIMAL = auto()
    # A decimal there, and a boolean here.
    TRUTH = auto()
    TEXT = auto()
    UNKNOWN = auto()


_PORT_FORMS = {"integer": Form.INTEGER, "boolean": Form.INTEGER, "number": Form.DECIMAL, "text": Form.TEXT}

Key = tuple[Element | None, str]


@dataclass(slots=True)
class _Entry:
    keys: list[Key]
    # What may be its first value, which fixes its type; and every value. A key stands for a copy of it.
    firsts: set[Form | Key] = field(default_factory=set)
    values: set[Form | Key] = field(default_factory=set)
    # The types of the declared ports that name it. Whatever the game stores must have that type.
    port_types: set[str] = field(default_factory=set)
    literals: set[str] = field(default_factory=set)
    # "text", "switch", "script" (which creates it), "untyped" (a port of any type), "port",
    # "enum" (which it may hold by name) and "flag" (a LoopBool's item).
    uses: set[str] = field(default_factory=set)


def looks_like_enum(name: str) -> bool:
    return bool(re.fullmatch("[A-Z][A-Z0-9_]+", name))


def form_of(term: Term) -> Form:
    """A sum that may join two texts counts as a decimal, which is made text in the same way."""
    if term.op == "literal":
        return {bool: Form.TRUTH, int: Form.INTEGER, float: Form.DECIMAL, str: Form.TEXT}[type(term.value)]
    if term.op in ("name", "?"):
        return Form.UNKNOWN
    if term.op in (*COMPARISONS, "!", "&&", "||"):
        return Form.TRUTH
    joins = term.op == ".." or (term.op == "+" and Form.TEXT in map(form_of, term.operands))
    return Form.TEXT if joins else Form.DECIMAL


def may_be_text(term: Term) -> bool:
    if term.op in ("+", "?"):
        return (all if term.op == "+" else any)(map(may_be_text, term.operands[-2:]))
    return form_of(term) in (Form.TEXT, Form.UNKNOWN)


def subtree_number(text: str) -> float | None:
    """The number that version 4 stores for a subtree's port."""
    if re.fullmatch("-?[0-9]{1,18}", text):
        return int(text)
    value = from_text(re.sub("^(-?)0+(?=[0-9])", r"\1", text))
    return value if type(value) is float and text == text.strip() else None


class Entries:
    def __init__(
        self,
        is_v4: Mapping[Element, bool],
        callees: Mapping[Element, Element],
        find_model: Callable[[Element, str], Model | None],
    ) -> None:
        """`is_v4` has every tree, and `callees` the tree that each subtree node runs."""
        self._is_v4, self._callees, self._find_model = is_v4, callees, find_model
        self._entries: dict[Key, _Entry] = {}
        self._names: dict[Element, set[str]] = {tree: set() for tree in is_v4}
        self._borrowed: set[Key] = set()
        for tree in is_v4:
            for element in tree.walk():
                self._survey(tree, element)
        calls = [(each, tree) for tree in is_v4 for each in tree.walk() if each in callees]
        while sum(self._join(*call) for call in calls):
            pass
        for outermost in is_v4.keys() - callees.values():
            for name in [name for name in self._names[outermost] if name.startswith("@")]:
                self._merge((outermost, name), (outermost, name[1:]))
        for entry in [
            each
            for key, each in self._entries.items()
            if key == each.keys[0] and each.uses & {"text", "switch"}
        ]:
            for source in self._sources(entry, lambda each: each.values):
                source.uses |= entry.uses & {"text", "switch"}

    def forms(self, key: Key) -> set[Form]:
        """The types that the entry may have."""
        sources = self._sources(self._entry(key), lambda each: each.firsts)
        found = {first for each in sources for first in each.firsts or _given_by_game(each)}
        return {each for each in found if isinstance(each, Form)} or {Form.UNKNOWN}

    def holds_truth(self, key: Key) -> bool:
        """Whether a script may store true or false in it."""
        return not self.is_numeric(key) and any(Form.TRUTH in each.values for each in self._origins(key))

    def is_numeric(self, key: Key) -> bool:
        """Whether it starts as a number, and so keeps true as 1."""
        is_flag = any("flag" in each.uses or "boolean" in each.port_types for each in self._origins(key))
        return not is_flag and self.forms(key) <= {Form.INTEGER, Form.DECIMAL}

    def holds_spelt_value(self, key: Key) -> bool:
        """Whether it may hold a number or a boolean that is kept as text."""
        kept = (text for each in self._origins(key) if _keeps_text(each) for text in each.literals)
        return any(not isinstance(from_text(text), str) for text in kept)

    def holds_enum_name(self, key: Key) -> bool:
        return any(
            "enum" in each.uses or any(map(looks_like_enum, each.literals)) for each in self._origins(key)
        )

    def stored(self, key: Key, text: str) -> Json:
        """A literal: the number or boolean that it spells, unless that would behave otherwise."""
        return text if _keeps_text(self._entry(key)) else from_text(text)

    def is_enum(self, key: Key) -> bool:
        entry = self._entry(key)
        return looks_like_enum(key[1]) and not entry.values and "port" not in entry.uses

    def is_borrowed(self, key: Key) -> bool:
        """Whether it belongs to a tree that calls this one."""
        return key in self._borrowed or key[1].startswith("@")

    def is_untyped(self, key: Key) -> bool:
        """Whether the original may have made the entry without a type."""
        return bool(self._entry(key).uses & {"script", "untyped"})

    def is_scripted(self, key: Key) -> bool:
        return "script" in self._entry(key).uses

    def _origins(self, key: Key) -> list[_Entry]:
        return self._sources(self._entry(key), lambda each: each.values)

    def _sources(self, entry: _Entry, given: Callable[[_Entry], set[Form | Key]]) -> list[_Entry]:
        """The entry, and those that are copied into it."""
        found, seen = [entry], {id(entry)}
        for each in found:
            for source in (self._entry(value) for value in given(each) if not isinstance(value, Form)):
                if id(source) not in seen:
                    seen.add(id(source))
                    found.append(source)
        return found

    def _entry(self, key: Key) -> _Entry:
        tree, name = key
        if tree in self._names:
            self._names[tree].add(name)
        return self._entries.setdefault(key, _Entry([key]))

    def _give(self, key: Key, *values: Form | Key, is_first: bool = True) -> _Entry:
        entry = self._entry(key)
        entry.values.update(values)
        entry.firsts.update(values if is_first else ())
        return entry

    def _survey(self, tree: Element, element: Element) -> None:
        name = element.get("ID") if element.tag in KINDS else element.tag
        pointers = {}
        for port, text in element.attributes.items():
            if pointer := entry_name(port, text):
                pointers[port] = (tree, pointer)
                self._entry((tree, pointer)).uses.add("port")
            elif _SCRIPTS.fullmatch(port):
                with suppress(Untranslatable):
                    self._survey_script(tree, parse(text))
        if name == "SetBlackboard":
            key = pointers.get("output_key", (tree, element.get("output_key").strip()))
            if source := pointers.get("value"):
                self._give(key, source)
                self._entry(source).uses.add("untyped")
            else:
                self._give(key, Form.TEXT).literals.add(element.get("value"))
        elif name.startswith("Loop") and "value" in pointers:
            forms = {"LoopDouble": Form.DECIMAL, "LoopString": Form.TEXT}
            self._give(pointers["value"], forms.get(name, Form.INTEGER))
            if name == "LoopBool":
                self._give(pointers["value"], Form.TRUTH, is_first=False).uses.add("flag")
            if "queue" in pointers:
                self._entry(pointers["queue"]).uses.add("untyped")
        elif name.startswith("Switch"):
            for key in pointers.values():
                self._entry(key).uses.add("switch")
        elif name == "BlackboardCheckString":
            for key in pointers.values():
                self._entry(key).uses.add("text")
        elif callee := self._callees.get(element):
            for port, text in element.attributes.items():
                if port == "ID" or self._outer(element, tree, port):
                    continue
                if self._is_v4[tree] and (number := subtree_number(text)) is not None:
                    self._give((callee, port), Form.INTEGER if type(number) is int else Form.DECIMAL)
                else:
                    self._give((callee, port), Form.TEXT).literals.add(text)
        elif pointers and (model := self._find_model(tree, name)):
            for port, key in pointers.items():
                self._survey_port(self._entry(key), model, port)

    def _survey_port(self, entry: _Entry, model: Model, port: str) -> None:
        type, is_list = model.types.get(port, ("", False))
        if port in model.untyped:
            entry.uses.add("untyped")
        elif type and not is_list:
            entry.port_types.add(type)
            if type == "text":
                entry.uses.add("text")
            if model.directions[port] != "in":
                self._give(entry.keys[0], _PORT_FORMS[type])

    def _survey_script(self, tree: Element, statements: list[Term]) -> None:
        seen: set[str] = set()
        for statement in statements:
            for term in statement.walk():
                if term.op == "name":
                    self._entry((tree, str(term.value)))
                for operand in _textual_operands(term):
                    self._entry((tree, str(operand.value))).uses.add("text")
            read = statement.operands[1] if statement.op in (":=", "=") else statement
            seen |= {str(term.value) for term in read.walk() if term.op == "name"}
            if read is not statement:
                name = str(statement.operands[0].value)
                values: list[Form | Key] = [
                    (tree, str(each.value)) if each.op == "name" else form_of(each)
                    for each in read.outcomes()
                ]
                is_first = statement.op == ":=" and name not in seen
                self._give((tree, name), *values, is_first=is_first).uses |= {"script"} if is_first else set()
                if any(it.op == "literal" and looks_like_enum(str(it.value)) for it in read.outcomes()):
                    self._entry((tree, name)).uses.add("enum")
                seen.add(name)

    def _outer(self, call: Element, caller: Element, name: str) -> str | None:
        """The caller's entry that a subtree's stands for."""
        if name.startswith("@"):
            return name
        if name in call.attributes:
            is_bare = not self._is_v4[caller] and call.tag != "SubTreePlus"
            return entry_name(name, call.get(name)) or (call.get(name) if is_bare else None)
        shares = any(from_text(call.get(flag)) == 1 for flag in _SHARING)
        return name if shares and not name.startswith("_") else None

    def _join(self, call: Element, caller: Element) -> bool:
        """Makes one entry of those that a call shares, and says whether any were apart."""
        joined, callee = False, self._callees[call]
        for name in sorted(self._names[callee]):
            if outer := self._outer(call, caller, name):
                self._borrowed.add((callee, name))
                joined |= self._merge((caller, outer), (callee, name))
        return joined

    def _merge(self, one: Key, other: Key) -> bool:
        gone, kept = sorted(map(self._entry, (one, other)), key=lambda each: len(each.keys))
        if kept is gone:
            return False
        kept.keys += gone.keys
        kept.firsts |= gone.firsts
        kept.values |= gone.values
        kept.port_types |= gone.port_types
        kept.literals |= gone.literals
        kept.uses |= gone.uses
        self._entries |= dict.fromkeys(gone.keys, kept)
        return True


def _textual_operands(term: Term) -> list[Term]:
    """The names that this operator treats otherwise if they hold text."""
    if term.op != "..":
        is_mixed = term.op in (*COMPARISONS, "+", "+=", *ASSIGNMENTS[:2])
        if not is_mixed or not all(map(may_be_text, term.operands)):
            return []
    operands = term.operands[:1] if term.op in (":=", "=") else term.operands
    return [each for operand in operands for each in operand.outcomes() if each.op == "name"]


def _given_by_game(entry: _Entry) -> set[Form]:
    return {_PORT_FORMS[type] for type in entry.port_types} or {Form.UNKNOWN}


def _keeps_text(entry: _Entry) -> bool:
    values = {text: from_text(text) for text in entry.literals if NUMERIC.match(text)}
    if "switch" in entry.uses and any(type(value) is not int for value in values.values()):
        return True
    # Such as "1.50" and "007", which a number would not give back.
    is_spelt_oddly = any(isinstance(value, str) or as_text(value) != text for text, value in values.items())
    return "text" in entry.uses or is_spelt_oddly
