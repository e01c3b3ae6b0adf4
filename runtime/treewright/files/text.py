"""Reading a file as text."""

from __future__ import annotations

import codecs
import contextlib
import re
from pathlib import Path

from treewright import limits
from treewright.problems import Problem, TreeError

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_INSIDE_A_WORD = re.compile(rb"(?<=[A-Za-z])[\xdf-\xf7][\xdf-\xfe]")
TOO_BIG = f"the file is larger than the limit of {limits.FILE_BYTES >> 20} MB"


def read_text(path: Path | str, file: str = "") -> str:
    """The file's text, with LF line ends. `file` is what messages call it."""
    file = file or str(path)
    with contextlib.suppress(FileNotFoundError):
        if Path(path).stat().st_size > limits.FILE_BYTES:
            raise TreeError(Problem(TOO_BIG, file=file))
    with Path(path).open("rb") as stream:
        # A pipe has no size to ask for.
        data = stream.read() if Path(path).is_file() else stream.read(limits.FILE_BYTES + 1)
    return decode_text(data, file)


def decode_text(data: bytes, file: str = "") -> str:
    """What `read_text` gives for a file of these bytes."""
    if len(data) > limits.FILE_BYTES:
        raise TreeError(Problem(TOO_BIG, file=file))
    text = _decode(data, file).lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(data: bytes, file: str) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "")
    if not encoding and data[:2].count(0) == 1:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if not encoding and (text := _as_gbk(data)) is not None:
            return text
        before = data[: error.start].decode(encoding or "utf-8", "replace")
        message = f"this is not {encoding.upper() or 'UTF-8, UTF-16 or GBK'} text; save the file as UTF-8"
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        raise TreeError(Problem(message, file=file, line=line, column=column)) from None


def _as_gbk(data: bytes) -> str | None:
    """The text, unless GBK would only garble a Western code page or damaged UTF-8."""
    try:
        text = data.decode("gb18030")
    except UnicodeDecodeError:
        return None
    # Everyday Chinese is GB 2312. An accented letter and the ASCII one after it never are.
    wide = len(text) - len(text.encode("ascii", "ignore"))
    rare = len(text) - len(text.encode("gb2312", "ignore").decode("gb2312"))
    # Two accents in one word, as in "Größe", read as one of GB 2312's uncommon characters.
    rare += len(_INSIDE_A_WORD.findall(text.encode("gb2312", "replace")))
    as_utf8 = data.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    sound = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - broken
    if sound > 4 * broken:
        return None
    if rare < wide:
        return text
    # Only rare characters: Chinese if they stand side by side, which misread accents seldom do.
    start = next(index for index, character in enumerate(text) if not character.isascii())
    return None if text[start + 1 : start + 2].isascii() else text
