"""behaviac's comparisons, assignments and sums, with the ranges and rounding of their types."""

from __future__ import annotations

import struct

from treewright.importers.behaviac.constants import FRACTIONS, INTEGERS, item_type
from treewright.importers.behaviac.items import Item
from treewright.importers.behaviac.operands import Operand, Operands, as_statement
from treewright.importers.values import show_settings
from treewright.importers.wording import Look
from treewright.lua.literals import lua_value
from treewright.model import Node

_COMPARISONS = {
    "Equal": "==", "NotEqual": "~=", "Greater": ">", "GreaterEqual": ">=", "Less": "<", "LessEqual": "<=",
    "And": "and", "Or": "or",
}  # fmt: skip
_ARITHMETIC = {"Add": "+", "Sub": "-", "Mul": "*", "Div": "/"}
_NUMBERS = INTEGERS + FRACTIONS
# An int that moves by no more than this takes millions of steps to overflow, so its sum is written plainly.
_SMALL_STEP = 1000


def is_comparison(item: Item) -> bool:
    return item.settings.get("Operator") in _COMPARISONS


def comparison(operands: Operands, node: Node, item: Item) -> str:
    written = show_settings(item.settings)
    operator = _COMPARISONS.get(item.take("Operator") or "Equal")
    left, right = item.take("Opl"), item.take("Opr", "Opr2")
    item.take("Opr1")
    if not (operator and left and right):
        return operands.draft.untranslated(node, written, "no operand" if operator else "an unknown form")
    first, second = operands.read(node, left), operands.read(node, right)
    type = first.type or second.type
    is_reference = bool(item_type(type)) or type in operands.types.classes
    may_be_one = is_reference and not (first.is_constant or second.is_constant)
    if operator == "~=" and may_be_one and operands.meta.language != "cpp":
        operands.draft.note(node, Look.UNEQUAL_TO_ITSELF)
    if operator in ("==", "~="):
        if operands.is_value_type(first) or operands.is_value_type(second):
            return f"{'not ' * (operator == '~=')}imported.same({first.lua}, {second.lua})"
        operands.note_unknown_type(node, first, second)
    if "float" in (first.type, second.type) and not (_is_exact_float(first) or _is_exact_float(second)):
        # The game's 0.1 may be a float's or a double's.
        return f"behaviac.single({first.lua}) {operator} behaviac.single({second.lua})"
    if operator[0] in "<>" and type not in ("", "char", *_NUMBERS):
        operands.draft.note(node, Look.NO_OPERATOR, operator=operator, type=type)
        if numbers := operands.types.enums.get(type):
            return f"{_number_of(first, numbers)} {operator} {_number_of(second, numbers)}"
    lua = f"{first.lua} {operator} {second.lua}"
    return f"({lua})" if operator.isalpha() else lua


def effect(operands: Operands, node: Node, item: Item) -> str:
    """An assignment, a sum or a bare call. The designer leaves blank ones about, which do nothing."""
    written, is_cast = show_settings(item.settings), item.flag("CastRight")
    operator = item.take("Operator") or ("Assign" if item.type == "Assignment" else "Invalid")
    left, first, second = item.take("Opl"), item.take("Opr1"), item.take("Opr", "Opr2")
    if not left:
        return ""
    if operator == "Invalid":
        return as_statement(operands.call(node, left))
    target = operands.read(node, left)
    if not target.is_variable or operator not in ("Assign", *_ARITHMETIC):
        return operands.draft.untranslated(node, written, "an unknown form")
    operands.write(node, target)
    value = operands.read(node, second)
    if operator != "Assign":
        lua = _sum(operands, node, target.type, operands.read(node, first), _ARITHMETIC[operator], value)
    elif is_cast and value.type != target.type:
        lua = _cast(operands, node, value, target.type)
    else:
        lua = operands.copied(value, target)
        if value.is_variable:
            operands.note_unknown_type(node, target, value)
    if item_type(target.type):
        operands.assign_list(node, target, value)
    return f"{target.lua} = {lua}"


def _is_exact_float(operand: Operand) -> bool:
    number = operand.value
    if not isinstance(number, int | float) or abs(number) > 2**24:
        return False
    return bool(struct.unpack("f", struct.pack("f", number))[0] == number)


def _sum(operands: Operands, node: Node, type: str, left: Operand, sign: str, right: Operand) -> str:
    if type == "float":
        return f'behaviac.float({left.lua}, "{sign}", {right.lua})'
    if (type, sign) == ("ulong", "-"):
        operands.draft.note(node, Look.HUGE_WRAP)
    if type not in _NUMBERS:
        operands.draft.note(node, Look.NO_OPERATOR, operator=sign, type=type)
    lua = f"{left.lua} {'..' if (type, sign) == ('string', '+') else sign} {right.lua}"
    has_step = any(isinstance(it.value, int) and abs(it.value) <= _SMALL_STEP for it in (left, right))
    is_small = has_step and not operands.has_int_limit
    is_plain = (type == "int" and sign in "+-" and is_small) or (type == "long" and sign != "/")
    return f"behaviac.{type}({lua})" if type in INTEGERS and not is_plain else lua


def _cast(operands: Operands, node: Node, value: Operand, type: str) -> str:
    enums, lua = operands.types.enums, value.lua
    if value.is_call and not value.type and type in ("bool", *_NUMBERS):
        operands.draft.note(node, Look.CAST_OF_RESULT)
    if type in _NUMBERS and value.type == "bool":
        return f"{lua} and 1 or 0"
    if type in _NUMBERS and value.type in enums:
        return _number_of(value, enums[value.type])
    if type == "bool" and value.type in ("", *_NUMBERS):
        return f"imported.truth({lua})"
    if type not in _NUMBERS or value.type not in ("", *_NUMBERS):
        # Between classes a cast changes nothing.
        if any(it in ("bool", "char", "string", *_NUMBERS, *enums) for it in (type, value.type)):
            operands.draft.note(node, Look.NO_CAST, type=type)
        return lua
    if type == "double":
        return f"behaviac.single({lua})" if value.type == "float" else lua
    if type != "float" and value.type not in INTEGERS and operands.meta.language != "cpp":
        if not operands.meta.language:
            operands.draft.note(node, Look.CAST_ROUNDS)
        lua = f"behaviac.round({lua})"
    return f"behaviac.{type}({lua})"


def _number_of(value: Operand, numbers: dict[str, int]) -> str:
    if isinstance(value.value, str) and value.value in numbers:
        return str(numbers[value.value])
    return f"({lua_value(dict(numbers))})[{value.lua}]"
