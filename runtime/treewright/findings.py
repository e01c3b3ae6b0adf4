"""A problem that does not yet know its file and node."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from treewright.model import Node
from treewright.problems import Problem, Severity


class Finding(NamedTuple):
    field: str
    message: str
    severity: Severity = Severity.ERROR
    line: int = 0


def warning(field: str, message: str, line: int = 0) -> Finding:
    return Finding(field, message, Severity.WARNING, line)


def softened(findings: Iterable[Finding]) -> list[Finding]:
    """The same as warnings, for a part that is not exported."""
    return [finding._replace(severity=Severity.WARNING) for finding in findings]


def placed(findings: Iterable[Finding], file: str, node: Node | None = None) -> list[Problem]:
    node_id, label = (node.id, node.label or "node") if node else ("", "")
    return [
        Problem(each.message, each.severity, file, node_id, label, each.field, each.line) for each in findings
    ]
