"""Renames reach what waits on the clipboard."""

import pytest

from tests.panels.desk import Desk
from tests.shell.gestures import press
from treewright_editor.document import edits


@pytest.fixture
def desk(qtbot, folder):
    return Desk(qtbot, folder / "main.bt.json", ("canvas", "panels"))


def on(desk, ids, keys):
    desk.document.select(ids)
    desk.shell.open_path(desk.document.path)
    press(keys)


def test_every_kind_of_rename_reaches_a_cut(desk):
    refactor = desk.panels.refactor
    edits.set_field(desk.document, "cast", "args", {"power": 2})
    on(desk, ["act", "set", "cast", "use"], "Ctrl+X")
    assert "act" not in desk.document
    desk.answer("all")
    refactor.rename_key("target", "zed")
    refactor.rename_tree(desk.folder / "main.bt.json", desk.folder / "ai" / "boss.bt.json")
    refactor.rename_type("cast", "spell")
    refactor.rename_argument("spell", "power", "might")
    desk.shell.open_path(desk.folder / "inner.bt.json")
    refactor.rename_parameter("range", "reach")
    refactor.rename_tree(desk.folder / "inner.bt.json", desk.folder / "near.bt.json")
    on(desk, ["root"], "Ctrl+V")
    assert (desk.node("act").update, desk.node("set").args) == ("return bb.zed", {"key": "zed"})
    assert (desk.node("cast").type, desk.node("cast").args) == ("spell", {"might": 2})
    assert (desk.node("use").tree, desk.node("use").args) == ("near.bt.json", {"reach": 4})


@pytest.mark.parametrize("copy_first", [True, False])
@pytest.mark.parametrize(("travel", "name"), [(["Ctrl+Z"], "target"), (["Ctrl+Z", "Ctrl+Shift+Z"], "zed")])
def test_a_copy_follows_undo_and_redo(desk, copy_first, travel, name):
    if copy_first:
        on(desk, ["act"], "Ctrl+C")
    desk.panels.refactor.rename_key("target", "zed")
    if not copy_first:
        on(desk, ["act"], "Ctrl+C")
    press(*travel)
    edits.set_field(desk.document, "wait", "name", "later")
    on(desk, ["root"], "Ctrl+V")
    assert desk.document.current.id != "act" and desk.document.current.update == f"return bb.{name}"
