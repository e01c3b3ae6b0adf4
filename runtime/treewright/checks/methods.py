"""Nodes whose type is one of the owner's methods."""

from __future__ import annotations

from collections.abc import Iterator

from treewright.findings import Finding, warning
from treewright.nodes.calls import method_of
from treewright.phrases import Phrase
from treewright.problems import did_you_mean
from treewright.project import Project
from treewright.worlds.info import declared_owner


def check_method_node(type_name: str, project: Project) -> Iterator[Finding]:
    name, owner = method_of(type_name), declared_owner(project)
    methods, is_known = owner.methods if owner else {}, project.node_type(type_name) is not None
    if name not in methods:
        if not is_known:
            gone = Phrase('this node calls the method "{name}", which the owner does not have', name=name)
            cure = Phrase("; declare the method again, or change the node's type")
            yield Finding("type", gone + (did_you_mean(name, methods) or cure))
    elif not is_known:
        message = Phrase('the method "{name}" does not return a boolean, so it is no condition', name=name)
        yield Finding("type", message)
    elif (advice := methods[name].deprecated) is not None:
        message = Phrase('the method "{name}" is deprecated', name=name)
        yield warning("type", message + (f": {advice}" if advice else ""))
