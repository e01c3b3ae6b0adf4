"""One version of a file, whichever kind it is: git's temporary files have no telling names."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, field, replace
from pathlib import Path

from treewright.files import Library, dump_project, dump_tree, parse_project, read_text, tree_to_json
from treewright.files.formats import PROJECT_FORMAT, TREE_FORMAT, is_export, save_text
from treewright.files.json.fields import Stray, unread_reasons
from treewright.files.json.reader import Repeating, containers, parse_with_comments
from treewright.files.projects import project_to_json
from treewright.files.tree_reader import unread_problems
from treewright.files.trees import open_tree, open_tree_file
from treewright.files.variants import derive, resolve
from treewright.merging.differences import Difference, diff_keys, diff_projects, diff_trees
from treewright.merging.disputes import merge_with_disputes
from treewright.merging.identities import borrow_ids
from treewright.merging.projects import merge_projects
from treewright.merging.trees import merge_trees
from treewright.merging.variants import merge_variants, variant_keys
from treewright.model import Json, Tree, Variant
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError
from treewright.project import Project


@dataclass(slots=True)
class Version:
    file: str
    # None for an empty file, which is git's base when both sides added the file.
    content: Tree | Variant | Project | None = None
    data: Json = None
    problems: list[Problem] = field(default_factory=list)
    # Where the file belongs, from which a variant finds its base.
    home: Path | None = None

    @classmethod
    def read(cls, path: Path) -> Version:
        return cls.parse(read_text(path), str(path), path)

    @classmethod
    def parse(cls, text: str, file: str, home: Path | None = None) -> Version:
        if not text.strip():
            return cls(file)
        data, comments = parse_with_comments(text, file)
        if isinstance(data, dict) and (
            str(data["format"]).startswith("treewright-project/")
            if "format" in data
            else _looks_like_project(data)
        ):
            project, problems = parse_project(text, file)
            return cls(file, project, data, problems)
        tree = open_tree_file(data, file, comments)
        if isinstance(tree, Variant):
            problems = [Problem(why, file=file, field=where) for where, why in unread_reasons(tree.unread)]
            return cls(file, tree, data, problems, home)
        return cls(file, tree, data, unread_problems(tree, file))

    def tree(self, earlier: Tree | None = None) -> Tree:
        """Nodes that the file gave no ids take those of the matching nodes in `earlier`."""
        if isinstance(self.content, Project):
            raise TreeError(
                Problem(Phrase("this is a project file, and the other is a tree"), file=self.file)
            )
        if isinstance(self.content, Variant):
            home = self.home or Path(self.file)
            return resolve(Library.for_path(home, full_names=True).base(home, self.content), self.content)
        tree = self.content or Tree()
        if earlier is not None:
            ids = (part.get("id") for part, _ in containers(self.data) if isinstance(part, dict))
            borrow_ids(tree, {each for each in ids if isinstance(each, str)}, earlier)
        return tree

    def project(self) -> Project:
        if isinstance(self.content, Tree | Variant):
            raise TreeError(
                Problem(Phrase("this is a tree, and the other is a project file"), file=self.file)
            )
        return self.content or Project()


def _looks_like_project(data: dict[str, Json]) -> bool:
    return not data or (
        "root" not in data and bool(data.keys() & {"lua", "globals", "modules", "types", "world"})
    )


def diff_versions(old: Version, new: Version) -> dict[str, list[Difference]]:
    """The differences under "", and for two JSON exports also those of each subtree under its path."""
    if isinstance(new.content or old.content, Project):
        return {"": diff_projects(old.project(), new.project())}
    if isinstance(old.content, Variant) and isinstance(new.content, Variant):
        if trees := _resolved(new, old):
            bases = diff_keys({"base": old.content.base}, {"base": new.content.base})
            return {"": bases + diff_trees(trees[1], trees[0])}
        was, now = (variant_keys(replace(each, layout={})) for each in (old.content, new.content))
        return {"": diff_keys(was, now)}
    found = {"": diff_trees(old.tree(), new.tree(old.tree()))}
    if is_export(old.data) and is_export(new.data):
        bodies = [next(iter(each.data.get("exports", {"": each.data}).values())) for each in (old, new)]
        was, now = ({k: v for k, v in body.items() if k not in ("main", "trees")} for body in bodies)
        found[""] += diff_keys(was, now)
        was, now = ({k: v for k, v in body["trees"].items() if k != body["main"]} for body in bodies)
        for key in now | was:
            before, after = (
                open_tree({"format": TREE_FORMAT} | each.get(key, {}), key, []) for each in (was, now)
            )
            found[key] = diff_trees(before, after)
    return found


def _resolved(*versions: Version) -> list[Tree]:
    """Versions of one variant over the base on disk, or nothing if that would hide any of their changes."""
    for home in dict.fromkeys(each.home for each in versions):
        with contextlib.suppress(TreeError):
            trees = [replace(each, home=home).tree() for each in versions]
            return [] if any(tree.origin and tree.origin.unsettled for tree in trees) else trees
    return []


def _merge_variant_versions(base: Version, ours: Version, theirs: Version) -> Tree | Variant:
    mine, other = ours.content, theirs.content
    if not (isinstance(mine, Variant) and isinstance(other, Variant)):
        raise TreeError(Problem(Phrase("only one side is a variant"), file=ours.file))
    if problems := ours.problems + theirs.problems:
        raise TreeError(problems)
    base = base if base.content else replace(ours, content=Variant(mine.base))
    if isinstance(base.content, Variant):
        merged, is_clean = merge_variants(base.content, mine, other)
        if is_clean:
            return merged
    # Conflicts are settled on the canvas, so they are told in terms of the whole tree.
    if mine.base != other.base or not (trees := _resolved(ours, theirs, base)):
        message = Phrase("the two sides' changes clash, and do not both fit the base as it is on disk")
        raise TreeError(Problem(message, file=ours.file))
    tree = merge_with_disputes(merge_trees, trees[2], trees[0], trees[1])
    assert trees[0].origin is not None
    return resolve(trees[0].origin.base, derive(trees[0].origin.base, tree, mine))


def merge_versions(base: Version, ours: Version, theirs: Version) -> Tree | Variant | Project:
    """Raises TreeError for files that cannot be merged by node without risk of losing something."""
    for version in (base, ours, theirs):
        if version.content is None and version is not base:
            raise TreeError(Problem(Phrase("the file is empty"), file=version.file))
        if is_export(version.data):
            message = Phrase("this is a JSON export; merge the trees that it was made from, and export again")
            raise TreeError(Problem(message, file=version.file))
        if version.problems and not isinstance(version.content, Variant) and _is_ambiguous(version.content):
            raise TreeError(version.problems)
    if isinstance(ours.content, Project):
        return merge_with_disputes(merge_projects, base.project(), ours.project(), theirs.project())
    if isinstance(ours.content, Variant) or isinstance(theirs.content, Variant):
        return _merge_variant_versions(base, ours, theirs)
    earlier = base.tree()
    return merge_with_disputes(merge_trees, earlier, ours.tree(earlier), theirs.tree(earlier))


def _is_ambiguous(content: Tree | Project | None) -> bool:
    """Whether a key or an id is repeated, or the nodes cannot all be found. Lesser faults are merged too."""
    if isinstance(content, Tree):
        unread = [*content.unread, *(pair for node in content.walk() for pair in node.unread)]
        structural = ("id", "children", "root", "loose", "layout", "conflicts")
        if any(isinstance(key, Stray) and key.place[0] in structural for key, _ in unread):
            return True
    saved = tree_to_json(content) if isinstance(content, Tree) else project_to_json(content or Project())
    return any(isinstance(part, Repeating) for part, _ in containers(saved))


def save_version(content: Tree | Variant | Project, path: Path) -> None:
    if not isinstance(content, Project):
        save_text(path, dump_tree(content), TREE_FORMAT)
    else:
        save_text(path, dump_project(content), PROJECT_FORMAT)
