"""Forms of Lua that gopher-lua runs wrongly and in silence. The tests lack it, so they search the text."""

from pathlib import Path

import pytest
import tree_sitter_lua
from tree_sitter import Language, Parser

import treewright
from tests.language.strategies import make_case
from treewright.compiler import compile_bundle

PACKAGE = Path(treewright.__file__).parent
COMPARISONS = {"==", "~=", "<", "<=", ">", ">="}


def operator(expression):
    return expression.children[1].type if expression.type == "binary_expression" else None


def bare(expression):
    return bare(expression.named_children[0]) if expression.type == "parenthesized_expression" else expression


def may_assign_nothing(expression):
    """A last `and` stores nothing when its left side is false, unless that is a name or a comparison."""
    expression = bare(expression)
    if operator(expression) not in ("and", "or"):
        return False
    left, right = bare(expression.children[0]), expression.children[2]
    return may_assign_nothing(right) or (operator(expression) == "and" and not is_stored(left))


def is_stored(test):
    if operator(test) == "and":
        return all(is_stored(bare(side)) for side in test.children[::2])
    return test.type == "identifier" or operator(test) in COMPARISONS


def is_faulty(node):
    if node.type == "for_generic_clause":
        values = node.named_children[1].named_children
        return values[0].text == b"next" and len(values) < 3
    if node.type == "assignment_statement" and node.parent.type != "variable_declaration":
        pairs = zip(node.children[0].named_children, node.children[-1].named_children, strict=False)
        return any(target.type == "identifier" and may_assign_nothing(value) for target, value in pairs)
    return False


def faults(source):
    found, pending = [], [Parser(Language(tree_sitter_lua.language())).parse(source.encode()).root_node]
    while pending:
        node = pending.pop()
        pending += node.named_children
        if is_faulty(node):
            found.append(node.text.decode())
    return found


@pytest.mark.parametrize("source", ["for k in next, t do end", "v = a.c and a.c.s", "v = x or not y and z"])
def test_the_search_finds_each_form(source):
    assert faults(source)


def test_the_lua_that_goes_into_games_has_none():
    folders = ("compiler/support", "attach", "importers/library")
    files = [path for folder in folders for path in (PACKAGE / folder).glob("*.lua")]
    assert files and [(path.name, each) for path in files for each in faults(path.read_text("utf-8"))] == []


def test_the_exports_of_random_trees_have_none():
    sources = (compile_bundle(make_case(seed, 40).bundle, seed % 2 == 0).source for seed in range(12))
    assert {fault for source in sources for fault in faults(source)} == set()
