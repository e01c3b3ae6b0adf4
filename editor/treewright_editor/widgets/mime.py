"""What is dragged from a palette or a browser onto the canvas."""

from __future__ import annotations

from PySide6.QtCore import QByteArray, QMimeData

NODE_TYPE_MIME = "application/x-treewright-node-type"


def type_mime(type_name: str, tree: str = "") -> QMimeData:
    """A new node of this type. `tree` is the tree that a subtree node runs."""
    data = QMimeData()
    data.setData(NODE_TYPE_MIME, QByteArray(f"{type_name}\n{tree}".encode()))
    return data


def read_type_mime(data: QMimeData) -> tuple[str, str]:
    """The type's name and the tree, as given to `type_mime`."""
    type_name, _, tree = bytes(data.data(NODE_TYPE_MIME).data()).decode(errors="replace").partition("\n")
    return type_name, tree
