"""Warnings and renames know who takes part in a fight, and what each runs."""

import json

import pytest

from treewright.experiments.knobs import Knobs
from treewright.experiments.trial import Trial
from treewright.files import Library
from treewright.files.starter import create_project
from treewright.refactoring import Sources, rename_parameter
from treewright_samples.arena.settings import DECLARED

BOSS, RAT = {"kind": "boss"}, {"row": "monsters/1001"}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cast") / "arena"
    create_project(folder, "arena")
    return Library(folder)


@pytest.mark.parametrize(
    ("fight", "knob", "words"),
    [
        ([BOSS], "monsters/1001:leash", "row is not in this trial"),
        ([BOSS | {"params": {"rest": 1}}], "monsters/1001:leash", "row is not in this trial"),
        ([RAT], "boss:enrage_below", "tree is not in this trial"),
        ([BOSS | {"params": {"enrage_below": 0.2}}], "boss:enrage_below", "(settings.fight.1)"),
        ([RAT | {"params": {"leash": 2}}], "monsters/1001:leash", "(settings.fight.1)"),
        ([BOSS], "boss:enrage_below", ""),
        ([RAT], "monsters/1001:leash", ""),
        ([], "monsters/1001:leash", ""),
    ],
)
def test_only_those_who_fight_read_a_knob(library, fight, knob, words):
    knobs = Knobs(library, Trial(settings={"fight": fight}))
    why = knobs.why_no_effect(knobs.find(knob))
    assert words in why and bool(why) == bool(words)


def test_a_parameter_is_renamed_for_a_fighter_that_names_only_its_kind(library):
    def trial(name):
        fight = [BOSS | {"params": {name: 1}}, {"kind": "guard", "params": {"rest": 1}}, 7]
        return json.dumps({"settings": {"fight": fight}})

    trees = {library.key(path): library.tree(path) for path in library.tree_paths()}
    sources = Sources(trees, library.project)
    sources.scenarios = {"a.trial.json": trial("rest")}
    changes = rename_parameter(sources, library.project.drivers["boss"], "rest", "pause", DECLARED)
    assert changes.texts["a.trial.json"][1] == trial("pause")
