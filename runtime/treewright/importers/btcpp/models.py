"""The node declarations of a <TreeNodesModel>."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from treewright.importers.xml_reader import Element
from treewright.model import ArgSpec
from treewright.nodetypes import Kind, NodeType

KINDS = {
    "Action": Kind.ACTION,
    "Condition": Kind.CONDITION,
    "Control": Kind.CONTROL,
    "Decorator": Kind.CONTROL,
}
KEY_SUFFIX = "_key"
# "Parameter" is from early Groot.
_DIRECTIONS = {
    "input_port": "in", "Parameter": "in", "output_port": "out", "inout_port": "both",
    "bidirectional_port": "both",
}  # fmt: skip
_TYPES = (
    (r"(?:unsigned ?)?(?:u?int\d*(?:_t)?|long|long long|short|unsigned|size_t|milliseconds)", "integer"),
    ("double|float", "number"),
    ("bool", "boolean"),
    ("string|text|basic_string<.*", "string"),
)


@dataclass(slots=True)
class Model:
    node_type: NodeType
    is_subtree: bool
    # By port: "in", "out" or "both".
    directions: dict[str, str] = field(default_factory=dict)
    # By port, where it is known: the type that it is read as, and whether it is a list of those.
    types: dict[str, tuple[str, bool]] = field(default_factory=dict)
    # The ports that are declared to take any type.
    untyped: set[str] = field(default_factory=set)
    # As written, for the ports whose default is not a plain value of ours.
    defaults: dict[str, str] = field(default_factory=dict)

    def agrees_on(self, given: Collection[str], other: Model) -> bool:
        """Whether a node that sets these ports comes out the same under either model."""
        return self._effect(given) == other._effect(given)

    def _effect(self, given: Collection[str]) -> object:
        args = self.node_type.args
        ports = {port: (way, args[port].type) for port, way in self.directions.items() if port in given}
        defaults = {port: it.default for port, it in args.items() if it.default and port not in given}
        types = {port: it for port, it in self.types.items() if port in given}
        return ports, types, defaults, self.defaults


def entry_name(port: str, value: str) -> str | None:
    """The blackboard entry that a port's value names, if it is not a literal."""
    match = re.fullmatch(r"\s*\$?\{([^{}\"]+)\}\s*", value)
    name = match[1].strip() if match else ""
    return port if name == "=" or value == "=" else name or None


def read_models(root: Element) -> dict[str, Model]:
    models = {}
    for group in [root] if root.tag == "TreeNodesModel" else root.all("TreeNodesModel"):
        for element in group.children:
            if name := element.get("ID").strip():
                models[name] = _model(name, element)
    return models


def _model(name: str, element: Element) -> Model:
    doc = "\n".join(filter(None, (each.text for each in element.all("description"))))
    model = Model(
        NodeType(name, KINDS.get(element.tag, Kind.ACTION), doc=doc), element.tag.startswith("SubTree")
    )
    args = model.node_type.args
    for port in element.all(*_DIRECTIONS):
        key, default = port.get("name") or port.get("label"), port.get("default")
        if not key:
            continue
        direction = model.directions[key] = _DIRECTIONS[port.tag]
        if default and (direction == "out" or model.is_subtree or entry_name(key, default)):
            model.defaults[key], default = default, ""
        type = "key" if direction == "out" else _type_of(port.get("type"))
        vector = re.match(r"\s*(?:std::)?vector<\s*([^,>]+)", port.get("type"))
        if read_as := _type_of(vector[1] if vector else port.get("type")):
            model.types[key] = ("text" if read_as == "string" else read_as, bool(vector))
        if port.get("type").removeprefix("BT::") in ("Any", "AnyTypeAllowed"):
            model.untyped.add(key)
        if default and vector and read_as:
            model.defaults[key], default = default, ""
        args[key] = ArgSpec(type, default or None, doc=port.text)
        if direction == "both":
            args[key + KEY_SUFFIX] = ArgSpec("key", doc=f'The blackboard key to write "{key}" to.')
    return model


def _type_of(written: str) -> str:
    """ "" leaves it to be inferred."""
    name = re.sub(r"^(?:\w+::)+", "", written.strip()).lower()
    return next((type for pattern, type in _TYPES if re.fullmatch(pattern, name)), "")
