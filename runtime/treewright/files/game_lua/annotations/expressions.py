"""Type expressions, such as `(Monster|nil)[]` or `fun(self: Door, key?: string): boolean`."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from treewright.model import Json

_TOKEN = re.compile(
    r"""\s*('"[^"]*"'|"'[^']*'"|"[^"]*"|'[^']*'|`[^`]*`|\.\.\.|-?\d+(?:\.\d+)?(?![\w.])"""
    r"""|\w+(?:[.\-*]\w+)*|\[\s*\]|\S|$)"""
)
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_MAX_DEPTH = 32


class Type(NamedTuple):
    # "name", "literal", "union", "array" or "function".
    kind: str
    # The name, the literal's value, or the names of a function's parameters.
    value: Json = None
    # A union's options, an array's item, or a function's result and then its parameters.
    parts: tuple[Type, ...] = ()


ANY, NIL = Type("name", "any"), Type("name", "nil")


def union(*options: Type) -> Type:
    return options[0] if len(options) == 1 else Type("union", parts=options)


@lru_cache(maxsize=16384)
def split_type(text: str) -> tuple[Type, str]:
    """The type that the text starts with, and the text after it. What is not understood is `any`."""
    reader = _Reader(text)
    try:
        return reader.union(0), text[reader.at :].strip()
    except ValueError:
        return ANY, ""


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def take(self) -> str:
        found = _TOKEN.match(self.text, self.at)
        assert found
        self.at = found.end()
        return found[1]

    def accept(self, token: str) -> bool:
        start = self.at
        if self.take() == token:
            return True
        self.at = start
        return False

    def union(self, depth: int) -> Type:
        if depth > _MAX_DEPTH:
            raise ValueError
        self.accept("|")
        options = [self.suffixed(depth + 1)]
        while self.accept("|"):
            options.append(self.suffixed(depth + 1))
        return union(*options)

    def suffixed(self, depth: int) -> Type:
        found = self.single(depth)
        for _ in range(_MAX_DEPTH):
            if self.accept("[]"):
                found = Type("array", parts=(found,))
            elif self.accept("?"):
                found = union(found, NIL)
            elif self.accept("&"):
                self.single(depth)
                found = ANY
            else:
                return found
        raise ValueError

    def single(self, depth: int) -> Type:
        token = self.take()
        if token == "async":
            token = self.take()
        if token == "(":
            inner = self.union(depth)
            self.skip_to(")")
            return inner
        if token in ("{", "["):
            self.skip_to(_CLOSERS[token])
            return Type("name", "table")
        if token == "..." or (len(token) > 1 and token[0] == "`"):
            return ANY
        if len(token) > 1 and token[0] in "\"'":
            # EmmyLua puts a text's own quotes inside a second pair.
            return Type("literal", re.sub(r"""^(["'])(.*)\1$""", r"\2", token[1:-1]))
        if re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]+)?", token):
            return Type("literal", float(token) if "." in token else int(token))
        if not re.match(r"\w", token):
            raise ValueError
        if self.text.startswith("<", self.at):
            self.skip_to(_CLOSERS[self.take()])
        return self.function(depth) if token == "fun" and self.accept("(") else Type("name", token)

    def function(self, depth: int) -> Type:
        params: dict[str, Type] = {}
        while not self.accept(")"):
            if not re.match(r"\w|\.\.\.", name := self.take()):
                raise ValueError
            is_optional = self.accept("?")
            found = self.union(depth) if self.accept(":") else ANY
            params[name] = union(found, NIL) if is_optional else found
            self.accept(",")
        result = ANY
        if self.accept(":"):
            if named := re.compile(r"\s*\w+\s*:").match(self.text, self.at):
                self.at = named.end()
            result = self.union(depth)
            # Outside brackets, a comma can only bring further results.
            while depth == 1 and self.accept(","):
                self.union(depth)
        return Type("function", list(params), (result, *params.values()))

    def skip_to(self, closer: str) -> None:
        waiting = [closer]
        while waiting:
            if not (token := self.take()):
                raise ValueError
            if token == waiting[-1]:
                waiting.pop()
            elif token in _CLOSERS:
                waiting.append(_CLOSERS[token])
