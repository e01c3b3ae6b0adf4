"""Finds a behaviac tree's workspace: its meta files, its prefabs, and the trees that it refers to."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from treewright import limits
from treewright.files.disk import absolute
from treewright.files.json.reader import TOO_MANY
from treewright.importers.batch import Batch
from treewright.importers.behaviac.builder import BehaviacBuilder
from treewright.importers.behaviac.items import Item, fill_prefabs, read_designed, read_exported
from treewright.importers.behaviac.meta import Meta, declare_field
from treewright.importers.behaviac.operands import Operands, Parameter, char_parameters
from treewright.importers.draft import Draft
from treewright.importers.namesakes import HEIGHT, Choice, choose_file, choose_nearest, note_file_doubt
from treewright.importers.sources import Format, Source, files_in
from treewright.importers.wording import Look
from treewright.importers.xml_reader import Element
from treewright.problems import TreeError

_TREE_TAGS = ("Behavior", "behavior")
_META_TAGS = ("meta", "metas", "agents")
# Earlier versions keep the properties that were added in the designer apart.
_ADDED = "behaviac.bb.xml"


class Behaviac:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._metas: dict[Path, Meta] = {}
        self._guessed_metas: dict[Path, Choice[Path]] = {}
        self._behaviour_folders: list[Path] = []
        self._chars: set[Parameter] = set()
        self._surveyed: set[Path] = set()
        self._prefabs: dict[Path, dict[str, Element]] = {}

    def convert(self, source: Source) -> list[Draft]:
        root = source.data
        if root.tag in _TREE_TAGS:
            return [self._begin(source)]
        if root.tag != "workspace":
            self._declare(Meta(), [source])
            return []
        folder = absolute(source.path.parent / root.get("folder").replace("\\", "/"))
        self._behaviour_folders.append(folder)
        # Another machine's path, or one that leads far up, is not worth searching.
        is_near = folder.is_relative_to(source.path.parent.parent) and files_in(folder, "")
        paths = sorted(folder.rglob("*.xml")) if is_near else []
        return [self._begin(tree) for path in paths if (tree := self._tree(path))]

    def _tree(self, path: Path | None) -> Source | None:
        source = self._batch.follow(path, Format.BEHAVIAC)
        return source if source and source.data.tag in _TREE_TAGS else None

    def _begin(self, source: Source) -> Draft:
        if source.path not in self._surveyed:
            self._surveyed.add(source.path)
            self._chars.update(each for text in _settings(source.data) for each in char_parameters(text))
        return self._batch.begin("", source.path, "", partial(self._build, source))

    def _declare(self, meta: Meta, sources: list[Source]) -> Meta:
        meta.read([source.data for source in sources])
        for name, member in meta.owner.fields.items():
            declare_field(self._batch.owner, name, member)
        self._batch.owner.methods |= meta.owner.methods
        return meta

    def _meta(self, folder: Path) -> Meta:
        if folder not in self._metas:
            above = [folder, *folder.parents][:HEIGHT]
            paths = next(filter(None, map(_meta_files, above)), None) or self._named_metas(folder)
            found = [self._batch.follow(path, Format.BEHAVIAC) for path in paths]
            self._metas[folder] = self._declare(Meta(self._language(above)), list(filter(None, found)))
        return self._metas[folder]

    def _language(self, above: list[Path]) -> str:
        """That of the nearest workspace; none if several there disagree."""
        paths = next(filter(None, (files_in(each, ".workspace.xml") for each in above)), [])
        found = (self._batch.follow(path, Format.BEHAVIAC, quietly=True) for path in paths)
        languages = {source.data.get("language") for source in found if source}
        return languages.pop() if len(languages) == 1 else ""

    def _named_metas(self, folder: Path) -> list[Path]:
        """The batch's meta files in the nearest folder that has any."""
        named = [
            it.path for it in self._batch.named if it.format is Format.BEHAVIAC and it.data.tag in _META_TAGS
        ]
        if not (choice := choose_nearest(folder / "tree", zip(named, named, strict=True))):
            return []
        rivals = [each for each in choice.rivals if each[0].parent != choice.path.parent]
        self._guessed_metas[folder] = Choice(choice.path, choice.path, rivals)
        return [path for path in named if path.parent == choice.path.parent]

    def _choose_referenced(self, user: Source, name: str) -> Choice[Path] | None:
        """A reference starts at the behaviours folder, which is the tree's own or one above it."""
        above = list(user.path.parents)[:HEIGHT]
        marked = [
            it for it in above if it in self._behaviour_folders or files_in(it / "behaviac_meta", ".xml")
        ]
        # An exported tree's name is its own path from there.
        depth = user.data.get("name").replace("\\", "/").count("/")
        exported = above[depth : depth + 1] if user.data.get("name") else []
        # A JSON export runs JSON exports, where both kinds lie side by side.
        suffixes = (".json", ".xml") if user.path.suffix.lower() == ".json" else (".xml", ".json")
        names = (name.removesuffix(".xml") + suffix for suffix in suffixes)
        return next(filter(None, (choose_file(it, [*marked[:1], *exported], above) for it in names)), None)

    def _referenced(self, user: Source, name: str) -> Source | None:
        choice = self._choose_referenced(user, name)
        return self._tree(choice.path if choice else None)

    def _prefab(self, user: Source, name: str, id: str) -> Item | None:
        if not (source := self._referenced(user, name)):
            return None
        if source.path not in self._prefabs:
            self._prefabs[source.path] = {it.get("Id"): it for it in source.data.walk() if it.tag == "Node"}
        element = self._prefabs[source.path].get(id)
        return read_designed(element) if element else None

    def _build(self, source: Source, draft: Draft) -> None:
        root: Element = source.data
        draft.tree.name = source.path.stem
        if root.tag == "behavior":
            wrapper = read_exported(root)
            variables = [
                (it.get("name"), it.get("type"), it.get("value")) for it in root.walk() if it.tag == "par"
            ]
        else:
            wrapper = self._designed(source)
            found = [it for it in root.walk() if it.tag == "Parameter"]
            variables = [(it.get("Name"), it.get("Type"), it.get("DefaultValue")) for it in found]
            described = [
                it for it in found if it.get("Desc") not in ("", it.get("Name"), it.get("DisplayName"))
            ]
            notes = [wrapper.comment, *(f"{it.get('Name')}: {it.get('Desc')}" for it in described)]
            draft.tree.note = "\n".join(filter(None, notes))
        operands = Operands(draft, self._meta(source.path.parent), self._batch.owner, self._chars)
        operands.survey(_settings(root), variables)

        def find_tree(name: str) -> Draft | None:
            found = self._referenced(source, name)
            return self._begin(found) if found else None

        BehaviacBuilder(operands, find_tree).build(wrapper)
        operands.finish()
        for call in draft.calls:
            if choice := self._choose_referenced(source, call.name):
                note_file_doubt(choice, draft, call.node, call.name)
        if guess := self._guessed_metas.get(source.path.parent):
            note_file_doubt(guess, draft, None, "Agent", Look.WHICH_DECLARATION)

    def _designed(self, source: Source) -> Item:
        tops = [read_designed(each) for each in source.data.all("Node")]
        wrapper = tops[0] if tops[0].type == "Behavior" else Item("Behavior", children=tops[:1])
        wrapper.children += tops[1:]
        filled = 0

        def find(name: str, id: str) -> Item | None:
            nonlocal filled
            item = self._prefab(source, name, id)
            filled += sum(1 for _ in item.walk()) if item else 0
            if filled > limits.NODES:
                raise TreeError(TOO_MANY)
            return item

        fill_prefabs(wrapper, find)
        return wrapper


def _settings(root: Element) -> list[str]:
    return [text for each in root.walk() for text in each.attributes.values()]


def _meta_files(folder: Path) -> list[Path]:
    """Those that the designer keeps under this behaviours folder, or else has exported to it."""
    kept = files_in(folder / "behaviac_meta", ".meta.xml", _ADDED)
    return kept or files_in(folder / "meta", ".meta.xml") + files_in(folder, _ADDED)
