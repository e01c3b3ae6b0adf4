"""Finds the trees and declarations that a BehaviorTree.CPP file can see."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from treewright.importers.batch import Batch
from treewright.importers.btcpp.builder import BtcppBuilder
from treewright.importers.btcpp.models import Model, read_models
from treewright.importers.btcpp.nodes import BUILT_IN
from treewright.importers.draft import Draft
from treewright.importers.sources import Format, Source, files_in, find_file
from treewright.importers.wording import Look
from treewright.importers.xml_reader import Element

_MOST_NEIGHBOURS = 300


@dataclass(slots=True)
class _Scope:
    """What a file and all that it includes define. A later definition of an ID wins."""

    trees: dict[str, tuple[Source, Element]] = field(default_factory=dict)
    models: dict[str, Model] = field(default_factory=dict)
    files: dict[Path, Source] = field(default_factory=dict)


class BehaviorTreeCpp:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._models: dict[Path, dict[str, Model]] = {}
        self._scopes: dict[Path, _Scope] = {}
        self._near: dict[Path, _Scope] = {}
        # The file that each was first reached from, whose other includes it can see.
        self._outermost: dict[Path, Source] = {}

    def convert(self, source: Source) -> list[Draft]:
        drafts = []
        for file in self._scope(source).files.values():
            if file is not source:
                self._outermost.setdefault(file.path, source)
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
        self._add(source, scope)

    def _add(self, source: Source, scope: _Scope) -> None:
        scope.trees |= {element.get("ID"): (source, element) for element in _trees(source)}
        scope.models |= self._models_of(source)

    def _included(self, source: Source, include: Element) -> Source | None:
        folders = [source.path.parent]
        if package := include.get("ros_pkg"):
            folders = [above / package for above in source.path.parents]
        found = (find_file(folder, include.get("path")) for folder in folders)
        return self._batch.follow(next(filter(None, found), None), Format.BTCPP)

    def _neighbourhood(self, folder: Path) -> _Scope:
        """Hosts register trees and models with no include, so the batch and the folder are searched too."""
        if folder not in self._near:
            scope = self._near[folder] = _Scope()
            paths = files_in(folder, ".xml", ".btproj")[:_MOST_NEIGHBOURS]
            beside = [self._batch.follow(path, Format.BTCPP, quietly=True) for path in paths]
            named = [each for each in self._batch.named if each.format is Format.BTCPP]
            inside = [each for each in named if each.path.is_relative_to(folder)]
            for source in filter(None, [*named, *beside, *inside]):
                self._add(source, scope)
        return self._near[folder]

    def _begin(self, source: Source, element: Element) -> Draft:
        title = (element.get("ID").lstrip("+") or "tree") if len(_trees(source)) > 1 else ""
        return self._batch.begin(element, source.path, title, partial(self._build, source, element))

    def _build(self, source: Source, element: Element, draft: Draft) -> None:
        root, name = source.data, element.get("ID")
        scopes = [self._scope(source), self._scope(self._outermost.get(source.path, source))]
        is_main = name == root.get("main_tree_to_execute") or element is _trees(source)[0]
        notes = root.comments if is_main and root is not element else []
        draft.tree.name = name
        draft.tree.note = "\n".join(filter(None, [*notes, *element.comments, element.get("_description")]))
        if scopes[0].trees[name][1] is not element:
            draft.note(None, Look.REPLACED, name=name)
        for include in root.all("include") if is_main else ():
            if not self._included(source, include):
                draft.note(None, Look.NO_INCLUDE, name=include.get("path"))

        def find_tree(id: str, anywhere: bool) -> tuple[Draft, Element] | None:
            wider = [self._neighbourhood(source.path.parent)] if anywhere else []
            found = next((scope.trees[id] for scope in [*scopes, *wider] if id in scope.trees), None)
            return found and (self._begin(*found), found[1])

        def find_model(id: str) -> Model | None:
            everywhere = [*scopes, self._neighbourhood(source.path.parent)]
            return next((scope.models[id] for scope in everywhere if id in scope.models), None)

        is_v4 = root.get("BTCPP_format").strip() not in ("", "3")
        BtcppBuilder(draft, is_v4, find_tree, find_model).build(element)


def _trees(source: Source) -> list[Element]:
    root: Element = source.data
    return [root] if root.tag == "BehaviorTree" else root.all("BehaviorTree")
