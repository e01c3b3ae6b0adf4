"""What the trees show of each blackboard entry, where a Lua value cannot show it.

BehaviorTree.CPP tells 5 from 5.0 when it makes text, and stores as text the literals that are numbers and
booleans here. Which of those matter depends on who else writes and reads the entry.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from treewright.importers.btcpp.forms import NUMERIC, Form, form_of, looks_like_enum, textual_operands
from treewright.importers.btcpp.models import Model, entry_name
from treewright.importers.btcpp.nesting import Nesting
from treewright.importers.btcpp.ports import converted, spells_fraction
from treewright.importers.btcpp.syntax import ASSIGNMENTS, Term, parse
from treewright.importers.btcpp.vocabulary import (
    LOOPS,
    ON_ENTRY,
    PARALLELS,
    POST_CONDITIONS,
    REPEATS,
    SHARING,
    type_name,
)
from treewright.importers.expressions import Untranslatable
from treewright.importers.values import as_flag, as_text, from_text
from treewright.importers.xml_reader import Element
from treewright.model import Argument

_SCRIPTS = ("code", "if", "_while", *ON_ENTRY, *POST_CONDITIONS)
_INTEGER_PORTS = (
    "num_cycles", "num_attempts", "msec", "delay_msec", "success_count", "failure_count", "max_failures",
)  # fmt: skip
_COUNTING = (*REPEATS, *PARALLELS, "Sleep", "Timeout", "Delay")
_PORT_FORMS = {"integer": Form.INTEGER, "boolean": Form.INTEGER, "number": Form.DECIMAL, "text": Form.TEXT}

Key = tuple[Element | None, str]


@dataclass(slots=True)
class _Entry:
    keys: list[Key]
    # What may be its first value, which fixes its type; and every value. A key stands for a copy of it.
    firsts: set[Form | Key] = field(default_factory=set)
    values: set[Form | Key] = field(default_factory=set)
    # The type of the first known port to name it, which makes it before the tree runs: "any" if that has
    # none. Text that is stored later is converted to this type, and the game must store nothing else.
    made_as: str = ""
    made_at: float = math.inf
    literals: set[str] = field(default_factory=set)
    # "text", "switch", "script" (which creates it), "port", "preset" (by a subtree's literal),
    # "enum" (which it may hold by name), "flag" (a boolean port names it), "fraction" (a script stores
    # text such as '1.5') and "undeclared" (a port of no known type names it).
    uses: set[str] = field(default_factory=set)
    # The nodes that may write it, and all that it is set to: a constant as text, or else None.
    writers: set[Element] = field(default_factory=set)
    constants: set[str | None] = field(default_factory=set)
    # The keys through which a node gives it its first value.
    created_through: set[Key] = field(default_factory=set)

    @property
    def type(self) -> str:
        return "" if self.made_as == "any" or "preset" in self.uses else self.made_as

    def write(self, writer: Element, constant: str | None = None, creates: Key | None = None) -> None:
        self.writers.add(writer)
        self.constants.add(constant)
        self.created_through |= {creates} if creates else set()

    def name_in_port(self, type: str) -> None:
        self.made_as = self.made_as or type
        self.uses |= {"text": {"text"}, "boolean": {"flag"}}.get(type, set())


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
        self.nesting = Nesting(is_v4, callees)
        self._entries: dict[Key, _Entry] = {}
        self._names: dict[Element, set[str]] = {tree: set() for tree in is_v4}
        self._borrowed: set[Key] = set()
        for position, (tree, element) in enumerate(_in_order_of_creation(list(is_v4), callees)):
            self._survey(tree, element)
            for port, text in element.attributes.items():
                if (name := entry_name(port, text)) and (entry := self._entry((tree, name))).made_as:
                    entry.made_at = min(entry.made_at, position)
        calls = [call for each in self.nesting.calls.values() for call in each]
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
        return {form for each in sources for form in _first_forms(each)} or {Form.UNKNOWN}

    def text_becomes(self, key: Key) -> str:
        """The type that a text is converted to when it is stored, or "" if it stays text."""
        return self._entry(key).type.replace("text", "")

    def holds_truth(self, key: Key) -> bool:
        """Whether a script may store true or false in it."""
        return not self.is_numeric(key) and any(Form.TRUTH in each.values for each in self._origins(key))

    def is_numeric(self, key: Key) -> bool:
        """Whether it starts as a number, and so keeps true as 1."""
        is_flag = any("flag" in each.uses for each in self._origins(key))
        return not is_flag and self.forms(key) <= {Form.INTEGER, Form.DECIMAL}

    def holds_spelt_value(self, key: Key) -> bool:
        """Whether it may hold a number or a boolean that is kept as text, though no port takes it as text."""
        if self._entry(key).type == "text":
            return False
        kept = (text for each in self._origins(key) if _keeps_text(each) for text in each.literals)
        return any(not isinstance(from_text(text), str) for text in kept)

    def holds_enum_name(self, key: Key) -> bool:
        return any(
            "enum" in each.uses or any(map(looks_like_enum, each.literals)) for each in self._origins(key)
        )

    def stored(self, key: Key, text: str) -> Argument:
        """A literal: the number or boolean that it spells, unless that would behave otherwise."""
        if type := self.text_becomes(key):
            return converted(type, text)
        return text if _keeps_text(self._entry(key)) else from_text(text)

    def may_become_text(self, key: Key) -> bool:
        return "text" in self._entry(key).uses

    def is_enum(self, key: Key) -> bool:
        entry = self._entry(key)
        return looks_like_enum(key[1]) and not entry.values and "port" not in entry.uses

    def is_borrowed(self, key: Key) -> bool:
        """Whether it belongs to a tree that calls this one."""
        return key in self._borrowed or key[1].startswith("@")

    def is_untyped(self, key: Key) -> bool:
        """Whether the original may have made the entry without a type."""
        entry = self._entry(key)
        return not entry.type and (entry.made_as == "any" or "script" in entry.uses)

    def is_scripted(self, key: Key) -> bool:
        return "script" in self._entry(key).uses

    def holds_fraction_as_text(self, key: Key) -> bool:
        return any(
            "fraction" in each.uses or any(map(spells_fraction, each.literals)) for each in self._origins(key)
        )

    def may_be_converted(self, key: Key) -> bool:
        """Whether it holds a number as text here, which an undeclared port may have made a number there."""
        return any(
            "undeclared" in each.uses and not each.made_as and any(map(NUMERIC.match, each.literals))
            for each in self._origins(key)
        )

    def changers(self, key: Key) -> set[Element]:
        """The nodes that may give it another value than it had."""
        entry = self._entry(key)
        return entry.writers if None in entry.constants or len(entry.constants) > 1 else set()

    def is_the_games(self, key: Key) -> bool:
        """Whether it may be an entry of the outermost blackboard that no node creates."""
        created = {each for key in self._entry(key).created_through for each in self._outermost(key)}
        return not self._outermost(key) <= created

    def _outermost(self, key: Key) -> set[Key]:
        """The entries that it stands for in trees that nothing calls."""
        found = [key]
        for tree, name in found:
            for call, caller in self.nesting.calls.get(tree, ()) if tree else ():
                if (outer := self._outer(call, caller, name)) and (caller, outer) not in found:
                    found.append((caller, outer))
        return {(tree, name.removeprefix("@")) for tree, name in found if tree not in self.nesting.calls}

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
        name = type_name(element)
        pointers = {}
        for port, text in element.attributes.items():
            if pointer := entry_name(port, text):
                pointers[port] = (tree, pointer)
                self._entry((tree, pointer)).uses.add("port")
            elif port in _SCRIPTS:
                with suppress(Untranslatable):
                    self._survey_script(tree, element, parse(text))
        if name == "SetBlackboard":
            key = pointers.get("output_key", (tree, element.get("output_key").strip()))
            self._entry(key).write(element, None if "value" in pointers else element.get("value"), key)
            if source := pointers.get("value"):
                self._give(key, source)
                self._entry(source).name_in_port("any")
            else:
                self._give(key, Form.TEXT).literals.add(element.get("value"))
        elif name in LOOPS and "value" in pointers:
            self._give(pointers["value"], _PORT_FORMS[LOOPS[name]]).name_in_port(LOOPS[name])
            self._entry(pointers["value"]).write(element, creates=pointers["value"])
            if name == "LoopBool":
                self._give(pointers["value"], Form.TRUTH, is_first=False)
            if "queue" in pointers:
                self._entry(pointers["queue"]).name_in_port("any")
        elif name.startswith("Switch"):
            for key in pointers.values():
                entry = self._entry(key)
                entry.made_as, entry.uses = entry.made_as or "text", entry.uses | {"switch"}
        elif name in _COUNTING and pointers.keys() & _INTEGER_PORTS:
            for port in pointers.keys() & _INTEGER_PORTS:
                self._entry(pointers[port]).name_in_port("integer")
        elif name == "BlackboardCheckString":
            for key in pointers.values():
                self._entry(key).uses.add("text")
        elif callee := self._callees.get(element):
            for port, text in element.attributes.items():
                if port == "ID" or self._outer(element, tree, port):
                    continue
                self._entry((callee, port)).uses.add("preset")
                self._entry((callee, port)).constants.add(text)
                if self._is_v4[tree] and (number := subtree_number(text)) is not None:
                    self._give((callee, port), Form.INTEGER if type(number) is int else Form.DECIMAL)
                else:
                    self._give((callee, port), Form.TEXT).literals.add(text)
        elif pointers:
            for port, key in pointers.items():
                self._survey_port(element, key, self._find_model(tree, name), port)

    def _survey_port(self, element: Element, key: Key, model: Model | None, port: str) -> None:
        entry, direction = self._entry(key), model.directions.get(port) if model else None
        if direction != "in":
            entry.write(element, creates=key if direction == "out" else None)
        type, is_list = model.types.get(port, ("", False)) if model else ("", False)
        if model and port in model.untyped:
            entry.name_in_port("any")
        elif not type:
            entry.uses.add("undeclared")
        elif not is_list:
            entry.name_in_port(type)
            if direction != "in":
                self._give(key, _PORT_FORMS[type])

    def _survey_script(self, tree: Element, element: Element, statements: list[Term]) -> None:
        seen: set[str] = set()
        for statement in statements:
            for term in statement.walk():
                if term.op == "name":
                    self._entry((tree, str(term.value)))
                for operand in textual_operands(term):
                    self._entry((tree, str(operand.value))).uses.add("text")
            read = statement.operands[1] if statement.op in (":=", "=") else statement
            seen |= {str(term.value) for term in read.walk() if term.op == "name"}
            if read is statement and statement.op in ASSIGNMENTS:
                self._entry((tree, str(statement.operands[0].value))).write(element)
            elif read is not statement:
                name = str(statement.operands[0].value)
                values: list[Form | Key] = [
                    (tree, str(each.value)) if each.op == "name" else form_of(each)
                    for each in read.outcomes()
                ]
                is_first = statement.op == ":=" and name not in seen
                entry = self._give((tree, name), *values, is_first=is_first)
                constant = str(read.value) if read.op == "literal" else None
                entry.write(element, constant, (tree, name) if is_first else None)
                texts = [
                    it.value for it in read.outcomes() if it.op == "literal" and isinstance(it.value, str)
                ]
                uses = {
                    "script": is_first,
                    "enum": any(map(looks_like_enum, texts)),
                    "fraction": any(map(spells_fraction, texts)),
                }
                entry.uses |= {use for use, holds in uses.items() if holds}
                seen.add(name)

    def _outer(self, call: Element, caller: Element, name: str) -> str | None:
        """The caller's entry that a subtree's stands for."""
        if name.startswith("@"):
            return name
        if name in call.attributes:
            is_bare = not self._is_v4[caller] and call.tag != "SubTreePlus"
            return entry_name(name, call.get(name)) or (call.get(name) if is_bare else None)
        shares = any(as_flag(call.get(flag)) for flag in SHARING)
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
        if gone.made_at < kept.made_at:
            kept.made_as, kept.made_at = gone.made_as, gone.made_at
        kept.literals |= gone.literals
        kept.uses |= gone.uses
        kept.writers |= gone.writers
        kept.constants |= gone.constants
        kept.created_through |= gone.created_through
        self._entries |= dict.fromkeys(gone.keys, kept)
        return True


def _in_order_of_creation(
    trees: list[Element], callees: Mapping[Element, Element]
) -> Iterator[tuple[Element, Element]]:
    """Each node once, with its tree. A subtree's nodes follow the first node that runs it."""
    called, seen = set(callees.values()), set()
    pending = [(tree, tree) for tree in reversed(sorted(trees, key=lambda tree: tree in called))]
    while pending:
        tree, element = pending.pop()
        if element not in seen:
            seen.add(element)
            yield tree, element
            pending += [(tree, child) for child in reversed(element.children)]
            if callee := callees.get(element):
                pending.append((callee, callee))


def _first_forms(entry: _Entry) -> set[Form]:
    """Leaves out those that it gets from other entries."""
    own = _PORT_FORMS.get(entry.type)
    if not entry.firsts:
        return {own or Form.UNKNOWN}
    return {(own or each) if each is Form.TEXT else each for each in entry.firsts if isinstance(each, Form)}


def _keeps_text(entry: _Entry) -> bool:
    if entry.type not in ("", "text"):
        return False
    values = {text: from_text(text) for text in entry.literals if NUMERIC.match(text)}
    if "switch" in entry.uses and any(type(value) is not int for value in values.values()):
        return True
    # Such as "1.50" and "007", which a number would not give back.
    is_spelt_oddly = any(isinstance(value, str) or as_text(value) != text for text, value in values.items())
    return "text" in entry.uses or is_spelt_oddly
