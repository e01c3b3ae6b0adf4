"""Reads and writes a language's .po file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from babel.messages import Catalog, pofile

_PLACEHOLDER = re.compile(r"\{\w*(?:[:!][^{}]*)?\}|%(?:\(\w+\))?[sr]|%%")


def placeholders(text: str) -> set[str]:
    """Those of `str.format`, and argparse's with %."""
    return set(_PLACEHOLDER.findall(text))


def read(path: Path) -> dict[str, str]:
    """The finished translations."""
    return {
        str(each.id): str(each.string) for each in _open(path) if each.id and each.string and not each.fuzzy
    }


def write(path: Path, language: str, texts: Mapping[str, str], translations: Mapping[str, str]) -> None:
    """`texts` has a place in the source for each text. The header stays, so equal texts give equal bytes."""
    catalogue = _open(path)
    catalogue.locale = language
    for old in list(catalogue):
        catalogue.delete(old.id)
    for text, place in sorted(texts.items()):
        # Babel takes any % for a placeholder, and would flag it.
        catalogue.add(text, translations.get(text, ""), auto_comments=[place]).flags.clear()
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=0)


def _open(path: Path) -> Catalog:
    if not path.exists():
        return Catalog(project="Treewright", header_comment="# Treewright's texts.", fuzzy=False)
    with path.open("rb") as file:
        return pofile.read_po(file)
