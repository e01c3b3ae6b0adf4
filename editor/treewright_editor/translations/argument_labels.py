"""What the editor calls an argument and its choices."""

from __future__ import annotations

from dataclasses import replace

from treewright.model import ArgSpec
from treewright_editor.i18n import tr

# For the built-in types' arguments whose names say too little.
_REWORDED = {
    "every": "Score every",
    "failure": "Failures",
    "from": "Count from",
    "into": "Store in",
    "name": "Request",
    "success": "Successes",
}


def spelled_out(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def builtin_label(name: str) -> str:
    """In English. The catalogues list these for every built-in type, so they can be translated."""
    return _REWORDED.get(name) or spelled_out(name)


def argument_label(name: str, spec: ArgSpec, builtin: bool) -> str:
    """Beside its field."""
    return tr(builtin_label(name)) if builtin else spec.translation(tr).title or spelled_out(name)


def argument_word(name: str, spec: ArgSpec, builtin: bool) -> str:
    """Before its value, as on a card: its name, unless that has a translation."""
    label = argument_label(name, spec, builtin)
    return name if label == (builtin_label(name) if builtin else spelled_out(name)) else label


def translated_spec(spec: ArgSpec, builtin: bool) -> ArgSpec:
    """With its help and its choices in the user's language."""
    if not builtin:
        return spec.translated(tr)
    return replace(
        spec, doc=tr(spec.doc), names={tr(each): each for each in spec.choices if tr(each) != each}
    )
