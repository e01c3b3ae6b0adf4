import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.checkout import STORED
from tests.shell.window import last_message, press
from treewright.files import dump_tree, read_tree
from treewright.home import user_folder
from treewright_editor.document import edits, recovery

FIXTURE = STORED / "recovery-1.json"


def draft_files():
    return list(user_folder().glob("recovery/*/*.json"))


def abandon(shell):
    """Leaves the window's drafts as a killed editor would, and drops its work."""
    assert shell.recovery.write()
    shutil.copytree(draft_files()[0].parent, user_folder() / "recovery" / "gone-1")
    shell.workspace.open_project(None)
    assert shell.recovery.write()


def test_work_is_recovered_after_the_editor_is_killed(bare_window, project, qtbot):
    boss = project / "boss.bt.json"
    before = boss.read_bytes()
    with subprocess.Popen([sys.executable, Path(__file__).with_name("editing_child.py"), boss]) as editor:
        try:
            qtbot.waitUntil(lambda: len(draft_files()) == 3 or editor.poll() is not None, timeout=120_000)
            assert editor.poll() is None
            assert recovery.abandoned() == {}, "a running editor's drafts are its own"
        finally:
            editor.kill()
    assert boss.read_bytes() == before

    bare_window.dialogs.answers.append("recover")
    bare_window.start(project)
    workspace = bare_window.workspace
    recovered = {document.title: document for document in workspace.documents}
    assert recovered["boss"].node("a").name == "咬"
    assert recovered["Untitled"].tree.root.type == "parallel"
    assert list(workspace.project.globals) == ["Vector3"]
    assert len(workspace.unsaved()) == 3 and len(bare_window.windows) == 1
    assert len(draft_files()) == 3 and recovery.abandoned() == {}

    bare_window.dialogs.answers.append(project / "second")
    press("Ctrl+Alt+S")
    assert read_tree(boss)[0].root.children[0].name == "咬"
    assert read_tree(project / "second.bt.json")[0].root.type == "parallel"
    qtbot.waitUntil(lambda: not draft_files(), timeout=20_000)


@pytest.mark.parametrize(("answer", "kept"), [(None, True), ("discard", False)])
def test_drafts_stay_until_the_user_discards_them(shell, answer, kept):
    edits.delete(shell.document, ["q"])
    abandon(shell)
    shell.dialogs.answers.append(answer)
    shell.start(None)
    assert shell.document is None and bool(recovery.abandoned()) == kept


def test_recovery_says_when_the_file_has_changed_since(shell):
    path = shell.document.path
    edits.delete(shell.document, ["q"])
    abandon(shell)
    path.write_bytes(path.read_bytes().replace(b'"name": "b"', b'"name": "theirs"'))
    shell.dialogs.answers.append("recover")
    shell.start(None)
    assert "changed on disk" in last_message(shell) and "q" not in shell.document
    press("Ctrl+Z")
    assert shell.document.node("b").name == "theirs"


def test_work_is_recovered_even_if_its_folder_is_gone(shell, project):
    edits.delete(shell.document, ["q"])
    with shell.workspace.edit_project("Globals") as edited:
        edited.globals = ("Vector3",)
    abandon(shell)
    shutil.rmtree(project)
    shell.dialogs.answers.append("recover")
    shell.start(None)
    assert len(shell.document) == 3 and shell.document.modified
    assert [draft.kind for drafts in recovery.abandoned().values() for draft in drafts] == ["project"]


def test_a_draft_from_a_newer_version_outlives_the_recovery_of_the_others(shell):
    edits.delete(shell.document, ["q"])
    abandon(shell)
    newer = user_folder() / "recovery" / "gone-1" / "newer.json"
    newer.write_text('{"format": "treewright-recovery/2"}', encoding="utf-8")
    shell.dialogs.answers.append("recover")
    shell.start(None)
    assert shell.document.modified and newer.exists() and recovery.abandoned() == {}


def test_closing_with_consent_leaves_no_drafts(shell):
    edits.delete(shell.document, ["q"])
    assert shell.recovery.write() and draft_files()
    shell.dialogs.answers.append("discard")
    shell.close()
    assert not draft_files()


def test_a_backup_that_cannot_be_written_is_reported(shell):
    (user_folder() / "recovery").write_bytes(b"")
    edits.delete(shell.document, ["q"])
    assert not shell.recovery.write()
    assert "cannot be backed up" in shell.toast.text()


def test_a_draft_of_format_1_is_recovered(bare_window):
    folder = user_folder() / "recovery" / "gone-1"
    folder.mkdir(parents=True)
    shutil.copy(FIXTURE, folder)
    bare_window.dialogs.answers.append("recover")
    bare_window.start(None)
    assert bare_window.document.tree.root.args == {"seconds": 2}


def test_a_draft_is_written_as_it_was_planned_whatever_edits_overtake_it(shell):
    document, drafts = shell.document, recovery.Recovery(shell.workspace)
    edits.move(document, {"a": (5, 5)})
    edits.detach(document, ["q"])
    planned, write = dump_tree(document.tree), drafts.plan()
    edits.set_field(document, "a", "name", "later")
    edits.set_tree_field(document, "note", "later")
    edits.move(document, {"a": (9, 9)})
    edits.set_folded(document, [document.tree.root.id], True)
    edits.delete(document, ["q"])
    edits.add(document, "wait", document.tree.root.id)
    write()
    assert [json.loads(file.read_text(encoding="utf-8"))["text"] for file in draft_files()] == [planned]
