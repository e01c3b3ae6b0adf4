"""Finds what a script may do to a table that it is given, and to the tables inside that."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from treewright.lua.analysis import analyse, parse
from treewright.lua.returns import statements
from treewright.lua.script import Role

# Keys from the table inwards. None is any key.
KeyPath: TypeAlias = tuple[str | None, ...]
_INDEXES = ("dot_index_expression", "bracket_index_expression")
_TESTS = ("if_statement", "elseif_statement", "while_statement", "repeat_statement")
_ONLY_LOOK = ("type", "table.concat")
_GIVE_ITEMS = ("ipairs", "pairs", "next", "unpack", "table.unpack")
_MOST_PATHS = 50


class Fate(Enum):
    # A key of it is assigned to.
    WRITTEN = auto()
    # It goes where it cannot be followed.
    PASSED = auto()
    # It is the script's result.
    RETURNED = auto()


class Reach(NamedTuple):
    path: KeyPath
    fate: Fate


WHOLE = frozenset([Reach((), Fate.PASSED)])


@lru_cache(maxsize=65536)
def reaches(source: str, role: Role, name: str) -> frozenset[Reach]:
    """All that the script does with `name`, other than look. It errs on the side of too much."""
    script = analyse(source, role)
    if "_ENV" in script.free or not script.parsed:
        return WHOLE if name in script.free else frozenset()
    if name not in script.free:
        return frozenset()
    # Scopes are ignored: a local stands for all that any local of its name has been given so far.
    aliases: dict[str, set[KeyPath]] = {name: {()}}
    found: set[Reach] = set()
    for word in _variables(parse(script.chunk)):
        for path in list(aliases.get(_text(word), ())):
            found.update(_follow(word, path, aliases, script.free))
    return frozenset(found)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8") if node else ""


def _variables(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            yield node
        elif node.type in ("dot_index_expression", "method_index_expression"):
            pending.append(statements(node)[0])
        elif node.type == "field" and node.children[0].type != "[":
            pending.append(statements(node)[-1])
        else:
            pending += reversed(node.named_children)


def _follow(node: Node, path: KeyPath, aliases: dict[str, set[KeyPath]], free: frozenset[str]) -> list[Reach]:
    """Go outwards from a value to whatever takes it."""
    while parent := node.parent:
        kind, parts = parent.type, statements(parent)
        operator = next((child.type for child in parent.children if not child.is_named), "")
        if kind in _INDEXES and node == parts[0]:
            if _is_assigned(parent):
                return [Reach(path, Fate.WRITTEN)]
            path = (*path, _text(parts[1]) if kind == "dot_index_expression" else None)
        elif kind in ("binary_expression", "unary_expression"):
            if operator in ("#", "not", "==", "~=") or (operator == "and" and node == parts[0]):
                return []
            if operator not in ("and", "or"):
                break
        elif kind in _TESTS or kind == "variable_list":
            return []
        elif kind == "arguments" and node == parts[0] and parent.parent:
            function = _text(statements(parent.parent)[0])
            if function.partition(".")[0] not in free or function not in (*_ONLY_LOOK, *_GIVE_ITEMS):
                break
            if function in _ONLY_LOOK:
                return []
            if _alias(_loop_variables(parent.parent), (*path, None), aliases):
                return []
            # An iterator comes with the table itself.
            return [Reach(path if function.endswith("pairs") else (*path, None), Fate.PASSED)]
        elif kind == "expression_list" and parent.parent:
            if _is_own_return(parent.parent):
                return [Reach(path, Fate.RETURNED)]
            if _alias(_locals(parent.parent)[parts.index(node) :][:1], path, aliases):
                return []
            break
        elif kind != "parenthesized_expression":
            break
        node = parent
    return [Reach(path, Fate.PASSED)]


def _is_assigned(node: Node) -> bool:
    parent = node.parent
    return parent is not None and parent.type in ("variable_list", "function_declaration")


def _is_own_return(statement: Node) -> bool:
    above: Node | None = statement
    while above and above.type not in ("function_definition", "function_declaration"):
        above = above.parent
    return statement.type == "return_statement" and above is None


def _locals(assignment: Node) -> list[Node]:
    declaration = assignment.parent
    if (
        not declaration
        or declaration.type != "variable_declaration"
        or declaration.children[0].type != "local"
    ):
        return []
    return [name for name in statements(statements(assignment)[0]) if name.type == "identifier"]


def _loop_variables(call: Node) -> list[Node]:
    clause = call.parent.parent if call.parent else None
    return statements(statements(clause)[0]) if clause and clause.type == "for_generic_clause" else []


def _alias(names: list[Node], path: KeyPath, aliases: dict[str, set[KeyPath]]) -> bool:
    """Whether these locals will be followed."""
    known = [aliases.setdefault(_text(name), set()) for name in names]
    if any(len(paths) >= _MOST_PATHS for paths in known):
        return False
    for paths in known:
        paths.add(path)
    return bool(known)
