"""The encodings that the editor offers, by Python's names for them."""

from __future__ import annotations

from treewright_editor.i18n import tr


def encoding_choices() -> list[tuple[str, str]]:
    """Each is the widest of its family, so that whatever Windows saved under that name is read."""
    return [
        ("UTF-8", "utf-8"),
        (tr("Simplified Chinese (GBK, GB 18030)"), "gb18030"),
        (tr("Traditional Chinese (Big5)"), "cp950"),
        (tr("Japanese (Shift-JIS)"), "cp932"),
        (tr("Japanese (EUC-JP)"), "euc_jp"),
        (tr("Korean (EUC-KR)"), "cp949"),
        (tr("Western European (Windows-1252)"), "cp1252"),
        (tr("Central European (Windows-1250)"), "cp1250"),
        (tr("Cyrillic (Windows-1251)"), "cp1251"),
        (tr("Greek (Windows-1253)"), "cp1253"),
        (tr("Turkish (Windows-1254)"), "cp1254"),
        (tr("Hebrew (Windows-1255)"), "cp1255"),
        (tr("Arabic (Windows-1256)"), "cp1256"),
        (tr("Baltic (Windows-1257)"), "cp1257"),
        (tr("Vietnamese (Windows-1258)"), "cp1258"),
        (tr("Thai (Windows-874)"), "cp874"),
        ("UTF-16 LE", "utf-16-le"),
        ("UTF-16 BE", "utf-16-be"),
    ]
