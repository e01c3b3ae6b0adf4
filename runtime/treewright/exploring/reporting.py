"""Gathers the findings of several trees, and saves their scenarios."""

from __future__ import annotations

import itertools
import re
from collections.abc import Hashable, Iterable
from dataclasses import replace
from pathlib import Path

from treewright.exploring.dismissing import bases_of
from treewright.exploring.finding import Finding, Kind
from treewright.files import Library
from treewright.files.library import tree_stem
from treewright.model import SCENARIO_SUFFIX
from treewright.scenarios import Scenario, dump_scenario, save_scenario

_LONGEST_NAME = 60


def once(findings: Iterable[Finding], library: Library) -> list[Finding]:
    """Each fault in its most convincing telling, the gravest first. A variant does not repeat its base's."""
    best: dict[Hashable, Finding] = {}
    for finding in sorted(findings, key=_doubt):
        best.setdefault(finding.identity, finding)

    def is_inherited(finding: Finding) -> bool:
        above = (best.get(replace(finding, tree=key).identity) for key in bases_of(finding.tree, library))
        return any(
            it and it.dismissed == finding.dismissed and (finding.guess or not it.guess) for it in above
        )

    kinds = list(Kind)
    return sorted(
        itertools.filterfalse(is_inherited, best.values()), key=lambda it: (kinds.index(it.kind), it.identity)
    )


def _doubt(finding: Finding) -> tuple[bool, bool, bool, int, str, str]:
    steps = len(finding.scenario.steps) if finding.scenario else 0
    # A subtree that runs alone lacks what the trees that use it would give.
    is_alone = finding.explored == finding.tree
    return bool(finding.guess), finding.scenario is None, is_alone, steps, finding.explored, finding.row


def save_scenarios(findings: Iterable[Finding], library: Library, folder: Path) -> dict[Hashable, Path]:
    """Saves those that a test can fail on, and gives their paths by identity."""
    return {
        it.identity: keep_scenario(it, library, folder)
        for it in findings
        if it.kind.fails and it.scenario and it.dismissed is None
    }


def keep_scenario(finding: Finding, library: Library, folder: Path) -> Path:
    """The same scenario is saved once. A file that holds anything else stays, as it may be a kept test."""
    assert finding.scenario
    words = [tree_stem(Path(finding.tree)), finding.node_id, finding.kind.value]
    name = re.sub(r"[^\w-]+", "_", "-".join(filter(None, words)))[-_LONGEST_NAME:]
    for ending in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
        path = folder / f"{name}{ending}{SCENARIO_SUFFIX}"
        scenario = _seen_from(path, finding.scenario, library)
        if not path.exists():
            save_scenario(scenario, path)
            break
        if path.is_file() and path.read_bytes().split() == dump_scenario(scenario).encode().split():
            break
    return path


def _seen_from(path: Path, scenario: Scenario, library: Library) -> Scenario:
    """Outside the project's folder, the tree's key would lead nowhere."""
    there = Library.for_path(path)
    if there.folder == library.folder:
        return scenario
    tree = Library(path.parent).key(library.path(scenario.tree))
    return replace(scenario, tree=tree if tree.startswith("../") or Path(tree).is_absolute() else f"./{tree}")
