"""With the canvas: the monster of docs/panels.md, made without typing code."""

from PySide6.QtCore import QPointF

from tests.canvas.hands import Hands
from tests.checkout import manual_page
from tests.panels.desk import Desk
from tests.shell.gestures import choose, click, fill, press, settle, write
from treewright.files import Library
from treewright.files.starter import create_project
from treewright.simulation import Simulation


def recipe():
    section = manual_page("panels.md").split("## A monster without code")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.split("\n") if line.startswith("| ")]
    return [[cell.strip(" `") for cell in row] for row in rows[1:]]


def test_the_patrol_monster_is_made_from_the_palette_and_drop_downs(qtbot, tmp_path):
    desk = Desk(qtbot, create_project(tmp_path / "demo", "arena"), ("canvas", "panels"))
    hands, types = Hands(desk.shell), {each.title: name for name, each in desk.project.types.items()}
    hands.click("guard")
    press("Ctrl+A", "Del")
    assert len(desk.document) == 0
    root = hands.drag_from_palette("selector", QPointF(hands.view.width() / 2, 120))
    for title, field, comparison, value, lua in recipe():
        press("Home")
        desk.until(lambda: hands.view.viewport().rect().contains(hands.at(root).toPoint()))
        node = desk.node(hands.drag_from_palette(types[title], root))
        if field:
            builder = desk.page.form["precondition"].builder
            click(builder.add_button)
            choose(builder.rows[0].subject, field)
            choose(builder.rows[0].comparison, comparison)
            if value:
                fill(builder.rows[0].operand.combo.lineEdit(), value)
            press("Esc")
        assert node.precondition == lua
    assert [child.type for child in desk.node(root).children] == ["flee", "use_skill", "chase", "patrol"]
    assert desk.checked() == []
    press("Ctrl+S")

    simulation, doings = Simulation(Library(desk.folder), seed=1), []
    guard = simulation.world.minds.actors[simulation.world.index_of("Guard")]
    while simulation.time < 60 and "flee" not in doings:
        simulation.run(0.1)
        doings.append(simulation.running_leaf(guard))
    assert not simulation.errors
    assert list(dict.fromkeys(filter(None, doings))) == ["patrol", "chase", "use_skill", "flee"]
    assert simulation.world.summary()["creatures"]["Guard"]["skills"]["slash"] > 0


def test_the_keyboard_goes_from_a_card_to_its_fields_and_back(qtbot, folder):
    desk = Desk(qtbot, folder / "main.bt.json", ("canvas", "panels"))
    Hands(desk.shell).click("wait")
    settle()
    press("Return")
    write("5")
    press("Ctrl+Shift+K", "Space", "Tab", "Tab")
    write("20")
    press("Esc", "Left")
    assert (desk.node("wait").args, desk.node("wait").precondition) == ({"seconds": 5}, "self.hp < 20")
    assert desk.document.selection == ("act",)
