"""What tests read from the checkout: the manual and the fixtures."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
FIXTURES = ROOT / "tests" / "fixtures"
# A file of each format that users store, and files of other editors.
STORED = FIXTURES / "formats"
FOREIGN = FIXTURES / "importing"


def manual_page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(page, language):
    """The fenced blocks of a page of the manual."""
    return re.findall(rf"^```{language}\n(.*?)^```", manual_page(page), re.DOTALL | re.MULTILINE)
