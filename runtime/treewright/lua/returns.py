"""Finds how to put every `return` of a script last, so that it can be inlined as an assignment."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

# Each guard clause nests the rest of its block one level deeper.
_MOST_GUARDS = 8


def statements(node: Node | None) -> list[Node]:
    if node is None:
        return []
    return [child for child in node.named_children if child.type not in ("comment", "empty_statement")]


def straighten(
    root: Node, returns: int, offset: Callable[[int], int]
) -> tuple[bool, list[tuple[int, int, str]] | None]:
    """Whether the chunk can end without returning, and the edits that put its returns last.

    `if a then return x end rest` becomes `if a then return x else rest end`.
    """
    if not returns:
        return True, []
    edits: list[tuple[int, int, str]] = []
    all_last = _last_returns(root, edits, offset) == returns and len(edits) <= 2 * _MOST_GUARDS
    return not _always_returns(root), edits if all_last else None


def _last_returns(block: Node | None, edits: list[tuple[int, int, str]], offset: Callable[[int], int]) -> int:
    """How many returns are last in their blocks, after the edits that this adds."""
    found = statements(block)
    count = 0
    for statement in found[:-1]:
        branches, has_else = _branches(statement)
        if statement.type == "if_statement" and not has_else and all(map(_always_returns, branches)):
            # The edits inside come first, since the last may be at the very place of this `end`.
            count += sum(_last_returns(branch, edits, offset) for branch in branches)
            end, block_end = offset(statement.end_byte), offset(found[-1].end_byte)
            edits.extend([(end - len("end"), end, "else"), (block_end, block_end, " end ")])
            # Lua 5.1 allows no semicolon straight after `else`.
            following = statement.next_named_sibling
            while following and following.type == "comment":
                following = following.next_named_sibling
            if following and following.type == "empty_statement":
                edits.append((offset(following.start_byte), offset(following.end_byte), " "))
    if found and found[-1].type == "return_statement":
        return count + 1
    branches = _branches(found[-1])[0] if found else []
    return count + sum(_last_returns(branch, edits, offset) for branch in branches)


def _branches(statement: Node) -> tuple[list[Node | None], bool]:
    """The blocks of an `if` or `do`, and whether one of them is sure to run."""
    if statement.type == "do_statement":
        return [statement.child_by_field_name("body")], True
    if statement.type != "if_statement":
        return [], False
    others = statement.children_by_field_name("alternative")
    blocks = [
        part.child_by_field_name("body" if part.type == "else_statement" else "consequence")
        for part in (statement, *others)
    ]
    return blocks, bool(others) and others[-1].type == "else_statement"


def may_end(block: Node | None) -> bool:
    """Whether a run can get past the block's last statement."""
    found = statements(block)
    if not found:
        return True
    last = found[-1]
    if last.type in ("while_statement", "repeat_statement"):
        condition = last.child_by_field_name("condition")
        endless = "true" if last.type == "while_statement" else "false"
        return condition is None or condition.type != endless or _breaks(last)
    if last.type == "function_call":
        return statements(last)[0].text != b"error"
    branches, is_sure = _branches(last)
    return last.type not in ("return_statement", "goto_statement") and (
        not is_sure or any(map(may_end, branches))
    )


def _breaks(node: Node) -> bool:
    loops = ("while_statement", "repeat_statement", "for_statement")
    return any(
        child.type == "break_statement" or (child.type not in loops and _breaks(child))
        for child in node.named_children
    )


def _always_returns(block: Node | None) -> bool:
    found = statements(block)
    if not found:
        return False
    branches, is_sure = _branches(found[-1])
    return found[-1].type == "return_statement" or (is_sure and all(map(_always_returns, branches)))
