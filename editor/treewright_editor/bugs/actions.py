"""What can be done with a finding: watch it happen, keep it as a test, dismiss it."""

from __future__ import annotations

from treewright.exploring.finding import Finding
from treewright.exploring.reporting import keep_scenario
from treewright.scenarios.recording import commands_for
from treewright_editor.document import Refused, edits
from treewright_editor.i18n import tr
from treewright_editor.preview.runner import Runner
from treewright_editor.shell import Shell


def debug(runner: Runner, finding: Finding) -> None:
    """Repeats its steps in a dry run of the trees as they are now, and stands at its tick."""
    assert finding.scenario is not None
    runner.session.seed = finding.scenario.seed
    runner.start(dry=True, tree=runner.workspace.library.path(finding.explored))
    runner.session.send("replay", frame=finding.tick, commands=commands_for(finding.scenario))


def keep(shell: Shell, finding: Finding) -> None:
    workspace = shell.workspace
    tree = workspace.library.path(finding.explored)
    if not tree.is_file():
        raise Refused(
            tr("A scenario runs a saved tree. Open or save {tree} first.").format(tree=finding.explored)
        )
    folder = workspace.folder / "scenarios" if workspace.folder else tree.parent
    path = keep_scenario(finding, workspace.library, folder)
    text = tr("Saved {file}. It fails until the tree is mended.").format(file=workspace.key(path))
    if workspace.unsaved():
        text += " " + tr("A scenario runs the trees as they are saved, and some have unsaved changes.")
    shell.notify(text)


def dismiss(shell: Shell, finding: Finding) -> None:
    title, question = (
        tr("Dismiss the finding"),
        tr("Why is this no fault? The reason is kept in the tree's file."),
    )
    reason = shell.dialogs.text(title, question)
    if reason is None:
        return
    if not reason.strip():
        raise Refused(tr("A finding is dismissed only with a reason."))
    document = shell.workspace.open(shell.workspace.library.path(finding.tree))
    with document.step(title):
        edits.set_tree_field(document, "dismissed", document.tree.dismissed | {finding.key: reason.strip()})


def take_back(shell: Shell, tree: str, key: str) -> None:
    document = shell.workspace.open(shell.workspace.library.path(tree))
    others = {each: reason for each, reason in document.tree.dismissed.items() if each != key}
    with document.step(tr("Take back the dismissal")):
        edits.set_tree_field(document, "dismissed", others)
