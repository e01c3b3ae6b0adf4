import pytest


def test_the_programs_icon_is_the_windows(qapp):
    pytest.importorskip("PIL")
    from PIL import Image, ImageChops, ImageStat

    from tools.windows_zip.icon import ICON, drawn

    with Image.open(ICON) as kept:
        difference = ImageChops.difference(kept.convert("RGBA"), drawn().convert("RGBA"))
    # Versions of Qt smooth edges a little differently.
    assert max(ImageStat.Stat(difference).mean) < 0.5, "run python -m tools.windows_zip.icon"
