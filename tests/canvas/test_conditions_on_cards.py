"""A card shows a condition in the words of its rows, and keeps the part that matters."""

import random

import pytest

from treewright.model import ArgSpec, Node, Transition, Tree
from treewright.project import FromLua, Member, Owner, Project
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.face_cache import FaceCache
from treewright_editor.canvas.layout.faces import PADDING, TEXT_LEFT
from treewright_editor.canvas.layout.fitting import fit, fit_large
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.document import Document

pytestmark = pytest.mark.usefixtures("qapp")


def moody(angry="Angry"):
    owner = Owner(fields={"mood": Member("choice", enum="Mood")})
    names = {"Mood": {"Calm": 1, angry: 2}}
    return Project(owner=owner, from_lua=FromLua(enums={"Mood": (1, 2)}, enum_names=names))


def guarded(*sources):
    return [Node(f"n{at}", "action", precondition=it, recheck=False) for at, it in enumerate(sources)]


def from_afar(face):
    row = face.rows[0]
    return " ".join(fit_large(row.wording, face.width - 2 * PADDING, 1, row.word)[1])


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("self.hp <= 30", "hp ≤ 30"),
        ("return not self.alive or bb.job ~= 'rest'", "alive is false or bb.job ≠ rest"),
        ('self["血量"] < params.low', "血量 < params.low"),
        ("self:is_hurt() and random() < 0.3", "is_hurt is true and chance < 0.3"),
        ('event("hit") and now > 5', "event(hit) is true and time > 5"),
        ('bb.code == "12"', 'bb.code = "12"'),
        ("self.mood == 2 and self.hp == 2", "mood = Angry and hp = 2"),
        ("params.temper ~= 1", "params.temper ≠ Calm"),
        ("self.hp * 2 < 30", "self.hp * 2 < 30"),
        ("-- he is near\nlocal a = 1\nreturn a", "he is near"),
    ],
)
def test_a_precondition_is_in_the_words_of_its_rows(source, words):
    tree = Tree(params={"temper": ArgSpec("choice", 1, enum="Mood")})
    assert " ".join(FaceCache(moody(), tree=tree).of(*guarded(source)).rows[0].lines) == words


def test_tests_and_transitions_are_in_those_words_too():
    states = [Node("a", "condition", test="self.mood == 2"), Node("b", "action")]
    machine = Node(
        "m", "state_machine", children=states, transitions=[Transition("a", "b", when="self.mood ~= 1")]
    )
    scene = Scene(Document(Tree(machine), project=moody()))
    assert scene.cards["a"].face.caption == "mood = Angry"
    assert scene.diagram_of(scene.cards["m"]).arrows[0].label.lines == (("if", "mood ≠ Calm", "text"),)


def test_a_card_follows_a_value_that_is_renamed():
    (node,), faces = guarded("self.mood == 2"), FaceCache(moody())
    faces.of(node)
    assert faces.is_true_to(moody()) and not faces.is_true_to(moody("Cross"))
    assert FaceCache(moody("Cross"), faces).of(node).rows[0].lines == ("mood = Cross",)
    assert FaceCache(Project(), faces).of(node).rows[0].lines == ("mood = 2",)


def test_the_bosss_attacks_keep_their_comparisons_from_afar():
    nodes = guarded("self.target_distance < params.quake_within", "self.target_distance > params.fire_beyond")
    quake, fire = map(from_afar, FaceCache(Project()).of_siblings(nodes))
    assert quake.startswith("target") and "< quake" in quake and "> fire" in fire


def test_a_comment_with_no_spaces_is_wrapped_whole():
    comment = "敌人在附近而且自己的血量还足够再打一场的时候"
    assert "".join(FaceCache(Project()).of(*guarded(f"-- {comment}\nreturn true")).rows[0].lines) == comment


@pytest.mark.parametrize("seed", range(60))
def test_siblings_that_differ_in_one_place_read_differently(seed):
    chance = random.Random(seed)
    names = ["hp", "distance_to_the_nearest_living_enemy", "team.closest.ball_distance", "target_distance"]
    # Rows, or Lua that rows cannot say.
    form = chance.choice(["self.{} {} {}", "math.abs(self.x - self.y) + self.{} {} {}"])
    shared = [
        (chance.choice(names), "<", "params.a_limit_with_a_long_name") for _ in range(chance.randint(1, 12))
    ]
    other, place = [list(row) for row in shared], chance.randrange(len(shared))
    part = chance.randrange(3)
    other[place][part] = ">" if part == 1 else f"{other[place][part]}_2"
    sources = [" and ".join(form.format(*row) for row in rows) for rows in (shared, other)]
    first, second = FaceCache(Project()).of_siblings(guarded(*sources))
    assert first.rows[0].lines != second.rows[0].lines
    assert from_afar(first) != from_afar(second)
    tests = FaceCache(Project()).of_siblings([Node("a", "condition", test=each) for each in sources])
    assert tests[0].caption != tests[1].caption
    style = "code" if tests[0].caption_is_code else "caption"
    assert text.width(tests[0].caption, style) <= tests[0].width - TEXT_LEFT - PADDING + 1


def test_what_is_left_out_is_marked():
    rows = " and ".join(f"self.field_{number} > {number}" for number in range(9))
    face = FaceCache(Project()).of_siblings(guarded(rows, rows.replace("> 4", "> 40")))[1]
    assert fit(face.rows[0].wording, "caption", 150, 1) == ("… and field_4 > 40 …",)
