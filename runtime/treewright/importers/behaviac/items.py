"""One shape for the nodes of behaviac's two kinds of file, with prefabs filled in."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from treewright.importers.draft import require_level
from treewright.importers.xml_reader import Element
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError

CUSTOM = "_custom_condition"
# The roles that an exported file gives by order alone.
_ROLES = {"IfElse": ("_condition", "_if", "_else"), "WithPrecondition": ("Precondition", "Action")}
_DESIGNER_ONLY = (
    "Class", "Id", "Enable", "HasOwnPrefabData", "PrefabName", "PrefabNodeId", "PrefabAttachmentId",
    "Domains", "Version",
)  # fmt: skip
# The designer's classes that an export gives another name.
_EXPORTED_AS = {"FSMReferencedBehavior": "ReferencedBehavior"}
UNSET = '""'


@dataclass(slots=True, eq=False)
class Item:
    """A node, or an attachment."""

    type: str
    id: str = ""
    settings: dict[str, str] = field(default_factory=dict)
    # Its connector's identifier.
    role: str = ""
    comment: str = ""
    is_enabled: bool = True
    children: list[Item] = field(default_factory=list)
    attachments: list[Item] = field(default_factory=list)
    states: list[Item] = field(default_factory=list)
    # The prefab that should have filled it in, and could not.
    prefab: str = ""
    prefab_id: str = ""

    def take(self, *names: str) -> str:
        """The first of these settings that is given. What is never taken is reported as unused."""
        values = [self.settings.pop(name, "") for name in names]
        return next(filter(None, values), "")

    def flag(self, name: str) -> bool:
        return self.take(name).lower() == "true"

    def walk(self) -> Iterator[Item]:
        pending = [self]
        while pending:
            item = pending.pop()
            yield item
            pending += reversed(item.children + item.states)


def _given(settings: dict[str, str]) -> dict[str, str]:
    return {name: value.strip() for name, value in settings.items() if value.strip() not in ("", UNSET)}


def _type(element: Element, key: str) -> str:
    if not (name := element.get(key).rpartition(".")[2].strip()):
        raise TreeError(
            Problem(Phrase('this <{tag}> needs a "{key}"', tag=element.tag, key=key), line=element.line)
        )
    return name


def read_exported(element: Element, level: int = 0) -> Item:
    require_level(level)
    type = _type(element, "class") if element.tag == "node" else element.get("class")
    item = Item(type, element.get("id"))
    item.settings = _given(
        {key: it for each in element.all("property") for key, it in each.attributes.items()}
    )
    for child in element.all("attachment"):
        item.attachments.append(read_exported(child, level + 1))
    for holder in element.all("custom"):
        for child in holder.all("node"):
            item.children.append(read_exported(child, level + 1))
            item.children[-1].role = CUSTOM
    roles = iter(_ROLES.get(type, ()))
    for child in element.all("node"):
        made = read_exported(child, level + 1)
        made.role = next(roles, "")
        (item.states if type == "FSM" else item.children).append(made)
    return item


def read_designed(element: Element, level: int = 0) -> Item:
    require_level(level)
    type = _type(element, "Class")
    item = Item(_EXPORTED_AS.get(type, type), element.get("Id"))
    item.settings = _given(
        {key: value for key, value in element.attributes.items() if key not in _DESIGNER_ONLY}
    )
    item.is_enabled = element.get("Enable").lower() != "false"
    item.comment = "\n".join(filter(None, (each.get("Text") for each in element.all("Comment"))))
    if element.get("HasOwnPrefabData").lower() != "true":
        item.prefab, item.prefab_id = element.get("PrefabName"), element.get("PrefabNodeId")
    for child in element.all("Attachment"):
        item.attachments.append(read_designed(child, level + 1))
    for holder in element.all("Connector", "FSMNodes"):
        for child in holder.all("Node"):
            made = read_designed(child, level + 1)
            made.role = holder.get("Identifier")
            (item.states if holder.tag == "FSMNodes" else item.children).append(made)
    return item


def fill_prefabs(root: Item, find: Callable[[str, str], Item | None]) -> None:
    """`find` gives a fresh copy of a prefab's node. A stub has neither settings nor children of its own."""
    pending = [(root, 0)]
    while pending:
        item, level = pending.pop()
        require_level(level)
        if item.prefab and (item.settings or item.children):
            item.prefab = ""
        elif item.prefab and (original := find(item.prefab, item.prefab_id)):
            item.prefab, item.settings, item.children = "", original.settings, original.children
            item.attachments = item.attachments or original.attachments
            item.comment = item.comment or original.comment
            item.is_enabled &= original.is_enabled
        pending += [(child, level + 1) for child in item.children + item.states]
