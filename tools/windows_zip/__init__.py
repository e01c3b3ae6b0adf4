"""Builds the zip for Windows: Treewright with a Python of its own, on Linux or on Windows."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK = ROOT / "build" / "windows-zip"
PYTHON_VERSION = "3.12"
# As in python312.dll.
PYTHON_NAME = f"python{PYTHON_VERSION.replace('.', '')}"
