"""From a base and an edited tree to the smallest variant that gives that tree."""

from __future__ import annotations

from collections import defaultdict
from copy import deepcopy
from dataclasses import replace

from treewright.files.variants.arranging import Arrangement, broods
from treewright.files.variants.patches import (
    NODE_TABLES,
    TIDY,
    TREE_TABLES,
    Keys,
    difference,
    layout_keys,
    node_keys,
    tree_keys,
)
from treewright.files.variants.resolving import lone_copy, resolve
from treewright.model import LOOSE, ROOT, Addition, ChildPosition, NodeChange, Tree, Variant
from treewright.orders import displaced


def stored_form(tree: Tree | Variant) -> Tree | Variant:
    """What the tree's file holds: for one that was resolved, its differences from that base."""
    if isinstance(tree, Tree) and tree.origin:
        return derive(tree.origin.base, tree, tree.origin.variant)
    return tree


def derive(base: Tree, edited: Tree, previous: Variant) -> Variant:
    """`previous` gives the base's path, and all that a tree cannot show, such as unsettled changes."""
    return _Derivation(base, edited, previous).variant()


class _Derivation:
    def __init__(self, base: Tree, edited: Tree, previous: Variant) -> None:
        self.base, self.edited, self.previous = base, edited, previous
        self.before = resolve(base, previous)
        self.arrangement = Arrangement(base, previous)
        self.was, self.now, self.earlier = broods(base), broods(edited), broods(self.before)
        self.originals = {node.id: node for node in base.walk()}
        namesakes = {seat.node.id for seat in self.arrangement.children if seat.is_own}
        self.inherited = (self.was.keys() & self.now.keys()) - namesakes
        self.changes: defaultdict[str, NodeChange] = defaultdict(NodeChange)
        self.added: list[Addition] = []
        self.earlier_places = {each.node.id: each.place for each in previous.added}
        self.earlier_places |= {key: each.move for key, each in previous.changes.items() if each.move}
        self.replaced = {each.replace.id: key for key, each in previous.changes.items() if each.replace}
        self.branches = {node.id: lone_copy(node) for node in edited.walk() if node.id not in self.inherited}

    def variant(self) -> Variant:
        for parent, children in self.now.items():
            self._arrange(parent, [child.id for child in children])
        places = [*(each.place for each in self.added), *(each.move for each in self.changes.values())]
        has_own_root = any(place and place.parent == ROOT for place in places)
        for parent in self.inherited:
            for child in self.was[parent]:
                # A root that the base got later is out of sight, but the user has not removed it.
                if parent == ROOT and has_own_root and child.id not in self.earlier:
                    if self.previous.changes.get(child.id, NodeChange()).remove:
                        self.changes[child.id].remove = True
                elif child.id not in self.inherited and not self.changes[child.id].replace:
                    self.changes[child.id].remove = True
        self._compare_nodes()
        old, new, read = map(tree_keys, (self.base, self.edited, self.before))
        keys = difference(old, new, self.previous.keys, read, TREE_TABLES)
        variant = replace(
            self.previous,
            name=self.edited.name,
            keys=deepcopy(keys),
            changes={key: change for key, change in self.changes.items() if change != NodeChange()},
            added=self.added,
            conflicts=deepcopy(self.edited.conflicts),
            layout=deepcopy(self._layout()),
        )
        self._keep_unsettled(variant)
        return variant

    def _arrange(self, parent: str, children: list[str]) -> None:
        if parent not in self.inherited:
            self.branches[parent].children = [self.branches[key] for key in children if key in self.branches]
            placed = self._chain(children, set(children) - self.branches.keys())
        elif self._is_as_before(parent, children):
            successors = {key: self.replaced[key] for key in children if key in self.replaced}
            self._replace(successors)
            # In their old order, which decides between two that come before the same sibling.
            wanted = set(children) - successors.keys() - self.arrangement.homeless.keys()
            wanted -= self.arrangement.clashing.keys()
            placed = {key: place for key, place in self.earlier_places.items() if key in wanted}
        else:
            old = [child.id for child in self.was[parent]]
            successors = self._successors(parent, old, children)
            standing = [successors.get(key, key if key in self.inherited else "") for key in children]
            fixed = set(old) - displaced(old, standing)
            moved = {key for key, place in zip(children, standing, strict=True) if place not in fixed}
            self._replace({key: place for key, place in successors.items() if key not in moved})
            placed = self._chain(children, moved)
        for key, place in placed.items():
            if key in self.inherited:
                self.changes[key].move = replace(place, parent=parent)
            else:
                self.added.append(Addition(replace(place, parent=parent), self.branches[key]))

    def _is_as_before(self, parent: str, children: list[str]) -> bool:
        # A node that was the variant's own may have gone into the base since.
        return children == [child.id for child in self.earlier.get(parent, ())] and all(
            (key in self.inherited) != (key in self.replaced) or key in self.earlier_places
            for key in children
        )

    def _chain(self, children: list[str], moved: set[str]) -> dict[str, ChildPosition]:
        return {
            key: replace(self.earlier_places.get(key, ChildPosition("")), before=following)
            for key, following in zip(children, [*children[1:], ""], strict=False)
            if key in moved
        }

    def _successors(self, parent: str, old: list[str], children: list[str]) -> dict[str, str]:
        """The base's child whose place each new one takes, so that a wrapper follows what it wraps."""
        vacant = set(old) - (set(children) & self.inherited)
        successors = {}
        for child in self.now[parent]:
            if child.id not in self.inherited and vacant:
                claims = [self.replaced.get(child.id, ""), *(node.id for node in child.walk())]
                claims += old if parent == ROOT else []
                if claim := next((key for key in claims if key in vacant), ""):
                    successors[child.id] = claim
                    vacant.remove(claim)
        return successors

    def _replace(self, successors: dict[str, str]) -> None:
        for key, old in successors.items():
            self.changes[old].replace = self.branches[key]

    def _compare_nodes(self) -> None:
        read = {node.id: node for node in self.before.walk()}
        for node in self.edited.walk():
            if node.id in self.inherited:
                original, earlier = self.originals[node.id], self.previous.changes.get(node.id)
                patch = earlier.keys if earlier and node.id in read else {}
                shown = node_keys(read[node.id]) if patch else {}
                if keys := difference(node_keys(original), node_keys(node), patch, shown, NODE_TABLES):
                    self.changes[node.id].keys = deepcopy(keys)

    def _layout(self) -> Keys:
        ids = self.now.keys() - {ROOT, LOOSE}
        was_tidy = bool(self.previous.layout.get(TIDY))
        has_positions = any(key in ids for key in self.edited.layout.positions)
        tidy = not has_positions and (was_tidy or any(key in ids for key in self.base.layout.positions))
        old, new = layout_keys(self.base.layout, ids, tidy), layout_keys(self.edited.layout, ids, False)
        earlier = {key: value for key, value in self.previous.layout.items() if key in new}
        patch = difference(old, new, earlier, layout_keys(self.before.layout, ids, False))
        return patch | ({TIDY: True} if tidy else {})

    def _keep_unsettled(self, variant: Variant) -> None:
        unsettled = self.before.origin.unsettled if self.before.origin else ()
        present = {node.id: node for node in self.edited.walk()}
        for addition in self.previous.added:
            key = addition.node.id
            is_left_out = key in self.arrangement.clashing or key not in self.earlier.keys() | present.keys()
            if f"added.{key}" in unsettled and is_left_out and addition.node != present.get(key):
                variant.added.append(addition)
                own = {node.id for node in addition.node.walk()} - present.keys()
                variant.layout |= {name: at for name, at in self.previous.layout.items() if name in own}
        for key, change in self.previous.changes.items():
            if f"changes.{key}" in unsettled and key not in present:
                if key not in variant.changes:
                    variant.changes[key] = change
            elif key in self.arrangement.homeless and change.move:
                current = variant.changes.get(key, NodeChange())
                trial = variant.changes | {key: replace(current, move=change.move)}
                if current.move or current.remove:
                    continue
                # Only while it still does nothing: it must not move this node, or strand another.
                without = Arrangement(self.base, variant).homeless.keys()
                if Arrangement(self.base, replace(variant, changes=trial)).homeless.keys() == without | {key}:
                    variant.changes = trial
