"""What the window shows when it comes to another project."""

from PySide6.QtWidgets import QLineEdit

from tests.shell.window import make_window
from treewright.files.starter import create_project


def test_soccer_opens_on_a_field_player_s_tree(qtbot, tmp_path):
    shell, player = make_window(qtbot, features=[]), tmp_path / "teams" / "classic" / "player.bt.json"
    assert create_project(tmp_path, "soccer") == player
    assert shell.open_path(tmp_path).path == player


def test_no_filter_outlives_its_project(qtbot, tmp_path):
    shell = make_window(qtbot, features=["canvas", "preview"])
    for name in ("arena", "soccer"):
        create_project(tmp_path / name, name)
    shell.open_path(tmp_path / "arena")
    shell.show_dock("preview")
    shell.show_dock("agents")
    filters = [each for each in shell.findChildren(QLineEdit) if each.isClearButtonEnabled()]
    assert shell.browser.filter in filters and len(filters) >= 4
    for each in filters:
        each.setText("wolf")
    shell.open_path(tmp_path / "soccer")
    assert [each.placeholderText() for each in filters if each.text()] == []
    assert not any(item.isHidden() for item in shell.browser.items.values())
