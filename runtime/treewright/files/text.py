"""Bytes as text: UTF-8, unless the file or the user names another encoding. Nothing is guessed."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from treewright import limits
from treewright.file_names import refuse_device
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32-LE"),
    (codecs.BOM_UTF32_BE, "UTF-32-BE"),
    (codecs.BOM_UTF8, "UTF-8"),
    (codecs.BOM_UTF16_LE, "UTF-16-LE"),
    (codecs.BOM_UTF16_BE, "UTF-16-BE"),
    ("<?xml".encode("utf-16-le"), "UTF-16-LE"),
    ("<?xml".encode("utf-16-be"), "UTF-16-BE"),
)
# One that names UTF-16 in single bytes, as .NET writes, says nothing of the file.
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]{0,80}encoding\s*=\s*["'](?!(?i:utf-?(?:8|16|32)))([-\w.:]+)""")
_CONVERT = Phrase("save the file as UTF-8, or run `treewright convert` on it with its --encoding")
TOO_BIG = Phrase("the file is larger than the limit of {size} MB", size=limits.FILE_BYTES >> 20)


class WrongEncoding(TreeError):
    """A file's bytes are not text in the encoding that it was read in."""


def read_text(path: Path | str, file: str = "", encoding: str = "", cure: str = "") -> str:
    """The file's text, with LF line ends. `file` is what messages call it.

    `encoding` is one that the user named; only a byte order mark goes before it. `cure` tells them
    where to name one, if the file is refused.
    """
    return decode_text(read_bytes(path, file), file or str(path), encoding, cure)


def read_bytes(path: Path | str, file: str = "") -> bytes:
    refuse_device(Path(path))
    if Path(path).stat().st_size > limits.FILE_BYTES:
        raise TreeError(Problem(TOO_BIG, file=file or str(path)))
    with Path(path).open("rb") as stream:
        # A pipe has no size to ask for.
        return stream.read() if Path(path).is_file() else stream.read(limits.FILE_BYTES + 1)


def decode_text(data: bytes, file: str = "", encoding: str = "", cure: str = "") -> str:
    """What `read_text` gives for a file of these bytes."""
    text = decode_exactly(data, file, encoding, cure)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode_exactly(data: bytes, file: str = "", encoding: str = "", cure: str = "") -> str:
    """With the line ends as they are."""
    if len(data) > limits.FILE_BYTES:
        raise TreeError(Problem(TOO_BIG, file=file))
    cure = cure or _CONVERT
    encoding = marked_encoding(data) or encoding or _declared(data, file, cure) or "UTF-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace").lstrip("\ufeff")
    else:
        # UTF-16 with no mark passes for UTF-8 in which every other character is NUL.
        if "\0" not in text[:2]:
            return text.lstrip("\ufeff")
        before = ""
    lines = re.split(r"\r\n?|\n", before)
    message = Phrase("this is not {encoding} text; {cure}", encoding=encoding, cure=cure)
    raise WrongEncoding(Problem(message, file=file, line=len(lines), column=len(lines[-1]) + 1))


def marked_encoding(data: bytes) -> str:
    """The encoding that the first bytes show; else empty."""
    return next((name for mark, name in _MARKS if data.startswith(mark)), "")


def _declared(data: bytes, file: str, cure: str) -> str:
    if data.isascii() or not (declaration := _DECLARATION.match(data)):
        return ""
    name = declaration[1].decode()
    if not is_encoding(name):
        message = Phrase('the file declares the unknown encoding "{name}"; {cure}', name=name, cure=cure)
    elif data.decode("utf-8", "ignore").encode() == data:
        # Saving a file as UTF-8 leaves its old declaration behind, and either could be right.
        message = Phrase(
            'the file declares the encoding "{name}", but also reads as UTF-8; {cure}', name=name, cure=cure
        )
    else:
        return name
    raise WrongEncoding(Problem(message, file=file, line=1))


def needs_encoding(data: bytes) -> bool:
    """Whether the bytes are refused unless the user names their encoding."""
    try:
        decode_exactly(data)
    except TreeError as error:
        return isinstance(error, WrongEncoding)
    return False


def is_encoding(name: str) -> bool:
    """Whether Python knows it as a character set. Its codecs for escapes and host names are none."""
    try:
        b"text".decode(name, "replace")
        return not re.search("escape|punycode|utf-7", codecs.lookup(name).name)
    except (LookupError, ValueError):
        return False
