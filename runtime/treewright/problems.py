"""What is wrong with a user's input, and where."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from treewright.phrases import Phrase, joined, translatable


class Severity(StrEnum):
    ERROR = translatable("error")
    WARNING = translatable("warning")


@dataclass(frozen=True, slots=True)
class Problem:
    # English. Treewright's own messages are phrases, which can be translated.
    message: str
    severity: Severity = Severity.ERROR
    file: str = ""
    node_id: str = ""
    node_label: str = ""
    # A key of the node or tree: "update", "args.seconds", "transitions.2.when", "handlers.hit".
    # Transitions count from 1.
    field: str = ""
    # Counted from 1: within the field's script if there is a field, else within the file.
    line: int = 0
    column: int = 0

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    def __str__(self) -> str:
        in_file = "" if self.field else "".join(f":{n}" for n in (self.line, self.column) if n)
        places = [
            self.file + in_file,
            f"{self.node_label} ({self.node_id})" if self.node_id else "",
            f"{self.field}:{self.line}" if self.field and self.line else self.field,
        ]
        return joined(": ", [*filter(None, places), Phrase(self.severity.value), self.message])


class TreeError(Exception):
    """A tree or project cannot be read, or has errors."""

    def __init__(self, problems: Iterable[Problem] | Problem | str) -> None:
        if isinstance(problems, str):
            problems = Problem(problems)
        self.problems = [problems] if isinstance(problems, Problem) else list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return joined("\n", map(str, self.problems))


class ScriptError(Exception):
    """A script raised while a tree ran."""

    def __init__(
        self, message: str, tree: str = "", node_id: str = "", field: str = "", line: int = 0
    ) -> None:
        super().__init__(message)
        self.tree = tree
        self.node_id = node_id
        self.field = field
        self.line = line


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one may be a slip for."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    near = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7)
    return by_folded[near[0]] if near else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message that suggests the nearest known word, or nothing."""
    meant = nearest(word, known)
    return suggestion(meant) if meant else ""


def suggestion(word: str) -> str:
    return Phrase('; did you mean "{word}"?', word=word)
