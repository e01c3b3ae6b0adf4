"""Comments in JSON, which a save keeps with what they stood beside."""

import json
import random
import re

import pytest

from tests.checkout import ROOT
from treewright.files import dump_project, dump_tree, parse_project, parse_tree

TREE = """// heading
{
  "blackboard": {"ammo": 3}, // the board
  "params": {
    // how far
    "leash": "number",
    "rage": {"default": 1, "doc": "Old"} // how angry
  },
  "handlers": {
    "hit": "bb.ammo = 0" // ouch
  },
  // the top
  "root": {"id": "top", "type": "selector", "children": [ // tries each
    // first choice
    {"id": "a", "type": "action", "note": "Old"},
    {"id": "b", "type": "action"}, // after b
    /* before c */ {"id": "c", "type": "action"}, /* before d */ {"id": "d", "type": "wait", "args": {
      "seconds": 2 // long enough
    }},
    {"id": "m", "type": "state_machine",
     // about m
     "transitions": [
       {"from": "s", "to": "t", "event": "seen"} // on sight
     ],
     "children": [{"id": "s", "type": "action", "name": "Idle"},
                  {"id": "t", "type": "action"}]} // after t
    // no more children
  ]}
}
// footer
"""
PROJECT = """{
  "lua": ["5.1"], // the console's
  "modules": {
    "fuzzy": "lib/fuzzy.lua" // ours
  },
  "owner": {"fields": {
    "hp": "number" // health
  }, "methods": [
    "bite" // with teeth
  ]},
  "events": {
    // from the game
    "hit": ""
  },
  "types": {
    // uses a skill
    "cast": {"kind": "action", "args": {
      "skill": "string" // which one
    }}
  }
}"""


def test_each_comment_of_a_tree_goes_to_what_it_stood_beside():
    tree, problems = parse_tree(dump_tree(parse_tree(TREE)[0]))
    assert problems == []
    assert {node.id: node.note for node in tree.walk()} == {
        "top": "the top\ntries each\nno more children",
        "a": "Old\nfirst choice",
        "b": "after b",
        "c": "before c",
        "d": "before d\nargs.seconds: long enough",
        "m": "about m\nIdle → t: on sight",
        "s": "",
        "t": "after t",
    }
    assert tree.note == "heading\nblackboard: the board\nhandlers.hit: ouch\nfooter"
    assert (tree.params["leash"].doc, tree.params["rage"].doc) == ("how far", "Old\nhow angry")
    assert tree.params["leash"].required and tree.params["leash"].type == "number"


def test_each_comment_of_a_project_goes_to_what_it_stood_beside():
    project, problems = parse_project(dump_project(parse_project(PROJECT)[0]))
    assert problems == []
    assert project.note == "lua: the console's\nmodules.fuzzy: ours\nowner.methods.bite: with teeth"
    assert (project.owner.fields["hp"].doc, project.events["hit"]) == ("health", "from the game")
    assert (project.types["cast"].doc, project.types["cast"].args["skill"].doc) == (
        "uses a skill",
        "which one",
    )


FAULTY = """{"note": 1, "params": ["number", {"a": 1}], "root": {"note": 2, "transitions": [3, {"to": []}],
 "children": [4, {"type": "x", "note": null}], "children": {"a": [{"b": 1}]}}, "root": [[{"c": 2}]]}"""


@pytest.mark.parametrize("name", ["tree", "project", "faulty", "stored"])
def test_a_comment_anywhere_is_saved_once_and_changes_nothing_else(name):
    stored = (ROOT / "tests/fixtures/formats/tree-1.bt.json").read_text("utf-8")
    text = {"tree": TREE, "project": PROJECT, "faulty": FAULTY, "stored": stored}[name]
    parse, dump = (parse_project, dump_project) if name == "project" else (parse_tree, dump_tree)
    tokens = re.findall(r'//.*\n|/\*.*?\*/|"(?:[^"\\]|\\.)*"|[-\w.]+|\S', text)

    def without_prose(saved):
        return json.loads(saved, object_hook=lambda each: each | {"note": 0, "doc": 0, "hit": 0})

    for seed in range(10):
        choose = random.Random(seed).choice
        forms = ("/* <{}> */", " // <{}>\n", "\n// <{}>\n")
        commented = "".join(choose(forms).format(number) + token for number, token in enumerate(tokens))
        saved = dump(parse(commented)[0])
        assert sorted(map(int, re.findall(r"<(\d+)>", saved))) == list(range(len(tokens)))
        assert without_prose(saved) == without_prose(dump(parse(text)[0]))
