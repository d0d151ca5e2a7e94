"""Language tags: read any usual spelling, and pick the best of those on offer."""

import pickle
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from babel import Locale, localedata
from babel.core import get_global

from rules.errors import Invalid

MAX_LENGTH = 64

_TAG = re.compile(
    r"(?P<language>[a-z]{2,3})(?:-(?P<script>[a-z]{4}))?(?:-(?P<region>[a-z]{2}|[0-9]{3}))?"
    r"(?:-(?P<variant>[a-z0-9]{5,8}|[0-9][a-z0-9]{3}))?(?:-[tux](?:-[a-z0-9]{1,8})+)?"
    r"(?:\.[a-z0-9-]+)?(?:@(?P<modifier>[a-z]+))?"
)
_POSIX_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}
_WINDOWS_TAGS = {"zh-chs": "zh-hans", "zh-cht": "zh-hant"}
# CLDR puts unrelated languages at 80 or more, and Chinese in its other script at over 50.
_FARTHEST = 49
_RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}
_NOT_LANGUAGES = {"und", "mul", "mis", "zxx"}


class _Tag(NamedTuple):
    language: str
    script: str = ""
    region: str = ""
    variant: str = ""


def clean_language(text: str) -> str:
    """The canonical BCP 47 tag for `pt_BR`, `en_US.UTF-8`, `iw`, `German` or `Deutsch`."""
    tag = _read(text)
    if tag is None:
        raise Invalid(f"unknown language {text[:MAX_LENGTH]!r}: use a tag such as en or pt-BR")
    return _spelt(tag)


def best_language(wanted: str | None, offered: Iterable[str], default: str) -> str:
    """The match for `wanted` or its closest, else for `default` or English, else the first."""
    return _best(wanted, tuple(offered), default)


@lru_cache(maxsize=4096)
def _best(wanted: str | None, offered: tuple[str, ...], default: str) -> str:
    if not offered:
        raise Invalid("there is no language to choose from")
    if len(offered) == 1:
        return offered[0]
    found = match_language(wanted, offered) or _closest(wanted, offered)
    return found or match_language(default, offered) or match_language("en", offered) or offered[0]


def _closest(wanted: str | None, offered: tuple[str, ...]) -> str | None:
    """Another language that its readers mostly understand, such as Spanish for Galician."""
    if (reader := _read(wanted or "")) is None:
        return None
    # Babel does not ship CLDR's distances.
    from langcodes import tag_distance

    tags = {name: tag for name in offered if (tag := _read(name))}
    distances = {name: tag_distance(_spelt(reader), _spelt(tag)) for name, tag in tags.items()}
    near = [name for name, distance in distances.items() if distance <= _FARTHEST]
    return min(near, key=distances.__getitem__, default=None)


def _spelt(tag: _Tag) -> str:
    return "-".join(filter(None, tag))


@lru_cache(maxsize=1024)
def is_right_to_left(language: str | None) -> bool:
    tag = _read(language or "")
    return tag is not None and _filled(tag).script in _RIGHT_TO_LEFT_SCRIPTS


@lru_cache(maxsize=4096)
def match_language(wanted: str | None, offered: tuple[str, ...]) -> str | None:
    """The offered tag, as it was spelt, that a reader of `wanted` is best served by, if any."""
    reader = _read(wanted) if wanted else None
    if reader is None:
        return None
    fits = {name: fit for name in offered if (tag := _read(name)) and (fit := _fit(reader, tag))}
    return max(fits, key=fits.__getitem__, default=None)


def region_of(language: str | None) -> str:
    """The tag's own region, else the one that CLDR finds likeliest. Empty if there is none."""
    tag = _read(language or "")
    return _filled(tag).region if tag else ""


def _fit(reader: _Tag, offer: _Tag) -> tuple[int, ...] | None:
    """How well an offer serves a reader. Greater is better."""
    if offer.language != reader.language:
        return None
    full_reader, full_offer = _filled(reader), _filled(offer)
    same_script = full_offer.script == full_reader.script
    if not same_script and offer != _Tag(reader.language):
        return None
    wider_region = _parent_region(reader)
    covers = offer.region in ("", reader.region, wider_region)
    covers = covers and offer.variant in ("", reader.variant)
    return (
        offer == reader,
        same_script,
        covers,
        covers and offer.region == reader.region,
        covers and sum(map(bool, offer)),
        full_offer.region == full_reader.region,
        _parent_region(offer) == wider_region,
    )


def _filled(tag: _Tag) -> _Tag:
    """With the script and region that it implies: zh-TW is zh-Hant-TW."""
    likely = get_global("likely_subtags")
    for key in (f"{tag.language}_{tag.script}", f"{tag.language}_{tag.region}", tag.language):
        if key in likely:
            _, script, region = likely[key].split("_")
            return tag._replace(script=tag.script or script, region=tag.region or region)
    return tag


def _parent_region(tag: _Tag) -> str:
    """The region whose usage this one follows: 419 for es-MX, PT for pt-AO."""
    parent: str = get_global("parent_exceptions").get(f"{tag.language}_{tag.region}", "")
    return parent.rpartition("_")[2]


def _read(text: str) -> _Tag | None:
    text = text.strip()
    return _read_short(text) if 0 < len(text) <= MAX_LENGTH else None


@lru_cache(maxsize=4096)
def _read_short(text: str) -> _Tag | None:
    return _from_tag(text) or _from_name(text)


def _from_tag(text: str) -> _Tag | None:
    text = text.lower().replace("_", "-")
    found = _TAG.fullmatch(_WINDOWS_TAGS.get(text, text))
    if found is None:
        return None
    language, script, region, variant, modifier = found.groups("")
    language, _, implied = get_global("language_aliases").get(language, language).partition("_")
    # CLDR keeps both, but what people call Norwegian is written in Bokmål.
    language = "nb" if language == "no" else language
    script = script.title() or _POSIX_SCRIPTS.get(modifier, implied if len(implied) == 4 else "")
    region = region.upper() or (implied if len(implied) == 2 else "")
    region = get_global("territory_aliases").get(region, [region])[0]
    english = Locale("en")
    known = (
        language in english.languages
        and language not in _NOT_LANGUAGES
        and (not script or script in english.scripts)
        and (not region or region in english.territories)
        and (not variant or variant.upper() in english.variants)
    )
    return _Tag(language, script, region, variant) if known else None


def _from_name(text: str) -> _Tag | None:
    """`German`, `Deutsch`, `Brazilian Portuguese`, `Português (Brasil)`."""
    name, _, detail = (_fold(part) for part in text.removesuffix(")").partition("("))
    code = _english_names().get(name) or _native_names().get(name)
    if code is None or not detail:
        return _from_tag(code) if code else None
    for speaker in filter(localedata.exists, ("en", code)):
        locale = Locale.parse(speaker)
        for subtag, label in (*locale.territories.items(), *locale.scripts.items()):
            if detail in (_fold(label), subtag.lower()):
                return _from_tag(f"{code}-{subtag}")
    return None


def _fold(name: str) -> str:
    """Without case or accents, as people type it."""
    letters = unicodedata.normalize("NFKD", name.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _english_names() -> dict[str, str]:
    return {_fold(name): code for code, name in Locale("en").languages.items()}


@cache
def _native_names() -> dict[str, str]:
    names = {}
    for code in sorted(localedata.locale_identifiers()):
        if len(code) == 2:
            # Not through Locale, which would keep every language's data in memory for good.
            data = pickle.loads(Path(localedata.resolve_locale_filename(code)).read_bytes())
            for tag, name in data.get("languages", {}).items():
                if tag.partition("_")[0] == code:
                    names[_fold(name)] = tag
    return names
