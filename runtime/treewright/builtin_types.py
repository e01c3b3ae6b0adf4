"""The captions that canvas/layout/faces.py reads, until it asks the node type itself."""

from treewright.model import Node
from treewright.nodes import BUILTIN_TYPES
from treewright.nodetypes import NodeType

ENDLESS_CAPTIONS = {name: each.endless[2] for name, each in BUILTIN_TYPES.items() if each.endless}


def caption_template(node: Node, node_type: NodeType) -> str:
    return node_type.caption_template(node)
