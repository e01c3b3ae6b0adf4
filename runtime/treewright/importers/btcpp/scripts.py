"""Writes BehaviorTree.CPP's scripts in Lua. What may need converting goes through the module `btcpp`."""

from __future__ import annotations

from collections import defaultdict

from treewright.importers.btcpp.entries import Entries
from treewright.importers.btcpp.forms import NUMERIC, Form, form_of, looks_like_enum, may_be_text
from treewright.importers.btcpp.ports import spells_fraction
from treewright.importers.btcpp.syntax import ASSIGNMENTS, Term, parse
from treewright.importers.draft import Draft
from treewright.importers.expressions import COMPARISONS, Expression, Level, choice
from treewright.importers.values import whole
from treewright.importers.wording import Look
from treewright.importers.xml_reader import Element
from treewright.lua.literals import lua_string, lua_value


class ScriptWriter:
    def __init__(self, draft: Draft, tree: Element, entries: Entries) -> None:
        self._draft, self._tree, self._entries = draft, tree, entries
        # The notes that the script needs, with the entries that each is about.
        self.looks: defaultdict[Look, set[str]] = defaultdict(set)
        # A double's text shows -0, which a Lua with integers gives only from floats.
        self._signs_zero = False

    def block(self, source: str) -> str:
        return "\n".join(map(self._statement, parse(source)))

    def test(self, source: str, *, negated: bool = False) -> str:
        """A script's last value: an expression, or a block with `return` if statements come first."""
        *before, last = parse(source)
        if last.op in ASSIGNMENTS:
            before, last = [*before, last], last.operands[0]
        lines = list(map(self._statement, before))
        test = self._truth(Term("!", (last,)) if negated else last).lua
        return "\n".join([*lines, f"return {test}"]) if lines else test

    def _statement(self, term: Term) -> str:
        if term.op not in ASSIGNMENTS:
            return f"do local _ = {self._value(term).lua} end"
        target, value = term.operands
        key, entry = self._draft.value_of(str(target.value)), (self._tree, str(target.value))
        self._signs_zero = self._entries.may_become_text(entry) and Form.DECIMAL in self._entries.forms(entry)
        # The game's bool stays one when a calculation gives it 0 or 1.
        may_be_bool = Form.UNKNOWN in self._entries.forms(entry)
        if term.op not in (":=", "="):
            value = Term(term.op[0], term.operands)
            result = self._call("assigned", target, value) if may_be_bool else self._value(value)
            return f"{key} = {result.lua}"
        outcomes = value.outcomes()
        if (type := self._entries.text_becomes(entry)) and all(map(self._is_text, outcomes)):
            return f"{key} = btcpp.{type}({self._value(value).lua})"
        may_be_flag = bool(self._entries.forms(entry) & {Form.TRUTH, Form.UNKNOWN})
        if may_be_bool and any(map(self._may_spell_fraction, outcomes)):
            self.looks[Look.FRACTION_CUT].add(entry[1])
        if any(
            self._may_spell_number(it)
            or (may_be_flag and _may_be_bit(it))
            or (may_be_bool and _is_calculation(it))
            for it in outcomes
        ):
            return f"{key} = {self._call('assigned', target, value).lua}"
        if self._entries.is_numeric(entry) and any(map(self._may_be_truth, outcomes)):
            return f"{key} = {self._number(value).lua}"
        return f"{key} = {self._value(value).lua}"

    def _is_text(self, term: Term) -> bool:
        if term.op == "name":
            return self._entries.forms((self._tree, str(term.value))) == {Form.TEXT}
        return form_of(term) is Form.TEXT

    def _may_be_truth(self, term: Term) -> bool:
        if term.op == "name":
            return self._entries.holds_truth((self._tree, str(term.value)))
        return form_of(term) is Form.TRUTH

    def _may_spell_number(self, term: Term) -> bool:
        if term.op == "literal" and isinstance(term.value, str):
            return bool(NUMERIC.match(term.value)) or looks_like_enum(term.value)
        if term.op == "name":
            key = (self._tree, str(term.value))
            return not self._entries.is_enum(key) and bool(
                self._entries.forms(key) & {Form.TEXT, Form.UNKNOWN}
            )
        return may_be_text(term)

    def _may_spell_fraction(self, term: Term) -> bool:
        if term.op == "name":
            return self._entries.holds_fraction_as_text((self._tree, str(term.value)))
        return isinstance(term.value, str) and spells_fraction(term.value)

    def _note_texts(self, *operands: Term) -> None:
        """For an operator that treats two texts otherwise than two numbers."""
        if all(any(map(self._is_text, each.outcomes())) for each in operands):
            for name in (str(it.value) for each in operands for it in each.outcomes() if it.op == "name"):
                if self._entries.may_be_converted((self._tree, name)):
                    self.looks[Look.TEXT_OR_NUMBER].add(name)

    def _call(self, function: str, *operands: Term, kind: str = "") -> Expression:
        """The function gets the blackboard, to look the name up in, if a text may be an enum's name."""
        arguments = [self._value(each).lua for each in operands]
        if any(self._may_name_enum(each) for operand in operands for each in operand.outcomes()):
            arguments.append("bb")
        return Expression(f"btcpp.{function}({', '.join(arguments)})", kind=kind)

    def _may_name_enum(self, term: Term) -> bool:
        if term.op == "name":
            return self._entries.holds_enum_name((self._tree, str(term.value)))
        return looks_like_enum(str(term.value))

    def _value(self, term: Term) -> Expression:
        op, operands = term.op, term.operands
        if op == "literal":
            kind = {bool: "boolean", str: "string"}.get(type(term.value), "number")
            value = whole(term.value) if type(term.value) is float else term.value
            return Expression(lua_value(value), Level.LITERAL, kind)
        if op == "name":
            return self._variable(str(term.value))
        if op == "?":
            return choice(self._truth(operands[0]), self._value(operands[1]), self._value(operands[2]))
        if op == "!":
            return _negation(self._truth(operands[0]))
        if op in ("&&", "||"):
            word, level = ("and", Level.AND) if op == "&&" else ("or", Level.OR)
            return Expression(
                f" {word} ".join(self._truth(it).at(level) for it in operands), level, "boolean"
            )
        if op in COMPARISONS:
            return self._comparison(op, *operands)
        if form_of(term) is Form.TEXT:
            return Expression(
                " .. ".join(self.text(it).at(Level.JOIN) for it in operands), Level.JOIN, "string"
            )
        if may_be_text(term):
            self._note_texts(*operands)
            return Expression(f"btcpp.add({', '.join(self._value(each).lua for each in operands)})")
        first, *rest = map(self._number, operands)
        if self._signs_zero and (op, len(operands)) in (("-", 1), ("*", 2)) and not _is_nonzero(term):
            first = _arithmetic("*", Expression("1.0", Level.LITERAL), first)
        return _arithmetic(op, first, *rest)

    def _variable(self, name: str) -> Expression:
        lua = self._draft.value_of(name)
        if self._entries.is_enum((self._tree, name)):
            self.looks[Look.ENUM].add(name)
            self._draft.constants.add(name)
            return Expression(f"btcpp.enum({lua}, {lua_string(name)})")
        return Expression(lua)

    def _comparison(self, op: str, left: Term, right: Term) -> Expression:
        if op in ("==", "!="):
            first, second = self._value(left), self._value(right)
            is_word = any(
                it.op == "literal" and not self._may_spell_number(it)
                for it in (left, right)
                if may_be_text(it)
            )
            if is_word or (first.kind == second.kind and first.kind in ("string", "boolean")):
                return _compared(first, op.replace("!", "~"), second)
            equal = self._call("equal", left, right, kind="boolean")
            return equal if op == "==" else _negation(equal)
        if not (may_be_text(left) and may_be_text(right)):
            return _compared(self._number(left, by_name=True), op, self._number(right, by_name=True))
        self._note_texts(left, right)
        left, right = (left, right) if op in ("<", ">=") else (right, left)
        less = self._call("less", left, right, kind="boolean")
        return _negation(less) if "=" in op else less

    def _number(self, term: Term, *, by_name: bool = False) -> Expression:
        if term.op == "literal" and isinstance(term.value, bool):
            return Expression(str(int(term.value)), Level.LITERAL, "number")
        value = self._value(term)
        if value.kind == "number":
            return value
        if by_name:
            return self._call("number", term, kind="number")
        return Expression(f"btcpp.number({value.lua})", kind="number")

    def _truth(self, term: Term) -> Expression:
        value = self._value(term)
        if value.kind == "number":
            return _compared(value, "~=", Expression("0"))
        return value if value.kind == "boolean" else Expression(f"btcpp.truth({value.lua})", kind="boolean")

    def text(self, term: Term) -> Expression:
        if term.op == "?":
            return choice(self._truth(term.operands[0]), *map(self.text, term.operands[1:]))
        self._signs_zero = True
        value, forms = self._value(term), {form_of(term)}
        if value.kind == "string":
            return value
        if term.op == "name":
            key = (self._tree, str(term.value))
            forms = {Form.DECIMAL} if self._entries.is_enum(key) else self._entries.forms(key)
        is_decimal = bool(forms & {Form.DECIMAL, Form.TRUTH})
        if Form.UNKNOWN in forms or (is_decimal and Form.INTEGER in forms):
            self.looks[Look.NUMBER_AS_TEXT].add(str(term.value))
            is_decimal = False
        return Expression(f"btcpp.{'decimal' if is_decimal else 'text'}({value.lua})", kind="string")


def _is_nonzero(product: Term) -> bool:
    return all(each.op == "literal" and each.value for each in product.operands)


def _is_calculation(term: Term) -> bool:
    return bool(term.operands) and form_of(term) is Form.DECIMAL


def _may_be_bit(term: Term) -> bool:
    """Whether it may be a 0 or a 1 that stands for false or true."""
    return term.op == "name" or (form_of(term) is Form.INTEGER and term.value in (0, 1))


def _negation(test: Expression) -> Expression:
    if test.level == Level.UNARY:
        return Expression(test.lua.removeprefix("not "), kind="boolean")
    return Expression(f"not {test.at(Level.UNARY)}", Level.UNARY, "boolean")


def _compared(left: Expression, op: str, right: Expression) -> Expression:
    return Expression(f"{left.at(Level.JOIN)} {op} {right.at(Level.JOIN)}", Level.COMPARE, "boolean")


def _arithmetic(op: str, left: Expression, right: Expression | None = None) -> Expression:
    if op == "~":
        return Expression(f"-1 - imported.truncate({left.lua})", Level.SUM, "number")
    if right is None:
        return Expression(f"-{left.at(Level.POWER)}", Level.UNARY, "number")
    if op in "&|^":
        return Expression(f'imported.bits({left.lua}, "{op}", {right.lua})', kind="number")
    level = Level.SUM if op in "+-" else Level.PRODUCT
    return Expression(f"{left.at(level)} {op} {right.at(level + 1)}", level, "number")
