"""Keeps a text in the GSM alphabet where it can. One other character halves what fits."""

import re
from unicodedata import combining, normalize

from channels.sms.segments import GSM, is_gsm

_SPACES = "\t\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u3000"
_INVISIBLE = (
    "\u00ad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2066\u2067\u2068\u2069\ufeff"
)
_APOSTROPHES = "\u2018\u2019\u201a\u2039\u203a"
_QUOTES = "“”„«»"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212•·"
_PLAIN = str.maketrans(
    dict.fromkeys(_SPACES, " ")
    | dict.fromkeys(_INVISIBLE, "")
    | dict.fromkeys(_APOSTROPHES, "'")
    | dict.fromkeys(_QUOTES, '"')
    | dict.fromkeys(_DASHES, "-")
    | {"…": "..."}
)
# Unicode does not take these apart.
_STROKED = str.maketrans("łŁ", "lL")

LINK = re.compile(rf"(https?://[^\s<>\"…{_APOSTROPHES}{_QUOTES}{_INVISIBLE}]+)", re.IGNORECASE)


def plain(text: str) -> str:
    """With typewriter punctuation, if that is all that keeps it out of the GSM alphabet."""
    if is_gsm(text):
        return text
    parts = LINK.split(text)
    parts[::2] = [normalize("NFC", words).translate(_PLAIN) for words in parts[::2]]
    return typed if is_gsm(typed := "".join(parts)) else text


def unaccented(text: str) -> str:
    """Without the accents that the GSM alphabet lacks, if that is enough. For our own words."""
    letters = (c if c in GSM else normalize("NFD", c.translate(_STROKED)) for c in text)
    bare = plain("".join(c for c in "".join(letters) if not combining(c)))
    return bare if is_gsm(bare) else text
