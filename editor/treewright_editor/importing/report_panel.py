"""The last import's report. Choosing a row shows its node."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from treewright.importers import Report
from treewright.importers.grouping import HEADINGS, Repeats, group_notes
from treewright.importers.wording import NoteKind
from treewright.model import TREE_SUFFIX
from treewright.project import PROJECT_FILE
from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.icons import icon
from treewright_editor.shell import Shell
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import vbox
from treewright_editor.widgets.tables import DATA, headless_tree

_SYMBOLS = {NoteKind.DIFFERS: "warning", NoteKind.TODO: "note", NoteKind.INFO: "info"}


class ReportPanel(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.hide()
        self._shell = shell
        self._report: Report | None = None
        hint = tr("Nothing has been imported yet. Use File › Import, or drop files on the window.")
        self.summary = plain_label(hint, wrap=True)
        self.summary.setContentsMargins(8, 4, 8, 4)
        self.rows = headless_tree(2)
        self.rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        self.rows.setColumnWidth(0, 300)
        self.rows.itemClicked.connect(self._go)
        self.rows.itemActivated.connect(self._go)
        self.setFocusProxy(self.rows)
        self.setLayout(vbox(self.summary, self.rows, grow=self.rows))
        shell.theme_changed.connect(self._fill)

    def show_report(self, report: Report) -> None:
        self._report = report
        text = tr(
            "Trees imported: {trees}. Can behave differently: {differences}. Other notes: {notes}. "
            "Types to bind: {types}."
        )
        trees, differences, types = len(report.trees), len(report.differences), len(report.to_bind)
        others = len(report.notes) - differences
        self.summary.setText(text.format(trees=trees, differences=differences, notes=others, types=types))
        self._fill()

    def _fill(self) -> None:
        self.rows.clear()
        if (report := self._report) is None:
            return
        kept = set(report.existing)
        for error in report.errors:
            place = "".join(f":{number}" for number in (error.line, error.column) if number)
            is_kept = Path(error.file).absolute() in kept
            message = tr("This exists already, and was kept.") if is_kept else tr(error.message)
            cause = f"{error.field}: {message}" if error.field else message
            self._add(self.rows, "info" if is_kept else "error", Path(error.file).name + place, cause)
        for kind, groups in group_notes(report).items():
            self._add_notes(report, kind, groups)
        if report.to_bind:
            row = self._add(self.rows, "types", tr("For the game to bind"), ", ".join(sorted(report.to_bind)))
            for name, family in sorted(report.to_bind.items()):
                self._add(row, family, name, "")
        if report.trees:
            row = self._add(self.rows, "tree", f"{tr('Trees')} ({len(report.trees)})", "")
            origin = tr("From {file} ({format}). Nodes: {nodes}.")
            for tree in report.trees:
                text = origin.format(file=tree.source.name, format=tree.format, nodes=tree.nodes)
                self._add(row, "tree", _tree_name(report, tree.path), text, (str(tree.path), ""))
            row.setExpanded(True)
        if report.extends_project:
            row = self._add(self.rows, "info", PROJECT_FILE, tr("Added to, with all that it held kept."))
            for name, arguments in report.new_arguments.items():
                self._add(row, "types", name, tr("New arguments: {names}").format(names=", ".join(arguments)))
            row.setExpanded(True)
        for path in report.passed_over:
            self._add(self.rows, "info", path.name, tr("Passed over: it holds no tree in a known format."))

    def _add_notes(self, report: Report, kind: NoteKind, groups: list[Repeats]) -> None:
        symbol, total = _SYMBOLS[kind], sum(group.count for group in groups)
        heading = self._add(self.rows, symbol, f"{tr(HEADINGS[kind])} ({total})", "")
        for group in groups:
            parent = heading
            if group.count > 1:
                count = tr("{count} places").format(count=group.count)
                parent = self._add(heading, symbol, count, group.message)
            for path, notes in group.by_tree.items():
                tree = _tree_name(report, path)
                for note in notes:
                    label, text = note.node_label or tr("The whole tree"), tree
                    if parent is heading:
                        label, text = f"{label} · {tree.rpartition('/')[2]}", group.message
                    elif detail := group.detail(note):
                        text = f"{tree} · {detail}"
                    self._add(parent, symbol, label, text, (str(path), note.node_id))
        heading.setExpanded(kind is not NoteKind.INFO)

    def _add(
        self,
        parent: QTreeWidget | QTreeWidgetItem,
        symbol: str,
        name: str,
        text: str,
        place: tuple[str, str] | None = None,
    ) -> QTreeWidgetItem:
        row = QTreeWidgetItem(parent)
        row.setIcon(0, icon(symbol, symbol) if symbol in ("warning", "error") else icon(symbol))
        for column, words in enumerate((name, text)):
            row.setText(column, " ".join(words.split()))
            row.setToolTip(column, theme.plain_tooltip(words))
        if symbol not in ("warning", "error", "note"):
            row.setForeground(1, theme.colour("caption"))
        row.setData(0, DATA, place)
        return row

    def _go(self, row: QTreeWidgetItem) -> None:
        if place := row.data(0, DATA):
            with self._shell.reporting():
                path = Path(place[0])
                if self._shell.workspace.belongs_here(path):
                    self._shell.reveal(path, place[1], "note" if place[1] else "")
                else:
                    self._shell.open_path(path)


def _tree_name(report: Report, path: Path) -> str:
    return path.relative_to(report.folder).as_posix().removesuffix(TREE_SUFFIX)
