"""Brings the translation files up to date with the source, and prints what is still untranslated."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from treewright_editor.translations import FOLDER, catalogue


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m treewright_editor.translations", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help="a package of the editor; all by default")
    parser.add_argument("--language", default="zh_CN")
    parser.add_argument("--fill", type=Path, metavar="FILE", help="a JSON object of new translations")
    args = parser.parse_args()
    given = json.loads(args.fill.read_bytes()) if args.fill else {}
    # A text has one translation, whichever area shows it.
    elsewhere: dict[str, str] = {}
    for path in sorted(FOLDER.glob(f"*_{args.language}.ts")):
        elsewhere |= catalogue.read(path)
    missing: dict[str, str] = {}
    for area in args.areas or catalogue.areas():
        path = catalogue.source_file(area, args.language)
        known = elsewhere | catalogue.read(path) | {key: value for key, value in given.items() if value}
        if translations := {text: known.get(text, "") for text in catalogue.texts(area)}:
            catalogue.write(path, args.language, translations)
            missing |= {text: "" for text, translation in translations.items() if not translation}
    # As bytes: --fill reads this back as UTF-8, whatever the console's encoding.
    sys.stdout.buffer.write(json.dumps(missing, ensure_ascii=False, indent=1).encode("utf-8") + b"\n")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
