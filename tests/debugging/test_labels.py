"""The labels in the picture."""

import json
import random
from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QTransform

from tests.debugging.desk import Desk
from tests.shell.window import make_window
from treewright.files.starter import create_project
from treewright.worlds import Scene
from treewright_editor.i18n import set_language
from treewright_editor.preview.labelling import Labeller

ROOM = QRect(0, 0, 600, 400)


def brawl(places):
    scene = Scene()
    xs, ys = zip(*places, strict=True)
    scene.bodies(range(len(places)), xs, ys, [0] * len(places), 0.4, "#ff0000")
    for number, place in enumerate(places):
        scene.label(*place, 0.4, f"Monster {number}")
    return scene.shapes


def arranged(shapes, scale=20, labeller=None):
    to_screen = QTransform(scale, 0, 0, scale, 300, 200)
    return (labeller or Labeller(str)).arrange(shapes, to_screen, ROOM)


@pytest.mark.parametrize("scale", [8, 20, 90])
def test_labels_cover_no_label_and_no_body_at_any_zoom(qapp, scale):
    chance = random.Random(scale)
    for _ in range(30):
        places = [(chance.uniform(-1.5, 1.5), chance.uniform(-1.5, 1.5)) for _ in range(7)]
        labels = arranged(brawl(places), scale)
        assert len(labels) >= 5 and labels[0].lines[0][0] == "Monster 0"
        assert not any(one.box.intersects(other.box) for one, other in combinations(labels, 2))
        centres = [QPoint(round(300 + x * scale), round(200 + y * scale)) for x, y in places]
        assert not any(label.box.contains(centre) for label in labels for centre in centres)
        assert all(ROOM.contains(label.box) for label in labels)


def test_a_label_does_not_flicker_while_a_neighbour_hovers_at_its_edge(qapp):
    labeller = Labeller(str)
    below = arranged(brawl([(0, 0)]))[0].box
    edge = (below.bottom() - 200) / 20 + 0.45
    boxes = [arranged(brawl([(0, 0), (0, edge + way)]), labeller=labeller)[0].box for way in [-0.1, 0.1] * 3]
    assert boxes == [boxes[0]] * 6 and boxes[0] != below
    assert arranged(brawl([(0, 0), (0, edge + 2)]), labeller=labeller)[0].box == below


def test_a_label_shows_in_a_dense_crowd_and_beside_damaged_shapes(qapp):
    crowd = brawl([(x / 2, y / 2) for x in range(-20, 20) for y in range(-15, 15)])[0]
    damaged = [["label"], None, ["label", 0, 0, float("nan"), "x", "", None, None], ["text", "a"]]
    labels = arranged([crowd, *damaged, *brawl([(0, 0)])])
    assert [label.lines[0][0] for label in labels] == ["Monster 0"]


def test_a_running_node_goes_by_its_card_s_title_in_the_user_s_language(qtbot, tmp_path):
    create_project(tmp_path, "arena")
    roots = {
        "guard": {"type": "wait", "args": {"seconds": 9}},
        "boss": {"type": "subtree", "tree": "guard.bt.json"},
    }
    for name, root in roots.items():
        (tmp_path / f"{name}.bt.json").write_text(json.dumps({"format": "treewright/1", "root": root}))
    desk = Desk(qtbot, make_window(qtbot, ["preview"])).open(tmp_path / "boss.bt.json").start().step(10)

    def doings():
        said = ([text for text, _ in label.lines] for label in desk.preview.picture.labels())
        return {name: doing for name, *doing in said if doing}

    desk.until(lambda: doings() == {"Guard": ["Wait 9 s"], "Boss": ["Wait 9 s"]})
    set_language("zh_CN")
    try:
        assert doings()["Boss"] == ["等待 9 秒"]
    finally:
        set_language("en")
