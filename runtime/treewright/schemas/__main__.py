"""Writes the shipped schemas afresh, after a change to a node type or a format."""

from treewright.files import dump_json, write_all
from treewright.schemas import schema_path
from treewright.schemas.generate import schemas

write_all({schema_path(name): dump_json(schema) for name, schema in schemas().items()})
