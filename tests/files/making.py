"""Small builders for the JSON of trees and projects."""

import json

from treewright.bundle import Bundle
from treewright.checks import check_bundle
from treewright.files import project_from_json, tree_from_json


def node(type_, *children, **keys):
    return {"type": type_, **keys, **({"children": list(children)} if children else {})}


def act(update="return self:act()", **keys):
    return node("action", update=update, **keys)


def tree(root, **keys):
    return {"format": "treewright/1", "root": root, **keys}


def chain(levels, leaf=None):
    root = leaf or act()
    for _ in range(levels - 1):
        root = node("sequence", root)
    return root


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(data if isinstance(data, str) else json.dumps(data), encoding="utf-8")
    return path


def bundle(root, project=None, subtrees=None, **keys):
    trees = {"main": tree(root, **keys), **(subtrees or {})}
    read = {key: tree_from_json(data)[0] for key, data in trees.items()}
    return Bundle("main", read, project_from_json(project or {})[0])


def problems(root, project=None, subtrees=None, **keys):
    return [str(problem) for problem in check_bundle(bundle(root, project, subtrees, **keys))]
