"""Fuzzes the tree reader, and the checks, the writer and the compiler behind it.

    pip install atheris
    python fuzz/tree_reader.py CORPUS_FOLDER -max_total_time=600

Any bytes must either be refused with a TreeError, or open as a tree that can be checked and whose
saved form opens and saves to the same text. A tree with no error must compile.
"""

import json
import random
import shutil
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["treewright"]):
    from treewright.bundle import Bundle
    from treewright.checks import check_bundle
    from treewright.compiler import compile_bundle
    from treewright.files import dump_tree, parse_tree
    from treewright.files.disk import decode_text
    from treewright.files.json_reader import containers
    from treewright.problems import TreeError

ROOT = Path(__file__).parents[1]
SEEDS = [*ROOT.glob("tests/fixtures/formats/*.json"), *ROOT.glob("samples/*/arena/project/goals/*.bt.json")]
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
        compile_bundle(bundle)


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
