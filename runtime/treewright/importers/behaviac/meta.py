"""What a workspace's meta files declare, as the designer saves them and as it exports them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from treewright.importers.behaviac.constants import INT_LIMIT, Types, argument_type, item_type, type_name
from treewright.importers.values import as_number, is_plain
from treewright.importers.xml_reader import Element
from treewright.model import Json
from treewright.project import Member, Owner

_Found = TypeVar("_Found")


class Property(NamedTuple):
    class_name: str
    default: Json
    # A static that the designer added, so that the game has no place for it.
    is_shared: bool


class Method(NamedTuple):
    result: str
    params: tuple[str, ...]
    # The places of the arguments that it takes by reference, and Lua by value.
    changes: tuple[int, ...]


@dataclass(slots=True)
class Meta:
    # Of the workspace: "cs", "cpp", or empty if that is not known.
    language: str = ""
    # The members of all classes together.
    owner: Owner = field(default_factory=Owner)
    types: Types = field(default_factory=Types)
    void_methods: set[str] = field(default_factory=set)
    # Whether a default is near the end of an int's range.
    has_int_limit: bool = False
    _bases: dict[str, str] = field(default_factory=dict)
    # By class and name.
    _properties: dict[tuple[str, str], Property] = field(default_factory=dict)
    _methods: dict[tuple[str, str], Method] = field(default_factory=dict)

    def read(self, roots: list[Element]) -> None:
        elements = [_in_lower_case(element) for root in roots for element in root.walk()]
        for element in elements:
            type = type_name(element.get("classfullname") or element.get("type"))
            if element.tag == "struct" and element.get("isreftype").lower() != "true":
                # A read-only member is a constant of the type, and no part of its values.
                members = [it for it in element.all("Member") if it.get("Readonly") != "true"]
                self.types.structs[type] = {it.get("Name"): type_name(it.get("Type")) for it in members}
            elif element.tag == "enumtype":
                self.types.enums[type] = _numbered(element.all("enum"))
            elif element.tag in ("struct", "agent"):
                self.types.classes.add(type)
            elif element.tag == "property":
                self.types.learn(type, "null" if _is_pointer(element) else element.get("defaultvalue"))
        for element in elements:
            name = element.get("classfullname") or element.get("type")
            if element.tag == "agent" and name != "behaviac::Agent":
                self._read_agent(type_name(name), element)

    def find_property(self, class_name: str, name: str) -> Property | None:
        return self._inherited(self._properties, class_name, name)

    def find_method(self, class_name: str, name: str) -> Method | None:
        return self._inherited(self._methods, class_name, name)

    def _inherited(self, members: dict[tuple[str, str], _Found], class_name: str, name: str) -> _Found | None:
        """The eldest class's, since an exported file repeats a property in each heir."""
        line = [type_name(class_name)]
        while (base := self._bases.get(line[-1])) and base not in line:
            line.append(base)
        return next((members[each, name] for each in reversed(line) if (each, name) in members), None)

    def _read_agent(self, class_name: str, agent: Element) -> None:
        self._bases[class_name] = type_name(agent.get("base"))
        for each in map(_in_lower_case, agent.walk()):
            if each.tag in ("Member", "property") and each.get("name"):
                self._read_property(class_name, each, agent.get("isimplemented") != "true")
            elif each.tag == "Method" and each.get("name"):
                self._read_method(class_name, each)

    def _read_property(self, class_name: str, element: Element, is_generated: bool) -> None:
        name, type = element.get("name"), type_name(element.get("type"))
        is_added = element.get("iscustomized") == "true" or element.get("member") == "false"
        text = element.get("defaultvalue")
        # No text is the type's zero, unless the game's own code gives the first value.
        is_zeroed = is_added or (is_generated and "defaultvalue" in element.attributes)
        # A pointer's default is filler: nil is one of its values.
        default = (
            self.types.constant(text, type) if (text or is_zeroed) and not _is_pointer(element) else None
        )
        self.has_int_limit |= bool(INT_LIMIT.search(text))
        is_shared = is_added and element.get("static") == "true"
        self._properties[class_name, name] = Property(class_name, default, is_shared)
        if not is_shared:
            member = replace(self.member(type), doc=_doc(element))
            declare_field(self.owner, name, replace(member, default=default if is_plain(default) else None))

    def member(self, type: str) -> Member:
        single = item_type(type) or type
        if single != "EBTStatus" and (names := tuple(self.types.enums.get(single, ()))):
            return Member("choice", choices=names, many=single != type)
        kind = argument_type(single)
        return Member(kind, many=single != type and kind != "any")

    def _read_method(self, class_name: str, element: Element) -> None:
        name, result, params = element.get("name"), element.get("returntype"), element.all("Param")
        names = tuple(param.get("DisplayName") or param.get("Name") or "value" for param in params)
        self.owner.methods[name] = Member(argument_type(result), _doc(element), names)
        takes = tuple(type_name(param.get("Type")) for param in params)
        changes = tuple(place for place, param in enumerate(params) if self._is_lost_reference(param))
        self._methods[class_name, name] = Method(type_name(result), takes, changes)
        if result == "void":
            self.void_methods.add(name)

    def _is_lost_reference(self, param: Element) -> bool:
        is_written = param.get("IsOut") == "true" or param.get("IsRef") == "true"
        type = type_name(param.get("Type"))
        is_table = argument_type(type) == "any" and type not in self.types.enums
        return is_written and not is_table and not param.get("Type").startswith("const ")


def declare_field(owner: Owner, name: str, member: Member) -> None:
    """One owner stands for every class, so it keeps only what the classes agree on."""
    known = owner.fields.setdefault(name, member)
    if (known.type, known.many, known.choices) != (member.type, member.many, member.choices):
        owner.fields[name] = Member(doc=known.doc)
    elif known.default != member.default:
        owner.fields[name] = replace(known, default=None)


def _in_lower_case(element: Element) -> Element:
    """The two kinds of file spell the same attributes in different cases."""
    return replace(element, attributes={key.lower(): value for key, value in element.attributes.items()})


def _is_pointer(element: Element) -> bool:
    return element.get("type").endswith("*") and type_name(element.get("type")) != "string"


def _doc(element: Element) -> str:
    return "" if element.get("desc") == element.get("name") else element.get("desc")


def _numbered(values: list[Element]) -> dict[str, int]:
    numbers, number = {}, -1
    for each in values:
        # -1 stands for "the next".
        given = as_number(each.get("MemberValue"))
        number = given if isinstance(given, int) and given != -1 else number + 1
        numbers[each.get("Value")] = number
    return numbers
