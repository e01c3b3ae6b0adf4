"""The canvas's entries in the window's registry of commands."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication, QKeySequence

from treewright_editor import theme
from treewright_editor.canvas.camera import ZOOM_STEP
from treewright_editor.canvas.view import CanvasView
from treewright_editor.document import edits
from treewright_editor.document.renamed_clipboard import Clipping
from treewright_editor.i18n import tr
from treewright_editor.shell.commands import Command, Key

if TYPE_CHECKING:
    from treewright_editor.shell import Shell

_Standard = QKeySequence.StandardKey
Act = Callable[[CanvasView], object]


def current_view(shell: Shell) -> CanvasView | None:
    view = shell.view
    return view if isinstance(view, CanvasView) else None


def _has_selection(view: CanvasView) -> object:
    return view.document.selection


def _has_node(view: CanvasView) -> object:
    return view.document.selected_transition is None and view.document.current


def _has_parent(view: CanvasView) -> object:
    current = view.document.current
    return _has_node(view) and current and view.document.parent(current.id)


def _has_children(view: CanvasView) -> object:
    return _has_node(view) and view.document.current and view.document.current.children


def _in_diagram(view: CanvasView) -> object:
    card = view.current_card()
    return card and (card.is_state or (card.is_machine and card.children))


class _Registrar:
    def __init__(self, shell: Shell, menu: str, group: str, scope: str = "view") -> None:
        self._shell = shell
        self._place: dict[str, Any] = {"menu": menu, "group": group, "scope": scope}

    def __call__(
        self,
        id: str,
        label: str,
        act: Act,
        key: Key | tuple[Key, ...] = "",
        needs: Act | None = None,
        **rest: Any,
    ) -> None:
        shell = self._shell

        def run() -> None:
            if view := current_view(shell):
                view.pointer.cancel()
                view.prompts.leave()
                act(view)

        def enabled() -> object:
            view = current_view(shell)
            return view is not None and (needs is None or needs(view))

        shell.commands.add(Command(id, label, run, key, enabled, **(self._place | rest)))


def _then_reveal(act: Act) -> Act:
    def run(view: CanvasView) -> None:
        act(view)
        view.reveal_selection()

    return run


def register(shell: Shell) -> None:
    for part in (_clipboard, _finding, _adding, _changing, _moving, _states, _layout, _viewing):
        part(shell)


def _clipboard(shell: Shell) -> None:
    clipping = Clipping(shell.workspace)

    def copy(view: CanvasView, is_cut: bool = False) -> None:
        text = view.editing.copy(shell.workspace.path_of(view.document), is_cut)
        clipping.remember(text, view.document)
        QGuiApplication.clipboard().setText(text)

    def cut(view: CanvasView) -> None:
        copy(view, is_cut=True)
        with view.document.step(tr("Cut")):
            edits.delete(view.document, view.document.selection)

    def paste(view: CanvasView) -> None:
        point = view.to_sheet(view.pointer.spot())
        file = shell.workspace.path_of(view.document)
        view.editing.paste(
            clipping.up_to_date(QGuiApplication.clipboard().text()), (point.x(), point.y()), file
        )

    def whole(view: CanvasView) -> object:
        return view.document.selected_transition is None and view.document.selection

    def select_all(view: CanvasView) -> None:
        view.document.select([*view.sheet.frames, *view.sheet.cards])

    add = _Registrar(shell, "edit", "clipboard")
    add("edit.cut", tr("Cut"), cut, _Standard.Cut, whole, icon="cut")
    add("edit.copy", tr("Copy"), copy, _Standard.Copy, whole, icon="copy")
    add("edit.paste", tr("Paste"), _then_reveal(paste), _Standard.Paste, icon="paste")
    duplicate = _then_reveal(lambda view: view.editing.duplicate())
    add("edit.duplicate", tr("Duplicate"), duplicate, "Ctrl+D", whole, icon="duplicate")
    add(
        "edit.delete",
        tr("Delete"),
        lambda view: view.editing.delete(),
        ("Del", "Backspace"),
        _has_selection,
        icon="delete",
    )
    add("edit.select_all", tr("Select all"), select_all, "Ctrl+A")


def _finding(shell: Shell) -> None:
    add = _Registrar(shell, "edit", "find", "window")
    add("canvas.find", tr("Find in this tree"), lambda view: view.finder.begin(), "Ctrl+F", icon="search")
    add("canvas.find_next", tr("Find next"), lambda view: view.finder.step(1), "F3")
    add("canvas.find_previous", tr("Find previous"), lambda view: view.finder.step(-1), "Shift+F3")


def _adding(shell: Shell) -> None:
    add = _Registrar(shell, "node", "add")
    add("node.add", tr("Add a node…"), lambda view: view.prompts.add(), "Space", icon="add")
    add(
        "node.add_after",
        tr("Add a node after…"),
        lambda view: view.prompts.add(after=True),
        "Shift+Space",
        _has_parent,
    )
    add("node.wrap", tr("Wrap in…"), lambda view: view.prompts.wrap(), "Ctrl+Shift+W", _has_node, icon="wrap")
    add("canvas.frame", tr("Add a frame"), lambda view: view.prompts.add_frame(), "Ctrl+G", icon="frame")
    add("canvas.note", tr("Add a note"), lambda view: view.prompts.add_note(), "Ctrl+Shift+G", icon="note")


def _changing(shell: Shell) -> None:
    def activate(view: CanvasView) -> None:
        if chosen := view.document.selected_transition:
            view.transition_activated.emit(*chosen)
        elif current := view.document.current:
            view.activated.emit(current.id)
        else:
            view.prompts.rename()

    def is_disabled() -> bool:
        return bool(shell.document and shell.document.current and shell.document.current.disabled)

    def disable(view: CanvasView) -> None:
        edits.set_disabled(view.document, view.document.selection, not is_disabled())

    add = _Registrar(shell, "node", "change")
    add("node.open", tr("Edit"), activate, ("Return", "Enter"), _has_selection, icon="edit")
    add("node.rename", tr("Rename"), lambda view: view.prompts.rename(), "F2", _has_selection, icon="rename")
    add(
        "node.precondition",
        tr("Type the precondition"),
        lambda view: view.prompts.edit_precondition(),
        "Ctrl+I",
        _has_node,
        icon="condition",
    )
    add(
        "node.change_type",
        tr("Change the type…"),
        lambda view: view.prompts.change_type(),
        "Ctrl+T",
        _has_node,
        icon="replace",
    )
    add("node.disable", tr("Disabled"), disable, "Ctrl+/", _has_node, checked=is_disabled)


def _moving(shell: Shell) -> None:
    def make_root(view: CanvasView) -> None:
        assert view.document.current is not None
        edits.set_root(view.document, view.document.current.id)

    def is_not_root(view: CanvasView) -> object:
        return _has_node(view) and view.document.current is not view.document.tree.root

    def can_step(view: CanvasView) -> object:
        return view.document.selected_transition or _has_parent(view)

    # The view itself takes Ctrl with an arrow, whose meaning turns with the tree.
    add = _Registrar(shell, f"node/{tr('Move')}", "move")
    add(
        "node.earlier",
        tr("Run earlier"),
        _then_reveal(lambda view: view.editing.step_order(-1)),
        "",
        can_step,
    )
    add("node.later", tr("Run later"), _then_reveal(lambda view: view.editing.step_order(1)), "", can_step)
    add(
        "node.out",
        tr("Out of the parent"),
        _then_reveal(lambda view: view.editing.step_out()),
        "",
        _has_parent,
    )
    add("node.in", tr("Into a neighbour"), _then_reveal(lambda view: view.editing.step_in()), "", _has_parent)
    add = _Registrar(shell, "node", "move")
    detach = _then_reveal(lambda view: edits.detach(view.document, view.document.selection))
    add("node.detach", tr("Detach"), detach, "Ctrl+Shift+D", _has_parent, icon="link")
    add("node.make_root", tr("Make it the root"), _then_reveal(make_root), "", is_not_root, icon="home")
    add(
        "node.dissolve",
        tr("Remove, keeping the children"),
        lambda view: view.editing.dissolve(),
        ("Ctrl+Del", "Ctrl+Backspace"),
        _has_children,
        icon="remove",
    )


def _states(shell: Shell) -> None:
    def is_state(view: CanvasView) -> object:
        card = view.current_card()
        return _has_node(view) and card and card.is_state

    def is_final() -> bool:
        return bool(shell.document and shell.document.current and shell.document.current.final)

    def toggle_final(view: CanvasView) -> None:
        assert view.document.current is not None
        edits.set_field(view.document, view.document.current.id, "final", not is_final())

    def start_here(view: CanvasView) -> None:
        card = view.current_card()
        assert card is not None
        view.editing.start_in(card)

    add = _Registrar(shell, "node", "states")
    add(
        "state.transition",
        tr("Add a transition…"),
        lambda view: view.prompts.add_transition(),
        "Ctrl+J",
        _in_diagram,
        icon="transition",
    )
    add(
        "state.transitions",
        tr("Select a transition"),
        lambda view: view.keyboard.enter_transitions(),
        "Ctrl+Shift+J",
        _in_diagram,
    )
    add("state.first", tr("Start in this state"), _then_reveal(start_here), "", is_state)
    add("state.final", tr("Final state"), toggle_final, "", is_state, checked=is_final)


def _layout(shell: Shell) -> None:
    def fold(view: CanvasView) -> None:
        document, card = view.document, view.current_card()
        parents = [node.id for node in map(document.get, view.renderer.selection) if node and node.children]
        edits.set_folded(document, parents, not (card and card.hidden))

    def unfold_all(view: CanvasView) -> None:
        edits.set_folded(view.document, list(view.document.tree.layout.folded), False)

    def can_fold(view: CanvasView) -> object:
        card = view.current_card()
        return card and card.node.children

    def is_by_hand(view: CanvasView) -> object:
        card = view.current_card()
        return card and card.children and view.sheet.is_by_hand(card)

    def turn(view: CanvasView) -> None:
        view.editing.tidy("right" if view.sheet.axes.down else "down")

    def grows_right() -> bool:
        return bool(shell.document and shell.document.tree.layout.direction == "right")

    add = _Registrar(shell, "view", "layout")
    tidy = _then_reveal(lambda view: view.editing.tidy())
    add("canvas.tidy", tr("Tidy"), tidy, "Ctrl+L", icon="tidy", toolbar=True, scope="window")
    add(
        "canvas.tidy_branch",
        tr("Tidy this branch"),
        lambda view: view.editing.tidy_branches(),
        "",
        is_by_hand,
    )
    add(
        "canvas.direction",
        tr("Grow to the right"),
        turn,
        "Ctrl+Shift+L",
        checked=grows_right,
        icon="direction_right",
        toolbar=True,
        scope="window",
    )
    add("node.fold", tr("Fold or unfold"), fold, "Ctrl+.", can_fold, icon="fold")
    add(
        "canvas.unfold_all",
        tr("Unfold all"),
        unfold_all,
        "",
        lambda view: view.document.tree.layout.folded,
        icon="unfold",
    )


def _viewing(shell: Shell) -> None:
    def zoom(factor: float, view: CanvasView) -> None:
        card = view.current_card()
        centre = view.rect_of(card.id).center() if card else view.middle
        view.set_zoom(view.zoom * factor, centre if view.rect().contains(centre.toPoint()) else None)

    def save_picture(view: CanvasView, review: bool = False) -> None:
        from treewright_editor.canvas.paint.picture import SUFFIXES, render_tree

        document = view.document
        if path := shell.dialogs.save_file(
            tr("Export a picture"), f"{document.title}.png", "PNG (*.png);;SVG (*.svg)"
        ):
            path = path if path.suffix.lower() in SUFFIXES else path.with_name(f"{path.name}.png")
            render_tree(document.tree, document.project, path, theme.is_dark(), notes=review, params=review)
            shell.notify(tr("Wrote {file}").format(file=path.name))

    def toggle_panels(view: CanvasView) -> None:
        if shell.docks.are_put_away:
            shell.docks.bring_back()
        else:
            shell.docks.put_away()
        view.setFocus()

    _Registrar(shell, "view", "panels", "window")(
        "canvas.alone", tr("Hide or show all panels"), toggle_panels, "F12"
    )
    add = _Registrar(shell, "view", "zoom", "window")
    add("canvas.zoom_in", tr("Zoom in"), partial(zoom, ZOOM_STEP), ("Ctrl+=", "Ctrl++"), icon="zoom_in")
    add("canvas.zoom_out", tr("Zoom out"), partial(zoom, 1 / ZOOM_STEP), "Ctrl+-", icon="zoom_out")
    add("canvas.fit", tr("Fit the tree"), lambda view: view.fit(), "Ctrl+0", icon="fit")
    add(
        "canvas.actual_size",
        tr("Actual size"),
        lambda view: zoom(view.actual_size / view.zoom, view),
        "Ctrl+1",
    )
    add(
        "canvas.fit_selection",
        tr("Fit the selection"),
        lambda view: view.fit_selection(),
        "Ctrl+2",
        _has_node,
    )
    export = _Registrar(shell, "file", "export")
    export("file.export_picture", tr("Export a picture…"), save_picture)
    export("file.export_review", tr("Export a picture for review…"), partial(save_picture, review=True))
