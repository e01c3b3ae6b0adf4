"""Parses BehaviorTree.CPP's scripts."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from treewright.importers.expressions import COMPARISONS, LONGEST, TokenReader, Untranslatable

ASSIGNMENTS = (":=", "=", "+=", "-=", "*=", "/=")
# Loosest first.
_LEVELS = (("||",), ("&&",), COMPARISONS, ("|", "^"), ("&",), ("+", "-", ".."), ("*", "/"))
_NAME = r"@?[^\W\d]\w*"
_NUMBER = r"0[xX][0-9a-fA-F]{1,15}|(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
# Text has no escapes.
_TOKEN = re.compile(rf"""{_NUMBER}|{_NAME}|"[^"]*"|'[^']*'|[-+*/:=!<>]=|&&|\|\||\.\.|\S""")
_DEEPEST = 40


class Term(NamedTuple):
    # "name", "literal", "?", or an operator, which has one operand if it is a prefix.
    op: str
    operands: tuple[Term, ...] = ()
    value: str | float | bool = ""
    depth: int = 0

    def walk(self) -> Iterator[Term]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def outcomes(self) -> list[Term]:
        """The terms that may give its value."""
        if self.op != "?":
            return [self]
        return [each for branch in self.operands[1:] for each in branch.outcomes()]


def parse(source: str) -> list[Term]:
    """A script's statements. Raises Untranslatable."""
    if len(source) > LONGEST:
        raise Untranslatable("too much text")
    return _Parser(source).statements()


def _apply(op: str, *operands: Term) -> Term:
    depth = 1 + max(each.depth for each in operands)
    if depth > _DEEPEST:
        raise Untranslatable("too many levels")
    return Term(op, operands, depth=depth)


class _Parser(TokenReader):
    def __init__(self, source: str) -> None:
        self._load(_TOKEN.findall(source))
        self._depth = 0

    def statements(self) -> list[Term]:
        statements: list[Term] = []
        while self._tokens[-1] or not statements:
            term = self._expression()
            if term.op == "name" and (op := self._take(*ASSIGNMENTS)):
                term = _apply(op, term, self._expression())
            statements.append(term)
            while self._take(";"):
                pass
        return statements

    def _expression(self, end: str = "") -> Term:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Untranslatable("too many levels")
        term = self._operators(0)
        if self._take("?"):
            term = _apply("?", term, self._expression(":"), self._expression())
        if end:
            self._expect(end)
        self._depth -= 1
        return term

    def _operators(self, level: int) -> Term:
        if level == len(_LEVELS):
            return self._prefixed()
        left, compared = self._operators(level + 1), None
        while op := self._take(*_LEVELS[level]):
            right = self._operators(level + 1)
            # Comparisons chain, as in 1 < x < 5. The middle is written twice, so it may not hold another.
            if compared and sum(1 for _ in compared.walk()) > _DEEPEST:
                raise Untranslatable("too many levels")
            left = _apply("&&", left, _apply(op, compared, right)) if compared else _apply(op, left, right)
            compared = right if op in COMPARISONS else None
        return left

    def _prefixed(self) -> Term:
        prefixes = list(iter(lambda: self._take("!", "-", "~"), ""))
        term = self._expression(")") if self._take("(") else self._atom()
        for op in reversed(prefixes):
            term = _apply(op, term)
        return term

    def _atom(self) -> Term:
        token = self._tokens[-1]
        if token in ("true", "false"):
            term = Term("literal", value=token == "true")
        elif len(token) > 1 and token[0] in "\"'":
            term = Term("literal", value=token[1:-1])
        elif token[:2].lower() == "0x":
            term = Term("literal", value=int(token, 16))
        elif re.fullmatch(_NUMBER, token) and math.isfinite(float(token)):
            term = Term("literal", value=int(token) if re.fullmatch("[0-9]{1,18}", token) else float(token))
        elif not re.fullmatch(_NAME, token):
            raise self._unexpected()
        elif self._tokens[-2] == "(":
            raise Untranslatable(f'the unknown function "{token}"')
        else:
            term = Term("name", value=token)
        self._tokens.pop()
        return term
