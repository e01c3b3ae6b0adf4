"""Brings a language's catalogue up to date with the source, and prints what is still untranslated."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from treewright_editor.i18n import catalogue_file
from treewright_editor.translations import catalogue, extraction


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m treewright_editor.translations", description=__doc__)
    parser.add_argument("--language", default="zh_CN")
    parser.add_argument("--fill", type=Path, metavar="FILE", help="a JSON object of new translations")
    args = parser.parse_args()
    path = catalogue_file(args.language)
    known = catalogue.read(path)
    for text, translation in (json.loads(args.fill.read_bytes()) if args.fill else {}).items():
        if translation and catalogue.placeholders(translation) != catalogue.placeholders(text):
            print(f'left out, as its placeholders differ from those of "{text}"', file=sys.stderr)
        elif translation:
            known[text] = translation
    texts = extraction.texts()
    catalogue.write(path, args.language, texts, known)
    missing = {text: "" for text in texts if text not in known}
    # As bytes: --fill reads this back as UTF-8, whatever the console's encoding.
    sys.stdout.buffer.write(json.dumps(missing, ensure_ascii=False, indent=1).encode("utf-8") + b"\n")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
