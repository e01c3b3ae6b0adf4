"""Translates the expressions of behavior3lua and behavior3-ts into Lua."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from treewright.importers.values import as_number
from treewright.lua.literals import is_name, lua_index, lua_number, lua_string


class Dialect(Enum):
    LUA = auto()
    JAVASCRIPT = auto()


class Untranslatable(Exception):
    """Its text ends the sentence "It has …"."""


class Level(IntEnum):
    """Lua's levels of precedence."""

    OR, AND, COMPARE, JOIN, SUM, PRODUCT, UNARY, POWER, LITERAL, ATOM = range(10)


_OR, _AND, _COMPARE, _JOIN, _SUM, _PRODUCT, _UNARY, _POWER, _LITERAL, _ATOM = Level
_DEEPEST = 40
LONGEST = 20_000
_TOKEN = re.compile(
    r"""\s*(0[xX][0-9a-fA-F]{1,15}|(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[@$]?[^\W\d]\w*"""
    r"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[=!]==|[-+*/:=!~<>]=|&&|\|\||\.\.|\*\*|//|\S)""",
    re.DOTALL,
)
_SYNONYMS = {"and": "&&", "or": "||", "not": "!", "~=": "!=", "===": "==", "!==": "!="}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_ARITHMETIC = (("..",), ("+", "-"), ("*", "/", "%", "//"))
_LEVELS = {
    Dialect.LUA: (("||",), ("&&",), COMPARISONS, ("|",), ("&",), *_ARITHMETIC),
    Dialect.JAVASCRIPT: (
        ("||",), ("&&",), ("|",), ("^",), ("&",), COMPARISONS[:2], COMPARISONS[2:], *_ARITHMETIC,
    ),
}  # fmt: skip
_MATH = {name: f"math.{name}" for name in re.findall(r"\w+", "abs acos asin atan ceil cos exp floor fmod")}
_MATH |= {name: f"math.{name}" for name in ("huge", "log", "max", "min", "pi", "sin", "sqrt", "tan")}
_MATH |= {"PI": "math.pi", "random": "random", "trunc": "imported.truncate"}
_LUA_FUNCTIONS = ("tonumber", "tostring", "type", "next")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'"}


class Expression(NamedTuple):
    lua: str
    level: int = _ATOM
    # "boolean", "number", "string", or "" if it is not known.
    kind: str = ""
    # What to write where only its truth matters, if that is simpler.
    test: Expression | None = None

    def at(self, level: int) -> str:
        return self.lua if self.level >= level else f"({self.lua})"


def choice(test: Expression, chosen: Expression, other: Expression) -> Expression:
    """The operator `test ? chosen : other`."""
    kind = chosen.kind if chosen.kind == other.kind else ""
    if chosen.kind in ("number", "string"):
        return Expression(f"{test.at(_AND)} and {chosen.at(_COMPARE)} or {other.at(_AND)}", _OR, kind)
    # "and … or" would pass over a false value.
    return Expression(f"({test.at(_AND)} and {{ {chosen.lua} }} or {{ {other.lua} }})[1]", _ATOM, kind)


class TokenReader:
    """What the parsers share."""

    def _load(self, tokens: list[str]) -> None:
        # The next token is the last, and "" stands for the end.
        self._tokens = ["", *reversed(tokens)]

    def _unexpected(self) -> Untranslatable:
        return Untranslatable(f'an unexpected "{self._tokens[-1]}"' if self._tokens[-1] else "no end")

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in wanted else ""

    def _expect(self, wanted: str) -> None:
        if not self._take(wanted):
            raise self._unexpected()


class Translator(TokenReader):
    """`variable` gives the Lua for a variable's name."""

    def __init__(self, source: str, dialect: Dialect, variable: Callable[[str], str]) -> None:
        self._source, self._dialect, self._variable = source.strip(), dialect, variable
        self._depth = 0
        self.has_index = False

    def value(self, *, is_test: bool = False) -> str:
        """One expression. With `is_test`, Lua takes it for true just when the source language does."""
        self._start()
        value = self._expression()
        return self._finish((self._truth(value) if is_test else value).lua)

    def _start(self) -> None:
        if len(self._source) > LONGEST:
            raise Untranslatable("too much text")
        tokens, position = [], 0
        while match := _TOKEN.match(self._source, position):
            tokens.append(_SYNONYMS.get(match[1], match[1]))
            position = match.end()
        self._load(tokens)

    def _finish(self, lua: str) -> str:
        if self._tokens[-1]:
            raise self._unexpected()
        depth = 0
        for bracket in re.findall(r"[()\[\]]", lua):
            depth += 1 if bracket in "([" else -1
            if depth > _DEEPEST:
                raise Untranslatable("too many levels")
        return lua

    def _word(self) -> str:
        if not re.fullmatch(r"[@$]?[^\W\d]\w*", self._tokens[-1]):
            raise self._unexpected()
        return self._tokens.pop()

    def _expression(self) -> Expression:
        self._deeper(1)
        result = self._operators(0)
        if self._take("?"):
            test, chosen = self._truth(result), self._expression()
            self._expect(":")
            result = choice(test, chosen, self._expression())
        self._deeper(-1)
        return result

    def _deeper(self, step: int) -> None:
        self._depth += step
        if self._depth > _DEEPEST // 2:
            raise Untranslatable("too many levels")

    def _operators(self, least: int) -> Expression:
        levels = _LEVELS[self._dialect]
        left = self._unary()
        while True:
            level = next((n for n, each in enumerate(levels) if self._tokens[-1] in each), -1)
            if level < least:
                return left
            operator = self._tokens.pop()
            left = self._binary(left, operator, self._operators(level + 1))
            if len(left.lua) > 4 * LONGEST:
                raise Untranslatable("too much text")

    def _binary(self, left: Expression, operator: str, right: Expression) -> Expression:
        if operator in ("&&", "||"):
            return self._logical(left, operator, right)
        if operator in COMPARISONS:
            lua = f"{left.at(_JOIN)} {operator.replace('!', '~')} {right.at(_JOIN)}"
            return Expression(lua, _COMPARE, "boolean")
        kinds = {left.kind, right.kind}
        joins = operator == "+" and self._dialect is not Dialect.LUA
        if operator == ".." or (joins and kinds <= {"string", "number"} and "string" in kinds):
            return Expression(f"{left.at(_SUM)} .. {right.at(_JOIN)}", _JOIN, "string")
        if joins and "number" not in kinds:
            return Expression(f"imported.add({left.lua}, {right.lua})", kind="string" * ("string" in kinds))
        if operator in ("&", "|", "^"):
            return Expression(f'imported.bits({left.lua}, "{operator}", {right.lua})', kind="number")
        if operator == "//":
            return Expression(f"math.floor({left.at(_PRODUCT)} / {right.at(_UNARY)})", kind="number")
        if operator == "%" and self._dialect is not Dialect.LUA:
            return Expression(f"math.fmod({left.lua}, {right.lua})", kind="number")
        level = _SUM if operator in "+-" else _PRODUCT
        return Expression(f"{left.at(level)} {operator} {right.at(level + 1)}", level, "number")

    def _logical(self, left: Expression, operator: str, right: Expression) -> Expression:
        word, level = ("and", _AND) if operator == "&&" else ("or", _OR)
        first, second = self._truth(left), self._truth(right)
        kind = "boolean" if first.kind == second.kind == "boolean" else ""
        test = Expression(f"{first.at(level)} {word} {second.at(level)}", level, kind)
        if self._dialect is not Dialect.JAVASCRIPT or left.kind == right.kind == "boolean":
            return test
        # JavaScript gives one of the operands.
        kept, other = (right, left) if operator == "&&" else (left, right)
        return Expression(f"({first.at(_AND)} and {{ {kept.lua} }} or {{ {other.lua} }})[1]", test=test)

    def _truth(self, value: Expression) -> Expression:
        if value.test or value.kind == "boolean" or self._dialect is Dialect.LUA:
            return value.test or value
        if value.kind == "number":
            return Expression(f"{value.at(_JOIN)} ~= 0", _COMPARE, "boolean")
        return Expression(f"imported.truth({value.lua})", kind="boolean")

    def _negation(self, value: Expression) -> Expression:
        return Expression(f"not {self._truth(value).at(_UNARY)}", _UNARY, "boolean")

    def _unary(self) -> Expression:
        self._deeper(1)
        operator = self._take("!", "-", "+", "#", "~")
        value = self._unary() if operator else self._postfix()
        if operator == "!":
            value = self._negation(value)
        elif operator == "~":
            value = Expression(f"-1 - {value.at(_PRODUCT)}", _SUM, "number")
        elif operator in ("-", "#"):
            value = Expression(operator + value.at(_POWER), _UNARY, "number")
        elif not operator and self._take("^" if self._dialect is Dialect.LUA else "**"):
            value = Expression(f"{value.at(_LITERAL)} ^ {self._unary().at(_UNARY)}", _POWER, "number")
        self._deeper(-1)
        return value

    def _postfix(self) -> Expression:
        value = self._primary()
        is_lua = self._dialect is Dialect.LUA
        while True:
            base = value.at(_ATOM)
            if self._take("."):
                name = self._word()
                is_length = name == "length" and not is_lua
                value = (
                    Expression(f"#{base}", _UNARY, "number")
                    if is_length
                    else Expression(lua_index(base, name))
                )
            elif self._take("["):
                value = self._index(base, self._expression())
                self._expect("]")
            elif (
                is_lua
                and self._tokens[-1] == ":"
                and self._tokens[-3:-2] == ["("]
                and is_name(self._tokens[-2])
            ):
                self._tokens.pop()
                value = self._call(f"{base}:{self._word()}")
            elif is_lua and self._tokens[-1] == "(":
                value = self._call(base)
            else:
                break
        return value

    def _index(self, base: str, index: Expression) -> Expression:
        self.has_index |= index.kind != "string"
        if self._dialect is Dialect.LUA or index.kind == "string":
            return Expression(f"{base}[{index.lua}]")
        if index.kind != "number":
            return Expression(f"imported.at({base}, {index.lua})")
        return Expression(
            f"{base}[{int(index.lua) + 1 if index.lua.isdecimal() else index.at(_SUM) + ' + 1'}]"
        )

    def _call(self, function: str, kind: str = "") -> Expression:
        self._expect("(")
        arguments: list[str] = []
        while not self._take(")"):
            if len(arguments) > _DEEPEST:
                raise Untranslatable("too many arguments")
            if arguments:
                self._expect(",")
            arguments.append(self._expression().lua)
        return Expression(f"{function}({', '.join(arguments)})", kind=kind)

    def _primary(self) -> Expression:
        if self._take("("):
            value = self._expression()
            self._expect(")")
            return value
        token = self._tokens[-1]
        number = int(token, 16) if re.fullmatch("0[xX].+", token) else as_number(token)
        if number is not None:
            self._tokens.pop()
            return Expression(lua_number(number), _LITERAL, "number")
        if len(token) > 1 and token[0] in "\"'":
            return Expression(lua_string(self._unquote(self._tokens.pop()[1:-1])), _LITERAL, "string")
        if truth := self._take("true", "false"):
            return Expression(truth, _LITERAL, "boolean")
        if self._take("nil", "null", "undefined"):
            return Expression("nil", _LITERAL)
        if self._tokens[-2:-1] == ["."] and self._take("math", "Math"):
            self._tokens.pop()
            if (name := self._word()) not in _MATH:
                raise Untranslatable(f'the unknown function "{name}"')
            is_call = self._tokens[-1] == "("
            return self._call(_MATH[name], "number") if is_call else Expression(_MATH[name], kind="number")
        if self._tokens[-2:-1] == ["("] and (name := self._take(*_LUA_FUNCTIONS)):
            return self._call(name)
        return Expression(self._variable(self._word()))

    def _unquote(self, text: str) -> str:
        def unescape(match: re.Match[str]) -> str:
            if match[1] not in _ESCAPES:
                raise Untranslatable(f'the escape "{match[0]}"')
            return _ESCAPES[match[1]]

        return re.sub(r"(?s)\\(.)", unescape, text)
