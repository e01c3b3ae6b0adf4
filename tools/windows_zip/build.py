"""Puts the folder together and zips it. `__main__` runs this, with the Python that it fetched."""

import compileall
import shutil
import sys
import tomllib
import zipfile
from pathlib import Path, PureWindowsPath
from py_compile import PycInvalidationMode

from tools.windows_zip import HERE, ROOT, WORK, dlls, interpreter, launchers, licences, packages

MOST_BYTES = 70_000_000


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def compile_ahead(site: Path) -> None:
    """The folder may be read-only. Bytecode goes by its source's hash, as unzipping shifts times."""
    mode = PycInvalidationMode.CHECKED_HASH
    if not compileall.compile_dir(site, quiet=1, workers=0, stripdir=str(site), invalidation_mode=mode):
        sys.exit("Some of the Python does not compile.")


def list_files(folder: Path) -> None:
    """When the editor fails, launcher.c looks for each of these, to name one that has gone."""
    needed = [path for path in files_in(folder / "python") if path.suffix != ".pyc"]
    lines = "".join(f"{PureWindowsPath(path.relative_to(folder))}\n" for path in needed)
    (folder / "python" / "files.txt").write_text(lines, encoding="utf-8", newline="\n")


def write_zip(folder: Path, target: Path) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9, strict_timestamps=False) as out:
        for path in files_in(folder):
            out.write(path, path.relative_to(folder.parent))


def main(out: Path) -> None:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    conda, folder = WORK / "windows", WORK / "Treewright"
    python = folder / "python"
    site = python / "packages"
    print("Fetching the libraries", flush=True)
    interpreter.copy(conda, python)
    packages.install(site)
    packages.trim(site)
    print("Compiling", flush=True)
    launchers.build(folder, version)
    from_conda = dlls.complete(folder, conda)
    compile_ahead(site)
    licences.collect(folder / "licences", site, conda, from_conda)
    shutil.copytree(ROOT / "docs", folder / "manual")
    # With a byte order mark, which tells old editors that the Chinese is UTF-8.
    read_me = (HERE / "README.txt").read_text(encoding="utf-8")
    (folder / "README.txt").write_text(read_me, encoding="utf-8-sig", newline="\r\n")
    list_files(folder)
    made = WORK / f"Treewright-{version}-windows.zip"
    write_zip(folder, made)
    size = made.stat().st_size
    if size >= MOST_BYTES:
        sys.exit(f"{made} has {size / 1e6:.1f} MB, and must stay under {MOST_BYTES / 1e6:.0f} MB.")
    out.mkdir(parents=True, exist_ok=True)
    print(f"Wrote {shutil.move(made, out / made.name)} ({size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
