"""A script in few words, for a card or a message. A condition is put as its rows would put it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from treewright.lua.script import CONTAINS
from treewright.model import ArgSpec
from treewright_editor.i18n import tr
from treewright_editor.scripting.conditions import (
    IS_FALSE,
    IS_TRUE,
    ConditionRow,
    comparison_labels,
    read_condition,
    value_label,
)
from treewright_editor.scripting.subjects import general_subjects
from treewright_editor.widgets.vocabulary import ScriptVocabulary

_MOST_LUA = 2000


class Wording(NamedTuple):
    # Each but the first starts with its "and" or "or".
    clauses: tuple[str, ...]
    # The same, for where room is short.
    terse: tuple[str, ...]
    is_lua: bool = False
    # Which terse clause, and which word of it, first differs from the likest script beside it.
    telling: tuple[int, int] | None = None

    def __str__(self) -> str:
        return " ".join(self.clauses)

    def after(self, words: str) -> Wording:
        """With a clause before the others."""
        telling = self.telling and (self.telling[0] + 1, self.telling[1])
        return Wording((words, *self.clauses), (words, *self.terse), self.is_lua, telling)


def lua_wording(script: str) -> Wording:
    """A script of several lines that opens with a comment is shown by that comment."""
    if script.startswith("-- ") and "\n" in script.strip():
        comment = (" ".join(script[3:].partition("\n")[0].split()),)
        return Wording(comment, comment)
    line = " ".join(script[:_MOST_LUA].replace(CONTAINS, "contains").split()).removeprefix("return ")
    clauses = tuple(re.split(r" (?=(?:and|or) )", line))
    terse = tuple(re.sub(r"(?<![\w.\"'])(self|params)[.:](?=\w)", "", each) for each in clauses)
    return Wording(clauses, terse, is_lua=True)


def condition_wording(source: str, vocabulary: ScriptVocabulary) -> Wording:
    """What rows cannot say stays Lua."""
    condition = read_condition(source)
    if condition is None or not condition.rows:
        return lua_wording(source)
    joint = tr("and") if condition.joint == "and" else tr("or")
    pairs = [_row_words(row, vocabulary) for row in condition.rows]
    joined = [pairs[0], *((f"{joint} {whole}", f"{joint} {terse}") for whole, terse in pairs[1:])]
    clauses, terse = zip(*joined, strict=True)
    return Wording(clauses, terse)


def _row_words(row: ConditionRow, vocabulary: ScriptVocabulary) -> tuple[str, str]:
    """Whole, and terse."""
    table, *path = row.subject.replace(":", ".").split(".")
    method = vocabulary.member(path) if table == "self" and path and row.arguments else None
    specs = [vocabulary.resolved(each) for each in method.parameters.values()] if method else []
    arguments = [
        value_label(lua, specs[place] if place < len(specs) else ArgSpec())
        for place, lua in enumerate(row.arguments or ())
    ]
    subject = _subject_label(row) + (f"({', '.join(arguments)})" if arguments else "")
    value = row.value and value_label(row.value, vocabulary.declaration(table, ".".join(path)) or ArgSpec())
    whole = f"{subject} {comparison_labels()[row.comparison]} {value}".rstrip()
    terse = {IS_TRUE: subject, IS_FALSE: tr("not {field}").format(field=subject)}.get(row.comparison, whole)
    return whole, re.sub(r"(?<![\w.\"'])params\.", "", terse)


def _subject_label(row: ConditionRow) -> str:
    if "." not in row.subject and ":" not in row.subject:
        for subject in general_subjects():
            if subject.lua == row.subject and bool(subject.params) == bool(row.arguments):
                return subject.label
    return re.sub(r"^self[.:]", "", re.sub(r'\["([^"\\]+)"\]', r".\1", row.subject))


def sibling_wordings(sources: Sequence[str], vocabulary: ScriptVocabulary) -> tuple[Wording | None, ...]:
    """Of conditions that are shown side by side; None for an empty one."""
    wordings = [condition_wording(source, vocabulary) if source.strip() else None for source in sources]
    apart = _told_apart(filter(None, wordings))
    return tuple(each and apart.get(each, each) for each in wordings)


def _told_apart(siblings: Iterable[Wording]) -> dict[Wording, Wording]:
    """Each with the place where it parts from the likest of the others. A lone one is left out."""
    found: dict[Wording, Wording] = {}
    # In sorted order, the likest of each is next to it.
    for first, second in pairwise(sorted(dict.fromkeys(siblings), key=lambda each: each.terse)):
        clause = _first_difference(first.terse, second.terse)
        words = ("".join(each.terse[clause : clause + 1]).split() for each in (first, second))
        place = (clause, _first_difference(*words))
        for each in (first, second):
            found[each] = each._replace(telling=max(place, found.get(each, each).telling or place))
    return found


def _first_difference(first: Sequence[str], second: Sequence[str]) -> int:
    return next((place for place, (a, b) in enumerate(zip_longest(first, second)) if a != b), 0)
