"""Taking an object's keys by kind, and keeping whatever does not fit so that a save puts it back."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from treewright.files.json.reader import Repeating, containers
from treewright.model import Json, Unread
from treewright.phrases import Phrase, joined
from treewright.problems import Problem, TreeError, did_you_mean

# Lua allows 200 levels of syntax, and the generated code needs its share of them.
VALUE_LEVELS = 64
WRONG = object()
KeyPath = tuple[str, ...]


class Stray(str):
    """The key of an `unread` pair: its dotted field, which also knows its place and what is wrong.

    With no reason it is an "x-" key that the model has no other room for, and no error.
    """

    place: KeyPath = ()
    reason = ""
    # An item of the list at `place`, rather than the value of that key.
    is_item = False
    # Written instead of the model's value, which the reader made up.
    replaces = False


def stray(place: KeyPath, reason: str, *, is_item: bool = False, replaces: bool = False) -> Stray:
    key = Stray(".".join(place))
    key.place, key.reason, key.is_item, key.replaces = place, reason, is_item, replaces
    return key


def unread_reasons(unread: Unread) -> Iterator[tuple[str, str]]:
    """The field and the message of each error among these pairs."""
    for key, _ in unread:
        if not isinstance(key, Stray):
            yield key, Phrase('"{key}" could not be read; correct or remove it', key=key)
        elif key.reason:
            yield str(key), key.reason


def put_back(data: dict[str, Json], unread: Unread) -> dict[str, Json]:
    """The object with the unread pairs where they were found. The model's own values are not changed."""
    for key, value in unread:
        data = _with_stray(data, key if isinstance(key, Stray) else stray((key,), ""), value, 0)
    return data


def _with_stray(data: dict[str, Json], key: Stray, value: Json, level: int) -> dict[str, Json]:
    name = key.place[level]
    if level < len(key.place) - 1:
        inner = data.get(name)
        changed = _with_stray(dict(inner) if type(inner) is dict else inner or {}, key, value, level + 1)
        data[name] = changed
    elif key.is_item:
        data[name] = [*data.get(name, ()), value]
    elif key.replaces or name not in data:
        data[name] = value
    else:
        data = data if isinstance(data, Repeating) else Repeating(data)
        data.repeats.append((name, value))
    return data


class Shape(NamedTuple):
    """A kind of value: what to call it, and a function that gives the model's value or WRONG."""

    wanted: str
    take: Callable[[Json], Any]


def is_number(value: Json) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and not isinstance(value, bool) and -(2**63) <= value < 2**63


def _take_lines(value: Json) -> Any:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    if not isinstance(value, str):
        return WRONG
    return "" if value.isspace() else value


def _take_names(value: Json) -> Any:
    names = [value] if isinstance(value, str) else value
    return tuple(names) if isinstance(names, list) and all(isinstance(n, str) for n in names) else WRONG


def _instance(wanted: str, kind: type) -> Shape:
    return Shape(wanted, lambda value: value if isinstance(value, kind) else WRONG)


def one_of(choices: Iterable[str]) -> Shape:
    allowed = tuple(choices)
    return Shape(listing(allowed), lambda value: value if value in allowed else WRONG)


def whole_number(wanted: str, least: int, most: int) -> Shape:
    return Shape(
        wanted, lambda it: int(it) if is_number(it) and it % 1 == 0 and least <= it <= most else WRONG
    )


def object_or_names(blank: Json) -> Shape:
    def take(value: Json) -> Any:
        if isinstance(value, dict):
            return value
        names = _take_names(value)
        return WRONG if names is WRONG else dict.fromkeys(names, blank)

    return Shape(Phrase("an object or a list of names"), take)


TEXT = _instance(Phrase("text in quotes"), str)
FLAG = _instance(Phrase("true or false"), bool)
LIST = _instance(Phrase("a list"), list)
OBJECT = Shape(
    Phrase("an object"), lambda value: value if isinstance(value, dict) else {} if value == [] else WRONG
)
NUMBER = Shape(Phrase("a number"), lambda value: value if is_number(value) else WRONG)
LINES = Shape(Phrase("text or a list of lines"), _take_lines)
NAMES = Shape(Phrase("a list of names"), _take_names)
ANYTHING = Shape(Phrase("any value"), lambda value: value)


def lines_to_json(text: str) -> Json:
    return text.split("\n") if "\n" in text else text


def describe(value: Json) -> str:
    """A value as a message shows it."""
    if isinstance(value, dict | list):
        return Phrase("an object") if isinstance(value, dict) else Phrase("a list")
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 40 else text[:39] + "…"


def listing(choices: Iterable[Json]) -> str:
    words = [describe(choice) for choice in choices]
    if len(words) < 2:
        return joined("", words)
    return Phrase("{others} or {last}", others=joined(", ", words[:-1]), last=words[-1])


def _given_twice(key: str) -> str:
    return Phrase('the key "{key}" is given twice; remove one of them', key=key)


class Fields:
    """Reads the objects that share one `unread` list."""

    def __init__(self, unread: Unread, file: str) -> None:
        self.unread = unread
        self.file = file

    def keep(self, place: KeyPath, value: Json, reason: str, *, is_item: bool = False) -> None:
        self.unread.append((stray(place, reason, is_item=is_item), value))

    def take(self, place: KeyPath, value: Json, shape: Shape) -> Any:
        taken = shape.take(value)
        if taken is WRONG:
            reason = Phrase(
                '"{place}" should be {wanted}, not {found}',
                place=place[-1],
                wanted=shape.wanted,
                found=describe(value),
            )
            self.keep(place, value, reason)
        return taken

    def entries(self, data: dict[str, Json], place: KeyPath) -> Iterator[tuple[str, Json]]:
        """An object's pairs. A pair that repeats a key goes to `unread` instead."""
        yield from data.items()
        for key, value in data.repeats if isinstance(data, Repeating) else ():
            self.keep((*place, key), value, _given_twice(key))

    def named(self, data: dict[str, Json], place: KeyPath) -> Iterator[tuple[str, Json]]:
        """The pairs of an object whose keys are the user's own names, without the "x-" ones."""
        for key, value in self.entries(data, place):
            if key.startswith("x-"):
                self.keep((*place, key), value, "")
            else:
                yield key, value

    def read(
        self,
        data: dict[str, Json],
        shapes: Mapping[str, Shape],
        extra: dict[str, Json] | None,
        place: KeyPath = (),
        aliases: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """The values of the known keys. A null is an absent key, unless the key may be anything."""
        values: dict[str, Any] = {}
        for key, value in self.entries(data, place):
            name = aliases.get(key, key) if aliases else key
            shape = shapes.get(name)
            if shape is None:
                self._unknown((*place, key), value, shapes, extra)
            elif name != key and name in data:
                reason = Phrase('"{key}" means "{name}", which is given too; remove one', key=key, name=name)
                self.keep((*place, key), value, reason)
            elif value is not None or shape is ANYTHING:
                taken = self.take((*place, key), value, shape)
                if taken is not WRONG:
                    values[name] = taken
        return values

    def _unknown(
        self, place: KeyPath, value: Json, known: Iterable[str], extra: dict[str, Json] | None
    ) -> None:
        key = place[-1]
        if not key.startswith("x-"):
            hint = did_you_mean(key, known) or Phrase('; a key of your own must start with "x-"')
            self.keep(place, value, Phrase('unknown key "{key}"', key=key) + hint)
        elif extra is None:
            self.keep(place, value, "")
        else:
            extra[key] = value

    def data(self, place: KeyPath, value: Json) -> Json:
        """Free-form data, or WRONG if some object in it repeats a key."""
        for part, level in containers(value):
            if level > VALUE_LEVELS:
                message = Phrase(
                    "this value is nested more deeply than the limit of {levels} levels", levels=VALUE_LEVELS
                )
                raise TreeError(Problem(message, file=self.file, field=".".join(place)))
            if isinstance(part, Repeating):
                self.keep(place, value, _given_twice(part.repeats[0][0]))
                return WRONG
        return value

    def table(self, data: dict[str, Json], place: KeyPath, shape: Shape | None = None) -> dict[str, Any]:
        """An object whose values all have one shape, or are free-form data."""
        taken = {
            key: self.take((*place, key), value, shape) if shape else self.data((*place, key), value)
            for key, value in self.entries(data, place)
        }
        return {key: value for key, value in taken.items() if value is not WRONG}
