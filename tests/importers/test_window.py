import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from tests.checkout import FOREIGN
from tests.importers.running import write
from tests.shell.window import make_window
from treewright.files import read_tree
from treewright_editor.importing.importer import Importer


@pytest.fixture
def shell(qtbot):
    return make_window(qtbot, ["importing"])


def finish(qtbot, shell):
    qtbot.waitUntil(
        lambda: shell.findChild(Importer) is not None and not shell.dialogs.answers, timeout=30_000
    )
    qtbot.waitUntil(lambda: not shell.findChild(Importer).is_busy, timeout=30_000)
    return shell.findChild(Importer).panel.rows


def drop(shell, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    buttons, modifiers = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    shell.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, buttons, modifiers))


def test_the_menu_imports_and_the_report_leads_to_the_node(qtbot, shell, tmp_path):
    def tree(*nodes):
        return {"root": {"name": "Sequence", "children": list(nodes)}}

    files = {
        "bad.xml": "<root>",
        "guard.json": tree({"id": 2, "name": "Look", "weight": 3}, {"id": 3, "path": "gone.json"}),
        "守卫.json": tree({"id": 4, "path": "gone.json"}),
    }
    shell.dialogs.answers += [write(tmp_path, files), tmp_path / "game"]
    shell.commands.run("file.import")
    rows = finish(qtbot, shell)
    assert shell.workspace.folder == tmp_path / "game" and shell.dock("import").isVisible()
    assert [rows.topLevelItem(row).text(0) for row in range(rows.topLevelItemCount())] == [
        "bad.xml:1:7",
        "Can behave differently (2)",
        "For your information (1)",
        "For the game to bind",
        "Trees (2)",
    ]
    repeats = rows.topLevelItem(1).child(0)
    assert repeats.text(0) == "2 places" and '"gone" was not found' in repeats.text(1)
    rows.itemActivated.emit(repeats.child(1), 0)
    assert (shell.document.path.name, list(shell.document.selection)) == ("守卫.bt.json", ["n4"])
    rows.itemActivated.emit(rows.topLevelItem(2).child(0), 0)
    assert (shell.document.path.name, list(shell.document.selection)) == ("guard.bt.json", ["n2"])


def test_the_places_of_one_cause_tell_their_own_names(qtbot, shell, tmp_path):
    nodes = [{"id": id, "name": "A", "weight": id} for id in range(2, 7)]
    files = {"guard.json": {"root": {"id": 1, "name": "Sequence", "children": nodes}}}
    shell.dialogs.answers += [write(tmp_path, files), tmp_path / "game"]
    shell.commands.run("file.import")
    cause = finish(qtbot, shell).topLevelItem(0).child(0)
    assert (cause.text(0), cause.child(4).text(1)) == ("5 places", "guard · weight = 6")


def test_a_dropped_file_joins_the_open_project_and_replaces_only_if_told(qtbot, shell, tmp_path):
    write(tmp_path, {"treewright.json": {"format": "treewright-project/1"}})
    shell.open_path(tmp_path)
    path = tmp_path / "behavior3lua.bt.json"

    def wait_after(*answers):
        shell.dialogs.answers += answers
        drop(shell, FOREIGN / "behavior3lua.json")
        finish(qtbot, shell)
        return path.exists() and read_tree(path)[0].root.children[-1].args["seconds"].source

    assert not wait_after("here", None)
    assert wait_after("here", "1000").endswith("/ 1000")
    assert "FindPrey" in shell.workspace.project.types and shell.document.path == path
    assert wait_after("here", "100", "keep").endswith("/ 1000")
    assert wait_after("here", "100", "replace").endswith("/ 100")
    assert shell.document.node("n8").args["seconds"].source.endswith("/ 100")


def test_a_dropped_tree_of_ours_is_opened_and_an_unknown_file_explained(qtbot, shell, tmp_path):
    files = {"a.json": {"format": "treewright/1", "root": {"type": "action"}}, "b.xml": "<svg/>"}
    shell.dialogs.answers.append(tmp_path / "game")
    drop(shell, *write(tmp_path, files))
    finish(qtbot, shell)
    assert shell.document.path.name == "a.json"
    assert "<svg> holds no tree" in shell.dialogs.shown[-1][1] and not (tmp_path / "game").exists()
