"""The uses of an event."""

from __future__ import annotations

from treewright.model import Node, Tree
from treewright.refactoring.members import event_uses, renamed
from treewright.refactoring.scenarios import event_edits, scenarios
from treewright.refactoring.sources import (
    PROJECT,
    Changes,
    NameTaken,
    Sources,
    rekeyed,
    scripts,
    transition_texts,
)
from treewright.worlds.info import declared_events


def rename_event(sources: Sources, old: str, new: str) -> Changes:
    """Raises NameTaken rather than merge two events. One that nothing uses may take a name that is in use."""
    changes = _rename_uses(sources, old, new)
    if changes.files or changes.texts:
        if new in (declared_events(sources.project) or ()):
            raise NameTaken(new, PROJECT)
        taken = _rename_uses(sources, new, old)
        if files := [*taken.files, *taken.texts]:
            raise NameTaken(new, files[0])
    if old in (events := sources.project.events or {}):
        changes.set(sources.project_holder, ("events",), rekeyed(events, old, new))
    return changes


def is_event_used(sources: Sources, name: str) -> bool:
    changes = _rename_uses(sources, name, name + "_")
    return bool(changes.files or changes.texts)


def _rename_uses(sources: Sources, old: str, new: str) -> Changes:
    changes = Changes()
    for holder in sources.holders():
        model = holder.model
        for path, source, role in scripts(model):
            if uses := event_uses(source, role, old):
                changes.set(holder, path, renamed(source, uses, new))
        if isinstance(model, Tree) and old in model.handlers:
            changes.set(holder, ("handlers",), rekeyed(changes.get(holder, "handlers"), old, new))
        elif isinstance(model, Node):
            for path, event in transition_texts(model, "event"):
                if event == old:
                    changes.set(holder, path, new)
            node_type = sources.project.node_type(model.type)
            if node_type and node_type.event_arg and model.args.get(node_type.event_arg) == old:
                changes.set(holder, ("args", node_type.event_arg), new)
    for scenario in scenarios(sources):
        scenario.rewrite(changes, event_edits(scenario, old, new))
    return changes
