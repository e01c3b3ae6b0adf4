"""Fuzzes the tree reader, and the checks, the writer, the compiler and the merge behind it.

    pip install atheris
    python -m fuzz.tree_reader CORPUS_FOLDER -max_total_time=600

Any bytes must either be refused with a TreeError, or open as a tree that can be checked and whose
saved form opens and saves to the same text. A tree with no error must compile to
Lua that loads. Comparing, merging and resolving must end in a result or a TreeError.
"""

import contextlib
import json
import random
import shutil
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["treewright"]):
    from treewright.bundle import Bundle
    from treewright.checks import check_bundle
    from treewright.checks.syntax import syntax_fault
    from treewright.compiler import compile_bundle
    from treewright.files import dump_tree, parse_tree
    from treewright.files.json.reader import containers
    from treewright.files.text import decode_text
    from treewright.merging import Side, conflicts_of, resolve_tree, with_removed
    from treewright.merging.versions import Version, diff_versions, merge_versions
    from treewright.merging.wording import Words
    from treewright.model import Tree
    from treewright.problems import TreeError

ROOT = Path(__file__).parents[1]
SEEDS = [*ROOT.glob("tests/fixtures/formats/*.json"), *ROOT.glob("samples/*/arena/project/goals/*.bt.json")]
BASE = (ROOT / "tests/fixtures/formats/tree-1.bt.json").read_text(encoding="utf-8")
OURS = BASE.replace("alert", "awake").replace("hit", "hurt").replace('"pause"', '"rest"')
ODD_VALUES = [None, True, 0, -1, 1.5, 1e999, 2**64, "", " ", "*", "a\nb", [], [[]], [""], {}, {"lua": ""}]


def check_one(data: bytes) -> None:
    try:
        tree, problems = parse_tree(decode_text(data))
    except TreeError:
        return
    saved = dump_tree(tree)
    again, problems_again = parse_tree(decode_text(saved.encode("utf-8")))
    assert bool(problems) == bool(problems_again), "saving changed whether the tree has errors"
    assert problems or dump_tree(again) == saved, "a second save differs from the first"
    bundle = Bundle("main", {"main": tree})
    if not any(problem.is_error for problem in check_bundle(bundle)):
        assert syntax_fault(compile_bundle(bundle).source, ("5.4",)) is None
    with contextlib.suppress(TreeError):
        check_merging(decode_text(data), tree)


def check_merging(text: str, tree: Tree) -> None:
    for difference in diff_versions(Version.parse(BASE, "base"), Version.parse(text, "theirs"))[""]:
        Words().difference(difference)
    with_removed(parse_tree(BASE)[0], tree)
    merged = merge_versions(*(Version.parse(each, "file") for each in (BASE, OURS, text)))
    assert isinstance(merged, Tree)
    for side in Side:
        for conflict in conflicts_of(merged.conflicts):
            Words().side(conflict, side)
        dump_tree(resolve_tree(merged, dict.fromkeys(range(len(merged.conflicts)), side)))


def mutate(data: bytes, most: int, seed: int) -> bytes:
    """Half of the time, change one value of the JSON: most changes to bytes only break the syntax."""
    rng = random.Random(seed)
    try:
        value = json.loads(data)
        parts = [part for part, _ in containers(value) if part]
    except (ValueError, RecursionError):
        parts = []
    if not parts or rng.random() < 0.5:
        return atheris.Mutate(data, most)
    target, donor = rng.choice(parts), rng.choice(parts)
    place, source = (rng.choice(list(p) if isinstance(p, dict) else range(len(p))) for p in (target, donor))
    if isinstance(target, dict) and isinstance(donor, dict) and rng.random() < 0.3:
        place = source
    target[place] = json.loads(json.dumps(rng.choice([donor[source], rng.choice(ODD_VALUES)])))
    return json.dumps(value).encode()[:most]


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for path in SEEDS:
        shutil.copy(path, corpus)
    atheris.Setup(sys.argv, check_one, custom_mutator=mutate)
    atheris.Fuzz()
