"""Fitting a condition into a few lines, so that its comparison and what tells it from its siblings stay."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from treewright_editor.canvas.layout import text
from treewright_editor.scripting.wording import Wording

# No card has room for more clauses or words than this, and a name cut to fewer letters says nothing.
_MOST_PIECES = 20
_FEWEST_LETTERS = 6
# A clause with more words than a comparison has loses words, and not the letters of its names.
_COMPARISON_WORDS = 5


def style_of(wording: Wording) -> str:
    return "code" if wording.is_lua else "caption"


@lru_cache(maxsize=4096)
def fit(wording: Wording, style: str, room: float, most: int) -> tuple[str, ...]:
    """At most `most` lines. An ellipsis stands for whatever is left out."""
    for clauses in _ever_shorter(wording):
        if lines := _lines(clauses, style, room, most):
            return lines
    return text.wrap(text.one_line(" ".join(clauses)), style, room, most)


def fit_large(wording: Wording, room: float, most: int, lead: str = "") -> tuple[str, tuple[str, ...]]:
    """For a view from further out: a style, and the lines. The lead is the first thing to go."""
    if lead and (lines := _lines((f"{lead} {wording.terse[0]}", *wording.terse[1:]), "medium", room, most)):
        return "medium", lines
    if lines := _lines(wording.terse, "medium", room, most):
        return "medium", lines
    return "body", fit(wording._replace(clauses=wording.terse), "body", room, most)


def _lines(clauses: Sequence[str], style: str, room: float, most: int) -> tuple[str, ...] | None:
    """None if they do not fit. Lines break between clauses where that can be."""
    if text.width(" ".join(clauses), style) > room * most:
        return None
    words = " ".join(clauses).split()
    if any(text.width(word, style) > room for word in words):
        # As a sentence in Chinese is.
        broken = text.wrap(text.one_line(" ".join(words)), style, room, most)
        return broken if "".join(broken).replace(" ", "") == "".join(words) else None
    for pieces in (clauses, [each for it in clauses for each in _at_sign(it)], words):
        lines: list[str] = []
        for piece in pieces:
            if lines and text.width(f"{lines[-1]} {piece}", style) <= room:
                lines[-1] += f" {piece}"
            else:
                lines.append(piece)
        if len(lines) <= most and all(text.width(line, style) <= room for line in lines):
            return tuple(map(text.one_line, lines))
    return None


def _at_sign(clause: str) -> list[str]:
    """In two parts if it compares, so that the sign goes with the value."""
    words = clause.split()
    sign = next((place for place, word in enumerate(words) if place and word[0] in "<>=≤≥≠~"), 0)
    return [" ".join(words[:sign]), " ".join(words[sign:])] if sign else [clause]


def _ever_shorter(wording: Wording) -> Iterator[Sequence[str]]:
    """First clauses go, then the words of a long clause, and last the letters of names."""
    yield wording.clauses
    clause, word = wording.telling or (0, -1)
    clause = min(clause, len(wording.terse) - 1)
    for start, end in _narrowing(len(wording.terse), clause, clause + 1):
        before, after = ["…"] * (start > 0), ["…"] * (end < len(wording.terse))
        yield [*before, *wording.terse[start:end], *after]
    words = wording.terse[clause].split()
    if len(words) > _COMPARISON_WORDS:
        for start, end in _narrowing(len(words), max(0, word - 1), min(max(word, 0) + 2, len(words))):
            before, after = before or ["…"] * (start > 0), after or ["…"] * (end < len(words))
            yield [" ".join([*before, *words[start:end], *after])]
        words, word = words[start:end], word - start
    for shortened in _cut_names(words, word):
        yield [" ".join([*before, *shortened, *after])]


def _narrowing(length: int, kept_start: int, kept_end: int) -> Iterator[tuple[int, int]]:
    """Ever smaller ranges around the one that is kept. What follows it goes before what leads to it."""
    first = max(0, kept_start - _MOST_PIECES)
    for end in range(min(length, kept_end + _MOST_PIECES), kept_end - 1, -1):
        yield first, end
    for start in range(first + 1, kept_start + 1):
        yield start, kept_end


def _cut_names(words: Sequence[str], telling: int) -> Iterator[list[str]]:
    """The word at `telling` is cut last, and in its middle, since names that are alike differ at the end."""
    cut = list(words)
    for cuts_telling in (False, True):
        for letters in range(min(max(map(len, words), default=0), 40) - 2, _FEWEST_LETTERS - 1, -1):
            for place, word in enumerate(words):
                if len(word) <= letters + 1 or word[0] in "-0123456789" or (place == telling) != cuts_telling:
                    continue
                if cuts_telling:
                    cut[place] = f"{word[: letters // 3]}…{word[letters // 3 - letters :]}"
                else:
                    cut[place] = _end_of_path(word, letters) or f"{word[:letters]}…"
            yield cut
    if 0 <= telling < len(cut):
        yield ["…" if len(word) > 2 and place != telling else word for place, word in enumerate(cut)]


def _end_of_path(word: str, letters: int) -> str:
    """Of `team.keeper.ball_distance`, the last name says most. Empty for any other word."""
    path, _, name = word.rpartition(".")
    if not path or "(" in path:
        return ""
    return f"…{name}" if len(name) <= letters else f"…{name[: letters - 1]}…"
