"""Variants: trees that are stored as their differences from a base."""

from treewright.files.variants.deriving import derive, stored_form
from treewright.files.variants.format import is_variant, variant_from_json, variant_to_json
from treewright.files.variants.resolving import resolve, settled

__all__ = [
    "derive",
    "is_variant",
    "resolve",
    "settled",
    "stored_form",
    "variant_from_json",
    "variant_to_json",
]
