"""What a tree asks of its game, found without running it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from treewright.bundle import Bundle
from treewright.files.usage import node_scripts, present_nodes, tree_scripts, type_scripts
from treewright.lua.script import role_of

_INNER = re.compile(r"\bself\.(\w+(?:[.:]\w+)+)( ?[({\"'])?")
_MEMBER = re.compile(r"\bself([.:])(\w+)( ?[({\"'])?")


@dataclass(slots=True)
class Needs:
    """Members go by their path from the owner, as "hp" or "target.hp"."""

    fields: set[str] = field(default_factory=set)
    methods: set[str] = field(default_factory=set)
    types: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)


def needs_of(bundle: Bundle) -> Needs:
    from treewright.lua.analysis import analyse

    needs, project = Needs(), bundle.project
    scripts: list[tuple[str, str]] = []
    files: set[str] = set()
    for tree in bundle.trees.values():
        scripts += tree_scripts(tree)
        needs.events.update(tree.handlers)
        for node in present_nodes(tree.root, project):
            scripts += node_scripts(node)
            needs.events.update(it.event for it in node.transitions if it.event)
            if node_type := project.node_type(node.type):
                needs.types.add(node.type)
                scripts += type_scripts(node_type)
                files.add(node_type.file)
                if isinstance(event := node.args.get(node_type.event_arg), str):
                    needs.events.add(event)
    for key, source in dict.fromkeys(scripts):
        script = analyse(source, role_of(key))
        needs.events.update(it.text for it in script.text_calls if it.function in ("event", "events"))
        for use in script.members:
            if use.base == "self":
                (needs.methods if use.how in ("method", "call") else needs.fields).add(use.key)
        _add_inner(needs, source)
    for file in files & project.from_lua.sources.keys():
        source = re.sub(r"--.*", "", project.from_lua.sources[file])
        for mark, name, call in _MEMBER.findall(source):
            (needs.methods if call or mark == ":" else needs.fields).add(name)
        _add_inner(needs, source)
    return needs


def _add_inner(needs: Needs, source: str) -> None:
    for written, call in _INNER.findall(source):
        names = re.split("[.:]", written)
        if names[0] in needs.fields:
            needs.fields.update(".".join(names[:count]) for count in range(2, len(names)))
            (needs.methods if call else needs.fields).add(".".join(names))
