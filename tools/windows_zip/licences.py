"""Gathers the licence of all that the zip holds into one folder, with an index."""

import json
import re
import shutil
import sys
from importlib import metadata, resources
from pathlib import Path
from string import Template

from tools.windows_zip import HERE

# What licences.txt refers to. Qt's wheels come with only its commercial terms.
STANDARD_TEXTS = (
    *("LGPL-3.0", "GPL-3.0", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause"),
    *("FTL", "Libpng", "MIT", "MPL-2.0", "Zlib"),
)
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|\.(cdx|cyclonedx)\.json$", re.IGNORECASE)


def collect(target: Path, site: Path, conda: Path, from_conda: list[Path]) -> None:
    (target / "texts").mkdir(parents=True)
    for name in STANDARD_TEXTS:
        text = resources.files("spdx").joinpath("data", f"{name}.txt").read_bytes()
        (target / "texts" / f"{name}.txt").write_bytes(text)
    zig = Path(str(resources.files("ziglang")))
    shutil.copyfile(zig / "LICENSE", target / "texts" / "Zig.txt")
    shutil.copyfile(zig / "lib" / "libc" / "mingw" / "COPYING", target / "texts" / "MinGW-w64.txt")
    parts = [*_of_conda(target, conda, from_conda), *_of_wheels(target, site)]
    (qt,) = metadata.distributions(name="PySide6_Essentials", path=[str(site)])
    index = Template((HERE / "licences.txt").read_text(encoding="utf-8")).substitute(
        parts="\n".join(f"  {part}" for part in sorted(parts, key=str.lower)), qt=qt.version
    )
    (target / "README.txt").write_text(index, encoding="utf-8", newline="\r\n")


def _of_conda(target: Path, conda: Path, copied: list[Path]) -> list[str]:
    used = {"python.exe", *(path.relative_to(conda).as_posix() for path in copied)}
    parts = []
    for record in (conda / "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        if used & {file.replace("\\", "/") for file in package["files"]}:
            texts = Path(package["extracted_package_dir"], "info", "licenses")
            if texts.is_dir():
                shutil.copytree(texts, target / package["name"])
            elif package["license"] != "blessing":  # SQLite, which is in the public domain
                sys.exit(f"{package['name']} comes without its licence.")
            parts.append(f"{package['name']} {package['version']}")
    return parts


def _of_wheels(target: Path, site: Path) -> list[str]:
    """Moves them, with the lists of what is compiled into a wheel."""
    parts = []
    for info in site.glob("*.dist-info"):
        package = metadata.Distribution.at(info)
        files = [path for path in info.rglob("*") if path.is_file() and _LICENCE_FILE.search(path.name)]
        if not files:
            sys.exit(f"{package.name} comes without its licence.")
        (target / package.name).mkdir()
        for path in files:
            name = "-".join(path.relative_to(info).parts).removeprefix("licenses-")
            path.rename(target / package.name / name)
        shutil.rmtree(info / "sboms", ignore_errors=True)
        parts.append(f"{package.name} {package.version}")
    return parts
