"""The names in trial files: in their knobs, and in their own settings."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from treewright.files.json.reader import parse_json
from treewright.knob_names import (
    SETTINGS,
    setting_steps,
    setting_value,
    split_knob,
    trees_named,
    with_setting,
)
from treewright.model import TREE_SUFFIX, TRIAL_SUFFIX, Json
from treewright.problems import TreeError
from treewright.refactoring.rosters import Takes, trees_of_rows
from treewright.refactoring.scenarios import Edits, ScenarioText, Word, words_of
from treewright.refactoring.sources import AttributePath, Changes, Hit, Sources

# Makes a rename in a copy of the settings, given the drivers. It keeps their shape and their order.
SettingsRename = Callable[[dict[str, Json], Mapping[str, str]], dict[str, Json]]


class _Trial(NamedTuple):
    text: ScenarioText
    # Its own, over the project's.
    settings: dict[str, Json]
    drivers: dict[str, str]
    values: dict[str, Json]

    def knobs(self) -> list[Word]:
        return [word for word in self.text.words if word.is_key and word.path == ("set",)]


def _trials(sources: Sources, changes: Changes | None = None) -> Iterator[_Trial]:
    """As they are after the changes so far, less those that cannot be read."""
    for file, saved in sources.scenarios.items():
        if not file.lower().endswith(TRIAL_SUFFIX):
            continue
        text = changes.texts[file][1] if changes is not None and file in changes.texts else saved
        try:
            data = parse_json(text)
        except TreeError:
            continue
        settings, drivers, values = (
            part if isinstance(part := setting_value(data, (key,)), dict) else {}
            for key in ("settings", "drivers", "set")
        )
        drivers = sources.project.drivers | {role: it for role, it in drivers.items() if isinstance(it, str)}
        words = ScenarioText(file, text, list(words_of(text)), "")
        yield _Trial(words, sources.project.settings | settings, drivers, values)


def _named(holder: str, drivers: Mapping[str, str], keys: Collection[str]) -> str:
    found = trees_named(holder, drivers, keys.__contains__, lambda: keys)
    return found[0] if len(found) == 1 else ""


def _parameter_knobs(sources: Sources, trial: _Trial) -> Iterator[tuple[Word, str, str]]:
    """Each knob of a tree or a row, with the tree's key and the parameter."""
    knobs = [(word, *split_knob(word.text)) for word in trial.knobs()]
    rows = trees_of_rows(sources) if any("/" in holder for _, holder, _ in knobs) else {}
    for word, holder, param in knobs:
        if holder != SETTINGS and (tree := rows.get(holder) or _named(holder, trial.drivers, sources.trees)):
            yield word, tree, param


def knob_uses(sources: Sources, files: Collection[str], name: str | None = None) -> list[Hit]:
    """The knobs that set this parameter of these trees, or any."""
    return [
        hit
        for trial in _trials(sources)
        for hit in trial.text.hits(
            word
            for word, tree, param in _parameter_knobs(sources, trial)
            if tree in files and name in (param, None)
        )
    ]


def rename_knob_trees(sources: Sources, changes: Changes, old: str, new: str) -> None:
    """Also spells out a short name that the move would give to another tree, or to two."""

    def moved(key: str) -> str:
        return new if key == old else key

    keys, rows = set(map(moved, sources.trees)), None
    for before, trial in zip(_trials(sources), _trials(sources, changes), strict=True):
        drivers = {role: moved(sources.resolve("", path)) for role, path in before.drivers.items()}
        edits: Edits = []
        for word in trial.knobs():
            holder, param = split_knob(word.text)
            tree = moved(_named(holder, before.drivers, sources.trees)) if holder != SETTINGS else ""
            if tree and _named(holder, drivers, keys) != tree:
                rows = trees_of_rows(sources) if rows is None else rows
                short = tree.removesuffix(TREE_SUFFIX)
                is_whole = holder.endswith(TREE_SUFFIX) or short == SETTINGS or short in rows
                edits += [(word, f"{tree if is_whole else short}:{param}")] * (holder not in rows)
        trial.text.rewrite(changes, edits)


def rename_knob_parameters(
    sources: Sources, changes: Changes, files: Collection[str], old: str, new: str
) -> None:
    for trial in _trials(sources, changes):
        edits = [
            (word, f"{split_knob(word.text)[0]}:{new}")
            for word, tree, param in _parameter_knobs(sources, trial)
            if tree in files and param == old
        ]
        trial.text.rewrite(changes, edits)


def rename_knob_values(sources: Sources, changes: Changes, takes: Takes, old: Json, new: Json) -> None:
    for trial in _trials(sources, changes):
        places = {
            ("set", word.text) for word, tree, param in _parameter_knobs(sources, trial) if takes(tree, param)
        }
        words = [word for word in trial.text.words if not word.is_key and word.path[:2] in places]
        trial.text.rewrite(changes, [(word, new) for word in words if word.text == old])


def rename_in_trial_settings(sources: Sources, changes: Changes, rename: SettingsRename) -> None:
    """In each trial's own settings, and in the paths and values of its `settings:` knobs."""
    for trial in _trials(sources, changes):
        fresh = dict(_differences(trial.settings, rename(trial.settings, trial.drivers), ("settings",)))
        edits: Edits = []
        for word in trial.knobs():
            holder, dotted = split_knob(word.text)
            with suppress(TreeError):
                if holder == SETTINGS:
                    value = trial.values.get(word.text)
                    path, renamed = _renamed_knob(trial, dotted, value, rename)
                    edits += [(word, f"{SETTINGS}:{path}")] * (path != dotted)
                    fresh |= _differences(value, renamed, ("set", word.text))
        edits += [(word, fresh[key]) for word in trial.text.words if (key := word[:3]) in fresh]
        trial.text.rewrite(changes, edits)


def _renamed_knob(trial: _Trial, dotted: str, value: Json, rename: SettingsRename) -> tuple[str, Json]:
    """Its dotted path and its value, as they come out of renaming the settings that it gives."""
    steps = setting_steps(trial.settings, dotted)
    before = with_setting(trial.settings, tuple(step for _, step in steps), value)
    after: Json = rename(before, trial.drivers)
    words = []
    for written, step in steps:
        renamed = list(after)[list(before).index(step)] if isinstance(step, str) else step
        before, after = before[step], after[renamed]
        is_by_name = isinstance(step, int) and not written.isdecimal() and isinstance(after, dict)
        words.append(
            after.get("name", written) if is_by_name else renamed if isinstance(renamed, str) else written
        )
    return ".".join(words), after


def _differences(
    before: Json, after: Json, path: AttributePath
) -> Iterator[tuple[tuple[AttributePath, bool, str], str]]:
    """Each key or text that is renamed, as a `Word` starts, and its new name."""
    if isinstance(before, dict):
        for (key, value), (renamed, other) in zip(before.items(), after.items(), strict=True):
            if renamed != key:
                yield (path, True, key), renamed
            yield from _differences(value, other, (*path, key))
    elif isinstance(before, list):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from _differences(*pair, (*path, index))
    elif isinstance(before, str) and before != after:
        yield (path, False, before), after
