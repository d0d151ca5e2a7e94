"""Shades of a brand's colour that can be read, by WCAG's measure of contrast."""

from functools import lru_cache

ENOUGH_CONTRAST = 4.5
_BLACK, _WHITE = "#000000", "#ffffff"


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def ink_on(background: str) -> str:
    """White where that can be read, else black."""
    return _WHITE if contrast(_WHITE, background) >= ENOUGH_CONTRAST else _BLACK


@lru_cache(maxsize=256)
def readable(color: str, background: str, enough: float = ENOUGH_CONTRAST) -> str:
    """The colour, made no darker or lighter than text on this background needs."""
    ink = ink_on(background)
    shades = (_mixed(color, ink, step / 20) for step in range(21))
    return next((shade for shade in shades if contrast(shade, background) >= enough), ink)


def _parts(color: str) -> bytes:
    return bytes.fromhex(color[1:])


def _mixed(color: str, other: str, share: float) -> str:
    pairs = zip(_parts(color), _parts(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def _luminance(color: str) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in (byte / 255 for byte in _parts(color))
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
