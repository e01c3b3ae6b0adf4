"""A trial as plain data, and its file."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from treewright.files import dump_json, read_text
from treewright.files.comments import place_comments
from treewright.files.formats import TRIAL_FORMAT, require_format, save_text
from treewright.files.json.fields import (
    TEXT,
    Fields,
    lines_to_json,
    put_back,
    unread_reasons,
)
from treewright.files.json.reader import parse_with_comments
from treewright.files.trials import BOUND_SHAPES, TRIAL_SHAPES
from treewright.model import TRIAL_SUFFIX, Json, Unread
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError


@dataclass(frozen=True, slots=True)
class Bound:
    """Where a measure's mean should lie. Either end may be open."""

    minimum: float | None = None
    maximum: float | None = None

    def excludes(self, low: float, high: float) -> bool:
        """Whether an interval lies wholly outside."""
        return (self.minimum is not None and high < self.minimum) or (
            self.maximum is not None and low > self.maximum
        )

    @property
    def words(self) -> str:
        if self.maximum is None:
            return Phrase("at least {minimum}", minimum=self.minimum)
        if self.minimum is None:
            return Phrase("at most {maximum}", maximum=self.maximum)
        return Phrase("between {minimum} and {maximum}", minimum=self.minimum, maximum=self.maximum)


@dataclass(slots=True)
class Trial:
    name: str = ""
    note: str = ""
    # The longest that one run lasts.
    seconds: float = 60
    # How many runs, and the first one's seed, where a command does not say.
    runs: int = 100
    seed: int = 0
    # Each key replaces the project's.
    drivers: dict[str, str] = field(default_factory=dict)
    settings: dict[str, Json] = field(default_factory=dict)
    # Values by knob.
    set: dict[str, Json] = field(default_factory=dict)
    # By measure.
    bounds: dict[str, Bound] = field(default_factory=dict)
    # "$schema" and the keys that start with "x-", with their places.
    own_keys: Unread = field(default_factory=list)


def trial_name(trial: Trial, path: Path) -> str:
    return trial.name or path.name.removesuffix(TRIAL_SUFFIX)


def read_trial(path: Path | str) -> Trial:
    """Raises TreeError with all of the file's faults. `Knobs` finds those that depend on the project."""
    return parse_trial(read_text(path), str(path))


def parse_trial(text: str, file: str = "") -> Trial:
    data, comments = parse_with_comments(text, file)
    require_format(data, TRIAL_FORMAT, file)
    remarks = place_comments(data, "trial", comments)
    fields = Fields([], file)
    values = fields.read(data, TRIAL_SHAPES, None)
    values.pop("format", None)
    if "$schema" in values:
        fields.keep(("$schema",), values.pop("$schema"), "")
    values["note"] = "\n".join(filter(None, [values.get("note"), *remarks]))
    for key, shape in (("drivers", TEXT), ("settings", None), ("set", None)):
        values[key] = fields.table(values.get(key, {}), (key,), shape)
    bounds = fields.entries(values.get("bounds", {}), ("bounds",))
    values["bounds"] = {name: _read_bound(fields, name, given) for name, given in bounds}
    if problems := [Problem(why, file=file, field=where) for where, why in unread_reasons(fields.unread)]:
        raise TreeError(problems)
    return Trial(**values, own_keys=fields.unread)


def _read_bound(fields: Fields, name: str, data: Json) -> Bound:
    place, faults = ("bounds", name), len(list(unread_reasons(fields.unread)))
    if isinstance(data, list) and len(data) == len(BOUND_SHAPES):
        data = dict(zip(BOUND_SHAPES, data, strict=True))
    aliases = {"min": "minimum", "max": "maximum"}
    bound = (
        Bound(**fields.read(data, BOUND_SHAPES, None, place, aliases)) if isinstance(data, dict) else Bound()
    )
    if bound == Bound() and faults == len(list(unread_reasons(fields.unread))):
        example = '{"minimum": 0.55, "maximum": 0.7}'
        fields.keep(place, data, Phrase("a bound has one end or both, as in {example}", example=example))
    elif bound.minimum is not None and bound.maximum is not None and bound.minimum > bound.maximum:
        fields.keep(place, data, Phrase("the minimum is above the maximum"))
    return bound


def dump_trial(trial: Trial) -> str:
    blank = Trial()
    data: dict[str, Json] = {"format": TRIAL_FORMAT}
    for key in TRIAL_SHAPES:
        if key == "seconds" or (
            key not in ("$schema", "format") and getattr(trial, key) != getattr(blank, key)
        ):
            data[key] = getattr(trial, key)
    if trial.note:
        data["note"] = lines_to_json(trial.note)
    if trial.bounds:
        data["bounds"] = {
            name: {end: value for end in BOUND_SHAPES if (value := getattr(bound, end)) is not None}
            for name, bound in trial.bounds.items()
        }
    # Those of a bound that has been removed go with it.
    kept = [pair for pair in trial.own_keys if _belongs(getattr(pair[0], "place", ()), trial)]
    return dump_json(put_back(data, kept))


def _belongs(place: tuple[str, ...], trial: Trial) -> bool:
    return len(place) < 2 or place[1] in trial.bounds


def save_trial(trial: Trial, path: Path | str) -> None:
    """Raises TreeError rather than write over another kind of file, or write what could not be read."""
    text = dump_trial(trial)
    parse_trial(text, str(path))
    save_text(Path(path), text, TRIAL_FORMAT)
