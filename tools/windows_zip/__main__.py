"""python -m tools.windows_zip [-o FOLDER]

Fetches two Pythons of one version: the one for Windows goes into the zip, and the one for this machine
runs the build, so that the bytecode that it compiles fits the other.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools.windows_zip import PYTHON_VERSION, ROOT, WORK

# A C compiler for the two programs, a reader of DLLs, and the texts of licences.
BUILD_TOOLS = ("ziglang>=0.17,<0.18", "pefile>=2024.8", "spdx>=2.5,<3")


def fetch_python(folder: Path, *options: str) -> None:
    source = ("--override-channels", "--channel", "conda-forge")
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(folder), *source, *options]
    subprocess.run([*create, f"python={PYTHON_VERSION}", "pip"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.windows_zip", description="Builds the zip.")
    parser.add_argument("-o", "--out", type=Path, default=ROOT / "dist", help="its folder (default: dist)")
    out = parser.parse_args().out.resolve()
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba on the PATH, to fetch Python for Windows.")
    if WORK.exists():
        shutil.rmtree(WORK)
    print("Fetching Python and the build tools", flush=True)
    fetch_python(WORK / "windows", "--platform", "win-64")
    fetch_python(WORK / "host")
    python = [str(WORK / "host" / ("python.exe" if os.name == "nt" else "bin/python")), "-s"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    for words in (["pip", "install", "--quiet", *BUILD_TOOLS], ["tools.windows_zip.build", str(out)]):
        subprocess.run([*python, "-m", *words], cwd=ROOT, env=environment, check=True)
    shutil.rmtree(WORK)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"The zip was not built. This failed, with the message above:\n{' '.join(error.cmd)}")
