"""The lines of the Bugs panel: findings, trees that could not start, and dismissals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from treewright.exploring.dismissing import described, with_dismissals
from treewright.exploring.finding import Finding, Kind
from treewright.exploring.guarded import Report
from treewright.files import Library
from treewright.model import Tree
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, TreeError
from treewright.refactoring import Hit
from treewright_editor.i18n import tr
from treewright_editor.panels.results import Entry
from treewright_editor.scripting.wording import condition_wording
from treewright_editor.widgets.vocabulary import vocabulary_for


@dataclass(frozen=True)
class BugRow:
    entry: Entry
    # All that there is to say, where the list has room for one line.
    details: str
    finding: Finding | None = None
    # The key of a dismissal, in the entry's file.
    dismissal: str = ""

    @property
    def mark(self) -> Problem | None:
        """What its card shows."""
        if not (self.finding and isinstance(self.entry, Problem)):
            return None
        if suspect := self.finding.suspect:
            return Problem(self.entry.message, self.entry.severity, self.entry.file, suspect)
        return self.entry


def _tree(library: Library, key: str) -> Tree:
    with suppress(TreeError, OSError):
        return library.tree(library.path(key))
    return Tree()


def finding_rows(report: Report, library: Library) -> Iterator[BugRow]:
    """Without those that the trees dismiss now, which an edit may have changed since the search."""
    found = [replace(each, dismissed=None) for each in (*report.findings, *report.dismissed)]
    for finding in with_dismissals(found, library):
        if finding.dismissed is None:
            yield _finding_row(finding, library)


def _finding_row(finding: Finding, library: Library) -> BugRow:
    tree = _tree(library, finding.tree)
    labels = {it.id: it.label for it in tree.walk()}
    what = finding.what
    if finding.rule and isinstance(what, Phrase):
        vocabulary = vocabulary_for(library.project, tree)
        what = Phrase(
            what.template, **what.arguments | {"rule": str(condition_wording(finding.rule, vocabulary))}
        )
    label = labels.get(finding.node_id, "")
    severity = Severity.ERROR if finding.kind.fails else Severity.WARNING
    entry = Problem(what, severity, finding.tree, finding.node_id, label, finding.field, finding.line)
    lines = [tr(what)]
    if finding.suspect in labels:
        lines.append(tr("Look first at {node}.").format(node=labels[finding.suspect]))
    if finding.story:
        lines.append(tr("Steps: {steps}").format(steps=tr(finding.story)))
    if finding.kind is Kind.UNREACHED:
        lines.append(tr("There is no run to show. Look at what leads to it, and at what goes before it."))
    if finding.row:
        lines.append(tr("Found with the parameters of {row}.").format(row=finding.row))
    elif finding.explored not in ("", finding.tree):
        lines.append(tr("Found by running {tree}.").format(tree=finding.explored))
    if finding.guess:
        lines.append(tr(finding.guess))
    return BugRow(entry, "\n".join(lines), finding)


def problem_rows(report: Report, library: Library) -> Iterator[BugRow]:
    for problem in report.problems:
        yield BugRow(problem, tr("Not explored: {cause}").format(cause=tr(problem.message)))
    for problem in report.stale:
        key = problem.field.removeprefix("dismissed.")
        if key in _tree(library, problem.file).dismissed:
            yield BugRow(replace(problem, field=""), tr(problem.message), dismissal=key)


def dismissal_rows(keys: Iterable[str], library: Library) -> Iterator[BugRow]:
    for file in sorted(keys):
        tree = _tree(library, file)
        for key, reason in tree.dismissed.items():
            text = tr("Dismissed: {finding}. Reason: {reason}")
            text = text.format(finding=tr(described(key, tree)), reason=reason)
            yield BugRow(Hit(file, "", "", "", 0, text), text, dismissal=key)
