"""Builds the schemas from the node types, and from the tables of keys that the reader itself uses."""

from __future__ import annotations

from collections.abc import Mapping

from treewright.files.formats import EXPORT_FORMAT, PROJECT_FORMAT, TREE_FORMAT, TRIAL_FORMAT
from treewright.files.json.fields import ANYTHING, FLAG, LINES, LIST, NAMES, NUMBER, OBJECT, TEXT, Shape
from treewright.files.owners import MEMBER_SHAPES, VALUE_SHAPES
from treewright.files.projects import PROJECT_SHAPES, ROSTER_SHAPES, TYPE_KINDS, TYPE_SHAPES
from treewright.files.specs import SPEC_SHAPES
from treewright.files.translations import SPEC_WORDS, TYPE_WORDS
from treewright.files.tree_reader import NODE_SHAPES, TRANSITION_SHAPES, TREE_SHAPES
from treewright.files.trials import BOUND_SHAPES, MOST_RUNS, TRIAL_SHAPES
from treewright.files.variants.format import CHANGE_SHAPES, VARIANT_SHAPES
from treewright.model import ARG_TYPES, ArgSpec, Json
from treewright.nodes import BUILTIN_TYPES, FIRST_TYPES
from treewright.nodetypes import Kind, NodeType
from treewright.phrases import LANGUAGES
from treewright.project import LUA_VERSIONS

Schema = dict[str, Json]
_STRING = {"type": "string"}
_STRINGS = {"type": "array", "items": _STRING}
_ARG_TYPE = {"enum": list(ARG_TYPES)}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _table(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


def _any_of(*options: Schema) -> Schema:
    return {"anyOf": list(options)}


def _object(properties: Mapping[str, Json], *required: str) -> Schema:
    closed = {"patternProperties": {"^x-": True}, "additionalProperties": False}
    schema: Schema = {"type": "object", "properties": dict(properties), **closed}
    return schema | ({"required": list(required)} if required else {})


_PLAIN: dict[Shape, Schema] = {
    TEXT: _STRING,
    FLAG: {"type": "boolean"},
    NUMBER: {"type": "number"},
    LIST: {"type": "array"},
    OBJECT: {"type": "object"},
    LINES: _ref("lines"),
    NAMES: _STRINGS,
    ANYTHING: {},
}


def _keys(shapes: Mapping[str, Shape], **special: Schema) -> Schema:
    return {key: special[key] if key in special else _PLAIN[shape] for key, shape in shapes.items()} | special


def _translations(words: Schema) -> Schema:
    return _object(dict.fromkeys(LANGUAGES, _object(words)))


def schemas() -> dict[str, Schema]:
    translations = _translations(_keys(SPEC_WORDS, choices=_table(_STRING)))
    declaration = _object(_keys(SPEC_SHAPES, type=_ARG_TYPE, translations=translations))
    common = {
        "lines": {"description": "Text, or a list of its lines.", **_any_of(_STRING, _STRINGS)},
        "declarations": _table(_any_of(_ARG_TYPE, declaration)),
    }
    parts = {
        "tree": (_tree(), _node_definitions(is_export=False)),
        "project": (_project(), {"type": _type()}),
        "export": (
            _export(),
            _node_definitions(is_export=True) | {"type": _type(), "export": _export_body()},
        ),
        "trial": (_trial(), {}),
    }
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {
        name: {"$schema": dialect, "title": f"Treewright {name}", **body, "$defs": common | definitions}
        for name, (body, definitions) in parts.items()
    }


def _tree_keys() -> Schema:
    return _keys(
        TREE_SHAPES,
        format={"const": TREE_FORMAT},
        params=_ref("declarations"),
        handlers=_table(_ref("lines")),
        always=_list(_ref("lines")),
        dismissed=_table(_ref("lines")),
        root=_ref("node"),
        loose=_list(_ref("node")),
    )


def _tree() -> Schema:
    point = _list({"type": "number"}) | {"minItems": 2, "maxItems": 2}
    frame = {"id": _STRING, "kind": _STRING, "text": _ref("lines"), "colour": _STRING, "members": _STRINGS}
    drawn = {
        "$direction": {"enum": ["down", "right"]},
        "$folded": _STRINGS,
        "$frames": _list(_object(frame | {"rect": point | {"minItems": 4, "maxItems": 4}}, "id", "rect")),
    }
    layout = _object(drawn) | {"additionalProperties": point}
    whole = _object(_tree_keys() | {"layout": layout}, "format", "root")
    return {"if": {"required": ["base"]}, "then": _variant(), "else": whole}


def _variant() -> Schema:
    def removable(schema: Schema) -> Schema:
        return _any_of(schema, {"type": "null"})

    # A branch may get its children by moves, so the rules of its types do not hold for it alone.
    branch = {"type": "object", "required": ["type"]}
    place = {"parent": _STRING, "before": _STRING}
    change = _keys(
        CHANGE_SHAPES,
        transitions=_list(_ref("transition")),
        behavior=_ref("lines"),
        replace=branch,
        move=_object(place, "parent"),
    )
    keys = _keys(
        VARIANT_SHAPES,
        format={"const": TREE_FORMAT},
        note=removable(_ref("lines")),
        handlers=_table(removable(_ref("lines"))),
        always=removable(_list(_ref("lines"))),
        dismissed=_table(removable(_ref("lines"))),
        changes=_table(_object({key: removable(schema) for key, schema in change.items()})),
        added=_list(_object(place | {"node": branch}, "parent", "node")),
    )
    return _object(keys, "format", "base")


def _node_definitions(*, is_export: bool) -> Schema:
    keys = _keys(
        NODE_SHAPES,
        type={
            "description": "A built-in type, or one of the project's.",
            **_any_of({"enum": list(BUILTIN_TYPES)}, _STRING),
        },
        weight={"type": "number", "minimum": 0},
        transitions=_list(_ref("transition")),
        children=_list(_ref("node")),
        behavior=_ref("lines"),
    )
    for key in ("note", "disabled", "behavior") if is_export else ():
        del keys[key]
    triggers = _any_of(*({"required": [key]} for key in ("event", "on", "when")))
    return {
        "lua": {"description": "A Lua expression.", **_object({"lua": _ref("lines")}, "lua")},
        "transition": _object(_keys(TRANSITION_SHAPES, on={"enum": ["success", "failure"]}), "from", "to")
        | triggers,
        "node": _object(keys, "type") | {"allOf": [_rule(each, is_export) for each in FIRST_TYPES.values()]},
    }


def _rule(node_type: NodeType, is_export: bool) -> Schema:
    """What is asked of a node of one built-in type. A type that a project may redefine gets no rule."""
    foreign = [key for other in BUILTIN_TYPES.values() if other is not node_type for key in other.own_keys]
    properties: Schema = dict.fromkeys(foreign, False)
    required = [key for key in node_type.own_keys if key in ("test", "tree")]
    if not (node_type.script_key or node_type.runs_tree):
        needed = [name for name, spec in node_type.args.items() if spec.required]
        properties["args"] = _object(
            {name: _argument(spec) for name, spec in node_type.args.items()}, *needed
        )
        required += ["args"] if needed else []
        if node_type.endless and node_type.end_arg:
            name, value, _ = node_type.endless
            endless = {"properties": {name: {"const": value}}, "required": [name]}
            properties["args"] |= _any_of({"required": properties["args"].pop("required")}, endless)
    # An export leaves out disabled children, which may be all of them.
    fewest = 0 if is_export and node_type.kind is Kind.CONTROL else node_type.min_children
    most = {} if node_type.max_children is None else {"maxItems": node_type.max_children}
    properties["children"] = {"minItems": fewest, **most}
    required += ["children"] if fewest else []
    return {
        "if": {"properties": {"type": {"const": node_type.name}}, "required": ["type"]},
        "then": {"description": node_type.doc, "properties": properties, "required": required},
    }


def _argument(spec: ArgSpec) -> Schema:
    if spec.type == "any":
        return {"description": spec.doc}
    literal: Schema = {"type": "string" if spec.type == "key" else spec.type}
    if spec.type == "choice":
        literal = {"enum": list(spec.choices)}
    literal |= {key: bound for key in ("minimum", "maximum") if (bound := getattr(spec, key)) is not None}
    if spec.required:
        return {"description": spec.doc, **_any_of(literal, _ref("lua"))}
    nullable = [{"type": "null"}] if spec.default is None else []
    return {"description": spec.doc, "default": spec.default, **_any_of(literal, _ref("lua"), *nullable)}


def _type() -> Schema:
    keys = _keys(
        TYPE_SHAPES,
        kind={"enum": list(TYPE_KINDS)},
        translations=_translations(_keys(TYPE_WORDS)),
        args=_ref("declarations"),
        behavior=_ref("lines"),
    )
    return _object(keys, "kind")


def _project_keys(embedded_module: Schema) -> Schema:
    version = {"enum": list(LUA_VERSIONS)}
    params = _any_of(_STRINGS, _table(_any_of(_ARG_TYPE, _object(_keys(VALUE_SHAPES, type=_ARG_TYPE)))))
    member = _keys(MEMBER_SHAPES, type=_ARG_TYPE, params=params, deprecated={"type": ["boolean", "string"]})
    members = _any_of(_STRINGS, _table(_any_of(_ARG_TYPE, _object(member))))
    groups = {"fields": members, "methods": members}
    roster = _keys(
        ROSTER_SHAPES,
        columns=_table({"type": ["string", "array"], "items": _STRING}),
        first_row={"type": "integer", "minimum": 1},
        encoding=_STRING,
    )
    return _keys(
        PROJECT_SHAPES,
        format={"const": PROJECT_FORMAT},
        lua=_any_of(version, _list(version) | {"minItems": 1}),
        modules=_table(_any_of(embedded_module, _object({"require": _STRING}, "require"))),
        owner=_object({"class": _STRING, **groups, "classes": _table(_object(groups))}),
        events=_any_of(_STRINGS, _table(_ref("lines"))),
        types=_table(_ref("type")) | {"propertyNames": {"not": {"enum": list(FIRST_TYPES)}}},
        rosters=_table(_object(roster, "file")),
        drivers=_table(_STRING),
        enums=_table(
            _any_of(
                _list({"type": ["string", "number"]}),
                _object({"keys_of": _STRING, "also": _STRINGS}, "keys_of"),
            )
        ),
    )


def _project() -> Schema:
    return _object(
        _project_keys(_any_of(_STRING, _object({"path": _STRING, "encoding": _STRING}, "path"))), "format"
    )


def _export_body() -> Schema:
    project = _project_keys(_object({"path": _STRING, "source": _ref("lines")}, "source"))
    tree = {key: _tree_keys()[key] for key in ("name", "blackboard", "params", "handlers", "always", "root")}
    keys = {key: project[key] for key in ("lua", "globals", "modules", "enums", "types")}
    keys |= {"format": {"const": EXPORT_FORMAT}, "main": _STRING, "trees": _table(_object(tree, "root"))}
    keys["node_files"] = _table(_object({"types": _STRINGS, "source": _ref("lines")}, "types", "source"))
    return _object(keys, "main", "trees")


def _export() -> Schema:
    several = _object({"format": {"const": EXPORT_FORMAT}, "exports": _table(_ref("export"))}, "exports")
    return {"required": ["format"], "oneOf": [_ref("export"), several]}


def _trial() -> Schema:
    pair = _list({"type": ["number", "null"]}) | {"minItems": 2, "maxItems": 2}
    keys = _keys(
        TRIAL_SHAPES,
        format={"const": TRIAL_FORMAT},
        seconds={"type": "number", "exclusiveMinimum": 0},
        runs={"type": "integer", "minimum": 1, "maximum": MOST_RUNS},
        seed={"type": "integer"},
        drivers=_table(_STRING),
        bounds=_table(_any_of(_object(_keys(BOUND_SHAPES)) | {"minProperties": 1}, pair)),
    )
    return _object(keys, "format")
