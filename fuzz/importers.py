"""Fuzzes the importers with atheris (`pip install atheris`).

    mkdir corpus
    python -m fuzz.importers corpus tests/fixtures/importing -max_total_time=600 -timeout=20

Any input must give a report and no exception. A tree that is converted must pass the checks and compile,
unless it is past a limit.
"""

import json
import random
import re
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["treewright.importers"]):
    from treewright.importers import importing, plan_import
    from treewright.importers.behaviac.nodes import BUILT_IN as BEHAVIAC
    from treewright.importers.behavior3.nodes import BUILT_IN as BEHAVIOR3
    from treewright.importers.behavior3lua.nodes import BUILT_IN as BEHAVIOR3LUA
    from treewright.importers.btcpp.nodes import BUILT_IN as BTCPP

from treewright.bundle import Bundle
from treewright.checks import check_bundles
from treewright.checks.syntax import file_fault
from treewright.compiler import compile_bundle
from treewright.files import parse_project, parse_tree
from treewright.importers.library import library_modules

FOLDER = tempfile.TemporaryDirectory()
SOURCE = Path(FOLDER.name, *"abcdefgh", "input.xml")
OUT = Path(FOLDER.name, "out")
# Every word that the importers look for, so that a mutation can swap one for another.
TEXTS = [path.read_text(encoding="utf-8") for path in Path(importing.__file__).parent.rglob("*.py")]
WORDS = sorted({word for text in TEXTS for word in re.findall(r'"([\w$:.]{1,30})"', text)})
TYPES = sorted({*BEHAVIAC, *BEHAVIOR3, *BEHAVIOR3LUA, *BTCPP})
ODD_TEXTS = [
    "",
    " ",
    "-1",
    "0",
    "1e999",
    "9" * 30,
    "{x}",
    "{=}",
    "{@a}",
    "x-a",
    "lua",
    "end",
    "a b",
    "{{k}}",
    "é",
]
ODD_VALUES = [None, True, -1, 0.5, 1e308, 10**30, [], {}, [[]], [None], {"lua": "x"}, {"": 1}, *ODD_TEXTS]
PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|[\w.]+')


def mutate(data, max_size, seed):
    """Mostly changes that keep the file well formed, as random bytes seldom get past the parser."""
    chance = random.Random(seed)
    text = data.decode("utf-8", "replace")
    pieces = list(PIECE.finditer(text))
    if not pieces or chance.random() < 0.15:
        return atheris.Mutate(data, max_size)
    for piece in sorted(
        chance.sample(pieces, min(len(pieces), chance.randint(1, 3))), key=lambda it: -it.start()
    ):
        word = chance.choice(chance.choice([WORDS, TYPES, ODD_TEXTS, [it[0].strip('"') for it in pieces]]))
        if text.lstrip("\ufeff").startswith("<") and piece[0][0] != '"':
            if re.fullmatch(r"[A-Za-z_]\w*", word) and chance.random() < 0.5:
                text = re.sub(rf"\b{re.escape(piece[0])}\b", word, text)
                break
            continue
        if chance.random() < 0.2:
            word = atheris.Mutate(piece[0].strip('"').encode(), 200).decode("utf-8", "ignore")
        is_value = text.lstrip("\ufeff")[:1] in "[{" and not text[piece.end() :].startswith(":")
        value = chance.choice(ODD_VALUES) if is_value and chance.random() < 0.4 else word
        text = text[: piece.start()] + json.dumps(value, ensure_ascii=False) + text[piece.end() :]
    return text.encode()[:max_size]


def require_no_errors(bundles):
    """Stands in for the import's own last check, which would turn a converter's fault into a message."""
    problems = check_bundles(bundles)
    faults = [each for each in problems if each.is_error and "limit of" not in each.message]
    assert not faults, faults
    return problems


def one_input(data):
    SOURCE.write_bytes(data)
    report, files = plan_import([SOURCE], OUT)
    assert files or report.errors
    for text in files.values():
        text.encode()
    if not report.trees:
        return
    project, problems = parse_project(files[OUT / "treewright.json"])
    assert not problems, problems
    trees = {it.path.relative_to(OUT).as_posix(): parse_tree(files[it.path])[0] for it in report.trees}
    modules = {name: library_modules()[name] for name in project.modules}
    bundle = Bundle(next(iter(trees)), trees, project, modules)
    require_no_errors([bundle])
    assert file_fault(compile_bundle(bundle).source, ("5.1",)) is None


if __name__ == "__main__":
    SOURCE.parent.mkdir(parents=True)
    importing.check_bundles = require_no_errors
    atheris.Setup(sys.argv, one_input, custom_mutator=mutate)
    atheris.Fuzz()
