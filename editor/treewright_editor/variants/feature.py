"""Adds variants to the window."""

from __future__ import annotations

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu

from treewright_editor import theme
from treewright_editor.canvas.feature import Canvases
from treewright_editor.canvas.paint.marks import marks_of
from treewright_editor.document import Document, variants
from treewright_editor.i18n import tr
from treewright_editor.panels.docked import Panels
from treewright_editor.shell import Shell
from treewright_editor.variants.differences import Differences


class Variants(QObject):
    def __init__(self, shell: Shell, panels: Panels) -> None:
        super().__init__(shell)
        self._shell = shell
        self._panels = panels
        # Made when the first variant is shown.
        self.differences: Differences | None = None
        # After the inspector has filled its forms.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._refresh_inspector)
        for signal in (shell.edited, shell.selection_changed, shell.theme_changed):
            signal.connect(self._refresh)
        shell.closing.connect(self._timer.stop)

    def _refresh(self, *_: object) -> None:
        document = self._shell.document
        if document:
            marks_of(document).set_heritage(variants.kinds(document))
        if self.differences or (document and document.variant):
            self._timer.start()

    def _refresh_inspector(self) -> None:
        inspector, document = self._panels.inspector, self._shell.document
        if self.differences is None:
            self.differences = Differences(self._shell)
            inspector.column.insertWidget(0, self.differences)
        self.differences.refresh()
        node = document.current if document and document.variant else None
        fields = variants.changed_fields(document, node.id) if document and node else []
        page = inspector.node_page
        arguments = page.arguments.form.rows if page.arguments.form else {}
        for field, row in (page.form.rows | {f"args.{name}": row for name, row in arguments.items()}).items():
            style = f"color: {theme.hex_colour('changed')}; font-weight: 600;" if field in fields else ""
            if row.label.styleSheet() != style:
                row.label.setStyleSheet(style)

    def differing(self) -> list[str]:
        """The selected nodes that are not as in the base."""
        document = self._shell.document
        if document is None or document.variant is None:
            return []
        kinds = variants.kinds(document)
        return [key for key in document.selection if kinds.get(key, "inherited") != "inherited"]

    def new(self) -> None:
        if (document := self._shell.document) and document.path:
            self._shell.opening.new_variant(document.path)

    def open_base(self) -> None:
        workspace, document = self._shell.workspace, self._shell.document
        if document and (base := workspace.base_of(workspace.path_of(document))):
            self._shell.reveal(base, document.current.id if document.current else "")

    def change_base(self) -> None:
        if document := self._shell.document:
            self._shell.opening.change_base(self._shell.workspace.path_of(document))

    def revert(self) -> None:
        if document := self._shell.document:
            with document.step(tr("Revert to the base")):
                for key in self.differing():
                    if key in document:
                        variants.revert_node(document, key)

    def move_to_base(self) -> None:
        if document := self._shell.document:
            with document.step(tr("Move to the base")):
                for key in self.differing():
                    variants.move_node_to_base(self._shell.workspace, document, key)


def install(shell: Shell, canvases: Canvases, panels: Panels) -> None:
    feature = Variants(shell, panels)

    def has_file() -> object:
        return shell.document and shell.document.has_own_file

    def is_variant() -> object:
        return shell.document and shell.document.variant

    add = shell.commands.adder("project", "variants")
    add("variant.new", tr("New variant…"), feature.new, enabled=has_file)
    add("variant.open_base", tr("Open the base"), feature.open_base, enabled=is_variant)
    add("variant.change_base", tr("Change the base…"), feature.change_base, enabled=is_variant)
    add = shell.commands.adder("node", "variants")
    add("variant.revert", tr("Revert to the base"), feature.revert, enabled=feature.differing)
    add("variant.move_to_base", tr("Move to the base"), feature.move_to_base, enabled=feature.differing)

    def add_entries(menu: QMenu, document: Document, _node_id: str | None) -> None:
        if document.variant:
            actions = (
                shell.commands.action(f"variant.{name}") for name in ("revert", "move_to_base", "open_base")
            )
            menu.addSeparator()
            menu.addActions([action for action in actions if action.isEnabled()])

    canvases.menu_extensions.append(add_entries)
