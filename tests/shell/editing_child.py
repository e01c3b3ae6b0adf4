"""The real editor in a process of its own, with some unsaved edits made once it is up."""

import sys
from functools import partial
from pathlib import Path

from treewright_editor import app
from treewright_editor.document import edits
from treewright_editor.shell import Shell

start = Shell.start


def start_and_edit(shell, path):
    start(shell, path)
    edits.set_field(shell.document, "a", "name", "咬")
    with shell.workspace.edit_project("Globals") as project:
        project.globals = ("Vector3",)
    edits.add(shell.workspace.new_tree(), "parallel")


Shell.start = start_and_edit
app.create_window = partial(app.create_window, lambda shell: None)
sys.exit(app.launch(Path(sys.argv[1])))
