"""Renames reach the bench's presets, and all of the owner's declarations."""

from treewright import refactoring
from treewright.checks.projects import check_project
from treewright.model import ArgSpec, Node, Tree
from treewright.nodes import BUILTIN_TYPES
from treewright.nodetypes import NodeType
from treewright.project import Member, Owner, Project
from treewright.refactoring import Sources, enums

MOOD = Member("choice", enum="moods", default="calm")
PRESET = {
    "owner": {"target.mood": "calm", "name": "calm"},
    "outcomes": {"bite": "failure", "self:feel": "calm"},
    "params": {"mood": "calm", "slot": "hits"},
    "blackboard": {"hits": 2},
}


def after(rename, attribute="presets", files=("a",)):
    params = {"mood": ArgSpec("choice", "calm", enum="moods"), "slot": ArgSpec("key", "hits")}
    trees = {file: Tree(Node("n", "bite"), params=params, blackboard={"hits": 0}) for file in files}
    feel = Member("choice", enum="moods", params=("how",), takes={"how": MOOD})
    owner = Owner(
        {"target": Member(class_name="Unit")}, {"feel": feel}, classes={"Unit": Owner({"mood": MOOD})}
    )
    types = {"bite": NodeType("bite", BUILTIN_TYPES["action"].kind)}
    project = Project(enums={"moods": ("calm",)}, types=types, owner=owner, presets={"p": PRESET})
    sources = Sources(trees, project)
    return rename(sources).get(sources.project_holder, attribute)


def test_presets_follow_a_key_a_parameter_and_a_type():
    preset = after(lambda it: refactoring.rename_key(it, "hits", "z"))["p"]
    assert (preset["blackboard"], preset["params"]["slot"]) == ({"z": 2}, "z")
    preset = after(lambda it: refactoring.rename_parameter(it, "a", "mood", "z"))["p"]
    assert preset["params"] == {"z": "calm", "slot": "hits"}
    preset = after(lambda it: refactoring.rename_type(it, "bite", "z"))["p"]
    assert preset["outcomes"] == {"z": "failure", "self:feel": "calm"}


def test_a_preset_still_serves_a_tree_that_keeps_the_old_name():
    preset = after(lambda it: refactoring.rename_key(it, "hits", "z", ["a"]), files="ab")["p"]
    assert preset["blackboard"] == {"hits": 2, "z": 2}
    preset = after(lambda it: refactoring.rename_parameter(it, "a", "mood", "z"), files="ab")["p"]
    assert preset["params"] == PRESET["params"] | {"z": "calm"}


def test_presets_and_the_owners_defaults_follow_an_enum_value():
    def rename(sources):
        return enums.rename_enum_value("moods", sources, "calm", "z")

    preset = after(rename)["p"]
    assert preset["owner"] == {"target.mood": "z", "name": "calm"}
    assert (preset["params"]["mood"], preset["outcomes"]["self:feel"]) == ("z", "z")
    assert after(rename, "owner").classes["Unit"].fields["mood"].default == "z"


def test_an_enum_is_renamed_in_parameters_and_classes():
    owner = after(lambda it: enums.rename_enum(it, "moods", "z"), "owner")
    assert owner.methods["feel"].takes["how"].enum == owner.classes["Unit"].fields["mood"].enum == "z"


def test_an_owners_default_is_checked_against_its_range():
    fields = {
        "hp": Member("integer", maximum=10, default=11),
        "mp": Member("integer", maximum=10, default=10),
    }
    problems = check_project(Project(owner=Owner(fields, classes={"Unit": Owner(fields)})))
    assert [each.field for each in problems] == ["owner.fields.hp", "owner.classes.Unit.fields.hp"]
    assert "at most 10, not 11" in problems[0].message
