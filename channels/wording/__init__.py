"""Tocsin's own wording: one TOML file for each area, with a table for each language.

An entry is a text with `{placeholders}`, or a table of such texts by CLDR plural category.
"""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from babel import Locale
from babel.numbers import format_decimal

from rules.languages import best_language

__all__ = ["LANGUAGES", "Phrase", "phrases", "say", "wording_language"]

LANGUAGES = ("en", "de", "es", "fr", "pl", "ja", "ar", "he")

Phrase = str | dict[str, str]


def wording_language(language: str | None) -> str:
    """The shipped language that suits this reader best."""
    return best_language(language, LANGUAGES, "en")


def phrases(language: str | None, area: str) -> dict[str, Phrase]:
    """An area's entries, with their placeholders unfilled."""
    return dict(_area(area)[wording_language(language)])


def say(language: str | None, key: str, /, *, count: int | None = None, **values: object) -> str:
    """The plain text for `area.name`. `count` picks the plural form and fills `{count}`."""
    language = wording_language(language)
    area, _, name = key.partition(".")
    phrase = _area(area)[language][name]
    if count is not None:
        category, values["count"] = _counted(language, count)
        if isinstance(phrase, dict):
            phrase = phrase[category]
    if isinstance(phrase, dict):
        raise TypeError(f"{key} needs a count")
    return phrase.format_map(values)


@lru_cache(maxsize=1024)
def _counted(language: str, count: int) -> tuple[str, str]:
    locale = Locale(language)
    return locale.plural_form(count), format_decimal(count, locale=locale)


@cache
def _area(area: str) -> dict[str, dict[str, Phrase]]:
    return tomllib.loads((files(__name__) / f"{area}.toml").read_text(encoding="utf-8"))
