"""Enums and lists: in files, in checks, and for the parameters that feed them."""

import json

import pytest

from tests.files.making import act, bundle, node, problems, tree, write
from treewright.checks import check_bundle
from treewright.enums import enum_values
from treewright.files import project_from_json
from treewright.files.exports import bundle_digest, bundle_from_json, bundle_to_json
from treewright.files.projects import project_to_json
from treewright.merging import merge_projects
from treewright.parameters import parameter_demands
from treewright.problems import TreeError
from treewright.refactoring import Sources, rename_key
from treewright.scenarios.model import Scenario
from treewright.scenarios.playing import Play

SKILL = {"type": "choice", "enum": "skill"}
PROJECT = {
    "format": "treewright-project/1",
    "owner": {"fields": {"last": SKILL, "knows": SKILL | {"many": True}}},
    "enums": {"skill": {"keys_of": "combat.skills", "also": ["bite"]}, "rank": [1, 2]},
    "types": {
        "cast": {"kind": "action", "args": {"skill": SKILL}},
        "combo": {"kind": "action", "caption": "Do {skills}", "args": {"skills": SKILL | {"many": True}}},
    },
    "settings": {"combat": {"skills": {"fireball": {}, "bite": {}}}},
}
FED = node("cast", args={"skill": {"lua": "params.spell"}})


def only(found, *words):
    assert len(found) == 1 and all(word in found[0] for word in words), found


def test_they_are_read_and_written_back():
    project, faults = project_from_json(PROJECT)
    assert not faults and project_to_json(project) == PROJECT
    assert enum_values(project, "skill") == ("bite", "fireball")
    assert (
        project.types["combo"].caption_for(
            bundle(node("combo", args={"skills": ["a", "b"]})).trees["main"].root
        )
        == "Do a, b"
    )


@pytest.mark.parametrize("value", ["bite", [["a"]], [None], [True], {"keys_of": 1}, {"keys": "a"}])
def test_a_malformed_enum_is_named_and_kept(value):
    project, faults = project_from_json({"enums": {"skill": value}})
    only([str(each) for each in faults], "enums.skill", "list of texts")
    assert project_to_json(project)["enums"] == {"skill": value}


@pytest.mark.parametrize(
    ("root", "words"),
    [
        (node("cast", args={"skill": "firebal"}), ['did you mean "fireball"']),
        (node("combo", args={"skills": ["bite", "firebal"]}), ["skills[2]", '"fireball"?']),
        (node("combo", args={"skills": "bite"}), ["should be a list"]),
        (act('return self.last == "firebal"'), ['self.last is never "firebal"', '"fireball"?']),
        (act('return "x" ~= self["last"]'), ['never "x"']),
    ],
)
def test_a_word_that_is_not_in_the_enum(root, words):
    only(problems(root, PROJECT), *words)


def test_what_is_in_the_enum_or_is_not_declared_passes():
    script = 'if self.last == "bite" then local self = {} return self.last == "x" end return true'
    assert not problems(node("sequence", act(script), node("combo", args={"skills": []})), PROJECT)


def test_an_unknown_enum_is_told_of_once():
    params = {"spell": {"enum": "skil", "default": "bite"}}
    only(problems(FED, PROJECT, params=params), 'unknown enum "skil"', '"skill"?')


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ({"type": "string", "default": "firebal"}, ["the default", '"fireball"?', 'feeds "skill"']),
        ({"default": 3}, ["not 3"]),
        ({"type": "number"}, ["declared as a number"]),
        (SKILL | {"many": True}, ["declared as a list"]),
    ],
)
def test_a_parameter_must_suit_what_it_feeds(declared, words):
    only(problems(FED, PROJECT, params={"spell": declared}), *words)


def test_a_value_is_followed_through_subtrees():
    middle = node("subtree", tree="inner", args={"spell": {"lua": 'params["pick"]'}})
    subtrees = {
        "middle": tree(middle, params={"pick": "any"}),
        "inner": tree(FED, params={"spell": "string"}),
    }
    root = node("subtree", tree="middle", args={"pick": "firebal"})
    only(problems(root, PROJECT, subtrees), "main", "args.pick", '"fireball"?')
    narrowest = parameter_demands(bundle(root, PROJECT, subtrees), "middle")["pick"].narrowest
    assert (narrowest.type, narrowest.choices) == ("choice", ("bite", "fireball"))


def test_a_scenario_is_refused_before_it_runs(tmp_path):
    write(tmp_path / "treewright.json", PROJECT)
    write(tmp_path / "a.bt.json", tree(FED, params={"spell": {"type": "string", "default": "bite"}}))
    with pytest.raises(TreeError, match=r'params\.spell.*"fireball"\?'):
        Play(Scenario(tree="a.bt.json", params={"spell": "firebal"}), tmp_path / "a.scenario.json")


def test_a_json_export_stands_alone_and_a_new_value_is_no_new_version():
    made = bundle(node("cast", args={"skill": "fireball"}), PROJECT)
    data = json.loads(json.dumps(bundle_to_json(made)))
    assert data["enums"] == {"skill": ["bite", "fireball"]}
    assert not check_bundle(bundle_from_json(data))
    before = bundle_digest(made)
    made.project.settings = {"combat": {"skills": {"fireball": {}, "roar": {}}}}
    assert bundle_digest(made) == before


def test_a_merge_keeps_what_each_side_added():
    base, ours, theirs = (
        project_from_json({"enums": {"skill": ["bite", *added]}})[0] for added in ([], ["roar"], ["spit"])
    )
    merged = merge_projects(base, ours, theirs)
    assert set(merged.enums["skill"]) == {"bite", "roar", "spit"} and not merged.conflicts


def test_a_key_in_a_list_is_renamed():
    project = {"types": {"clear": {"kind": "action", "args": {"keys": {"type": "key", "many": True}}}}}
    made = bundle(node("clear", args={"keys": ["a", "b"]}), project)
    changes = rename_key(Sources(made.trees, made.project), "b", "c")
    assert changes.files["main"][0]["args"] == {"keys": ["a", "c"]}
