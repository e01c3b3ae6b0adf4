"""The types of BehaviorTree.CPP's values, as far as a script's own text shows them."""

from __future__ import annotations

import re
from enum import Enum, auto

from treewright.importers.btcpp.syntax import ASSIGNMENTS, Term
from treewright.importers.expressions import COMPARISONS

# What BehaviorTree.CPP can read a number from.
NUMERIC = re.compile(r"-?\.?[0-9]|(?i:true|false)$")


class Form(Enum):
    INTEGER = auto()
    DECIMAL = auto()
    # A decimal there, and a boolean here.
    TRUTH = auto()
    TEXT = auto()
    UNKNOWN = auto()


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


def textual_operands(term: Term) -> list[Term]:
    """The names that this operator treats otherwise if they hold text."""
    if term.op != "..":
        is_mixed = term.op in (*COMPARISONS, "+", "+=", *ASSIGNMENTS[:2])
        if not is_mixed or not all(map(may_be_text, term.operands)):
            return []
    operands = term.operands[:1] if term.op in (":=", "=") else term.operands
    return [each for operand in operands for each in operand.outcomes() if each.op == "name"]
