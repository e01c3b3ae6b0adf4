"""JSON Schemas for the formats. `python -m treewright.schemas` writes them afresh."""

from __future__ import annotations

import json
from pathlib import Path

from treewright.model import Json

FORMATS = ("tree", "project", "export", "trial")


def schema_path(name: str) -> Path:
    """The shipped schema of one of FORMATS."""
    return Path(__file__).with_name(f"{name}.schema.json")


def load_schema(name: str) -> Json:
    return json.loads(schema_path(name).read_text(encoding="utf-8"))
