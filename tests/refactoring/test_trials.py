"""Renames keep trial files right."""

import json

import pytest

from tests.experiments.knob_project import declared_settings, write_knob_project
from treewright import refactoring
from treewright.refactoring import Sources, enums
from treewright.refactoring.settings import rename_record
from treewright.rosters import roster_table

FILE, ORC = "trials/a.trial.json", "ai/orc.bt.json"
TEXT = """{ // orc:leash is in a comment
  "drivers": {"chief": "ai/orc.bt.json"},
  "settings": {"spawns": [{"name": "Orc", "tree": "chief", "kind": "big", "params": {"leash": 2}},
                          {"name": "Two", "tree": "ai/orc.bt.json"}]},
  "set": {"orc:leash": 1, "brute:pack": 2, "ai/orc.bt.json:mood": "calm", "elite:leash": 3, "part:leash": 4,
          "monsters/1:leash": 5, "monsters/2:slot": "prey", "settings:kinds.big.hp": 6,
          "settings:spawns.Two.params.leash": 7, "settings:spawns.2.kind": "big",
          "settings:spawns.Orc.kind": "x"}
}"""


@pytest.fixture
def sources(tmp_path):
    library = write_knob_project(tmp_path)
    sources = Sources(
        {library.key(path): library.tree(path) for path in library.tree_paths()}, library.project
    )
    sources.scenarios, sources.tables = {FILE: TEXT}, {"monsters": roster_table(library, "monsters")}
    return sources


def assert_replaced(changes, *pairs):
    expected = TEXT
    for old, new in pairs:
        assert old in expected
        expected = expected.replace(old, new)
    assert changes.texts[FILE] == (TEXT, expected)


def test_a_tree(sources):
    changes = refactoring.rename_tree(sources, ORC, "b/ogre.bt.json")
    assert_replaced(changes, ('"ai/orc.bt.json', '"b/ogre.bt.json'), ('"orc:', '"b/ogre:'))
    assert {hit.line for hit in refactoring.uses_of_tree(sources, ORC) if hit.file == FILE} == {2, 4, 5, 6}


def test_a_tree_that_takes_another_s_short_name(sources):
    changes = refactoring.rename_tree(sources, "part.bt.json", "orc.bt.json")
    assert_replaced(changes, ('"orc:', '"ai/orc:'), ('"part:', '"orc:'))


def test_a_parameter(sources):
    changes = refactoring.rename_parameter(sources, ORC, "leash", "rope", declared_settings())
    starts = ('"orc:', "elite:", "/1:", "params.", '{"')
    assert_replaced(changes, *((start + "leash", start + "rope") for start in starts))


def test_an_enum_s_value_and_a_key(sources):
    assert_replaced(enums.rename_enum_value("mood", sources, "calm", "平静"), ("calm", "平静"))
    assert_replaced(refactoring.rename_key(sources, "prey", "foe"), ("prey", "foe"))


def test_a_record_of_the_settings(sources):
    assert_replaced(rename_record(declared_settings(), "kinds", sources, "big", "huge"), ("big", "huge"))
    changes = rename_record(declared_settings(), "spawns", sources, "Orc", "Grunt")
    assert_replaced(changes, ("Orc", "Grunt"))


@pytest.mark.parametrize(
    "data", [[], {"set": 1, "settings": [], "drivers": {"a": 1}}, {"set": {"": 1, "settings:": 2}}]
)
def test_a_faulty_trial_does_not_stop_a_rename(sources, data):
    sources.scenarios = {FILE: json.dumps(data)}
    assert FILE not in refactoring.rename_tree(sources, ORC, "ogre.bt.json").texts
    assert FILE not in refactoring.rename_parameter(sources, ORC, "leash", "rope", declared_settings()).texts
