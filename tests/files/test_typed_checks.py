import pytest

from tests.files.making import act, problems
from treewright.files import project_from_json
from treewright_editor.scripting.completions import completions
from treewright_editor.scripting.subjects import reads_percent, subjects
from treewright_editor.widgets.vocabulary import vocabulary_for

SHARE = {"type": "number", "minimum": 0, "maximum": 1}
SKILL = {"type": "choice", "enum": "skill"}
PROJECT = {
    "enums": {"skill": ["fire", "heal"]},
    "owner": {
        "fields": {
            "health": SHARE,
            "max_health": "number",
            "rage": {"type": "number", "minimum": 0, "maximum": 100},
            "skill": SKILL,
            "target": {"class": "Unit"},
            "friends": {"class": "Unit", "many": True},
            "stranger": {"class": "Unknown"},
            "stuff": "any",
            "life": {"type": "number", "deprecated": "use health"},
        },
        "methods": {
            "cast": {"params": {"skill": SKILL, "power": {"type": "integer", "optional": True}}},
            "nearest": {"class": "Unit"},
            "hook": {"params": ["..."]},
            "say": {"params": ["text"]},
            "log": {"params": ["level", "..."]},
        },
        "classes": {
            "Unit": {
                "fields": {"hp": {"type": "integer", "minimum": 0}, "leader": {"class": "Unit"}},
                "methods": {"hurt": {"params": {"amount": SHARE}}},
            }
        },
    },
}


def doubts(script):
    found = problems(act("return", on_enter=script), PROJECT, params={"fear": {**SHARE, "default": 0}})
    return [each.partition("warning: ")[2] or each for each in found]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("print(self.target.hpp)", 'self.target has no "hpp"; did you mean "hp"'),
        ("print('é', self:nearest().leader.hpp)", 'self:nearest().leader has no "hpp"'),
        ("print(self.friends[1].hpp)", 'self.friends[…] has no "hpp"'),
        ("self:cast()", 'too few arguments: cast(skill, power) needs "skill"'),
        ("self:cast('fire', 1, 2)", "too many arguments: 3"),
        ("self:cast 'fier'", 'is never "fier"; did you mean "fire"'),
        ("self:cast(3)", "is text, not 3"),
        ("self:cast(nil)", "cannot be nil"),
        ("self:cast('fire', 1.5)", "is a whole number, not 1.5"),
        ("self.target:hurt('lots')", 'is a number, not "lots"'),
        ("self.target:hurt(5)", "is never 5"),
        ("self.target.hurt(1)", "call it with a colon: self.target:hurt(…)"),
        ("self.target:hp()", "is a field, not a method"),
        ("self.skill = 'heel'", 'did you mean "heal"'),
        ("print(self.health < 30)", "never 30: it runs from 0 to 1; for 30% write 0.3"),
        ("print(30 > params.fear)", "params.fear is never 30"),
        ("bb.a, self.target.hp = 1, -1", "never -1: it is at least 0"),
        ("print(self.life)", '"life" is deprecated: use health'),
    ],
)
def test_a_mistake_gets_one_warning(script, words):
    (message,) = doubts(script)
    assert words in message


@pytest.mark.parametrize(
    "script",
    [
        "print(self.stuff.a.b, self.stuff == 'x', self.stranger.anything)",
        "print(self.health <= 1, self.health > 0, self.health * 100 < 30, self.skill == nil)",
        "self.hook(1); self:hook(1)",
        "local self = {}; print(self.target.hpp)",
        "self:cast('fire'); self:cast(self.stuff, 2.0); self:cast(self:nearest()); self.cast(self, 'heal')",
        "self:say(); self:say(1); self:log(1, 2, 3); self:nearest(5); self:cast('fire', nil, self:say())",
        "self.target.marked = true; print(self.target.marked, self.friends.n, #self.friends > 5)",
        "print(self.target.hurt, self.skill:upper(), self.target[self.skill].x)",
    ],
)
def test_what_may_be_right_gets_none(script):
    assert doubts(script) == []


@pytest.mark.parametrize(
    ("before", "labels"),
    [
        ("self.target.h", ["hp", "hurt(amount: number)"]),
        ("x = self:nearest(2).leader:", ["hurt(amount: number)"]),
        ("self:ca", ["cast(skill: skill, power?: integer)"]),
        ("self:cast('h", ["heal"]),
        ("self:cast('heal', '", []),
        ("self.stuff.", []),
    ],
)
def test_completion_follows_the_types(before, labels):
    vocabulary = vocabulary_for(project_from_json(PROJECT)[0])
    assert [each.label for each in completions(before, "update", vocabulary)] == labels


def test_a_range_says_whether_a_percentage_is_taken():
    vocabulary = vocabulary_for(project_from_json(PROJECT)[0])
    offered = {each.lua: each for each in subjects(vocabulary)}
    taken = {"self.health": True, "self.rage": False, "self.target.hp": False, "self.stuff.x": True}
    assert {lua: reads_percent(lua, offered.get(lua), vocabulary) for lua in taken} == taken
