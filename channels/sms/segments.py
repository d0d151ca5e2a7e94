"""How many segments a text takes. Each is billed."""

from collections.abc import Iterable

# The default alphabet of 3GPP TS 23.038, and its extension table, whose characters count twice.
_BASIC = (
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
_EXTENDED = "\f^{}\\[~]|€"
GSM = frozenset(_BASIC + _EXTENDED)
# The most characters that one of several segments holds. A header takes the rest.
LONGEST_PART = 153


def is_gsm(text: str) -> bool:
    return GSM.issuperset(text)


def segments(text: str) -> int:
    if is_gsm(text):
        return _packed([2 if c in _EXTENDED else 1 for c in text], alone=160, part=LONGEST_PART)
    return _packed([2 if c > "\uffff" else 1 for c in text], alone=70, part=67)


def _packed(sizes: Iterable[int], *, alone: int, part: int) -> int:
    """A character that takes two places is never split, so a segment may end one short."""
    count, used, total = 1, 0, 0
    for size in sizes:
        if used + size > part:
            count, used = count + 1, 0
        used, total = used + size, total + size
    return 1 if total <= alone else count
