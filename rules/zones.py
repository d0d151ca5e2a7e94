"""Time zones, from the tzdata package, so that every machine agrees and none is out of date."""

from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from babel.core import get_global

from rules.errors import Invalid
from rules.languages import match_language, region_of

_TZDATA = files("tzdata")

# CLDR's `primaryZones`, which Babel does not ship: regions with several zones, of which one leads.
_PRIMARY_ZONES = {
    "CL": "America/Santiago",
    "CN": "Asia/Shanghai",
    "DE": "Europe/Berlin",
    "EC": "America/Guayaquil",
    "ES": "Europe/Madrid",
    "MH": "Pacific/Majuro",
    "MY": "Asia/Kuala_Lumpur",
    "NZ": "Pacific/Auckland",
    "PT": "Europe/Lisbon",
    "UA": "Europe/Kyiv",
    "UZ": "Asia/Tashkent",
}


def clean_zone(text: str) -> str:
    """The IANA name as it is properly spelt, also for a name that Windows uses."""
    name = _find(text)
    if name is None:
        raise Invalid(f"unknown time zone {text[:64]!r}: use an IANA name such as Europe/Warsaw")
    return name


def zone_names() -> list[str]:
    """UTC, then one name for each place. A picker must add the user's own, if that is an alias."""
    return ["UTC", *sorted(_regions())]


def zone_of(
    time_zone: str | None, language: str | None, language_zones: Mapping[str, str]
) -> ZoneInfo:
    """The user's zone, else the one set for their language, else its region's, else UTC."""
    name = _find(time_zone or "")
    if name is None and (match := match_language(language, tuple(language_zones))):
        name = _find(language_zones[match])
    return _load(name or _main_zone(language) or "UTC")


@lru_cache(maxsize=4096)
def _main_zone(language: str | None) -> str | None:
    region = region_of(language)
    zones = [zone for zone, its_region in _regions().items() if its_region == region]
    return zones[0] if len(zones) == 1 else _PRIMARY_ZONES.get(region)


@cache
def _regions() -> dict[str, str]:
    """The region of each place's zone."""
    table = (_TZDATA / "zoneinfo" / "zone.tab").read_text(encoding="utf-8").splitlines()
    rows = (row.split("\t") for row in table if not row.startswith("#"))
    return {row[2]: row[0] for row in rows}


def _find(text: str) -> str | None:
    key = _folded(text)
    return (_names().get(key) or _windows_names().get(key)) if key else None


def _folded(text: str) -> str:
    return "_".join(text.lower().split())


@cache
def _windows_names() -> dict[str, str]:
    """CLDR's table. It keeps old spellings such as Asia/Calcutta, which its aliases renew."""
    aliases = get_global("zone_aliases")
    return {
        _folded(name): zone if zone in _regions() else aliases.get(zone, zone)
        for name, zone in get_global("windows_zone_mapping").items()
    }


@cache
def _names() -> dict[str, str]:
    names = (_TZDATA / "zones").read_text(encoding="utf-8").split()
    # "Factory" is the database's placeholder for a zone that was never set.
    return {name.lower(): name for name in names if name != "Factory"}


@cache
def _load(name: str) -> ZoneInfo:
    with (_TZDATA / "zoneinfo" / name).open("rb") as file:
        return ZoneInfo.from_file(file, key=name)
