"""The trees of one project or folder, read once and again whenever they change on disk."""

from __future__ import annotations

import contextlib
import copy
import errno
import hashlib
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, cast

from treewright import limits
from treewright.bundle import Bundle
from treewright.file_names import find_path, folded, matching, refuse_device, relative
from treewright.files.disk import absolute, shown
from treewright.files.exports import bundles_from_json
from treewright.files.formats import is_export
from treewright.files.game_lua.joining import Joiner
from treewright.files.json.reader import parse_with_comments
from treewright.files.projects import find_project, parse_project
from treewright.files.text import read_text
from treewright.files.tree_reader import unread_problems
from treewright.files.trees import open_tree_file, parse_tree_file, past_limits
from treewright.files.usage import present_nodes
from treewright.files.variants import resolve, stored_form
from treewright.files.variants.paths import rebased
from treewright.model import TREE_SUFFIX, Node, Tree, Variant
from treewright.nodes import runs_tree
from treewright.phrases import Phrase, system_reason
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import PROJECT_FILE, Project
from treewright.table import Table

T = TypeVar("T")
_MODULE_CURE = Phrase('save the file as UTF-8, or name its "encoding" where the project lists the module')


def tree_stem(path: Path) -> str:
    """NAME, for NAME.bt.json or NAME.json."""
    return path.name[: -len(TREE_SUFFIX)] if path.name.lower().endswith(TREE_SUFFIX) else path.stem


def real_path(path: Path) -> Path:
    """With every link followed. A path that no file can have, as one with a NUL in it, stays as it is."""
    with contextlib.suppress(ValueError, OSError):
        refuse_device(path)
        return Path(os.path.realpath(path))
    return path


def find_trees(
    folder: Path, *, into_projects: bool = True, suffix: str | tuple[str, ...] = TREE_SUFFIX
) -> list[Path]:
    """The tree files, or those of another suffix, at any depth, without hidden ones.

    Linked folders are followed. One that has several names is listed once, under its own if that is here.
    """
    found = []
    # A link to a folder above would lead to everything beside this one.
    starts, seen = [folder], set(folder.resolve().parents)
    for start in starts:
        for parent, folders, names in os.walk(start):
            real = Path(parent).resolve()
            if real in seen or (not into_projects and PROJECT_FILE in names and Path(parent) != folder):
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            starts += [inner for name in folders if (inner := Path(parent, name)).is_symlink()]
            found += [Path(parent, n) for n in names if n.lower().endswith(suffix) and not n.startswith(".")]
    return sorted(found)


def read_tree(path: Path | str) -> tuple[Tree, list[Problem]]:
    """The tree and what is wrong with its keys. Raises TreeError only if nothing can be opened."""
    tree = parse_tree_file(read_text(path), str(path))
    if isinstance(tree, Variant):
        tree = resolve(Library.for_path(path, full_names=True).base(path, tree), tree)
    return tree, unread_problems(tree, str(path))


def _digest_of(path: Path) -> bytes:
    if path.stat().st_size > limits.FILE_BYTES:
        return b""  # It is refused unread.
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _not_a_source(reference: str) -> Phrase:
    return Phrase(
        '"{tree}" is a JSON export; name the {suffix} file that it was made from',
        tree=reference,
        suffix=TREE_SUFFIX,
    )


class Library:
    def __init__(self, folder: Path, *, full_names: bool = False) -> None:
        self.folder = absolute(folder)
        # Messages name a file by its key, or else by its path from the working directory.
        self.full_names = full_names
        # Unsaved trees, which stand in for their files.
        self.overlay: dict[Path, Tree | Variant] = {}
        # Rosters' unsaved tables, likewise.
        self.tables: dict[Path, Table] = {}
        # What higher layers work out from the files. Each checks that its own entries are still good.
        self.derived: dict[tuple[str, str], Any] = {}
        # Files that an unsaved edit renames or removes, which count as gone.
        self.removed: set[Path] = set()
        self._unsaved_project: Project | None = None
        self._no_project = Project()
        self._joiner = Joiner()
        # The saved project as it was parsed, and the same with what its Lua files gave.
        self._joined = (self._no_project, self._no_project)
        # For each file and kind of reading: its status, the digest of its bytes, and what was read.
        self._cache: dict[tuple[Path, str], tuple[tuple[int, ...], bytes, Any]] = {}
        # For each variant: what stood for its file and for its base, and the tree that they gave.
        self._resolved: dict[Path, tuple[Tree | Variant, Tree, Tree]] = {}

    def snapshot(self) -> Library:
        """A library for another thread, with the trees that are unsaved now. The cache is shared."""
        twin = copy.copy(self)
        twin.overlay, twin.removed = dict(self.overlay), set(self.removed)
        twin.tables = dict(self.tables)
        return twin

    def stand_in(self, path: Path, tree: Tree | Variant) -> None:
        """Use this unsaved tree in place of the file, also where the file is reached through a link."""
        self.overlay[path] = self.overlay[real_path(path)] = tree

    @classmethod
    def for_path(cls, path: Path | str, *, full_names: bool = False) -> Library:
        """The library of the project that a tree or folder is in, or else of its own folder."""
        path = absolute(path)
        return cls(find_project(path) or (path if path.is_dir() else path.parent), full_names=full_names)

    @property
    def in_project(self) -> bool:
        return self._unsaved_project is not None or (self.folder / PROJECT_FILE).is_file()

    @property
    def project(self) -> Project:
        """An empty one if there is none, or if its file is damaged: see `project_problems`."""
        return self._open_project()[0]

    @project.setter
    def project(self, project: Project | None) -> None:
        self._unsaved_project = project

    @property
    def project_problems(self) -> list[Problem]:
        """Why the project file cannot be opened at all. Lesser faults are for the checks."""
        return self._open_project()[1]

    def _open_project(self) -> tuple[Project, list[Problem]]:
        if self._unsaved_project is not None or not self.in_project:
            return self._unsaved_project or self._no_project, []
        try:
            path = self.folder / PROJECT_FILE
            saved = self._read(path, "project", lambda text, file: parse_project(text, file, self.folder)[0])
        except TreeError as error:
            return Project(self.folder), error.problems
        found, (parsed, joined) = self._joiner.read(saved, self), self._joined
        if found is saved.from_lua:
            return saved, []
        if parsed is not saved or joined.from_lua is not found:
            joined = replace(saved, from_lua=found)
            self._joined = (saved, joined)
        return joined, []

    def join_lua(self, project: Project) -> bool:
        """Give an unsaved project what its Lua files now hold. Says whether that has changed."""
        before, project.from_lua = project.from_lua, self._joiner.read(project, self, insist=True)
        return project.from_lua is not before

    def tree_paths(self) -> list[Path]:
        """The trees that belong here: not those of a project further down."""
        return [path for path in find_trees(self.folder, into_projects=False) if path not in self.removed]

    def key(self, path: Path | str) -> str:
        """The path as subtree nodes and bundles give it."""
        path = absolute(path)
        with contextlib.suppress(ValueError):
            return path.relative_to(self.folder).as_posix()
        with contextlib.suppress(ValueError):
            return (path.parent.resolve() / path.name).relative_to(self.folder.resolve()).as_posix()
        return relative(path, self.folder)

    def path(self, key: str) -> Path:
        """Spelt as the file is, saved or not, whatever the key's letter case."""
        path = find_path(self.folder, key)
        if self.overlay and (path in self.removed or not os.path.lexists(path)):
            return Path(matching(str(path), map(str, self.overlay)))
        return path

    def _spelt(self, key: str) -> str:
        """The key in its file's letter case."""
        own = self.key(self.path(key))
        return own if folded(own) == folded(key) else key

    def name(self, path: Path) -> str:
        """What messages call a file."""
        return shown(path) if self.full_names else self.key(path)

    def tree(self, path: Path | str) -> Tree:
        """The unsaved or cached tree, which the caller must not change. Raises TreeError."""
        path = absolute(path)
        opened = self._unsaved(path) or self._open(path)
        if not isinstance(opened, dict):
            return self._whole(path, opened)
        bundle = self._only(opened, path)
        return bundle.trees[bundle.main]

    def variant(self, path: Path | str) -> Variant | None:
        """What the file holds if it is a variant, even one whose base is missing. Raises TreeError."""
        path = absolute(path)
        opened = self._unsaved(path) or self._open(path)
        stored = None if isinstance(opened, dict) else stored_form(opened)
        return stored if isinstance(stored, Variant) else None

    def base_path(self, path: Path | str, variant: Variant) -> Path:
        return self.path(self._paths().resolve(self.key(path), variant.base))

    def base(self, path: Path | str, variant: Variant) -> Tree:
        """The base of a variant at `path`, with subtree paths as seen from there. Raises TreeError."""
        path = absolute(path)
        return self._seen_from(path, variant, self._base(path, variant, ()))

    def _paths(self) -> Bundle:
        return Bundle("", {}, paths_from_root=self.in_project)

    def _seen_from(self, path: Path, variant: Variant, base: Tree) -> Tree:
        return rebased(base, self.key(self.base_path(path, variant)), self.key(path), self._paths())

    def _whole(self, path: Path, opened: Tree | Variant, heirs: tuple[Path, ...] = ()) -> Tree:
        if isinstance(opened, Variant):
            variant = opened
        elif opened.origin:
            variant = opened.origin.variant
        else:
            return opened
        base = self._base(path, variant, heirs)
        cached = self._resolved.get(path)
        if cached is None or cached[0] is not opened or cached[1] is not base:
            tree = resolve(self._seen_from(path, variant, base), cast("Variant", stored_form(opened)))
            if excess := past_limits(tree):
                raise TreeError(Problem(excess, file=self.name(path)))
            cached = self._resolved[path] = (opened, base, tree)
        return cached[2]

    def _base(self, path: Path, variant: Variant, heirs: tuple[Path, ...]) -> Tree:
        target, heirs, causes = self.base_path(path, variant), (*heirs, path), []
        if real_path(target) in map(real_path, heirs):
            circle = " → ".join(map(self.key, (*heirs, target)))
            message = Phrase("a variant cannot be its own base: {circle}", circle=circle)
        elif len(heirs) > limits.BASES:
            message = Phrase("this has more than the limit of {count} bases above it", count=limits.BASES)
        else:
            try:
                opened = self._unsaved(target) or self._open(target)
            except TreeError as error:
                if isinstance(error.__cause__, FileNotFoundError):
                    hint = self._suggest(self._paths(), self.key(path), self.key(target))
                    message = Phrase('there is no tree "{tree}"{hint}', tree=variant.base, hint=hint)
                else:
                    message = Phrase('the base "{base}" cannot be opened', base=variant.base)
                    causes = error.problems
            else:
                if not isinstance(opened, dict):
                    return self._whole(target, opened, heirs)
                message = _not_a_source(variant.base)
        raise TreeError([Problem(message, file=self.name(path), field="base"), *causes])

    def bundle(self, path: Path | str) -> Bundle:
        """The tree with its subtrees, project and modules. Raises TreeError if it cannot be opened."""
        return self._only(self.bundles(path), absolute(path))

    def bundles(self, path: Path | str) -> dict[str, Bundle]:
        """A file's bundles by name: just one, unless it is a JSON export of several."""
        path = absolute(path)
        unsaved = self._unsaved(path)
        try:
            opened = unsaved if unsaved and path.name.endswith(TREE_SUFFIX) else self._open(path)
        except TreeError:
            if unsaved is None:
                raise
            opened = unsaved
        if not isinstance(opened, dict):
            return {tree_stem(path): self._gather(path, self._whole(path, unsaved or opened))}
        if len(opened) > 1:
            return dict(opened)
        bundle = self._only(opened, path)
        trees = bundle.trees | ({bundle.main: self._whole(path, unsaved)} if unsaved else {})
        return {tree_stem(path): replace(bundle, trees=trees)}

    def _only(self, bundles: dict[str, Bundle], path: Path) -> Bundle:
        if len(bundles) > 1:
            message = Phrase(
                "this export holds several trees ({names}); export the one you want alone",
                names=", ".join(bundles),
            )
            raise TreeError(Problem(message, file=self.name(path)))
        return next(iter(bundles.values()))

    def _unsaved(self, path: Path) -> Tree | Variant | None:
        return (self.overlay.get(path) or self.overlay.get(real_path(path))) if self.overlay else None

    def _open(self, path: Path) -> Tree | Variant | dict[str, Bundle]:
        def parse(text: str, file: str) -> Tree | Variant | dict[str, Bundle]:
            data, comments = parse_with_comments(text, file)
            return bundles_from_json(data, file) if is_export(data) else open_tree_file(data, file, comments)

        return self._read(path, "tree", parse)

    def _read(
        self, path: Path, kind: str, parse: Callable[[str, str], T], encoding: str = "", cure: str = ""
    ) -> T:
        return self.cached(path, kind, lambda file: parse(read_text(path, file, encoding, cure), file))

    def cached(self, path: Path, kind: str, read: Callable[[str], T]) -> T:
        """What `read`, given the file's name for messages, made of the file as it is now."""
        try:
            if path in self.removed:
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
            refuse_device(path)
            status = path.stat()
            stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
            cached = self._cache.get((path, kind))
            if cached is None or cached[0] != stamp:
                file = self.name(path)
                if not path.is_file():
                    raise TreeError(Problem(Phrase("this is not a file"), file=file))
                cached = self._cache[path, kind] = (stamp, _digest_of(path), read(file))
        except (OSError, ValueError) as error:
            reason = (
                system_reason(error) if isinstance(error, OSError) else Phrase("this is not a valid path")
            )
            raise TreeError(
                Problem(Phrase("cannot be read: {reason}", reason=reason), file=self.name(path))
            ) from error
        return cast("T", cached[2])

    def forget_changed(self) -> None:
        """Compare the files' bytes too, as a change can leave a file's size and times as they were."""
        for (path, kind), (_, digest, _) in self._cache.copy().items():
            with contextlib.suppress(OSError):
                if path.is_file() and _digest_of(path) == digest:
                    continue
            self._cache.pop((path, kind), None)
        self._joiner = Joiner()
        if self._unsaved_project is not None:
            self._unsaved_project = replace(self._unsaved_project)
            self.join_lua(self._unsaved_project)

    def _gather(self, path: Path, tree: Tree) -> Bundle:
        project, problems = self._open_project()
        main = self.key(path)
        bundle = Bundle(main, {main: tree}, project, paths_from_root=self.in_project, problems=list(problems))
        if self.full_names:
            bundle.files = {main: self.name(path), PROJECT_FILE: self.name(self.folder / PROJECT_FILE)}
        keys, count = [main], 0
        for key in keys:
            nodes = list(present_nodes(bundle.trees[key].root, bundle.project))
            count += len(nodes)
            if count > limits.NODES:
                break  # The checks refuse it; reading on would only delay that.
            for node in nodes:
                if runs_tree(node) and node.tree:
                    target = bundle.as_written(key, node.tree)
                    target = target if target in bundle.trees else self._spelt(target)
                    if target not in bundle.trees and self._add_subtree(bundle, key, node, target):
                        keys.append(target)
        self._add_modules(bundle)
        return bundle

    def _add_subtree(self, bundle: Bundle, user: str, node: Node, target: str) -> bool:
        path = self.path(target)
        try:
            opened = self._unsaved(path) or self._open(path)
            opened = opened if isinstance(opened, dict) else self._whole(path, opened)
        except TreeError as error:
            if isinstance(error.__cause__, FileNotFoundError):
                message = Phrase(
                    'there is no tree "{tree}"{hint}',
                    tree=node.tree,
                    hint=self._suggest(bundle, user, target),
                )
            else:
                message = Phrase('the subtree "{tree}" cannot be opened', tree=node.tree)
                bundle.problems += [problem for problem in error.problems if problem not in bundle.problems]
        else:
            if isinstance(opened, Tree):
                bundle.trees[target] = opened
                if self.full_names:
                    bundle.files[target] = self.name(path)
                return True
            message = _not_a_source(node.tree)
        file = bundle.files.get(user, user)
        bundle.problems.append(
            Problem(message, file=file, node_id=node.id, node_label=node.label, field="tree")
        )
        return False

    def _suggest(self, bundle: Bundle, user: str, target: str) -> str:
        start = self.folder if bundle.paths_from_root else self.path(user).parent
        hint = ""
        # Past the first few, looking through the folder again would only be slow.
        if len(bundle.problems) < 20:
            # A lone tree may lie in a home folder, which is too large to search.
            paths = self.tree_paths() if bundle.paths_from_root else list(start.glob(f"*{TREE_SUFFIX}"))
            names = {path.relative_to(start).as_posix(): tree_stem(path) for path in paths}
            alike = [name for name, stem in names.items() if stem == tree_stem(Path(target))]
            near = did_you_mean(tree_stem(Path(target)), names.values())
            alike += [name for name, stem in names.items() if f'"{stem}"' in near]
            hint = Phrase('; did you mean "{alike}"?', alike=alike[0]) if alike else ""
        origin = Phrase("the project's folder") if bundle.paths_from_root else Phrase("this file's folder")
        return hint or Phrase("; the path starts at {origin}", origin=origin)

    def _add_modules(self, bundle: Bundle) -> None:
        for name, module in bundle.project.modules.items():
            if module.path:
                try:
                    bundle.module_sources[name] = self._read(
                        self.path(module.path),
                        f"text {module.encoding}",
                        lambda text, _: text,
                        module.encoding,
                        _MODULE_CURE,
                    )
                except TreeError as error:
                    fault = error.problems[0]
                    place = ":".join(map(str, filter(None, [module.path, fault.line, fault.column])))
                    message = Phrase(
                        'the module\'s file "{place}": {message}', place=place, message=fault.message
                    )
                    file = bundle.files.get(PROJECT_FILE, PROJECT_FILE)
                    bundle.problems.append(Problem(message, file=file, field=f"modules.{name}"))
