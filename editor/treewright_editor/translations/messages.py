"""Translates the checks' messages where the window shows them, so that the command line stays English.

A message is clauses joined by "; ". Each is looked up among the templates that `clauses` finds in the
checks' source, where `{0}`, `{1}`… stand for what an f-string fills in.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator

_JOINT = "; "
_SLOT = re.compile(r"\{(\d)\}")
# Slots that add further clauses, or nothing.
_HINT = re.compile(r"hint|(?:did_you_mean|_cure)\(.*")
_WORDS = re.compile(r"[A-Za-z]{2}")


def clauses(source: str) -> Iterator[str]:
    """The templates for the prose among a module's strings."""
    tree = ast.parse(source)
    skipped: set[ast.AST] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Expr(value=ast.Constant()) | ast.Call(func=ast.Attribute(value=ast.Name(id="re"))):
                skipped.update(ast.walk(node))
            case ast.JoinedStr(values=parts) if node not in skipped:
                skipped.update(parts)
                yield from _templates("".join(map(_piece, parts)))
            case ast.Constant(value=str(text)) if node not in skipped:
                yield from _templates(text)


def _piece(part: ast.expr) -> str:
    if isinstance(part, ast.FormattedValue):
        return "" if _HINT.fullmatch(ast.unparse(part.value)) else "\0"
    return str(ast.literal_eval(part))


def _templates(text: str) -> Iterator[str]:
    for clause in text.split(_JOINT) if "\n" not in text and "(?" not in text else ():
        if " " in clause.strip() and _WORDS.search(clause):
            # One that starts with a space is added to the end of another.
            first, *rest = ("\0" * clause.startswith(" ") + clause.rstrip()).split("\0")
            yield first + "".join(f"{{{number}}}{piece}" for number, piece in enumerate(rest))


class Translator:
    def __init__(self, templates: Iterable[str], tr: Callable[[str], str], joint: str) -> None:
        self._tr, self._joint = tr, joint
        # The more that a template spells out, the surer its match.
        ranked = sorted(templates, key=lambda template: -len(_SLOT.sub("", template)))
        self._patterns = [(each, _pattern(each)) for each in ranked]

    def __call__(self, message: str) -> str:
        """What no template fits, such as Lua's own words, stays as it is."""
        # Within quotes, "; " is the user's.
        parts = re.split(r'; (?=[^"]*(?:"[^"]*"[^"]*)*$)', message) if message.count('"') % 2 == 0 else None
        parts = parts or message.split(_JOINT)
        translated = list(map(self._clause, parts))
        return message if translated == parts else self._joint.join(translated)

    def _clause(self, clause: str) -> str:
        for template, pattern in self._patterns if len(clause) < 1000 else ():
            if match := pattern.fullmatch(clause):
                fills = [
                    fill if template[: slot.start()].endswith('"') else self(fill)
                    for slot, fill in zip(_SLOT.finditer(template), match.groups(), strict=True)
                ]
                pieces = _SLOT.split(self._tr(template))
                return "".join(fills[int(each)] if place % 2 else each for place, each in enumerate(pieces))
        return clause


def _pattern(template: str) -> re.Pattern[str]:
    return re.compile("(.*?)".join(map(re.escape, _SLOT.split(template)[::2])), re.DOTALL)
