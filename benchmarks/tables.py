"""Prints a benchmark's table: what docs/figures.md shows, and with --all what only a maintainer wants."""

import argparse
from collections.abc import Collection


def parser_with_all(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--all", action="store_true", help="also print what docs/figures.md leaves out")
    return parser


def print_table(rows: list[dict[str, str]], hidden: Collection[str] = (), labels: int = 1) -> None:
    """Each row maps headings to cells. The first `labels` columns are words, and the rest figures."""
    headings = [each for each in dict.fromkeys(key for row in rows for key in row) if each not in hidden]
    print(f"| {' | '.join(headings)} |")
    print("|" + "---|" * labels + "--:|" * (len(headings) - labels))
    for row in rows:
        print(f"| {' | '.join(row.get(each, '') for each in headings)} |")
