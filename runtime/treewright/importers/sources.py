"""Reads another tool's file, and tells its format from its content."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from treewright.files import parse_json
from treewright.files.disk import absolute, shown
from treewright.files.text import decode_text, needs_encoding, read_bytes
from treewright.importers.behaviac_json import is_json_form, read_json_form
from treewright.importers.node_lists import family_of, find_declarations
from treewright.importers.xml_reader import Element, parse_xml
from treewright.model import TREE_SUFFIX, Json
from treewright.phrases import Phrase, system_reason
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE

SUFFIXES = (".json", ".b3", ".b3-setting", ".b3-workspace", ".xml", ".btproj")
# How the names of behavior3lua's lists of node types end.
CONFIG_FILES = (".b3-setting", "node-config.json")
_KNOWN = Phrase(
    "import reads behavior3, behavior3lua and behaviac JSON, and BehaviorTree.CPP and behaviac XML"
)
_CURE = Phrase("name its encoding with --encoding, or save the file as UTF-8")


class Format(StrEnum):
    BEHAVIOR3 = "behavior3"
    BEHAVIOR3LUA = "behavior3lua"
    BTCPP = "BehaviorTree.CPP"
    BEHAVIAC = "behaviac"


class Unrecognised(TreeError):
    """A sound file that is in none of the formats."""


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    path: Path
    format: Format
    # A JSON value, or the outermost Element.
    data: Any


def in_file(error: TreeError, path: Path) -> TreeError:
    return type(error)([replace(each, file=each.file or shown(path)) for each in error.problems])


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (never raises, whatever name a file refers to)


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.name.lower().endswith(suffixes))
    except (OSError, ValueError):
        return []


def find_file(folder: Path, reference: str) -> Path | None:
    """The file that another one names, as Windows would find it: with either slash, in any case."""
    exact = absolute(folder / reference.replace("\\", "/").replace("\0", ""))
    if is_file(exact):
        return exact
    found = Path(exact.anchor)
    for part in exact.parts[1:]:
        if os.path.exists(found / part):  # noqa: PTH110 (never raises)
            found /= part
        elif alike := [each for each in files_in(found, "") if each.name.casefold() == part.casefold()]:
            found = alike[0]
        else:
            return None
    return found if is_file(found) else None


def looks_foreign(path: Path) -> bool:
    """A quick guess at whether a file, or something in a folder, is for importing and not for opening."""
    if path.name.lower().endswith((TREE_SUFFIX, PROJECT_FILE)):
        return False
    if not is_file(path):
        near = (each for folder in (path, *files_in(path, "")) for each in files_in(folder, *SUFFIXES))
        return any(is_file(each) and looks_foreign(each) for each in near)
    try:
        with path.open("rb") as stream:
            start = stream.read(4096).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    except OSError:
        return False
    is_ours = re.search(rb'"format"\s*:\s*"treewright', start)
    return not is_ours and (path.name.lower().endswith(SUFFIXES) or start.startswith((b"<", b"{", b"[")))


def read_source(path: Path, encoding: str = "") -> Source:
    """`encoding` is for the files that need one, since a batch may hold UTF-8 ones too."""
    try:
        data = read_bytes(path, shown(path))
        named = encoding if encoding and needs_encoding(data) else ""
        return parse_source(decode_text(data, shown(path), named, _CURE), path)
    except TreeError as error:
        raise in_file(error, path) from None
    except OSError as error:
        raise TreeError(
            Problem(Phrase("cannot be read: {reason}", reason=system_reason(error)), file=shown(path))
        ) from None


def parse_source(text: str, path: Path) -> Source:
    start = text.lstrip()[:1]
    if start == "<" and not text.lstrip().startswith("<<<<<<<"):
        root = parse_xml(text)
        return Source(path, _xml_format(root), root)
    if start and start not in "{[/<":
        raise Unrecognised(Problem(Phrase("this is neither JSON nor XML; {known}", known=_KNOWN), line=1))
    data = parse_json(text)
    if is_json_form(data):
        return Source(path, Format.BEHAVIAC, read_json_form(data))
    if isinstance(data, dict) and path.name.lower().endswith(".b3-workspace"):
        return Source(path, Format.BEHAVIOR3LUA, data)
    is_config = path.name.lower().endswith(CONFIG_FILES)
    if (is_config or not _has_own_layout(data)) and (entries := find_declarations(data)):
        is_lua = is_config or any(isinstance(each, dict) and family_of(each.get("type")) for each in entries)
        return Source(path, Format.BEHAVIOR3LUA if is_lua else Format.BEHAVIOR3, entries)
    return Source(path, _json_format(data), data)


def _has_own_layout(data: Json) -> bool:
    """Whether it holds trees or is an editor's project, and so is no mere list of node types."""
    if not isinstance(data, dict):
        return isinstance(data, list) and any(isinstance(each, dict) and "root" in each for each in data)
    inner = data["data"] if isinstance(data.get("data"), dict) else data
    is_ours = str(data.get("format")).startswith("treewright")
    return is_ours or bool(inner.keys() & {"root", "trees", "custom_nodes", "behavior", "edges", "workdir"})


def _lists_properties(root: Element) -> bool:
    return any(each.all("properties") for each in root.all("agent"))


def _xml_format(root: Element) -> Format:
    is_btcpp = root.all("BehaviorTree", "TreeNodesModel", "include") or "BTCPP_format" in root.attributes
    if (root.tag == "root" and is_btcpp) or root.tag in ("BehaviorTree", "TreeNodesModel"):
        return Format.BTCPP
    if (
        (root.tag == "Behavior" and root.all("Node"))
        or (root.tag == "behavior" and (root.all("node") or "agenttype" in root.attributes))
        or (root.tag in ("meta", "metas") and root.all("agents", "types"))
        or (root.tag == "agents" and ("signature" in root.attributes or _lists_properties(root)))
        or (root.tag == "workspace" and "folder" in root.attributes)
    ):
        return Format.BEHAVIAC
    message = Phrase("this <{tag}> holds no tree in a known format; {known}", tag=root.tag, known=_KNOWN)
    raise Unrecognised(Problem(message, line=root.line))


def _json_format(data: Json) -> Format:
    is_listing = isinstance(data, list) and all(isinstance(each, dict) and "name" in each for each in data)
    if is_listing and any("category" in each for each in data):
        return Format.BEHAVIOR3
    if isinstance(data, dict):
        if str(data.get("format")).startswith("treewright"):
            raise Unrecognised(Problem(Phrase("this is a Treewright file already; open it instead")))
        inner = data["data"] if isinstance(data.get("data"), dict) else data
        if (
            isinstance(inner.get("trees"), list)
            or "custom_nodes" in inner
            or {"nodes", "root"} <= inner.keys()
        ):
            return Format.BEHAVIOR3
        root = data.get("root")
        is_workspace = data.keys() & {"files", "settings", "nodeConf"} and data.keys() <= {
            "files", "settings", "nodeConf", "metadata",
        }  # fmt: skip
        is_workspace = is_workspace or {"nodeConfPath", "workdir"} <= data.keys()
        if is_workspace or (isinstance(root, dict) and root.keys() & {"name", "path"} and "type" not in root):
            return Format.BEHAVIOR3LUA
    raise Unrecognised(Problem(Phrase("this JSON holds no tree in a known format; {known}", known=_KNOWN)))
