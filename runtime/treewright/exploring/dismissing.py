"""Matches findings with the dismissals in their trees' files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from treewright.exploring.finding import Finding, Kind
from treewright.files import Library
from treewright.model import Tree
from treewright.phrases import Phrase, translatable
from treewright.problems import Problem, Severity, TreeError

_CLAIMS = {
    Kind.ERROR: translatable("{subject} raises an error"),
    Kind.ALWAYS: translatable("{subject} is false"),
    Kind.STUCK: translatable("{subject} is never left"),
    Kind.FLIP: translatable("{subject} flip-flops"),
    Kind.UNREACHED: translatable("{subject} is not reached"),
}


def with_dismissals(findings: Iterable[Finding], library: Library) -> list[Finding]:
    return [replace(it, dismissed=_tree(library, it.tree).dismissed.get(it.key)) for it in findings]


def stale_dismissals(findings: Iterable[Finding], library: Library, trees: Iterable[str]) -> list[Problem]:
    """A warning for each dismissal that no finding needs. `trees` are the keys of those fully explored."""
    used = {(key, it.key) for it in findings for key in (it.tree, *bases_of(it.tree, library))}
    problems = []
    for file in trees:
        tree = _tree(library, file)
        inherited = tree.origin.base.dismissed if tree.origin else {}
        for key in tree.dismissed:
            if (file, key) not in used and key not in inherited:
                message = Phrase(
                    'the dismissed finding "{finding}" was not seen this time; if it is mended, remove it',
                    finding=described(key, tree),
                )
                problems.append(Problem(message, Severity.WARNING, file, field=f"dismissed.{key}"))
    return problems


def described(key: str, tree: Tree) -> str:
    """A key of the tree's "dismissed", in words."""
    kind, _, subject = key.partition(":")
    if kind not in _CLAIMS:
        return key
    nodes = () if kind == Kind.ALWAYS else tree.walk()
    node = next((it for it in nodes if f"{subject}:".startswith(f"{it.id}:")), None)
    if node is None:
        subject = f"`{subject}`"
    elif script := subject[len(node.id) + 1 :]:
        subject = f"{node.label}: `{script}`"
    else:
        subject = node.label
    return Phrase(_CLAIMS[Kind(kind)], subject=subject)


def bases_of(key: str, library: Library) -> Iterator[str]:
    """The keys of a variant's base, of that one's base, and so on."""
    while origin := _tree(library, key).origin:
        key = library.key(library.base_path(library.path(key), origin.variant))
        yield key


def _tree(library: Library, key: str) -> Tree:
    """A tree inside a JSON export has no file, and a file may have gone while it was explored."""
    try:
        return library.tree(library.path(key))
    except TreeError:
        return Tree()
