"""JSON as people type it. The standard C parser does the work, and says where any damage is."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from treewright import limits
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError

TOO_DEEP = Phrase("the tree is nested more deeply than the limit of {levels} levels", levels=limits.LEVELS)
TOO_MANY = Phrase("the tree has more than the limit of {nodes:,} nodes", nodes=limits.NODES)

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
# Each match skips a long stretch of plain JSON, so Python sees only what it has to blank.
_NEXT_COMMENT = re.compile(rf'(?:[^"/]++|{_STRING}|/(?![/*]))*+({_COMMENT})', re.DOTALL)
_NEXT_LAST_COMMA = re.compile(rf'(?:[^",]++|{_STRING}|,(?!\s*+[\]}}]))*+(,)', re.DOTALL)
_SURROGATE_HINT = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F]\w\w)|.)")
_MERGE_MARK = re.compile(r"^<{7}( |$)", re.MULTILINE)
_TOKEN = re.compile(rf'{_STRING}|[{{}}\[\],:]|[^\s{{}}\[\],:"]++', re.DOTALL)

PathPart = str | int


class Comment(NamedTuple):
    text: str
    # The keys and indices that lead to the value which it stood beside.
    path: tuple[PathPart, ...]


class Repeating(dict[str, Json]):
    """An object that has some key more than once. The first value stands; `repeats` has the rest."""

    def __init__(self, *first: dict[str, Json]) -> None:
        super().__init__(*first)
        self.repeats: list[tuple[str, Json]] = []


def parse_json(text: str, file: str = "") -> Json:
    """The value of JSON that may have comments and trailing commas. A repeated key is an error."""
    repeated: list[str] = []
    value, _ = _parse(text, file, repeated)
    if repeated:
        raise TreeError(Problem(Phrase('the key "{key}" is given twice', key=repeated[0]), file=file))
    return value


def containers(value: Json) -> Iterator[tuple[Json, int]]:
    """Every list and object in a value, with its level, counted from 1."""
    pending = [(value, 1)] if isinstance(value, dict | list) else []
    while pending:
        part, level = pending.pop()
        yield part, level
        items = part.values() if isinstance(part, dict) else part
        pending += [(item, level + 1) for item in items if isinstance(item, (dict, list))]


def parse_with_comments(text: str, file: str = "") -> tuple[Json, list[Comment]]:
    """The value, in which an object with a repeated key is a `Repeating`, and the comments."""
    value, comments = _parse(text, file, [])
    return value, list(comments)


def _parse(text: str, file: str, repeated: list[str]) -> tuple[Json, Iterator[Comment]]:
    """Adds to `repeated` the keys that some object has twice."""
    text = text.lstrip("\ufeff")
    comments: list[tuple[int, str]] = []
    bare = text
    try:
        value = _load(text, file, repeated)
    except json.JSONDecodeError:
        bare = text = _blank(_NEXT_COMMENT, text, comments)
        for _, comment in comments[-1:]:
            if comment.startswith("/*") and not comment[2:].endswith("*/"):
                raise _damage(
                    Phrase("this comment is never closed"), text, len(text) - len(comment), file
                ) from None
        text = _blank(_NEXT_LAST_COMMA, text, [])
        value = _load_or_explain(text, file, repeated)
    if _SURROGATE_HINT.search(text):
        for escape in _ESCAPE.finditer(text):
            if escape[1]:
                message = Phrase(
                    "{escape} is only half of a character; remove it or add the other half", escape=escape[0]
                )
                raise _damage(message, text, escape.start(), file)
    return value, _locate(bare, comments)


def _locate(text: str, comments: list[tuple[int, str]]) -> Iterator[Comment]:
    """A comment at the end of a line is about what that line holds; any other, about what follows it.

    `text` is sound JSON with blanks where the comments were.
    """
    tokens = _TOKEN.finditer(text)
    # For each open list its index, and for each open object its key or, before that, None.
    steps: list[PathPart | None] = []
    starts: list[int] = []
    # The path of the value that the last token ended, if it ended one.
    ended: list[PathPart | None] | None = None
    last, last_end, is_fresh = "", 0, False
    token = next(tokens, None)
    for position, comment in comments:
        while token and token.start() < position:
            is_fresh = is_fresh and text.find("\n", last_end, token.start()) < 0
            last, last_end = token[0], token.end()
            if last in "{[":
                steps.append(None if last == "{" else 0)
                starts.append(last_end)
                ended, is_fresh = None, False
            elif last in "}]":
                steps.pop()
                is_whole = text.find("\n", starts.pop(), last_end) < 0
                # Brackets that close what earlier lines opened do not take the comment from this line.
                if is_whole or not is_fresh:
                    ended, is_fresh = steps[:], is_whole
            elif last == ",":
                steps[-1] = steps[-1] + 1 if isinstance(steps[-1], int) else None
            elif steps and steps[-1] is None:
                steps[-1], ended = json.loads(last, strict=False), None
            elif last != ":":
                ended, is_fresh = steps[:], True
            token = next(tokens, None)
        opens = token is not None and token[0] not in "}],"
        trails = bool(last) and text.find("\n", last_end, position) < 0
        leads = token is not None and opens and text.find("\n", position + len(comment), token.start()) < 0
        if trails and not leads and ended is not None:
            path = ended
        elif not opens or (trails and not leads and last in "{["):
            path = steps[:-1]
        elif token and steps and steps[-1] is None:
            path = [*steps[:-1], json.loads(token[0], strict=False)]
        else:
            path = steps
        if words := _comment_text(comment):
            yield Comment(words, tuple(step for step in path if step is not None))


def _load(text: str, file: str, repeated: list[str], strict: bool = True) -> Json:
    typed = 0

    def make_object(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        nonlocal typed
        made = dict(pairs)
        if "type" in made:
            typed += 1
            # The exact count comes later; this spares parsing the rest of a hopeless file.
            if typed > 3 * limits.NODES:
                raise TreeError(Problem(TOO_MANY, file=file))
        if len(made) == len(pairs):
            return made
        repeating = Repeating()
        for key, value in pairs:
            if key in repeating:
                repeating.repeats.append((key, value))
                repeated.append(key)
            else:
                repeating[key] = value
        return repeating

    try:
        return json.loads(text, object_pairs_hook=make_object, strict=strict)
    except RecursionError:
        raise TreeError(Problem(TOO_DEEP, file=file)) from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        digits = re.search(r"\d{600}", text)
        raise _damage(
            Phrase("this number has too many digits"), text, digits.start() if digits else 0, file
        ) from None


def _load_or_explain(text: str, file: str, repeated: list[str]) -> Json:
    try:
        return _load(text, file, repeated)
    except json.JSONDecodeError as error:
        damage = error
    if damage.msg.startswith("Invalid control character"):
        # A script pasted with its tabs and line breaks. If not, the first error is the nearer one.
        try:
            return _load(text, file, repeated, strict=False)
        except json.JSONDecodeError as error:
            if text[damage.pos] == "\t":
                damage = error
    if mark := _MERGE_MARK.search(text):
        message = Phrase(
            "the file holds version control's conflict markers; `treewright merge` merges by node"
        )
        raise _damage(message, text, mark.start(), file)
    raise _damage(_explain(damage), text, damage.pos, file)


def _explain(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 40]
    if not error.doc.strip():
        return Phrase("the file is empty")
    if not rest.strip():
        return Phrase("the file ends too early; a closing bracket is missing, or it was cut short")
    for start, message in (
        ("Unterminated string", Phrase('this text has no closing "')),
        ("Invalid control", Phrase('the text on this line has no closing "')),
        ("Invalid \\", Phrase("this \\ starts no escape; write \\\\ for a backslash, or / in a path")),
        ("Extra data", Phrase("more follows the end of the JSON; look for a bracket that closes too early")),
    ):
        if error.msg.startswith(start):
            return message
    if rest.startswith("```"):
        return Phrase("this line of ``` is Markdown; remove it, and the one at the other end")
    if rest[0] in "'“”‘’":
        return Phrase('JSON needs straight double quotes (") in place of {mark}', mark=rest[0])
    if plain := {"，": ",", "：": ":", "｛": "{", "｝": "}", "【": "[", "】": "]"}.get(rest[0]):
        return Phrase('found the full-width "{mark}"; type "{plain}"', mark=rest[0], plain=plain)
    word = re.match(r"\w+|.", rest, re.DOTALL)
    found = word[0] if word else ""
    shown = (
        f'"{found}"'
        if found.isprintable()
        else Phrase("the invisible character U+{found:04X}", found=ord(found[0]))
    )
    if "property name" in error.msg:
        return Phrase("expected a key in double quotes, but found {shown}", shown=shown)
    if "':'" in error.msg:
        return Phrase('expected ":" after the key, but found {shown}', shown=shown)
    if "','" in error.msg:
        return Phrase('expected a comma or a closing bracket here (a " inside text is written \\")')
    meant = {"true": "true", "false": "false", "none": "null", "nil": "null", "null": "null"}
    hint = Phrase("; write {meant}", meant=meant[found.lower()]) if found.lower() in meant else ""
    return Phrase("expected a JSON value, but found {shown}", shown=shown) + hint


def _blank(pattern: re.Pattern[str], text: str, found: list[tuple[int, str]]) -> str:
    """The text with spaces for each match's group, so that lines and columns stay as they are."""
    parts, position = [], 0
    while match := pattern.match(text, position):
        found.append((match.start(1), match[1]))
        parts += [text[position : match.start(1)], re.sub(r"[^\n]", " ", match[1])]
        position = match.end()
    return "".join([*parts, text[position:]])


def _comment_text(comment: str) -> str:
    if comment.startswith("//"):
        return comment[2:].strip()
    return "\n".join(line.strip().removeprefix("* ") for line in comment[2:-2].split("\n")).strip("* \n")


def _damage(message: str, text: str, position: int, file: str) -> TreeError:
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    return TreeError(Problem(message, file=file, line=line, column=column))
