"""XML as BehaviorTree.CPP's lenient parser takes it, with each element's line and comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from treewright import limits
from treewright.files.json.reader import TOO_DEEP, TOO_MANY
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError

_ATTRIBUTE = r"""([^\s<>="'/]++\s*+=\s*+)("[^"]*+"|'[^']*+')"""
_PART = re.compile(
    r"<!--(?P<comment>.*?)(?:(?P<closed>-->)|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|(?P<declaration><\?xml\s[^<>]*+>)"
    rf"|(?P<tag><[^\s<>=\"'/!?]++(?:\s*+{_ATTRIBUTE})*+\s*+/?>)|&(?!#?\w+;)",
    re.DOTALL,
)
_RAW_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)")
# A comment may not hold "--". This noncharacter stands for its hyphens while it is parsed.
_HYPHEN = "\ufdd0"
# behaviac spends two elements on a level, and several on a node.
_LEVELS = 2 * limits.LEVELS + 10
_ELEMENTS = 10 * limits.NODES
_CAUSES = {
    "not well-formed (invalid token)": Phrase("this is not valid XML; look for a missing quote, = or >"),
    "duplicate attribute": Phrase("this attribute is given twice"),
    "junk after document element": Phrase("more follows the end of the outermost element"),
    "unclosed token": Phrase("this tag or comment is never closed"),
}


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    line: int = 0
    children: list[Element] = field(default_factory=list)
    text: str = ""
    # Those just before it, then those after its last child.
    comments: list[str] = field(default_factory=list)

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)

    def all(self, *tags: str) -> list[Element]:
        return [child for child in self.children if child.tag in tags]

    def walk(self) -> Iterator[Element]:
        pending = [self]
        while pending:
            element = pending.pop()
            yield element
            pending.extend(reversed(element.children))


class _Builder:
    def __init__(self) -> None:
        self.parser: Any = None
        self.open = [Element("")]
        self._comments: list[str] = []
        self._texts: list[str] = []
        self._count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self.parser.CurrentLineNumber
        self._count += 1
        if len(self.open) > _LEVELS or self._count > _ELEMENTS:
            raise TreeError(Problem(TOO_MANY if self._count > _ELEMENTS else TOO_DEEP, line=line))
        # Names in a namespace, such as xsi:schemaLocation, are for XML editors.
        own = {name: value for name, value in attributes.items() if not name.startswith("{")}
        element = Element(tag.rpartition("}")[2], own, line, comments=self._comments)
        self._comments, self._texts = [], []
        self.open[-1].children.append(element)
        self.open.append(element)

    def end(self, _tag: str) -> None:
        element = self.open.pop()
        element.text = " ".join("".join(self._texts).split())
        element.comments += self._comments
        self._comments, self._texts = [], []

    def data(self, text: str) -> None:
        self._texts.append(text)

    def comment(self, text: str) -> None:
        lines = (line.strip() for line in text.replace(_HYPHEN, "-").split("\n"))
        # A row of slashes only rules a line.
        if re.search(r"[^\W_]", text):
            self._comments.append("\n".join(filter(None, lines)))

    def close(self) -> Element:
        root = self.open[0].children[0]
        root.comments += self._comments
        return root


def parse_xml(text: str) -> Element:
    mended = _PART.sub(_mend, text)
    builder = _Builder()
    parser: Any = DefusedXMLParser(target=builder)
    builder.parser = parser.parser
    try:
        parser.feed(mended)
        root: Element = parser.close()
    except ParseError as error:
        line, column = error.position
        # Mending keeps lines but not columns.
        is_moved = text.split("\n")[line - 1 : line] != mended.split("\n")[line - 1 : line]
        cause = _explain(str(error).rpartition(": line")[0], builder.open[-1])
        raise TreeError(Problem(cause, line=line, column=0 if is_moved else column + 1)) from None
    except DefusedXmlException:
        message = Phrase("the file declares XML entities, which are not read; write their text out")
        raise TreeError(Problem(message, line=builder.parser.CurrentLineNumber)) from None
    return root


def _explain(reason: str, innermost: Element) -> str:
    opened = Phrase("<{tag}> from line {line}", tag=innermost.tag, line=innermost.line)
    if reason == "mismatched tag":
        return Phrase("this closing tag does not match {opened}", opened=opened)
    if reason == "no element found":
        return (
            Phrase("the file ends too early; {opened} is never closed", opened=opened)
            if innermost.tag
            else Phrase("it has no element")
        )
    return _CAUSES.get(reason, Phrase("this is not valid XML: {reason}", reason=reason))


def _mend(part: re.Match[str]) -> str:
    if part["closed"]:
        return f"<!--{part['comment'].replace('-', _HYPHEN)}-->"
    if part["declaration"]:
        # The text is decoded already, and authors put comments above the declaration.
        return re.sub(r"[^\n]", " ", part[0])
    if part["tag"]:
        return re.sub(_ATTRIBUTE, _mend_attribute, part[0])
    return "&amp;" if part[0] == "&" else part[0]


def _mend_attribute(match: re.Match[str]) -> str:
    space = "" if match.string[match.start() - 1].isspace() else " "
    return space + match[1] + _RAW_AMPERSAND.sub("&amp;", match[2]).replace("<", "&lt;")
