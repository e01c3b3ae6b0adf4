"""Finds the trees and declarations that a BehaviorTree.CPP file can see."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path

from treewright.importers.batch import Batch
from treewright.importers.btcpp.builder import BtcppBuilder
from treewright.importers.btcpp.entries import Entries
from treewright.importers.btcpp.models import Model, read_models
from treewright.importers.btcpp.nodes import BUILT_IN
from treewright.importers.btcpp.vocabulary import SUBTREES, type_name
from treewright.importers.companions import tool_of
from treewright.importers.draft import Draft
from treewright.importers.editor_only import without_editor_settings
from treewright.importers.namesakes import Choice, choose_nearest
from treewright.importers.sources import Format, Source, files_in, find_file
from treewright.importers.wording import Look
from treewright.importers.xml_reader import Element

_MOST_NEIGHBOURS = 300
_LABELS = ("name", "_description")

_Tree = tuple[Source, Element]


@dataclass(slots=True)
class _Scope:
    """What a file and all that it includes define. A later definition of an ID wins."""

    trees: dict[str, _Tree] = field(default_factory=dict)
    files: dict[Path, Source] = field(default_factory=dict)


@dataclass(slots=True)
class _Definitions:
    """Every definition of each ID in some files, by file."""

    trees: dict[str, dict[Path, _Tree]] = field(default_factory=dict)
    models: dict[str, dict[Path, Model]] = field(default_factory=dict)


class BehaviorTreeCpp:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._models: dict[Path, dict[str, Model]] = {}
        self._scopes: dict[Path, _Scope] = {}
        self._beside: dict[Path, _Definitions] = {}
        self._included_by: dict[Path, _Definitions] = {}
        self._named = self._index(each for each in batch.named if each.format is Format.BTCPP)
        self._named_paths = {each.path for each in batch.named}
        # The named files that include each file, whose other includes it can see.
        self._includers: dict[Path, list[Source]] = {}

    def convert(self, source: Source) -> list[Draft]:
        drafts = []
        for file in self._scope(source).files.values():
            if file is not source:
                self._includers.setdefault(file.path, []).append(source)
            models = self._models_of(file).items()
            self._batch.declarations += [
                model.node_type for name, model in models if not model.is_subtree and name not in BUILT_IN
            ]
            begun = [self._begin(file, element) for element in _trees(file)]
            drafts += begun if file is source or not _trees(source) else []
        return drafts

    def _models_of(self, source: Source) -> dict[str, Model]:
        if source.path not in self._models:
            self._models[source.path] = read_models(source.data)
        return self._models[source.path]

    def _scope(self, source: Source) -> _Scope:
        if source.path not in self._scopes:
            self._scopes[source.path] = _Scope()
            self._gather(source, self._scopes[source.path])
        return self._scopes[source.path]

    def _gather(self, source: Source, scope: _Scope) -> None:
        scope.files[source.path] = source
        for include in source.data.all("include"):
            if (included := self._included(source, include)) and included.path not in scope.files:
                self._gather(included, scope)
        scope.trees |= {element.get("ID"): (source, element) for element in _trees(source)}

    def _included(self, source: Source, include: Element) -> Source | None:
        folders = [source.path.parent]
        if package := include.get("ros_pkg"):
            folders = [above / package for above in source.path.parents]
        found = (find_file(folder, include.get("path")) for folder in folders)
        return self._batch.follow(next(filter(None, found), None), Format.BTCPP)

    def _index(self, sources: Iterable[Source]) -> _Definitions:
        index = _Definitions()
        for source in sources:
            for element in _trees(source):
                index.trees.setdefault(element.get("ID"), {})[source.path] = (source, element)
            for id, model in self._models_of(source).items():
                index.models.setdefault(id, {})[source.path] = model
        return index

    def _defined(self, source: Source) -> _Definitions:
        if source.path not in self._included_by:
            self._included_by[source.path] = self._index(self._scope(source).files.values())
        return self._included_by[source.path]

    def _neighbours(self, user: Source) -> _Definitions:
        """Hosts register trees and models with no include, so the folder is searched, like the batch."""
        folder = user.path.parent
        if folder not in self._beside:
            paths = files_in(folder, ".xml", ".btproj")[:_MOST_NEIGHBOURS]
            follow = partial(self._batch.follow, format=Format.BTCPP)
            found = (follow(path, quietly=tool_of(path) is not Format.BTCPP) for path in paths)
            self._beside[folder] = self._index(filter(None, found))
        return self._beside[folder]

    def _choose_tree(self, user: Source, id: str, anywhere: bool = True) -> Choice[_Tree] | None:
        own = self._scope(user).trees.get(id)
        # A file that includes this one has the last word, so each may give the ID another tree.
        outer = [self._scope(each).trees.get(id) for each in self._includers.get(user.path, [])]
        seen = {tree[0].path: tree for tree in outer if tree}
        if own and (user.path in self._named_paths or not seen):
            return Choice(own[0].path, own, list(seen.items()))
        # A Groot project only lists files, and the host may load them in any order.
        projects = [each for each in self._includers.get(user.path, []) if each.path.suffix == ".btproj"]
        listed = {
            path: tree for each in projects for path, tree in self._defined(each).trees.get(id, {}).items()
        }
        if choice := choose_nearest(user.path, (listed | seen).items()):
            return Choice(choice.path, choice.value, list((dict(choice.rivals) | seen).items()))
        if not anywhere:
            return None
        near = self._named.trees.get(id, {}) | self._neighbours(user).trees.get(id, {})
        return choose_nearest(user.path, near.items())

    def _choose_model(self, user: Source, id: str) -> Choice[Model] | None:
        def nearest(*indexes: _Definitions) -> Choice[Model] | None:
            found = {path: model for each in indexes for path, model in each.models.get(id, {}).items()}
            homes = {path for each in indexes for path in each.trees.get(id, {})}
            # A model that lies with a namesake of the subtree describes that one.
            if homes and (tree := self._choose_tree(user, id)):
                found = {path: it for path, it in found.items() if path == tree.path or path not in homes}
            return choose_nearest(user.path, found.items())

        return (
            nearest(self._defined(user))
            or nearest(*map(self._defined, self._includers.get(user.path, [])))
            or nearest(self._named, self._neighbours(user))
        )

    def _is_alike(self, one: _Tree, other: _Tree) -> bool:
        """Whether two trees run the same, down through their subtrees."""
        pending, compared = [(one, other)], set()
        while pending:
            (source, top), (other_source, other_top) = pending.pop()
            if top is other_top or (top, other_top) in compared:
                continue
            compared.add((top, other_top))
            if _outline(top) != _outline(other_top):
                return False
            for id in {each.get("ID") for each in top.walk() if each.tag.startswith("SubTree")}:
                first, second = self._choose_tree(source, id), self._choose_tree(other_source, id)
                if first and second:
                    pending.append((first.value, second.value))
                elif first or second:
                    return False
        return True

    @cached_property
    def _entries(self) -> Entries:
        """Of the whole batch, since a subtree must suit all its callers."""
        sources = {
            top: file
            for scope in list(self._scopes.values())
            for file in scope.files.values()
            for top in _trees(file)
        }
        callees: dict[Element, Element] = {}
        pending = list(sources)
        for top in pending:
            for element in top.walk():
                if callee := self._callee(sources[top], element):
                    source, inner = callee.value
                    callees[element] = inner
                    if inner not in sources:
                        sources[inner] = source
                        pending.append(inner)

        @cache
        def find_model(top: Element, id: str) -> Model | None:
            return choice.value if (choice := self._choose_model(sources[top], id)) else None

        return Entries({top: _is_v4(source) for top, source in sources.items()}, callees, find_model)

    def _callee(self, user: Source, element: Element) -> Choice[_Tree] | None:
        if element.tag in SUBTREES:
            return self._choose_tree(user, element.get("ID"))
        name = type_name(element)
        return None if element.children or name in BUILT_IN else self._choose_tree(user, name, False)

    def _begin(self, source: Source, element: Element) -> Draft:
        title = (element.get("ID").lstrip("+") or "tree") if len(_trees(source)) > 1 else ""
        return self._batch.begin(element, source.path, title, partial(self._build, source, element))

    def _build(self, source: Source, element: Element, draft: Draft) -> None:
        root, name = source.data, element.get("ID")
        is_main = name == root.get("main_tree_to_execute") or element is _trees(source)[0]
        notes = root.comments if is_main and root is not element else []
        draft.tree.name = name
        draft.tree.note = "\n".join(filter(None, [*notes, *element.comments, element.get("_description")]))
        if self._scope(source).trees[name][1] is not element:
            draft.note(None, Look.REPLACED, name=name)
        for include in root.all("include") if is_main else ():
            if not self._included(source, include):
                draft.note(None, Look.NO_INCLUDE, name=include.get("path"))

        choose_tree = cache(partial(self._choose_tree, source))
        choose_model = cache(partial(self._choose_model, source))

        def find_tree(id: str, anywhere: bool) -> tuple[Draft, Element] | None:
            choice = choose_tree(id, anywhere)
            return (self._begin(*choice.value), choice.value[1]) if choice else None

        def find_model(id: str) -> Model | None:
            return choice.value if (choice := choose_model(id)) else None

        is_v4 = _is_v4(source)
        BtcppBuilder(draft, is_v4, self._entries, find_tree, find_model).build(element)
        for call in draft.calls:
            if tree := choose_tree(call.name, True):
                is_alike = partial(self._is_alike, tree.value)
                tree.note_doubt(draft, call.node, Look.WHICH_SUBTREE, call.name, is_alike)
        users = [(each.node, each.name) for each in draft.uses]
        users += [(each.node, each.name) for each in draft.calls if is_v4]
        for node, id in users:
            if model := choose_model(id):
                agrees = partial(model.value.agrees_on, node.args.keys())
                model.note_doubt(draft, node, Look.WHICH_DECLARATION, id, agrees)


def _outline(top: Element) -> list[object]:
    """All of a tree that bears on how it runs."""
    return [
        (
            each.tag,
            len(each.children),
            {key: it for key, it in without_editor_settings(each.attributes).items() if key not in _LABELS},
        )
        for each in top.walk()
    ]


def _is_v4(source: Source) -> bool:
    return source.data.get("BTCPP_format").strip() not in ("", "3")


def _trees(source: Source) -> list[Element]:
    root: Element = source.data
    return [root] if root.tag == "BehaviorTree" else root.all("BehaviorTree")
