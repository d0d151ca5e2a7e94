"""Time zones, from the tzdata package, so that every machine agrees and none is out of date."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from rules.errors import Invalid
from rules.languages import match_language

_TZDATA = files("tzdata")


def clean_zone(text: str) -> str:
    """The IANA name as it is properly spelt."""
    name = _find(text)
    if name is None:
        raise Invalid(f"unknown time zone {text[:64]!r}: use an IANA name such as Europe/Warsaw")
    return name


def zone_names() -> list[str]:
    """UTC, then one name for each place. A picker must add the user's own, if that is an alias."""
    table = (_TZDATA / "zoneinfo" / "zone.tab").read_text(encoding="utf-8").splitlines()
    return ["UTC", *sorted(row.split("\t")[2] for row in table if not row.startswith("#"))]


def zone_of(
    time_zone: str | None, language: str | None, language_zones: Mapping[str, str]
) -> ZoneInfo:
    """The user's zone; if that is missing or bad, their language's; else UTC."""
    name = _find(time_zone or "")
    if name is None and (match := match_language(language, tuple(language_zones))):
        name = _find(language_zones[match])
    return _load(name or "UTC")


def _find(text: str) -> str | None:
    return _names().get(text.strip().lower().replace(" ", "_"))


@cache
def _names() -> dict[str, str]:
    names = (_TZDATA / "zones").read_text(encoding="utf-8").split()
    # "Factory" is the database's placeholder for a zone that was never set.
    return {name.lower(): name for name in names if name != "Factory"}


@cache
def _load(name: str) -> ZoneInfo:
    with (_TZDATA / "zoneinfo" / name).open("rb") as file:
        return ZoneInfo.from_file(file, key=name)
